"""What lies behind the text of an OpenDocument file: on a slide, or on a document's page."""

import re
from collections.abc import Iterator
from typing import Any

from engine.parsing.kinds.canvas import EVERYWHERE, Canvas
from engine.parsing.kinds.colours import CLEAR, WHITE, Colour, blends
from engine.parsing.kinds.equations import name_of
from engine.parsing.kinds.open_styles import Styles, attributes, fill_of, properties_of, type_colour
from engine.parsing.pages import Box

Element = Any

_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1}
_DRAWN = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_HOLDERS = ("table-cell", "table-row", "table", "section")
_PICTURED = ("{*}image", "{*}object", "{*}object-ole", "{*}plugin", "{*}table")


def points(length: str | None) -> float | None:
    found = re.fullmatch(r"(-?\d*\.?\d+)(cm|mm|in|pt)", length or "")
    return float(found[1]) * _POINTS[found[2]] if found else None


def shapes_in(holder: Element) -> Iterator[Element]:
    """From back to front."""
    for shape in holder:
        if name_of(shape) in ("g", "a"):
            yield from shapes_in(shape)
        elif shape.tag.startswith(_DRAWN):
            yield shape


class PagePaint:
    def __init__(self, styles: Styles, *roots: Element) -> None:
        self._styles = styles
        kinds = ("{*}page-layout-properties", "{*}header-footer-properties")
        fills = [fill_of(properties_of(layout)) for root in roots for layout in root.iter(*kinds)]
        shapes = (shape for root in roots for shape in root.iter(f"{_DRAWN}*"))
        behind = any(_shape_settings(styles, shape).get("wrap") == "run-through" for shape in shapes)
        self._page = WHITE if not behind and all(fill == CLEAR or blends(fill, WHITE) for fill in fills) else None

    def of(self, paragraph: Element) -> tuple[Colour, Colour]:
        """The colour that its text has unless it says otherwise, and the colour behind it."""
        for holder in paragraph.iterancestors():
            name = name_of(holder)
            if holder.tag.startswith(_DRAWN) or name == "annotation":
                return None, None
            if name in _HOLDERS:
                fill = fill_of(self._styles.settings(name, attributes(holder).get("style-name", "")))
                if fill != CLEAR:
                    return None, fill
        return None, self._page


class SlidePaint:
    def __init__(self, styles: Styles, page: Element, master: Element | None) -> None:
        self._styles = styles
        own = styles.settings("drawing-page", attributes(page).get("style-name", ""))
        usual = {} if master is None else styles.settings("drawing-page", attributes(master).get("style-name", ""))
        fills = [fill for fill in (fill_of(own), fill_of(usual), WHITE) if fill != CLEAR]
        self.canvas = Canvas(None if own.get("background-visible") == "false" else fills[0])
        shown = master is not None and own.get("background-objects-visible") != "false"
        self.backdrop = [shape for shape in shapes_in(master) if "class" not in attributes(shape)] if shown else []
        self.boxes: dict[Element, Box] = {}
        self._colours: dict[Element, tuple[Colour, Colour]] = {}
        for shape in (*self.backdrop, *shapes_in(page)):
            self._draw(shape)

    def _draw(self, shape: Element) -> None:
        own, settings = attributes(shape), _shape_settings(self._styles, shape)
        if name_of(shape) in ("line", "connector", "measure"):
            return
        measures = [found for name in ("x", "y", "width", "height") if (found := points(own.get(name))) is not None]
        box = EVERYWHERE
        if len(measures) == 4 and "transform" not in own:
            box = (measures[0], measures[1], measures[0] + measures[2], measures[1] + measures[3])
        outlines = [attributes(found).get("type") for found in shape.iterchildren("{*}enhanced-geometry")]
        rectangle = name_of(shape) in ("frame", "rect") or outlines in (["rectangle"], ["ooxml-rect"])
        pictured = next(shape.iterchildren(*_PICTURED), None) is not None
        ground = self.canvas.draw(box, CLEAR if pictured else fill_of(settings), rectangle)
        if pictured:
            self.canvas.draw(box, None)
            ground = None if shape.find("{*}table") is None else ground
        self.boxes[shape] = box
        self._colours[shape] = type_colour(settings, None), ground

    def of(self, paragraph: Element) -> tuple[Colour, Colour]:
        """The colour that its text has unless it says otherwise, and the colour behind it."""
        shape = next((holder for holder in paragraph.iterancestors() if holder in self._colours), None)
        colour, ground = self._colours.get(shape, (None, None))
        for cell in paragraph.iterancestors("{*}table-cell"):
            row, table = attributes(cell.getparent()), attributes(next(cell.iterancestors("{*}table")))
            style = attributes(cell).get("style-name") or row.get("default-cell-style-name", "")
            settings = self._styles.settings("table-cell", style)
            if (fill := fill_of(settings)) != CLEAR:
                return None, fill
            return None, None if "template-name" in table and "fill" not in settings else ground
        return colour, ground


def _shape_settings(styles: Styles, shape: Element) -> dict[str, str]:
    family = "graphic" if shape.get(f"{_DRAWN}style-name") else "presentation"
    return styles.settings(family, attributes(shape).get("style-name", ""))
