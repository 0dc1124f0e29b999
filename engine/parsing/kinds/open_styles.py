"""An OpenDocument file's styles: how its text looks, and how its lists are numbered."""

import re
from functools import cache
from typing import Any

from engine.parsing.characters import symbol_font
from engine.parsing.kinds.colours import CLEAR, Colour, from_hex
from engine.parsing.kinds.equations import name_of
from engine.parsing.kinds.numbering import STYLE_SAMPLES, Level, whole
from engine.parsing.kinds.runs import Look

Element = Any

_GROUNDS = tuple(
    f"{{*}}{kind}-properties"
    for kind in ("paragraph", "table-cell", "table-row", "table", "section", "graphic", "drawing-page")
)
_OF_GROUND = frozenset(
    "background-color fill fill-color opacity opacity-name wrap "  # noqa: SIM905
    "background-visible background-objects-visible display-footer".split()
)
_OF_TYPE = {"background-color": "highlight", "opacity": "type-opacity"}  # A ground has settings of the same names.


@cache
def _local(name: str) -> str:
    return name.rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    """Without their namespaces."""
    return {_local(name): text for name, text in element.items()}


def properties_of(holder: Element) -> dict[str, str]:
    pictured = any("href" in attributes(picture) or len(picture) for picture in holder.findall("{*}background-image"))
    return attributes(holder) | ({"fill": "bitmap"} if pictured else {})


def fill_of(settings: dict[str, str]) -> Colour:
    if "fill" not in settings:
        colour = settings.get("background-color", "transparent")
        return CLEAR if colour == "transparent" else from_hex(colour)
    if settings["fill"] == "none":
        return CLEAR
    opaque = settings.get("opacity", "100%") == "100%" and not settings.get("opacity-name")
    return from_hex(settings.get("fill-color")) if settings["fill"] == "solid" and opaque else None


def type_colour(settings: dict[str, str], outer: Colour) -> Colour:
    """An automatic colour stands out from any ground, as does type with an outline or a shadow."""
    automatic, outlined = (settings.get(name) == "true" for name in ("use-window-font-color", "text-outline"))
    if automatic or outlined or settings.get("text-shadow", "none") != "none":
        return None
    return from_hex(settings["color"]) if "color" in settings else outer


class Styles:
    def __init__(self, *roots: Element) -> None:
        """A style of a later tree replaces one of the same name."""
        self._styles: dict[tuple[str, str], Element] = {}
        self._settings: dict[tuple[str, str], dict[str, str]] = {}
        self.lists: dict[str, dict[int, Level]] = {}  # The numbering of headings is under "".
        for holder in (found for root in roots for found in root.iterchildren("{*}styles", "{*}automatic-styles")):
            for style in holder.iter("{*}style", "{*}list-style", "{*}outline-style"):
                own, kind = attributes(style), name_of(style)
                if kind == "style":
                    self._styles[own.get("family", ""), own.get("name", "")] = style
                else:
                    self.lists[own.get("name", "") if kind == "list-style" else ""] = dict(map(_level, style))

    def settings(self, family: str, name: str) -> dict[str, str]:
        if (family, name) not in self._settings:
            self._settings[family, name] = {}  # Styles can be based on each other in a ring.
            if (style := self._styles.get((family, name))) is not None:
                own = attributes(style)
                for properties in style.iterchildren(*_GROUNDS):
                    own |= {key: text for key, text in properties_of(properties).items() if key in _OF_GROUND}
                for properties in style.iterchildren("{*}text-properties"):
                    own |= {_OF_TYPE.get(key, key): text for key, text in attributes(properties).items()}
                if "color" in own:
                    own.setdefault("use-window-font-color", "false")
                if name == "Title":
                    own["title"] = "true"
                self._settings[family, name] = self.settings(family, own.get("parent-style-name", "")) | own
        return self._settings[family, name]

    def look(self, family: str, name: str, outer: Look) -> Look:
        if not (own := self.settings(family, name)):
            return outer
        lines = [own[key] for key in ("text-line-through-style", "text-line-through-type") if key in own]
        position = own.get("text-position", "").partition(" ")[0]
        shift = 0 if re.fullmatch(r"[0.]*%?", position) else -1 if position.startswith(("sub", "-")) else 1
        font = own.get("font-family") or own.get("font-name", "")
        fill = fill_of(own) if own.get("highlight", "transparent") == "transparent" else from_hex(own["highlight"])
        return outer._replace(
            colour=type_colour(own, outer.colour),
            ground=outer.ground if fill == CLEAR else fill,
            hidden=outer.hidden or own.get("display") == "none" or own.get("font-size") in ("1pt", "2pt"),
            struck="none" not in lines if lines else outer.struck,
            shift=shift if position else outer.shift,
            font=(symbol_font(font.strip("'")) or symbol_font(font[:-1])) if font else outer.font,  # "Symbol1".
        )


def _level(element: Element) -> tuple[int, Level]:
    own = attributes(element)
    level = min(max(whole(own.get("level"), 1), 1), 9)
    if name_of(element).endswith(("bullet", "image")):
        return level - 1, Level("bullet")
    style = STYLE_SAMPLES.get(own.get("num-format", ""), "decimal")
    counts = ".".join(
        f"%{shown}" for shown in range(max(level - whole(own.get("display-levels"), 1), 0) + 1, level + 1)
    )
    template = f"{own.get('num-prefix', '')}{counts * (style != 'none')}{own.get('num-suffix', '')}"
    if "num-list-format" in own and style != "none":
        template = re.sub(r"(%\d)%", r"\1", own["num-list-format"])
    return level - 1, Level(style, template, whole(own.get("start-value"), 1), own.get("is-legal") == "true")
