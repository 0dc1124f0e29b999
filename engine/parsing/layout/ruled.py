"""Reads a table whose cells are all ruled off from the rules themselves, so that merged cells keep their grid."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from engine.parsing.layout.lines import CELL_GAP, Draft, Line, Rule, Upright, Word, is_figure, middle, reading_order
from engine.parsing.layout.overleaf import Cells, Overleaf
from engine.parsing.layout.table_headings import Column

_SNAP = 3.5  # Points within which rules are one, as a double rule is, or meet.
_MOST_RULES = 150  # Each way. More is graph paper or a map.
_MOST_HEADINGS = 4  # Rows.
_MOST_LINES = 25  # In one cell. More is a frame around a page.
_SHORT_CELL = 8  # Words. A cell across several columns is said for each of them, unless it is longer.
_HEADING_WORDS = 12


@dataclass(eq=False)
class _Cell:
    rows: range
    columns: range
    lines: list[list[Word]] = field(default_factory=list)
    bold: bool = True

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in reading_order(line)]

    @property
    def text(self) -> str:
        return " ".join([word[4] for word in self.words])


@dataclass
class Lattice:
    xs: list[float]
    ys: list[float]
    cells: dict[tuple[int, int], _Cell]  # By row and column. A merged cell is there for each that it covers.

    def row(self, index: int) -> list[_Cell]:
        """Its filled cells, from the left."""
        return [c for c in dict.fromkeys(self.cells[index, at] for at in range(len(self.xs) - 1)) if c.lines]


def lattices(rules: list[Rule], uprights: Sequence[Upright]) -> list[Lattice]:
    """The grids on a page, from the top."""
    if len(uprights) < 1 or len(rules) < 2:
        return []
    across, down = _joined(rules), _joined(uprights)
    if len(across) > _MOST_RULES or len(down) > _MOST_RULES:
        return []
    found = [lattice for group in _touching(across, down) if (lattice := _lattice(*group))]
    return sorted(found, key=lambda lattice: lattice.ys[0])


Stroke = tuple[float, float, float]  # Where it lies, and its two ends.


def _joined(strokes: Iterable[Stroke]) -> list[Stroke]:
    places = _snapped([stroke[0] for stroke in strokes])
    joined: list[Stroke] = []
    for at, start, end in sorted((places[bisect(places, at) - 1], start, end) for at, start, end in strokes):
        if joined and at == joined[-1][0] and start - joined[-1][2] < _SNAP:
            joined[-1] = (at, joined[-1][1], max(end, joined[-1][2]))
        else:
            joined.append((at, start, end))
    return joined


def _snapped(places: Iterable[float]) -> list[float]:
    kept: list[float] = []
    for place in sorted(set(places)):
        if not kept or place - kept[-1] > _SNAP:
            kept.append(place)
    return kept


def _touching(across: list[Stroke], down: list[Stroke]) -> list[tuple[set[Stroke], set[Stroke]]]:
    groups: list[tuple[set[Stroke], set[Stroke]]] = []
    for x, y0, y1 in down:
        met = {rule for rule in across if y0 - _SNAP < rule[0] < y1 + _SNAP and rule[1] - _SNAP < x < rule[2] + _SNAP}
        own = {(x, y0, y1)}
        for group in [group for group in groups if group[0] & met]:
            groups.remove(group)
            met, own = met | group[0], own | group[1]
        if met:
            groups.append((met, own))
    return groups


def _lattice(across: set[Stroke], down: set[Stroke]) -> Lattice | None:
    # The sides may be open, and so may the top and bottom where a page break cuts the table.
    xs = _snapped([*(x for x, _, _ in down), min(x0 for _, x0, _ in across), max(x1 for _, _, x1 in across)])
    ys = _snapped([*(y for y, _, _ in across), min(y0 for _, y0, _ in down), max(y1 for _, _, y1 in down)])
    if len(xs) < 3 or len(ys) < 2:
        return None
    walls, floors = _drawn(down, xs, ys), _drawn(across, ys, xs)
    cells: dict[tuple[int, int], _Cell] = {}
    for row, column in ((row, column) for row in range(len(ys) - 1) for column in range(len(xs) - 1)):
        if (row, column) in cells:
            continue
        right = next((at for at in range(column + 1, len(xs) - 1) if (at, row) in walls), len(xs) - 1)
        bottom = next((at for at in range(row + 1, len(ys) - 1) if (at, column) in floors), len(ys) - 1)
        cell = _Cell(range(row, bottom), range(column, right))
        for place in ((r, c) for r in cell.rows for c in cell.columns):
            walled = (place[1] > column and place[::-1] in walls) or (place[0] > row and place in floors)
            if walled or cells.setdefault(place, cell) is not cell:
                return None  # Not a rectangle.
    return Lattice(xs, ys, cells)


def _drawn(strokes: set[Stroke], places: list[float], others: list[float]) -> set[tuple[int, int]]:
    """The sides of cells that are ruled, by the index of the rule and of the stretch along it."""
    middles = [(start + end) / 2 for start, end in pairwise(others)]
    return {
        (bisect(places, at) - 1, index)
        for at, start, end in strokes
        for index in range(bisect(middles, start), bisect(middles, end))
    }


def ruled_tables(lines: list[Line], found: list[Lattice]) -> Iterator[tuple[int, int, Lattice]]:
    """Where each starts and ends among the lines of a region, with its cells filled."""
    done = 0
    for lattice in found:
        own = [at for at, line in enumerate(lines) if lattice.ys[0] < line.base - 0.3 * line.size < lattice.ys[-1]]
        if not own or own[0] < done or _is_part(lines, own[0], own[-1]):
            continue
        if _fill(lattice, lines[own[0] : own[-1] + 1]) and _is_table(lattice):
            done = own[-1] + 1
            yield own[0], done, lattice


def _is_part(lines: list[Line], first: int, last: int) -> bool:
    """Whether the rules only frame some rows of a larger table."""
    pairs = [lines[first - 1 : first + 1] if first else [], lines[last : last + 2][::-1]]
    return any(
        len(outer.fragments) > 2 and outer.gapped and abs(outer.base - inner.base) < 2.5 * inner.size
        for outer, inner in (pair for pair in pairs if len(pair) == 2)
    )


def _fill(lattice: Lattice, lines: list[Line]) -> bool:
    xs, ys = lattice.xs, lattice.ys
    for one in lattice.cells.values():
        one.lines, one.bold = [], True
    for line in lines:
        held: defaultdict[_Cell, list[Word]] = defaultdict(list)
        for fragment in line.fragments:
            for word in fragment.words:
                cell = lattice.cells.get((bisect(ys, middle(word)) - 1, bisect(xs, (word[0] + word[2]) / 2) - 1))
                if not cell or max(xs[cell.columns.start] - word[0], word[2] - xs[cell.columns.stop]) > line.size / 2:
                    return False
                held[cell].append(word)
                cell.bold &= fragment.bold
        for cell, words in held.items():
            if any(
                b[0] - a[2] > CELL_GAP * line.size and is_figure(b[4]) and len(a[4]) > 1 for a, b in pairwise(words)
            ):
                return False  # It has columns that no rule divides.
            cell.lines.append(words)
    return True


def _is_table(lattice: Lattice) -> bool:
    """Not a chart's grid lines, a frame, or a table with several rows between two rules."""
    cells = set(lattice.cells.values())
    rows = [lattice.row(index) for index in range(len(lattice.ys) - 1)]
    if 3 * sum(bool(cell.lines) for cell in cells) < len(cells) or sum(len(row) > 1 for row in rows) < 2:
        return False
    return all(len(cell.lines) <= _MOST_LINES for cell in cells) and not any(map(_holds_rows, rows))


