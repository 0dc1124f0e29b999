"""A chart's values, and the words of a question that pick some of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from engine.calculate import values
from engine.calculate.question import Places, Question
from engine.calculate.tables import Table, name_terms
from engine.evidence.units import QUOTE_WIDTH, Evidence, row_text
from engine.parsing.pages import Block, Page
from engine.text.plain import plain
from engine.text.terms import WORD

Side = Literal["label", "series"]

_YEAR = re.compile(r"((?:1[89]|20)\d\d)\b")
_HUES = {"gray": "grey", "navy": "blue", "violet": "purple", "teal": "green", "gold": "yellow"} | {
    hue: hue for hue in ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "grey")
}
_ENDS = {"leftmost": 0, "uppermost": 0, "topmost": 0, "rightmost": -1, "lowermost": -1, "bottommost": -1}


@dataclass(frozen=True, eq=False)
class Point:
    label: str
    series: str
    text: str
    number: values.Number
    colour: str
    estimate: bool
    row: Block

    @property
    def name(self) -> str:
        return f"{self.series}, {self.label}" if self.series else self.label

    @property
    def value(self) -> float:
        return self.number.value


@dataclass(frozen=True)
class Mention:
    side: Side
    names: tuple[str, ...]
    words: Places
    sure: bool = True


class Chart:
    def __init__(self, table: Table, page: Page) -> None:
        self.table, self.page = table, page
        starts = {row.start for row in table.found}
        self._rows = [block for block in page.blocks if block.start in starts]
        cells = [(row, cell) for row in self._rows for cell in row.cells[1:]]
        texts = {cell: self.page.text[cell.start : cell.end] for _, cell in cells}
        read = values.numbers(set(texts.values()), table.document.card.language)
        self.points = [
            Point(_label(self.page, row), cell.heading, texts[cell], read[texts[cell]], cell.colour, cell.estimate, row)
            for row, cell in cells
            if texts[cell] in read
        ]

    def names(self, side: Side) -> list[str]:
        return [name for name in dict.fromkeys(getattr(point, side) for point in self.points) if name]

    @cached_property
    def terms(self) -> list[str]:
        """What all its values are about: its title and caption, the heading over it, and its document's name."""
        page, start = self.page, self._rows[0].start
        above = [block for block in page.blocks if block.end < start and block.kind in ("heading", "paragraph")]
        near = [*above[-2:], *[block for block in above if block.kind == "heading"][-1:]]
        card = self.table.document.card
        texts = [page.text[block.start : block.end][-QUOTE_WIDTH:] for block in near]
        return [*self.table.terms, *name_terms(" ".join([*texts, card.title, *card.names[:2]]))]

    @cached_property
    def prose_terms(self) -> list[str]:
        page = self.page
        return name_terms(" ".join(page.text[block.start : block.end] for block in page.blocks if not block.figure))

    @cached_property
    def share_of_page(self) -> float:
        return sum(block.end - block.start for block in self.page.blocks if block.figure) / len(self.page.text)

    def evidence(self, row: Block) -> Evidence:
        end, table = min(row.end, row.start + QUOTE_WIDTH), self.table
        return Evidence(table.document, self.page, row.start, end, row_text(self.page, row), "", table.caption, row=row)

    def picked(self, mentions: Sequence[Mention]) -> list[Point]:
        """Rows of totals count only when they are named."""
        wanted = {side: [n for one in mentions if one.side == side for n in one.names] for side in ("label", "series")}
        totals = [self._rows[at] for at in self.table.totals] if not wanted["label"] else []
        points = [
            point
            for point in self.points
            if all(not names or getattr(point, side) in names for side, names in wanted.items())
            and point.row not in totals
        ]
        order = [name for one in mentions for name in one.names] + [""]
        return sorted(points, key=lambda p: [order.index(n) if n in order else 0 for n in (p.label, p.series)])


def _label(page: Page, row: Block) -> str:
    return page.text[row.cells[0].start : row.cells[0].end]


