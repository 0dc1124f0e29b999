"""Reads a grid of cells as people lay one out: titles, empty rows, stacked headings, several tables."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise, takewhile

from engine.parsing.characters import clean
from engine.parsing.flow import Flow, Stored
from engine.parsing.pages import Page

_VALUE = re.compile(
    r"[-–−+(<>~ ]*(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3} (?=[\d.,]{5}))?[-( ]*\d[\d.,:/' T-]*[)%$€£ ]*"
    r"|[-–−+($€£¥₹]*(?!(?:19|20)\d\d\D)\d[\d.,]{2,} ?[^\W\d]{1,3}\)?"  # With a unit, but not "3 yrs" or "2024E".
)
_YEAR = re.compile(r"(19|20)\d\d")
_PERIOD = re.compile(
    r"(?:[^\W\d]{1,9}[.,-]? ?|\d\d?[,./-]? ?){0,5}(?:19|20)\d\d(?:[/–-]\d\d(?:\d\d|-\d\d)?)?(?: ?\(\w\)|\*)?"
)
_RANGE = re.compile(r"\d+ ?– ?\d+|[<>] ?\d+|\d+\+")
_UNIT = re.compile(r"\(?(?:(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3}(?=[ ’']*000)) ?(?:[’']?000s?|[kKmM]n?|bn|[mb]illions?)?|%)\)?")
_SCALE = re.compile(r"\(.*(?:thousand|[mb]illion|000|unaudited).*\)", re.IGNORECASE)
_OF_PERIODS = re.compile(r"\b(?:years?|months|quarters?|weeks|ended|fiscal|as (?:of|at))\b|^[^\W\d]+ [123]\d,?$", re.I)
_SIGNS = frozenset("$€£¥₹")
_MOST_HEADINGS = 5  # Rows.
_LOOK_AHEAD = 12  # Rows in which a table's headings are sought.
_HEADING_CHARS = 80


@dataclass(slots=True)
class GridRow:
    cells: Sequence[str]  # A cell that spans columns is followed by empty ones.
    place: str = ""
    heads: bool = False  # The file marks it as a row of headings.


def add_grid(flow: Flow, rows: Iterable[GridRow]) -> None:
    for _ in _add_rows(flow, rows):
        pass


def grid_pages(flow: Flow, rows: Iterable[GridRow], finish: Callable[[], None] = lambda: None) -> Iterator[Page]:
    """The pages of a flow that ends with this grid and what `finish` adds, each as soon as it is full."""
    for _ in _add_rows(flow, rows):
        yield from flow.full_pages()
    finish()
    yield from flow.pages()


def _add_rows(flow: Flow, rows: Iterable[GridRow]) -> Iterator[None]:
    headings: dict[int, str] = {}
    width = 0
    repeated: Sequence[str] = ()
    for run in _runs(rows):
        opening = list(islice(run, _LOOK_AHEAD))
        if headings and len(opening[0].cells) > 1 and not _opens_table(opening, width):
            titles = count = 0  # An empty row in the middle of a table.
        else:
            titles = _count_titles(opening)
            count = _count_headings(opening[titles:], strict=bool(headings) and not titles)
            count = 0 if count and _fills(opening[titles], headings) else count
            if count or titles < len(opening):
                continues = not count and max(len(row.cells) for row in opening) <= width
                headings = _stack(opening[titles : titles + count]) if not continues else headings
            width = max(width if not count else 0, *(len(row.cells) for row in opening))
        for row in opening[:titles]:
            flow.paragraph(" ".join(row.cells), row.place)
        for row in opening[titles : titles + count]:
            repeated = row.cells
            columns = [i for i, cell in enumerate(row.cells) if cell]
            flow.columns([(row.cells[i], headings.get(i, "")) for i in columns], row.place, columns)
        for row in chain(opening[titles + count :], run):
            if row.cells == repeated:  # A printed report repeats its headings.
                continue
            if headings and len(row.cells) > max(headings) + 3 and (beside := _headings_beside(row, headings)):
                headings = headings | beside
                flow.columns([(cell, cell) for cell in beside.values()], row.place, list(beside))
                row = GridRow(row.cells[: min(beside)], row.place)
                if not any(row.cells):
                    continue
            if headings or len(row.cells) > 1 or width > 1:
                filled, columns = _headed(row.cells, headings)
                flow.row(filled, row.place, columns)
            else:
                flow.paragraph(row.cells[0], row.place)
            yield


def _headed(cells: Sequence[str], headings: dict[int, str]) -> tuple[list[tuple[str, str]], list[int]]:
    """Accounts set a figure in three cells under one heading, to line up its "$" and its ")"."""
    columns = [i for i, cell in enumerate(cells) if cell]
    filled = [(cells[i], headings.get(i, "")) for i in columns]
    if not headings or all(heading for _, heading in filled[1:]):
        return filled, columns
    filled, columns = [], []
    for i, cell in enumerate(cells):
        heading, before = headings.get(i, ""), cells[i - 1] if i > 1 else None
        if not cell:
            continue
        if heading or before is None:
            filled.append((cell, heading))
            columns.append(i)
        elif (before in _SIGNS and _is_value(cell)) or (cell in (")", "%", ")%") and _is_value(before)):
            filled[-1] = (filled[-1][0] + cell, filled[-1][1])
        else:
            heading = headings.get(i - 1, "") if not before and _is_value(cell) else ""
            filled.append((cell, heading))
            columns.append(i - bool(heading))
    return filled, columns


def _runs(rows: Iterable[GridRow]) -> Iterator[Iterator[GridRow]]:
    """Stretches of rows between empty ones. Each must be used up before the next is asked for."""

    def tidy(row: GridRow) -> GridRow:
        cells = [_cleaned(cell) if cell else "" for cell in row.cells]
        while cells and not cells[-1]:
            cells.pop()
        return GridRow(cells, row.place, row.heads)

    def rest() -> Iterator[GridRow]:
        for row in tidied:
            if not row.cells:
                return
            yield row

    tidied = map(tidy, rows)
    for first in tidied:
        if first.cells:
            yield chain([first], rest())


def _cleaned(cell: str) -> str:
    return Stored(clean(cell), cell.value, cell.formula) if isinstance(cell, Stored) else clean(cell)


def _headings_beside(row: GridRow, headings: dict[int, str]) -> dict[int, str]:
    """Those of a second table that starts to the right of this one, beyond an empty column."""
    gap = max(headings) + 1
    beside = {index: cell for index, cell in enumerate(row.cells) if index > gap and cell}
    return beside if not row.cells[gap] and len(beside) > 1 and _is_worded(GridRow(row.cells[gap:])) else {}


def _filled(row: GridRow) -> list[str]:
    return [cell for cell in row.cells if cell]


def _is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def _is_worded(row: GridRow) -> bool:
    cells = _filled(row)
    years = sum(bool(_YEAR.fullmatch(cell)) for cell in cells)
    return years != 1 and not any(_is_value(cell) or len(cell) > _HEADING_CHARS for cell in cells)


def _fills(row: GridRow, headings: dict[int, str]) -> bool:
    """Whether it goes on with the table above, with amounts that could be years but do not follow each other."""
    steps = {abs(int(a) - int(b)) for a, b in pairwise(filter(_YEAR.fullmatch, row.cells))}
    dated = any(map(_YEAR.search, headings.values()))
    return len(row.cells) <= len(headings) and bool(steps) and 1 not in steps and not dated


def _opens_table(rows: list[GridRow], width: int) -> bool:
    first = rows[0]
    if first.heads or len(_filled(first)) == 1:
        return True
    return _is_worded(first) and len(rows) > 1 and (len(first.cells) != width or not _is_worded(rows[1]))


def _count_titles(rows: list[GridRow]) -> int:
    """Lone cells above the table, other than a heading that spans the columns to the right of the labels."""
    left = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    widest = max(len(_filled(row)) for row in rows)
    for index, row in enumerate(rows):
        filled = len(_filled(row))
        note = filled == 2 and widest > 3 and row.cells[left:][:1] != [""] and _filled(row)[0].endswith(":")
        if not note and (filled > 1 or (len(row.cells) > left + 1 and widest > 1)):
            return index
    return len(rows)


def _count_headings(rows: list[GridRow], strict: bool) -> int:
    count = _count_first_headings(rows, strict) or int(_heads_figures(rows))
    while 0 < count < min(_MOST_HEADINGS, len(rows) - 1) and _heads_too(rows[:count], rows[count], rows[count + 1 :]):
        count += 1
    return count


def _over_figures(row: GridRow, below: list[GridRow]) -> bool:
    """Whether labelled figures follow, in or beside the columns that the row fills."""
    own = [i for i, cell in enumerate(row.cells) if i and cell]
    data = next((one for one in below if one.cells[0] and len(_filled(one)) > 1 and not _are_periods(one)), None)
    return bool(own and data) and 2 * sum(any(map(_is_value, data.cells[i : i + 2])) for i in own if data) > len(own)


def _are_periods(row: GridRow) -> bool:
    cells = [cell for cell in row.cells[1:] if cell]
    return len(cells) > 1 and len(set(cells)) > 1 and all(len(cell) < 40 and _PERIOD.fullmatch(cell) for cell in cells)


def _heads_figures(rows: list[GridRow]) -> bool:
    """Headings that could pass for data: periods such as "2017/2018", or ranges such as "1–90"."""
    if len(rows) < 3:
        return False
    first = rows[0]
    if not first.cells[0] and not rows[1].cells[0] and _are_periods(rows[1]):
        return True
    ranges = sum(bool(_RANGE.fullmatch(cell)) for cell in first.cells[1:]) >= max(2, len(first.cells) - 2)
    alike = any(_are_periods(row) or any(map(_RANGE.fullmatch, row.cells[1:])) for row in rows[1:])
    return (ranges or _are_periods(first)) and not alike and _over_figures(first, rows[1:])


def _heads_too(above: list[GridRow], row: GridRow, below: list[GridRow]) -> bool:
    """Whether the row under the headings is more of them. "Founded, 1998, 2004" under two names is data."""
    cells = [cell for cell in row.cells[1:] if cell]
    if not cells or cells[-1].endswith(":") or not _over_figures(row, [r for r in below if r.cells[0]]):
        return False
    if sum(bool(_UNIT.fullmatch(cell) or _SCALE.fullmatch(cell)) for cell in cells) > len(cells) / 2:
        return True
    periods = _are_periods(row)
    if not periods and any(_is_value(cell) or len(cell) > _HEADING_CHARS for cell in cells):
        return False
    names = _stack(above)
    own = [names.get(i, "") for i, cell in enumerate(row.cells) if i and cell]
    untold = len(set(own)) < len(own) or not all(own)  # So far the headings do not tell its columns apart.
    return not row.cells[0] or (untold and (periods or len(set(cells)) > 1))


def _count_first_headings(rows: list[GridRow], strict: bool) -> int:
    if marked := next((index for index, row in enumerate(rows) if not row.heads), 0):
        return marked
    if not rows:
        return 0
    first, widest = rows[0], max(len(_filled(row)) for row in rows)
    if len(rows) == 1:
        return int(_is_worded(first) and widest > 2 and not strict)
    dated = len(first.cells) > 2 and all(re.fullmatch(r"\d{4}-\d\d(-\d\d)?", cell) for cell in first.cells[1:])
    if not (_is_worded(first) or dated) or any(cell.endswith(":") for cell in _filled(first)[:1]):
        return 0
    if widest == 2 and _lists_properties(rows):
        return 0
    if len(rows) > 2 and _gives_units(rows[1], rows[2]):
        return 2
    gaps = len(_filled(first)) < widest - 1 or (len(_filled(first)) < widest and bool(first.cells[0]))
    gaps = gaps and any(cell and not "".join(first.cells[i : i + 1]) for i, cell in enumerate(rows[1].cells))
    return 2 if gaps and len(rows) > 2 and _is_worded(rows[1]) and len(_filled(rows[1])) > 1 else 1


def _gives_units(row: GridRow, below: GridRow) -> bool:
    """A line such as "kg" or "(EUR)" under the headings, over columns of figures."""
    pairs = [(cell, under) for cell, under in zip(row.cells, below.cells, strict=False) if cell]
    short = all(len(cell) <= 10 and not _is_value(cell) and _is_value(under) for cell, under in pairs)
    return bool(pairs) and short and not row.cells[0] and bool(below.cells[0])


def _lists_properties(rows: list[GridRow]) -> bool:
    """Two columns of names and values of mixed kinds have no headings: "Name, Ada", "Age, 36", "Town, Bath"."""
    if any(map(str.isdigit, rows[0].cells[0])):
        return True
    values = [_is_value(row.cells[-1]) for row in rows[1:] if len(_filled(row)) == 2]
    return 0 < sum(values) <= 0.6 * len(values)


def _stack(rows: list[GridRow]) -> dict[int, str]:
    """Each column's headings, from the top row down."""
    width = max((len(row.cells) for row in rows), default=0)
    grid = [[*row.cells, *[""] * (width - len(row.cells))] for row in rows]
    scales = [len(filled := _filled(row)) == 1 and not row.cells[0] and _SCALE.fullmatch(filled[0]) for row in rows]
    stacked: list[list[str]] = [[] for _ in range(width)]
    for at, cells in enumerate(grid):
        lower = [row for row, scale in zip(grid[at + 1 :], scales[at + 1 :], strict=True) if not scale]
        if scales[at] and len(rows) > 1:  # "(in millions)" is said once, for all the figures.
            named = [" ".join(row[i] for row in grid if row is not cells).strip() for i in range(width)]
            cells = ["".join(cells) if i and name and "%" not in name else "" for i, name in enumerate(named)]
        elif lower:
            cells = _spread(cells, [next((row[i] for row in lower if row[i]), "") for i in range(width)])
        for parts, cell in zip(stacked, cells, strict=True):
            if cell.strip("-") and cell not in parts:
                parts.append(cell)
    return {index: " ".join(parts) for index, parts in enumerate(stacked)}


