"""Finds the numbers in the margin of a pleading, a transcript or a manuscript, and takes them out of the text."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from engine.parsing.layout.lines import Fragment, Rule, Word, bands, middle
from engine.parsing.numbered import FEWEST_LINES, FULL_PAGE, TIME, runs_on

_STEPS = (1, 5, 10)  # Every line is numbered, or every fifth or tenth.
_MISSED = 4  # Numbers in a row that OCR may overlook; a lone digit is easily taken for a speck.
_HEADING = re.compile(r"#|(?:no|nr|item|row|rank|step|ref|line no)\.?", re.IGNORECASE)
_SAME_MARGIN = 1.0  # Type sizes by which the numbers of two pages may stand apart.


@dataclass
class Gutter:
    """A column of line numbers."""

    x0: float
    x1: float
    size: float
    heights: list[float]  # Of the middle of each line, from the top down.
    numbers: list[int]
    pitch: float
    step: int
    flowing: bool  # Sentences run on beside it, so its longest line shows how long a line may be.
    times: dict[int, str] = field(default_factory=dict)

    def line_at(self, y: float) -> int:
        """0 for what stands beside no number."""
        at = bisect(self.heights, y)
        near = min(range(max(at - 1, 0), min(at + 1, len(self.heights))), key=lambda i: abs(self.heights[i] - y))
        return self.numbers[near] if abs(self.heights[near] - y) < 0.8 * self.pitch else 0

    def spot(self, word: Word) -> tuple[int, str]:
        line = self.line_at(middle(word))
        return line, self.times.get(line, "")

    def distance(self, x0: float, x1: float) -> float:
        return max(self.x0 - x1, x0 - self.x1, 0)


def take_line_numbers(
    fragments: list[Fragment], rules: list[Rule], earlier: Sequence[Gutter]
) -> tuple[list[Fragment], list[Gutter]]:
    """The text without its line numbers, and their columns. `earlier` are those of the page before."""
    figures = [f for f in fragments if (text := f.words[0][4]).isdecimal() and len(text) < 6]
    if len(figures) < 2:
        return fragments, []
    figures.sort(key=lambda fragment: fragment.base)
    gutters: list[Gutter] = []
    taken: set[int] = set()
    for step in _STEPS:
        counts = list(_counts(figures, step))
        for count in counts:
            gutter = _gutter(count, step, _beside(count, counts, fragments), rules, earlier)
            if gutter and not _is_headed(count, gutter, fragments):
                gutters.append(gutter)
                taken.update(map(id, count))
        if gutters:
            break
    else:
        return fragments, []
    rest = [f.part(f.words[1:]) if id(f) in taken else f for f in fragments if id(f) not in taken or len(f.words) > 1]
    for gutter in gutters:
        rest = _without_times([f for f in rest if not _is_misread_number(f, gutter)], gutter, gutters)
    return rest, gutters


def _number(fragment: Fragment) -> int:
    return int(fragment.words[0][4])


def _counts(figures: list[Fragment], step: int) -> Iterator[list[Fragment]]:
    """Figures that stand under each other and count upwards."""
    found: list[list[Fragment]] = []
    ending: defaultdict[int, list[list[Fragment]]] = defaultdict(list)
    for figure in figures:
        number = _number(figure)
        if number % step or not number:
            continue
        before = (count for back in range(1, _MISSED + 2) for count in reversed(ending.get(number - back * step, ())))
        if count := next((count for count in before if _is_next(count, figure, step)), None):
            ending[_number(count[-1])].remove(count)
            count.append(figure)
        else:
            found.append(count := [figure])
        ending[number].append(count)
    return (count for count in found if len(count) > 1)


def _is_next(count: list[Fragment], figure: Fragment, step: int) -> bool:
    last, word = count[-1], figure.words[0]
    aligned = min(abs(word[0] - last.x0), abs(word[2] - last.words[0][2])) < 0.6 * figure.size
    lines, down = _number(figure) - _number(last), figure.base - last.base
    if not aligned or down < 0.8 * figure.size * lines:
        return False
    if lines == step:
        return True
    pitch = (last.base - count[0].base) / (_number(last) - _number(count[0])) if len(count) > 1 else 2 * figure.size
    return 0.6 < down / lines / pitch < 1.4


def _beside(count: list[Fragment], counts: list[list[Fragment]], fragments: list[Fragment]) -> Iterator[Fragment]:
    """What stands level with the numbers, short of the next column of them."""
    top, bottom, x, size = count[0].base, count[-1].base, count[0].x0, count[0].size
    columns = [one for one in counts if len(one) > len(count) / 2 and one[0].base < bottom and top < one[-1].base]
    others = [one[0].x0 for one in columns]
    left = x - size if any(other < x - 10 * size for other in others) and count[0].x1 < _right(fragments) else -1e9
    right = min((other - size for other in others if other > x + 10 * size), default=1e9)
    own = {id(figure) for one in columns if one is count or abs(one[0].x0 - x) > 10 * size for figure in one}
    for fragment in fragments:
        if top - size / 2 < fragment.base < bottom + size / 2 and left < fragment.x0 < right:
            if id(fragment) not in own:
                yield fragment
            elif len(fragment.words) > 1:
                yield fragment.part(fragment.words[1:])


def _right(fragments: list[Fragment]) -> float:
    """Where the last line of words starts, from the left."""
    return max((fragment.x0 for fragment in fragments if len(fragment.words) > 2), default=0)


def _gutter(
    count: list[Fragment], step: int, beside: Iterator[Fragment], rules: list[Rule], earlier: Sequence[Gutter]
) -> Gutter | None:
    size, first, last = count[0].size, _number(count[0]), _number(count[-1])
    x0, x1 = min(f.x0 for f in count), max(f.words[0][2] for f in count)
    before = [one for one in earlier if one.step == step and one.distance(x0, x1) < _SAME_MARGIN * size]
    goes_on = any(0 < first - one.numbers[-1] <= step for one in before)
    if len(count) < (FEWEST_LINES if step == 1 else 3) and not goes_on:
        return None
    text = [fragment for fragment in beside if not TIME.fullmatch(fragment.text)]
    # The margin holds nothing else, and no rule between the rows of a table reaches across it.
    if sum(f.x0 < x1 - 1 and x0 < f.x1 and len(f.text) > 3 for f in text) > len(count) / 10:
        return None
    if sum(count[0].base < y < count[-1].base and start < x0 < end for y, start, end in set(rules)) > 2:
        return None
    rows = [sorted(band, key=lambda fragment: fragment.x0) for band in bands(text)]
    pitch = median((b.base - a.base) / (_number(b) - _number(a)) for a, b in pairwise(count))
    even = all(abs((b.base - a.base) / (_number(b) - _number(a)) - pitch) < 0.25 * pitch for a, b in pairwise(count))
    flowing = runs_on([" ".join([fragment.text for fragment in row]) for row in rows])
    if step > 1:
        holds = (flowing or goes_on) and abs(len(rows) - (last - first + 1)) <= 0.3 * (last - first)
    else:
        # Pleading paper is numbered to its foot, whether a line is empty, or a caption is set between the lines.
        level = [any(abs(row[0].base - figure.base) < 0.3 * size for row in rows) for figure in count]
        paper = even and first <= _MISSED and last >= FULL_PAGE and pitch > 1.5 * size and level.count(False) > 2
        repeated = even and any(one.numbers[-1] == last and abs(one.pitch - pitch) < 0.1 * size for one in before)
        # Numbered paragraphs run on as well, but from their numbered line to others that have no number.
        each = len(rows) < 1.4 * (last - first + 1) or (even and last >= FULL_PAGE and pitch < 3 * size)
        holds = (flowing and each) or repeated or paper or goes_on
    if not holds:
        return None
    lines = _every_line(count, [middle(row[0].words[0]) for row in rows], pitch, step)
    return Gutter(x0, x1, size, [y for y, _ in lines], [number for _, number in lines], pitch, step, flowing)


def _is_headed(count: list[Fragment], gutter: Gutter, fragments: list[Fragment]) -> bool:
    """A table has "No." or "#" over the numbers of its rows."""
    return any(
        0 < count[0].base - f.base < 2 * gutter.pitch and not gutter.distance(f.x0, f.x1) and _HEADING.fullmatch(f.text)
        for f in fragments
    )


def _every_line(count: list[Fragment], rows: list[float], pitch: float, step: int) -> list[tuple[float, int]]:
    """With the lines whose numbers are not printed, or were not read."""
    marks = [(middle(figure.words[0]), _number(figure)) for figure in count]
    (top, first), (bottom, last) = marks[0], marks[-1]
    above = min(first - 1, step - 1 if step > 1 else _MISSED * (first <= _MISSED + 1))
    lines = [(top - back * pitch, first - back) for back in range(above, 0, -1)]
    for (upper, number), (lower, following) in pairwise(marks):
        between = [y for y in rows if upper + pitch / 2 < y < lower - pitch / 2]
        if len(between) != following - number - 1:
            between = [upper + (lower - upper) * at / (following - number) for at in range(1, following - number)]
        lines += zip([upper, *between], range(number, following), strict=True)
    return lines + [(bottom + on * pitch, last + on) for on in range(step)]


def _is_misread_number(fragment: Fragment, gutter: Gutter) -> bool:
    inside = gutter.x0 - gutter.size / 2 < fragment.x0 and fragment.x1 < gutter.x1 + gutter.size / 2
    return inside and len(fragment.text) < 3 and bool(gutter.line_at(middle(fragment.words[0])))


def _without_times(fragments: list[Fragment], gutter: Gutter, gutters: list[Gutter]) -> list[Fragment]:
    """The time of the recording can stand beside each line, as a second margin."""
    timed = {
        id(f): line
        for f in fragments
        if len(f.words) == 1 and TIME.fullmatch(f.text) and (line := gutter.line_at(middle(f.words[0])))
    }
    if len(gutters) > 1 or len(set(timed.values())) < max(3, len(gutter.numbers) / 6):
        return fragments
    gutter.times = {timed[id(f)]: f.text for f in fragments if id(f) in timed}
    return [f for f in fragments if id(f) not in timed]
