"""The lists that a DOCX file defines."""

from dataclasses import replace
from functools import cache
from typing import Any

from docx.oxml.ns import qn

from engine.parsing.kinds.numbering import Level, List, whole

Element = Any

OFF = ("0", "false", "off")
_VALUE = qn("w:val")


@cache
def _qualified(path: str) -> str:
    return "/".join(qn(f"w:{step}") for step in path.split("/"))


def value(element: Element, path: str) -> str | None:
    """A setting such as "pPr/pStyle": None if it is absent, and "" if it is there without a value."""
    found = element.find(_qualified(path))
    return None if found is None else str(found.get(_VALUE, ""))


def is_on(element: Element, path: str) -> bool:
    return value(element, path) not in (None, *OFF)


class Definitions:
    def __init__(self, numbering: Element | None, styles: dict[str, Element]) -> None:
        self.lists: dict[str | None, List] = {}
        self.style_levels: dict[tuple[str | None, str], int] = {}  # By list and style.
        if numbering is None:
            return
        self._styles = styles
        self._schemes = {item.get(qn("w:abstractNumId")): item for item in numbering.iter(qn("w:abstractNum"))}
        self._items = {item.get(qn("w:numId")): item for item in numbering.iter(qn("w:num"))}
        for list_id, item in self._items.items():
            if (scheme := self._scheme(item)) is not None:
                self.lists[list_id] = self._list(list_id, item, scheme)

    def _scheme(self, item: Element) -> Element | None:
        """A scheme may only name a list style, whose own scheme has the levels."""
        scheme = self._schemes.get(value(item, "abstractNumId"))
        if scheme is None or not (link := value(scheme, "numStyleLink")):
            return scheme
        for other in self._schemes.values():
            if value(other, "styleLink") == link:
                return other
        linked = self._items.get(value(self._styles[link], "pPr/numPr/numId")) if link in self._styles else None
        return scheme if linked is None else self._schemes.get(value(linked, "abstractNumId"))

    def _list(self, list_id: str, item: Element, scheme: Element) -> List:
        found = List(scheme.get(qn("w:abstractNumId")), {})
        for level in (*scheme.iter(qn("w:lvl")), *item.iter(qn("w:lvl"))):
            index = whole(level.get(qn("w:ilvl")), 0)
            if 0 <= index < 9:
                found.levels[index] = _level(level)
            if style := value(level, "pStyle"):
                self.style_levels[list_id, style] = index
        for override in item.iter(qn("w:lvlOverride")):
            index, start = whole(override.get(qn("w:ilvl")), 0), whole(value(override, "startOverride"), -1)
            if start >= 0 and index in found.levels:
                found.starts[index] = start
                found.levels[index] = replace(found.levels[index], start=start)
        return found


def _level(level: Element) -> Level:
    style = [found.get(_VALUE) for found in level.iter(qn("w:numFmt"))] or ["decimal"]  # The plainest comes last.
    indent = level.find(_qualified("pPr/ind"))
    left, start, hanging = (
        0 if indent is None else whole(indent.get(qn(f"w:{name}")), 0) for name in ("left", "start", "hanging")
    )
    restart = whole(value(level, "lvlRestart"), -1)
    return Level(
        style[-1] or "decimal",
        value(level, "lvlText") or "",
        whole(value(level, "start"), 1),
        is_on(level, "isLgl"),
        None if restart < 0 else restart,
        (left or start) - hanging,
    )
