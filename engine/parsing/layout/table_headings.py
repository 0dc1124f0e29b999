"""Works out which columns each heading of a table stands over."""

import re
from dataclasses import dataclass, field

from engine.parsing.layout.lines import FIGURE_GAP, Draft, Fragment, Line, Rule, Word, reading_order, split_at_gaps

_YEAR_ALONE = re.compile(r"(19|20)\d\d\W*(\w\W)?")
_NOTE = re.compile(r" ?\(\w\)")


@dataclass
class Column:
    x0: float
    x1: float
    heading: str = ""
    top: Fragment | None = None  # The highest of its own headings so far.
    words: list[Word] = field(default_factory=list)  # Of the headings that stand over this column alone.
    cell: tuple[float, float] | None = None  # The rules on either side of it, where it has them.

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2

    def overlap(self, x0: float, x1: float) -> float:
        """Negative for the distance between them."""
        return min(self.x1, x1) - max(self.x0, x0)


def nearest(columns: list[Column], fragment: Fragment) -> int:
    x0, x1 = fragment.x0, fragment.x1
    for index, column in enumerate(columns):
        if (column.x0 <= x0 and x1 <= column.x1) or (column.cell and column.cell[0] <= x0 and x1 <= column.cell[1]):
            return index
    overlaps = [column.overlap(x0, x1) for column in columns]
    return overlaps.index(max(overlaps))


def head_columns(lines: list[Line], columns: list[Column], rules: list[Rule]) -> list[Draft]:
    """Give each column its heading, and return the heading lines as blocks."""
    spanning: list[Draft] = []
    for line in reversed(lines):
        fragments = [part for fragment in line.fragments for part in _unrun(fragment, columns)]
        homes = [nearest(columns, fragment) for fragment in fragments]
        spans = [_span(fragment, fragments, homes, columns, rules) for fragment in fragments]
        wide = []
        for fragment, span in reversed(list(zip(fragments, spans, strict=True))):
            words = reading_order(fragment.words)
            for index in span:
                columns[index].heading = f"{' '.join(word[4] for word in words)} {columns[index].heading}".strip()
            if len(span) == 1:
                columns[span[0]].words[:0] = words
                columns[span[0]].top = fragment
            else:
                wide.append(words)
        if wide:
            spanning.append(Draft("columns", wide[::-1]))
    headed = [column for column in columns if column.words]
    own = [Draft("columns", [c.words for c in headed], [c.heading for c in headed])] if headed else []
    return spanning[::-1] + own


def _unrun(fragment: Fragment, columns: list[Column]) -> list[Fragment]:
    """Headings of neighbouring columns can stand so close that they were taken for one."""
    parts = split_at_gaps(fragment, FIGURE_GAP)
    return parts if len(parts) > 1 and len({nearest(columns, part) for part in parts}) == len(parts) else [fragment]


def _span(
    fragment: Fragment, line: list[Fragment], homes: list[int], columns: list[Column], rules: list[Rule]
) -> list[int]:
    """`homes` are the columns nearest to the fragments of its line."""
    home = nearest(columns, fragment)
    if (cell := columns[home].cell) and cell[0] <= fragment.x0 and fragment.x1 <= cell[1] and not columns[home].heading:
        return [home]
    if home == 0 and (len(columns) == 1 or fragment.x0 < columns[0].centre or fragment.x1 < columns[0].x1):
        return [0]
    home = max(home, 1)
    values = range(1, len(columns))
    peers = [other for other, column in zip(line, homes, strict=True) if other is fragment or column > 0]
    if len(peers) >= len(values):
        return [home]
    under = [i for i in values if columns[i].overlap(fragment.x0, fragment.x1) > 0.25 * (columns[i].x1 - columns[i].x0)]
    below = [columns[index].heading for index in values]
    if not any(below):
        if len(under) > 1:
            return under
        # One heading over a pair of columns, such as an amount and its share, overlaps neither by much.
        return _underlined(fragment, peers, columns, rules) or [home]
    ruled = _underlined(fragment, peers, columns, rules)
    if len(ruled) > 1:
        return ruled
    if not ruled and len(under) < 2 and _same_cell(fragment, columns[home]):
        return [home]
    period, rest = divmod(len(below), len(peers))
    pattern = [_NOTE.sub("", heading) for heading in below]
    if len(peers) > 1 and not rest and pattern == pattern[:period] * len(peers):
        start = 1 + period * peers.index(fragment)
        return list(range(start, start + period))
    if ruled:
        return ruled
    own = [i for i in values if min(peers, key=lambda peer: abs(peer.centre - columns[i].centre)) is fragment]
    if _YEAR_ALONE.fullmatch(columns[home].heading):
        return [i for i in own if _YEAR_ALONE.fullmatch(columns[i].heading)] or [home]
    if len(under) == 1 and below.count(columns[home].heading) == 1:
        return [home]
    return _centred(fragment, own, columns) or under or [home]


def _same_cell(fragment: Fragment, column: Column) -> bool:
    """Whether a heading is only the line above in the column's own heading: close to it, and lined up with it."""
    below = column.top
    if below is None or fragment.is_year or _YEAR_ALONE.fullmatch(column.heading):
        return False
    offset = min(abs(fragment.centre - below.centre), abs(fragment.x1 - below.x1))
    return below.base - fragment.base < 1.35 * fragment.size and offset < 0.4 * fragment.size


def _underlined(fragment: Fragment, peers: list[Fragment], columns: list[Column], rules: list[Rule]) -> list[int]:
    for rule in rules:
        if 0 < rule.y - fragment.base < fragment.size and rule.x0 < fragment.centre < rule.x1:
            if rule.x0 < columns[0].centre or sum(rule.x0 < peer.centre < rule.x1 for peer in peers) > 1:
                continue
            return [i for i, column in enumerate(columns) if rule.x0 < column.centre < rule.x1]
    return []


def _centred(fragment: Fragment, candidates: list[int], columns: list[Column]) -> list[int]:
    """The widest run of columns that the heading is centred on."""
    runs = [
        list(range(first, last + 1))
        for first in candidates
        for last in candidates
        if first <= last and abs((columns[first].x0 + columns[last].x1) / 2 - fragment.centre) < 1.5 * fragment.size
    ]
    return max(runs, key=len, default=[])
