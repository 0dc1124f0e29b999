"""The colours of a PPTX slide, which come from its shapes, its layout, its master and their theme."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

from engine.parsing.kinds.canvas import EVERYWHERE, Canvas, mapped, turned
from engine.parsing.kinds.colours import BLACK, CLEAR, WHITE, Colour, from_hex, lightened
from engine.parsing.kinds.equations import name_of
from engine.parsing.kinds.numbering import whole
from engine.parsing.kinds.package import parsed
from engine.parsing.pages import Box

Element = Any

_SHAPES = tuple(f"{{*}}{name}" for name in ("sp", "pic", "graphicFrame", "grpSp", "AlternateContent"))
_FILLS = tuple(f"{{*}}{kind}Fill" for kind in ("no", "solid", "grad", "blip", "patt", "grp"))
_PLAIN_TABLES = ("", "{2D5ABB26-0587-4C30-8999-92F81FD0307C}", "{5940675A-B579-460E-94D1-54222C63F5DA}")  # No fills.
_AS_IN_MASTER = {"ctrTitle": "title", "title": "title", "dt": "dt", "ftr": "ftr", "sldNum": "sldNum"}  # Else "body".
_POINT = 12_700
_WHOLE = 100_000  # Of a percentage.


def _with_models(slide: Any) -> list[Any]:
    """The slide, its layout and its master. It stands in for those that the file has lost."""
    try:
        return [slide, slide.slide_layout, slide.slide_layout.slide_master]
    except KeyError:
        return [slide] * 3


def backdrops(slide: Any) -> list[Any]:
    """The master and the layout, as far as the slide shows their shapes."""
    shown: list[Any] = []
    for holder, behind in pairwise(_with_models(slide)):
        if behind is slide or holder.element.get("showMasterSp") in ("0", "false"):
            break
        shown.insert(0, behind)
    return shown


def is_hidden(shape: Element) -> bool:
    found = shape.find("*/{*}cNvPr")
    return found is not None and found.get("hidden") in ("1", "true")


@lru_cache(maxsize=4)
def _theme(markup: bytes) -> Element:
    return parsed(markup)


class Paint:
    def __init__(self, slide: Any) -> None:
        _, layout, master = _with_models(slide)
        self._holders = slide.element, layout.element, master.element
        themes = [link.target_part.blob for link in master.part.rels.values() if link.reltype.endswith("/theme")]
        self._theme = _theme(themes[0] if themes else b"<none/>")
        own = (holder.find("{*}clrMapOvr/{*}overrideClrMapping") for holder in self._holders)
        maps = [found for found in (*own, master.element.find("{*}clrMap")) if found is not None]
        self._roles = dict(maps[0].attrib) if maps else {}
        self.boxes: dict[Element, Box] = {}
        self._grounds: dict[Element, Colour] = {}
        self._lineages: dict[Element, list[Element]] = {}
        self.canvas = Canvas(self._background())
        for holder in (*backdrops(slide), slide):
            self._draw(holder.element.find("{*}cSld/{*}spTree"), [], own=holder is slide)

    def of(self, run: Element) -> tuple[Colour, Colour]:
        """The colour of a run of text, and the colour behind it."""
        shape = next(run.iterancestors("{*}sp", "{*}graphicFrame"), None)
        ground, cell = self._grounds.get(shape), next(run.iterancestors("{*}tc"), None)
        styles = [*run.findall("{*}rPr"), *run.getparent().findall("{*}pPr/{*}defRPr")]
        if cell is not None and shape is not None:
            plain = shape.findtext(".//{*}tableStyleId", "") in _PLAIN_TABLES
            fill = self._first_fill(cell.findall("{*}tcPr"), CLEAR if plain else None)
            ground = ground if fill == CLEAR else fill
        elif ground is not None:
            styles += self._text_styles(shape, run.getparent())
        for style in styles:  # An outline or a shadow shows whatever the colour, and a link has its own.
            if any(style.find(path) is not None for path in ("{*}ln/{*}solidFill", "{*}effectLst/*", "{*}hlinkClick")):
                return None, None
        marker = next((found for style in styles for found in style.findall("{*}highlight")), None)
        ground = ground if marker is None else self._colour(marker)
        for style in styles:
            if name_of(style) == "fontRef" and len(style):
                return self._colour(style), ground
            for fill in style.iterchildren(*_FILLS):
                return self._fill(fill), ground
        return None, ground

    def _text_styles(self, shape: Element, paragraph: Element) -> list[Element]:
        levels = [whole(own.get("lvl"), 0) for own in paragraph.findall("{*}pPr")] or [0]
        path = f"{{*}}lvl{levels[0] + 1}pPr/{{*}}defRPr"
        styles = []
        for one in self._lineage(shape):
            styles += [*one.findall(f"{{*}}txBody/{{*}}lstStyle/{path}"), *one.findall("{*}style/{*}fontRef")]
        if (kind := _placeholder_kind(self._lineage(shape)[-1])) in ("title", "body"):
            styles += self._holders[2].findall(f"{{*}}txStyles/{{*}}{kind}Style/{path}")
        return styles

    def _lineage(self, shape: Element) -> list[Element]:
        """A placeholder takes what it leaves unsaid from one in the layout, and that from one in the master."""
        if shape not in self._lineages:
            found = self._lineages[shape] = [shape]
            if (place := _placeholder(shape)) is not None:
                layout, master = (list(holder.iter("{*}sp")) for holder in self._holders[1:])
                others = ((one, _placeholder(one)) for one in layout)
                index = place.get("idx", "0")
                found += [one for one, other in others if other is not None and other.get("idx", "0") == index][:1]
                found += [one for one in master if _placeholder_kind(one) == _placeholder_kind(found[-1])][:1]
        return self._lineages[shape]

    def _background(self) -> Colour:
        for holder in self._holders:
            for ground in holder.iterfind("{*}cSld/{*}bg/*"):
                fill = self._styled(ground) if name_of(ground) == "bgRef" else self._first_fill([ground], None)
                return WHITE if fill == CLEAR else fill
        return self._named("bg1")

    def _draw(self, group: Element, frames: list[tuple[Box, Box]], own: bool) -> None:
        for shape in group.iterchildren(*_SHAPES):
            if is_hidden(shape) or (not own and _placeholder(shape) is not None):
                continue
            kind, lineage = name_of(shape), self._lineage(shape)
            places = [found for one in lineage for path in ("{*}xfrm", "*/{*}xfrm") for found in one.findall(path)]
            box = _box(places[0], "off", "ext") if places else EVERYWHERE
            upright = not places or places[0].get("rot", "0") == "0"
            if kind == "grpSp":
                inner = _box(places[0], "chOff", "chExt") if places else EVERYWHERE
                straight = upright and not (places and {"flipH", "flipV"} & set(places[0].attrib))
                self._draw(shape, [(inner if straight else EVERYWHERE, box), *frames], own)
                continue
            for frame in frames:
                box = mapped(box, *frame)
            self.boxes[shape] = box = box if upright else turned(box)
            if kind == "sp":
                outlines = [found for one in lineage for found in one.findall("{*}spPr/{*}prstGeom")]
                rectangle = upright and bool(outlines) and outlines[0].get("prst") == "rect"
                self._grounds[shape] = self.canvas.draw(box, self._shape_fill(lineage), rectangle)
            else:
                self._grounds[shape] = self.canvas.draw(box, CLEAR)
                self.canvas.draw(box, None)

    def _shape_fill(self, lineage: list[Element]) -> Colour:
        for shape in lineage:
            if shape.get("useBgFill") in ("1", "true"):
                return self._background()
            for fill in (found for own in shape.findall("{*}spPr") for found in own.iterchildren(*_FILLS)):
                return self._fill(fill)
            for reference in shape.findall("{*}style/{*}fillRef"):
                return self._styled(reference)
        return CLEAR

    def _first_fill(self, holders: list[Element], otherwise: Colour) -> Colour:
        return next((self._fill(fill) for holder in holders for fill in holder.iterchildren(*_FILLS)), otherwise)

    def _styled(self, reference: Element) -> Colour:
        """One of the theme's fills, in the colour that the reference gives."""
        index = whole(reference.get("idx"), 0)
        if not index % 1000:
            return CLEAR
        fills = self._theme.findall(f".//{{*}}{'bgFillStyleLst' if index > 1000 else 'fillStyleLst'}/*")
        return next((self._fill(fill, self._colour(reference)) for fill in fills[index % 1000 - 1 :]), None)

    def _fill(self, fill: Element, given: Colour = None) -> Colour:
        kind = name_of(fill)
        return CLEAR if kind == "noFill" else self._colour(fill, given) if kind == "solidFill" else None

    def _colour(self, holder: Element, given: Colour = None) -> Colour:
        for colour in holder:
            name, changes = colour.get("val", ""), {name_of(one): whole(one.get("val"), -1) for one in colour}
            alpha = changes.pop("alpha", _WHOLE)
            times, plus = changes.pop("lumMod", _WHOLE), changes.pop("lumOff", 0)
            if alpha == 0:
                return CLEAR
            if changes or alpha != _WHOLE or times < 0:
                return None
            plain = {"white": WHITE, "black": BLACK, "phClr": given}.get(name, from_hex(colour.get("lastClr", name)))
            plain = self._named(name) if name_of(colour) == "schemeClr" and name != "phClr" else plain
            return plain if plain == CLEAR else lightened(plain, times / _WHOLE, plus / _WHOLE)
        return None

    def _named(self, role: str) -> Colour:
        for named in self._theme.iterfind("{*}themeElements/{*}clrScheme/*"):
            if name_of(named) == self._roles.get(role, role):
                return next((from_hex(one.get("lastClr") or one.get("val")) for one in named), None)
        return None


def _placeholder(shape: Element) -> Element | None:
    return shape.find("*/{*}nvPr/{*}ph")


def _placeholder_kind(shape: Element) -> str:
    return "" if (place := _placeholder(shape)) is None else _AS_IN_MASTER.get(place.get("type"), "body")


def _box(place: Element, corner: str, size: str) -> Box:
    start, extent = place.find(f"{{*}}{corner}"), place.find(f"{{*}}{size}")
    try:
        x, y, width, height = (int(n) / _POINT for n in (*map(start.get, "xy"), extent.get("cx"), extent.get("cy")))
    except (AttributeError, TypeError, ValueError):
        return EVERYWHERE
    return x, y, x + width, y + height