def _spread(cells: list[str], below: list[str]) -> list[str]:
    """A row of headings with each one over all of its columns. It is typed over the first, or over the middle."""
    own, columns = [i for i, cell in enumerate(cells) if i and cell], [i for i, cell in enumerate(below) if i and cell]
    spread = list(cells)
    size = len(columns) // len(own) if own else 0
    groups = [columns[at * size : (at + 1) * size] for at in range(len(own))]
    alike = len(own) > 1 < size and [below[i] for i in columns] == [below[i] for i in groups[0]] * len(own)
    if alike and all(at in group for at, group in zip(own, groups, strict=True)):
        for at, group in zip(own, groups, strict=True):
            for index in group:
                spread[index] = cells[at]
        return spread
    spanning = ""
    for index, cell in enumerate(cells):
        spread[index] = cell or (spanning if below[index] else "")
        # An empty column between two years is only a gap.
        gap = not cell and not below[index] and any(_PERIOD.fullmatch(one[:40]) for one in below[index + 1 : index + 3])
        spanning = spread[index] if below[index] else spanning if gap else ""
    if own and _OF_PERIODS.search(cells[own[0]]):
        for index in takewhile(lambda i: _PERIOD.fullmatch(below[i][:40]), range(own[0] - 1, 0, -1)):
            spread[index] = cells[own[0]]
    return spread
