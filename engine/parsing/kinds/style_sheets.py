"""Applies a web page's style sheets as a browser on a wide screen does, and counts what they number."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import cssselect2
import tinycss2
from lxml.html import HtmlElement

from engine.parsing.kinds.numbering import spelled, whole
from engine.progress import advance

Settings = dict[str, str]

LIST_STYLES = {
    "decimal": "decimal",
    "decimal-leading-zero": "decimalZero",
    "none": "none",
    **{f"{case}-{name}": f"{case}Letter" for case in ("lower", "upper") for name in ("alpha", "latin")},
    "lower-roman": "lowerRoman",
    "upper-roman": "upperRoman",
    **dict.fromkeys(("disc", "circle", "square"), "bullet"),
}
_HEEDED = (
    *("display", "visibility", "opacity", "color", "font-size", "font-family", "left", "text-indent", "width"),
    *("text-decoration", "vertical-align", "list-style", "counter-", "content", "transition", "animation"),
)
_OTHER_MEDIA = re.compile(r"print|speech|max-|prefers-|\bnot\b")
_AS_WRITTEN = ("content", "counter-reset", "counter-increment")


class Cascade:
    def __init__(self, root: HtmlElement, sheet: str) -> None:
        self.usual: dict[HtmlElement, Settings] = {}
        self.important: dict[HtmlElement, Settings] = {}  # These beat an element's own style.
        self.marks: dict[HtmlElement, str] = {}  # What counters put before an element: "2.1".
        matcher = cssselect2.Matcher()
        for selector, settings in _selectors(tinycss2.parse_stylesheet(sheet)):
            matcher.add_selector(selector, settings)
        counters = _Counters() if "counter" in sheet else None
        for wrapped in cssselect2.ElementWrapper.from_html_root(root).iter_subtree() if matcher.order else ():
            advance()
            element = wrapped.etree_element
            before: Settings = {}
            for _, _, part, (usual, important) in matcher.match(wrapped):
                if part is None:
                    self.usual.setdefault(element, {}).update(usual)
                    if important:
                        self.important.setdefault(element, {}).update(important)
                elif part in ("before", "marker"):
                    before |= usual | important
            if counters and (mark := counters.mark(element, self.usual.get(element, {}), before)):
                self.marks[element] = mark


def on_screen(media: str) -> bool:
    return any(not _OTHER_MEDIA.search(query) for query in media.lower().split(","))


def _selectors(rules: list[Any]) -> Iterator[tuple[Any, tuple[Settings, Settings]]]:
    for rule in rules:
        if rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer", "supports") and rule.content:
            if on_screen(tinycss2.serialize(rule.prelude)):
                yield from _selectors(tinycss2.parse_rule_list(rule.content))
        elif rule.type == "qualified-rule":
            settings: tuple[Settings, Settings] = {}, {}
            for one in tinycss2.parse_blocks_contents(rule.content):
                if one.type == "declaration" and one.lower_name.startswith(_HEEDED):
                    text = tinycss2.serialize(one.value)
                    text = text if one.lower_name in _AS_WRITTEN else "".join(text.lower().split())
                    settings[one.important][one.lower_name] = text
            with suppress(cssselect2.SelectorError):  # A browser too passes over what it does not know.
                for selector in cssselect2.compile_selector_list(rule.prelude) if any(settings) else ():
                    yield selector, settings


class _Counters:
    def __init__(self) -> None:
        self._open: list[list[Any]] = []  # Name, value, and the depth of the element that began it.

    def mark(self, element: HtmlElement, own: Settings, before: Settings) -> str:
        """For each element in turn."""
        depth = sum(1 for _ in element.iterancestors())
        self._open = [counter for counter in self._open if counter[2] <= depth]
        if element.tag in ("ol", "ul"):
            self._count({"counter-reset": f"list-item {whole(element.get('start'), 1) - 1}"}, depth)
        elif element.tag == "li":
            self._count({"counter-increment": "list-item"}, depth)
        if own.get("display") == "none":
            return ""
        self._count(own, depth)
        self._count(before, depth + 1)
        if "counter" not in (content := before.get("content", "")):
            return ""
        return "".join(map(self._shown, tinycss2.parse_component_value_list(content))).strip()

    def _count(self, settings: Settings, depth: int) -> None:
        for name, start in _named(settings.get("counter-reset", ""), 0):
            self._open = [*(one for one in self._open if (one[0], one[2]) != (name, depth)), [name, start, depth]]
        for name, step in _named(settings.get("counter-increment", ""), 1):
            if counter := next((one for one in reversed(self._open) if one[0] == name), None):
                counter[1] += step
            else:
                self._open.append([name, step, depth])

    def _shown(self, token: Any) -> str:
        if token.type != "function" or token.lower_name not in ("counter", "counters"):
            return str(token.value) if token.type == "string" else ""
        name, *style = [one.value for one in token.arguments if one.type == "ident"] or [""]
        values = [value for other, value, _ in self._open if other == name] or [0]
        between = "".join(one.value for one in token.arguments if one.type == "string")
        shown = values if token.lower_name == "counters" else values[-1:]
        return between.join(spelled(value, LIST_STYLES.get("".join(style), "decimal")) for value in shown)


def _named(setting: str, default: int) -> list[tuple[str, int]]:
    return [(name, whole(value, default)) for name, value in re.findall(r"([^\W\d][\w-]*)\s*(-?\d+)?", setting)]