def _holds_rows(row: list[_Cell]) -> bool:
    def entries(cell: _Cell) -> int:
        return sum(not line[0][4][0].islower() for line in cell.lines)

    figures = (sum(is_figure(" ".join([word[4] for word in line])) for line in cell.lines) for cell in row)
    return any(count > 1 for count in figures) or (len(row) > 1 and min(map(entries, row)) > 3)


def ruled_drafts(lattice: Lattice, size: float, overleaf: Overleaf) -> list[Draft]:
    drafts: list[Draft] = []
    if (side := lattice.cells[0, 0]).lines and len(side.rows) == len(lattice.ys) - 1 > _MOST_HEADINGS:
        drafts.append(Draft("paragraph", [side.words]))  # Beside every row, it is the table's title.
        side.lines = []
    filled = [(index, row) for index in range(len(lattice.ys) - 1) if (row := lattice.row(index))]
    # A rule that only some rows have, or a narrow gap between cells, makes no column.
    starts = sorted({cell.columns.start for cell in lattice.cells.values() if cell.lines} | {0})
    columns = [_column(lattice, start, end) for start, end in pairwise([*starts, len(lattice.xs) - 1])]
    while len(filled) > 2 and len(filled[0][1]) == 1 and len(filled[0][1][0].columns) == len(lattice.xs) - 1:
        (title,) = filled.pop(0)[1]
        headed = title.bold and len(title.words) <= _HEADING_WORDS
        drafts.append(Draft("heading" if headed else "paragraph", [title.words], level=4 * headed))
    count = _count_headings([row for _, row in filled])
    body = [cell for _, row in filled[count : count + 1] for cell in row]
    heads = [[cell for cell in row if cell not in body] for _, row in filled[:count]]
    names = [" ".join(dict.fromkeys(c.text for row in heads for c in row if start in c.columns)) for start in starts]
    if not _goes_on(columns, names, filled[0][1], overleaf, size):
        for column, name in zip(columns, names, strict=True):
            column.heading = name
        drafts += _heading_drafts(heads, columns, starts)
        del filled[:count]
    return drafts + overleaf.rows([_cells(row, starts) for _, row in filled], columns, size)


