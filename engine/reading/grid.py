"""Reads a grid of cells as people lay one out: titles, empty rows, stacked headings, several tables."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from engine.reading.characters import clean
from engine.reading.flow import Flow
from engine.reading.pages import Page

_VALUE = re.compile(
    r"[-–−+(<>~ ]*(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3} (?=[\d.,]{5}))?[-( ]*\d[\d.,:/' T-]*[)%$€£ ]*"
    r"|[-–−+($€£¥₹]*(?!(?:19|20)\d\d\D)\d[\d.,]{2,} ?[^\W\d]{1,3}\)?"  # With a unit, but not "3 yrs" or "2024E".
)
_YEAR = re.compile(r"(19|20)\d\d")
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
            if count or titles < len(opening):
                continues = not count and max(len(row.cells) for row in opening) <= width
                headings = _stack(opening[titles : titles + count]) if not continues else headings
            width = max(width if not count else 0, *(len(row.cells) for row in opening))
        for row in opening[:titles]:
            flow.paragraph(" ".join(row.cells), row.place)
        for row in opening[titles : titles + count]:
            repeated = row.cells
            flow.columns([(cell, headings.get(i, "")) for i, cell in enumerate(row.cells) if cell], row.place)
        for row in chain(opening[titles + count :], run):
            if row.cells == repeated:  # A printed report repeats its headings.
                continue
            if headings and len(row.cells) > max(headings) + 3 and (beside := _headings_beside(row, headings)):
                headings = headings | beside
                flow.columns([(cell, cell) for cell in beside.values()], row.place)
                row = GridRow(row.cells[: min(beside)], row.place)
                if not any(row.cells):
                    continue
            if headings or len(row.cells) > 1 or width > 1:
                flow.row([(cell, headings.get(i, "")) for i, cell in enumerate(row.cells) if cell], row.place)
            else:
                flow.paragraph(row.cells[0], row.place)
            yield


def _runs(rows: Iterable[GridRow]) -> Iterator[Iterator[GridRow]]:
    """Stretches of rows between empty ones. Each must be used up before the next is asked for."""

    def tidy(row: GridRow) -> GridRow:
        cells = [clean(cell) if cell else "" for cell in row.cells]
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
    width = max((len(row.cells) for row in rows), default=0)
    stacked: dict[int, list[str]] = {index: [] for index in range(width)}
    for row in rows:
        spanning = ""
        for index in range(width):
            cell = row.cells[index] if index < len(row.cells) else ""
            if row is not rows[-1]:
                below = index < len(rows[-1].cells) and rows[-1].cells[index]
                cell = cell or (spanning if below else "")
                spanning = cell if below else ""
            if cell.strip("-") and cell not in stacked[index]:
                stacked[index].append(cell)
    return {index: " ".join(parts) for index, parts in stacked.items()}
