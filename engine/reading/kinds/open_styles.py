"""An OpenDocument file's styles: how its text looks, and how its lists are numbered."""

import re
from functools import cache
from typing import Any

from engine.reading.characters import symbol_font
from engine.reading.kinds.equations import name_of
from engine.reading.kinds.numbering import STYLE_SAMPLES, Level, whole
from engine.reading.kinds.runs import Look

Element = Any


@cache
def _local(name: str) -> str:
    return name.rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    """Without their namespaces."""
    return {_local(name): text for name, text in element.items()}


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
                for properties in style.iterchildren("{*}text-properties"):
                    own |= attributes(properties)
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
        return outer._replace(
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