def mentions(question: Question, chart: Chart) -> list[Mention]:
    """In the question's order. Whole names come first, then colours and places, then parts of names."""
    found: list[Mention] = []
    for finder in (_whole_names, _by_looks, _parts_of_names):
        taken = frozenset(at for one in found for at in one.words)
        found += finder(question, chart, taken)
    return sorted(found, key=lambda one: min(one.words))


def spanned(question: Question, chart: Chart, found: Sequence[Mention]) -> list[Mention]:
    """With "from A to B" standing for all the labels from the one to the other."""
    result = list(found)
    for first, last in pairwise(found):
        between = frozenset(range(max(first.words) + 1, min(last.words)))
        opened = min(first.words) - 1 in question.spelled("between")
        if first.side == last.side and between <= question.spelled("to", "through", "until", *["and"] * opened):
            names = chart.names(first.side)
            ends = sorted(names.index(one.names[0]) for one in (first, last))
            if between and all(_YEAR.search(names[end]) for end in ends) and first in result:
                words = first.words | last.words | between | question.spelled("between")
                result[result.index(first) : result.index(last) + 1] = [
                    Mention(first.side, tuple(names[ends[0] : ends[1] + 1]), words)
                ]
    return result


def _spelling(text: str) -> list[str]:
    return [
        name_terms(word)[0] if len(name_terms(word)) == 1 else word.casefold() for word in WORD.findall(plain(text))
    ]


def _whole_names(question: Question, chart: Chart, taken: Places) -> Iterator[Mention]:
    asked = [(_spelling(word.text) or [""])[0] for word in question.words]
    sides: tuple[Side, ...] = ("label", "series")
    names = [(side, name, _spelling(name)) for side in sides for name in chart.names(side)]
    names += [(side, name, [year[1]]) for side, name, _ in names if (year := _YEAR.match(name))]
    for side, _, words in sorted(names, key=lambda one: -len(one[2])):
        for at in range(len(asked) - len(words) + 1) if words else ():
            places = frozenset(range(at, at + len(words)))
            if asked[at : at + len(words)] == words and not places & taken and (places & question.needed or at):
                taken |= places
                yield Mention(side, tuple(n for s, n, w in names if (s, w) == (side, words)), places)


def _by_looks(question: Question, chart: Chart, taken: Places) -> Iterator[Mention]:
    side: Side = "series" if chart.names("series") else "label"
    for at, word in enumerate(question.words):
        if at in taken:
            continue
        if word.lower in _ENDS:
            yield Mention("label", (chart.names("label")[_ENDS[word.lower]],), frozenset({at}))
        elif hue := _HUES.get(word.lower):
            shaded = question.spelled("dark", "light") & {at - 1}
            shade = "dark" if word.lower == "navy" else question.words[at - 1].lower if shaded else ""
            exact = [point for point in chart.points if point.colour == f"{shade} {hue}".strip()]
            points = exact or [point for point in chart.points if point.colour.endswith(hue)]
            if names := tuple(dict.fromkeys(getattr(point, side) for point in points)):
                whole = len(points) == len(chart.points)
                yield Mention(side, names, shaded | {at}, sure=whole or (bool(exact) and len(names) == 1))


def _parts_of_names(question: Question, chart: Chart, taken: Places) -> Iterator[Mention]:
    free = question.needed - taken - frozenset().union(*question.cues(taken).values())
    sides: tuple[Side, ...] = ("label", "series")
    for side in sides:
        held = {name: question.having(name_terms(name)) & free for name in chart.names(side)}
        shared = frozenset.intersection(*held.values()) if len(held) > 1 else frozenset()
        for words in dict.fromkeys(held.values()):
            titled = words <= question.having(chart.terms) and len(words) < 2
            if words - shared and not titled and not any(words < other for other in held.values()):
                names = tuple(name for name in held if held[name] == words)
                yield Mention(side, names, words, len(names) == 1 and 2 * len(words) >= len(name_terms(names[0])))
                free -= words
