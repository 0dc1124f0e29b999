"""What a DOCX file's styles and direct formatting make of a paragraph or a run."""

from typing import Any

from docx.oxml.ns import qn

from engine.parsing.characters import symbol_font
from engine.parsing.kinds.body import bold_level, heading_level
from engine.parsing.kinds.colours import WHITE, blends, from_hex
from engine.parsing.kinds.numbering import whole
from engine.parsing.kinds.runs import PLAIN, Look
from engine.parsing.kinds.word_numbering import OFF, is_on, value

Element = Any

_RUN, _TEXT, _FORMAT, _VALUE, _FONTS = map(qn, ("w:r", "w:t", "w:rPr", "w:val", "w:rFonts"))
_TINY_HALF_POINTS = 6
_SHIFT_HALF_POINTS = 4  # Text is nudged by less than this to line it up, not to raise it.


class Styles:
    def __init__(self, styles: Element | None, document: Element) -> None:
        found = () if styles is None else styles.iter(qn("w:style"))
        self.by_id: dict[str, Element] = {style.get(qn("w:styleId")): style for style in found}
        self._dark_page = document.find(qn("w:background")) is not None
        # A cover or a letterhead is often a table laid over a picture.
        self._drawn_behind = any(anchor.get("behindDoc") in ("1", "true") for anchor in document.iter(qn("wp:anchor")))
        self._settings: dict[str | None, dict[str, str]] = {}

    def lineage(self, style_id: str | None) -> list[Element]:
        styles: list[Element] = []
        while (style := self.by_id.get(style_id or "")) is not None and style not in styles:  # They can form a ring.
            styles.append(style)
            style_id = value(style, "basedOn")
        return styles

    def inherited(self, paragraph: Element, path: str) -> str | None:
        holders = (paragraph, *self.lineage(value(paragraph, "pPr/pStyle")))
        return next((found for holder in holders if (found := value(holder, path)) is not None), None)

    def level(self, paragraph: Element) -> int:
        """Its rank as a heading, or 0."""
        for style in self.lineage(value(paragraph, "pPr/pStyle")):
            if level := heading_level(value(style, "name") or ""):
                return level
        if 0 <= (outline := whole(self.inherited(paragraph, "pPr/outlineLvl"), 9)) < 9:
            return outline + 2
        runs = [run for run in paragraph.iter(_RUN) if (run.findtext(_TEXT) or "").strip()]
        bold = all(is_on(run, "rPr/b") for run in runs)
        return bold_level("".join(run.findtext(_TEXT) for run in runs)) if bold else 0

    def look(self, run: Element, paragraph: Element, style_id: str | None) -> Look:
        own = _settings(run)
        settings = self._of_style(style_id) | self._of_style(own.get("rStyle")) | own
        if not settings:
            return PLAIN
        position = whole(settings.get("position"), 0)
        nudge = 0 if abs(position) < _SHIFT_HALF_POINTS else 1 if position > 0 else -1
        small = len(run.findtext(_TEXT) or "") < 4  # Whole lines are moved too.
        tiny = whole(settings.get("sz"), _TINY_HALF_POINTS) < _TINY_HALF_POINTS
        return Look(
            hidden=settings.get("vanish", "0") not in OFF or tiny,
            colour=WHITE if (white := self._white_on_white(settings, paragraph, style_id)) else None,
            ground=WHITE if white else None,
            struck=settings.get("strike", "0") not in OFF or settings.get("dstrike", "0") not in OFF,
            shift={"superscript": 1, "subscript": -1}.get(settings.get("vertAlign", ""), nudge * small),
            font=symbol_font(settings.get("rFonts", "")),
        )

    def _of_style(self, style_id: str | None) -> dict[str, str]:
        if style_id not in self._settings:
            styles = reversed(self.lineage(style_id))
            self._settings[style_id] = {name: text for style in styles for name, text in _settings(style).items()}
        return self._settings[style_id]

    def _white_on_white(self, settings: dict[str, str], paragraph: Element, style_id: str | None) -> bool:
        if not blends(from_hex(settings.get("color")), WHITE) or self._dark_page or settings.get("highlight"):
            return False
        # White type is visible on shading, and may be in a box, whose colour can come from anywhere.
        holders = [paragraph, *self.lineage(style_id), *self.lineage(settings.get("rStyle"))]
        for around in paragraph.iterancestors(*map(qn, ("w:tc", "w:tr", "w:tbl"))):
            holders += around.iterchildren(*map(qn, ("w:tcPr", "w:tblPrEx", "w:tblPr")))
            holders += self.lineage(value(around, "tblPr/tblStyle"))
        boxed = next(paragraph.iterancestors(qn("w:txbxContent")), None) is not None
        if boxed or (self._drawn_behind and next(paragraph.iterancestors(qn("w:tc")), None) is not None):
            return False
        return all(_is_white(shade) for holder in holders for shade in holder.iter(qn("w:shd")))


def _is_white(shade: Element) -> bool:
    patterned = shade.get(_VALUE, "clear") not in ("clear", "nil") and shade.get(qn("w:color"), "").upper() != "FFFFFF"
    return not patterned and shade.get(qn("w:fill"), "auto").upper() in ("AUTO", "FFFFFF")


def _settings(holder: Element) -> dict[str, str]:
    found = holder.find(_FORMAT)
    settings = {}
    for setting in () if found is None else found:
        if setting.tag != _FONTS:
            settings[str(setting.tag).rpartition("}")[2]] = setting.get(_VALUE, "")
        elif font := setting.get(qn("w:ascii")) or setting.get(qn("w:hAnsi")) or setting.get(qn("w:asciiTheme")):
            settings["rFonts"] = font
    return settings
