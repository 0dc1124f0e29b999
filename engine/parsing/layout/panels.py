"""Divides a sheet with numbered lines into its pages (a condensed transcript has four) and their margins."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from engine.parsing.layout.line_numbers import Gutter
from engine.parsing.layout.lines import Fragment, Word, bands, middle
from engine.parsing.numbered import FULL_PAGE, PAGE_NUMBER

_MARGIN_LINES = 5  # More than this above or below the numbered lines is content, such as a figure with its caption.
_NUMBER_REACH = 4.0  # Line pitches from a page's first or last line to its printed number.
_HANGING = 1.4  # Type sizes between the lines of a footnote that runs on below the last number.


@dataclass
class Panel:
    """A part of a sheet that is laid out by itself."""

    fragments: list[Fragment]
    gutters: list[Gutter] = field(default_factory=list)
    printed: str = ""  # The number of the page on which its lines are counted.
    running: bool = False  # It is a header or a footer.

    def spot(self, word: Word) -> tuple[int, str]:
        if len(self.gutters) == 1:
            return self.gutters[0].spot(word)
        # Each of two columns has its numbers on its left, or else on its outer side.
        level = sorted((gutter for gutter in self.gutters if gutter.line_at(middle(word))), key=lambda one: one.x0)
        if level and level[-1].x0 > self._right and word[0] > (min(one.x0 for one in self.gutters) + level[-1].x1) / 2:
            return level[-1].spot(word)
        return next((gutter.spot(word) for gutter in reversed(level) if gutter.x0 < word[0]), (0, ""))

    @cached_property
    def _right(self) -> float:
        return max(fragment.centre for fragment in self.fragments)


def panels(fragments: list[Fragment], gutters: list[Gutter]) -> Iterator[Panel]:
    if not gutters or any(gutter.step > 1 or gutter.numbers[0] > 1 for gutter in gutters):
        yield Panel(fragments, gutters)
        return
    pages = [Panel([], [gutter]) for gutter in sorted(gutters, key=lambda g: (round(g.x0 / 50), g.heights[0]))]
    outside: list[Fragment] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.base):
        page = _page_of(fragment, pages)
        (page.fragments if page else outside).append(fragment)
    _number(pages, outside)
    if all(page.printed for page in pages):
        pages.sort(key=lambda page: int(page.printed))
    top = min(gutter.heights[0] for gutter in gutters)
    whole = all(gutter.numbers[-1] >= FULL_PAGE for gutter in gutters)
    above, below = [f for f in outside if f.base < top], [f for f in outside if f.base >= top]
    margins = [Panel(part, running=whole and len(bands(part)) <= _MARGIN_LINES * len(pages)) for part in (above, below)]
    yield from (panel for panel in (margins[0], *pages, margins[1]) if panel.fragments)


def _page_of(fragment: Fragment, pages: list[Panel]) -> Panel | None:
    y = middle(fragment.words[0])
    for page in _to_the_left(fragment, pages):
        last = page.fragments[-1] if page.fragments else None
        hangs = last and len(last.words) > 5 and abs(last.size - fragment.size) < 0.1 and len(fragment.words) > 1
        gutter = page.gutters[0]
        within = gutter.heights[0] - 0.55 * gutter.pitch < y < gutter.heights[-1] + 0.55 * gutter.pitch
        if within or (last and hangs and fragment.base - last.base < _HANGING * fragment.size < gutter.pitch):
            return page
    return None


def _to_the_left(fragment: Fragment, pages: list[Panel]) -> list[Panel]:
    """The pages in whose column of the sheet it stands."""
    starts = [page.gutters[0].x0 for page in pages]
    start = max((x for x in starts if x < fragment.x1), default=min(starts))
    return [page for page, x in zip(pages, starts, strict=True) if abs(x - start) < 3 * fragment.size]


def _number(pages: list[Panel], outside: list[Fragment]) -> None:
    """Gives the pages their printed numbers, which all stand above them or all below."""
    numbers = [(f, found[1]) for f in outside if (found := PAGE_NUMBER.fullmatch(f.text))]
    for above in (True, False):
        printed = []
        for page in pages:
            gutter = page.gutters[0]
            near = [
                (distance, number)
                for f, number in numbers
                if any(page is one for one in _to_the_left(f, pages))
                and (distance := gutter.heights[0] - f.base + f.size if above else f.base - gutter.heights[-1]) > 0
                and distance < _NUMBER_REACH * max(gutter.pitch, 2 * gutter.size) / min(len(pages), 2)
            ]
            printed.append(min(near)[1] if near else "")
        if all(printed):
            for page, number in zip(pages, printed, strict=True):
                page.printed = number
            return
