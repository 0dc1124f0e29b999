"""The numbers that Word puts before clauses and list items. They are not in the text, and people ask by them."""

import re
from functools import cache
from typing import Any

from docx.oxml.ns import qn

_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))
_VALUE = qn("w:val")


@cache
def _qualified(path: str) -> str:
    return "/".join(qn(f"w:{step}") for step in path.split("/"))


def value(element: Any, path: str) -> str | None:
    """A setting such as "pPr/pStyle": None if it is absent, and "" if it is there without a value."""
    found = element.find(_qualified(path))
    return None if found is None else str(found.get(_VALUE, ""))


class Numbering:
    def __init__(self, definitions: Any | None) -> None:
        self._lists: dict[str, Any] = {}
        self._schemes: dict[str | None, dict[int, Any]] = {}
        self._counters: dict[str | None, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()
        if definitions is not None:
            self._lists = {item.get(qn("w:numId")): item for item in definitions.iter(qn("w:num"))}
            for scheme in definitions.iter(qn("w:abstractNum")):
                levels = {_whole(level.get(qn("w:ilvl")), 0): level for level in scheme.iter(qn("w:lvl"))}
                self._schemes[scheme.get(qn("w:abstractNumId"))] = levels

    def advance(self, list_id: str, level: str | None) -> str:
        """The marker of the next item at this level of this list."""
        item, depth = self._lists.get(list_id), _whole(level, 0)
        scheme = None if item is None else value(item, "abstractNumId")
        levels = self._schemes.get(scheme, {})
        if item is None or depth not in levels:
            return ""
        if value(levels[depth], "numFmt") == "bullet":
            return "•"
        # Lists that share a scheme count on from each other, unless one says where it starts.
        counters = {key: count for key, count in self._counters.get(scheme, {}).items() if key <= depth}
        counters[depth] = counters[depth] + 1 if depth in counters else _whole(value(levels[depth], "start"), 1)
        if (list_id, depth) not in self._begun:
            self._begun.add((list_id, depth))
            for override in item.iter(qn("w:lvlOverride")):
                if _whole(override.get(qn("w:ilvl")), 0) == depth:
                    counters[depth] = _whole(value(override, "startOverride"), counters[depth])
        self._counters[scheme] = counters

        def spell(placeholder: re.Match[str]) -> str:
            key = int(placeholder[1]) - 1
            own = levels.get(key, levels[depth])
            return _spelled(counters.get(key, _whole(value(own, "start"), 1)), value(own, "numFmt") or "")

        return re.sub(r"%(\d)", spell, value(levels[depth], "lvlText") or "")


def _whole(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 6 else default


def _spelled(number: int, style: str) -> str:
    text = "" if style == "none" else str(number)
    if style.endswith("Letter") and number:
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif style.endswith("Roman") and number:
        text = ""
        for worth, letters in _ROMAN:
            times, number = divmod(number, worth)
            text += letters * times
    return text.upper() if style.startswith("upper") else text