def _goes_on(columns: list[Column], names: list[str], first: list[_Cell], overleaf: Overleaf, size: float) -> bool:
    """Whether the first row is one more of the table on the page before, though it could pass for headings."""
    repeated = names == [column.heading for column in overleaf.columns]
    return overleaf.cut and overleaf.continues(columns, size) and not (repeated or all(c.bold for c in first))


def _column(lattice: Lattice, start: int, end: int) -> Column:
    left, right = lattice.xs[start], lattice.xs[end]
    words = [w for c in set(lattice.cells.values()) if c.columns.start == start for line in c.lines for w in line]
    return Column(min((word[0] for word in words), default=left), right, cell=(left, right))


def _count_headings(rows: list[list[_Cell]]) -> int:
    def worded(row: list[_Cell]) -> bool:
        return all(len(cell.words) <= _HEADING_WORDS and not is_figure(cell.text) for cell in row)

    first, others = rows[0], [cell for row in rows[1:] for cell in row]
    styled = all(cell.bold for cell in first) and not all(cell.bold for cell in others)
    wide = max(map(len, rows)) > 2
    # Two columns are more often names and their values, unless the figures under a word show it to be a heading.
    over_figures = len(rows) > 2 and all(is_figure(row[-1].text) for row in rows[1:])
    named = all(len(cell.words) < 4 for cell in first) and all(len(row[-1].words) > 3 for row in rows[1:])
    plain = worded(first) and not any(cell.text.endswith((":", ".")) for cell in first)
    if not (styled or (plain and (wide or over_figures or named) and (not first[0].bold or first[-1].bold))):
        return 0
    count = 1
    while count < min(_MOST_HEADINGS, len(rows) - 1):
        above, row = rows[count - 1], rows[count]
        tall = any(cell in above and len(cell.rows) <= _MOST_HEADINGS for cell in row)
        divided = any(sum(one.columns.start in cell.columns for one in row) > 1 for cell in above)
        own = [cell for cell in row if cell not in above]
        like = worded(own) or all(cell.bold for cell in own)
        if not (like and (tall or (divided and (row[0].columns.start or all(c.bold == styled for c in own))))):
            break
        count += 1
    # A label that reaches down beside the data shows that its first row is data too, unless that looks otherwise.
    own = [cell for cell in first if count == len(rows) or cell not in rows[count]]
    return count if own == first or (styled and all(len(cell.words) < 5 for cell in own)) else 0


def _heading_drafts(rows: list[list[_Cell]], columns: list[Column], starts: list[int]) -> Iterator[Draft]:
    cells = list(dict.fromkeys(cell for row in rows for cell in row))
    wide = [cell for cell in cells if sum(start in cell.columns for start in starts) > 1]
    for _, row in groupby(wide, lambda cell: cell.rows.start):
        yield Draft("columns", [cell.words for cell in row])
    own = [[w for c in cells if c not in wide and start in c.columns for w in c.words] for start in starts]
    if any(own):
        headings = [column.heading for column, words in zip(columns, own, strict=True) if words]
        yield Draft("columns", [words for words in own if words], headings)


def _cells(row: list[_Cell], starts: list[int]) -> Cells:
    cells: Cells = {}
    for cell in row:
        covered = [index for index, start in enumerate(starts) if start in cell.columns]
        for index in covered if covered[0] and len(cell.words) <= _SHORT_CELL else covered[:1]:
            cells[index] = cell.words
    return cells
