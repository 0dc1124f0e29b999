"""Cuts a page into regions that are each read from top to bottom."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from engine.parsing.layout.lines import CURRENCIES, RIGHT_TO_LEFT, Fragment, Rule, bands

PROSE_WIDTH = 8  # Type sizes. A newspaper column is about 14 wide; a table's heading or figure is narrower.
MARGIN_GAP = 2.2  # Type sizes between baselines that set a running header or footer apart from the columns.
_GUTTERS_TRIED = 4

Bands = list[list[Fragment]]


def regions(fragments: list[Fragment], rules: list[Rule]) -> Iterator[Bands]:
    rows = bands(fragments)
    for gutter in _gutters(fragments):
        for start, end in _clear_stretches(rows, gutter):
            inside = [fragment for row in rows[start:end] for fragment in row]
            sides = [f for f in inside if f.x0 < gutter], [f for f in inside if f.x0 >= gutter]
            if _are_columns(*sides, gutter, rules):
                if 2 * sum(bool(RIGHT_TO_LEFT.search(f.words[0][4])) for f in inside) > len(inside):
                    sides = sides[::-1]
                above, below = ([f for row in part for f in row] for part in (rows[:start], rows[end:]))
                for part in (above, *sides, below):
                    yield from regions(part, rules)
                return
    if rows:
        yield rows


def _is_prose(fragment: Fragment) -> bool:
    return fragment.x1 - fragment.x0 > PROSE_WIDTH * fragment.size and not fragment.is_amount


def _gutters(fragments: list[Fragment]) -> list[float]:
    """Places where lines of prose start, with other prose wholly to their left."""
    prose = [fragment for fragment in fragments if _is_prose(fragment)]
    if len(prose) < 4:
        return []
    third_end = sorted(fragment.x1 for fragment in prose)[2]
    starts = Counter(round(f.x0 / 4) * 4 - 4.0 for f in prose if f.x0 > third_end)
    return sorted(start for start, _ in starts.most_common(_GUTTERS_TRIED))


def _clear_stretches(rows: Bands, gutter: float) -> Iterator[tuple[int, int]]:
    def apart(upper: int) -> bool:
        return rows[upper + 1][0].base - rows[upper][0].base > MARGIN_GAP * rows[upper + 1][0].size

    end = 0
    for crossed, group in groupby(rows, lambda row: any(f.x0 < gutter < f.x1 for f in row)):
        start, end = end, end + len(list(group))
        if not crossed and end - start >= 3:
            is_heading = rows[start][0].bold or rows[start][0].size > 1.1 * rows[start + 1][0].size
            yield start + (apart(start) and not is_heading), end - apart(end - 2)


def _are_columns(left: list[Fragment], right: list[Fragment], gutter: float, rules: list[Rule]) -> bool:
    left_prose, right_prose = [f for f in left if _is_prose(f)], [f for f in right if _is_prose(f)]
    if len(left_prose) < 3 or not right_prose:
        return False
    rows = bands(right)
    unlabelled = sum(
        first.is_amount or first.text in CURRENCIES for first in (min(row, key=lambda f: f.x0) for row in rows)
    )
    flush = sum(f.x0 < gutter + 6 + 2 * f.size for f in right_prose)
    if unlabelled > 0.15 * len(rows) or flush < 0.3 * len(right_prose):  # The right half of a table.
        return False
    if max(f.x1 for f in right) - gutter < 0.25 * (gutter - min(f.x0 for f in left)):
        return False
    drawn = sorted(left + right, key=lambda fragment: fragment.order)
    if drawn[-1].order:
        # A table is drawn cell by cell; columns are drawn one after the other.
        switches = sum((a.x0 < gutter) != (b.x0 < gutter) for a, b in pairwise(drawn))
        if switches <= 2 + len(drawn) // 40:
            return _flows(left_prose, 0.25) or _flows(right_prose, 0.25) or len(left_prose) > 2 * len(rows)
    top, bottom = left[0].base, left[-1].base
    if len({round(rule.y) for rule in rules if top < rule.y < bottom and rule.x0 < gutter - 20 < gutter < rule.x1}) > 1:
        return False
    mostly_prose = len(left_prose) > 0.65 * len(bands(left)) and len(right_prose) > 0.65 * len(rows)
    return mostly_prose and len(right_prose) >= 3 and _flows(left_prose, 0.5) and _flows(right_prose, 0.5)


def _flows(prose: list[Fragment], share: float) -> bool:
    """Whether enough lines carry on a sentence, as the cells of a table seldom do."""
    openings = [fragment.words[0][4][0] for fragment in prose]
    return sum(letter.isalpha() and not letter.isupper() for letter in openings) >= share * len(prose)
