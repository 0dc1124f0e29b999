"""Finds where each table of a document begins and ends, and the groups that its rows stand in."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from engine.parsing.pages import Block, Page
from engine.parsing.tables import values
from engine.parsing.tables.formulas import work_out
from engine.parsing.tables.table import CHART_COLUMNS, Column, Table
from engine.parsing.tables.totals import mark_totals

Key = int | str  # A column's place in its grid, or else its heading.

SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_PART = re.compile(r"(?:^P|, p)art \d+$")
_TITLE = 160  # Characters.
_NOTE = 40  # Characters. A longer cell that stands alone in its row is a remark.
_GROUPED = 0.25  # With this share of its cells empty, a first column names groups. With less, it has gaps.
_DITTO = frozenset('"”〃')
_TOGETHER = "The rows of {} were taken together."
_ESTIMATED = "The chart does not print all these values. Those measured against its axis are estimates."


def tables_in(pages: Iterable[Page], language: str, in_sheet: bool) -> list[Table]:
    """Sheets with the same headings make one table, with a column that tells them apart."""
    alike: dict[object, list[Table]] = {}
    for run in _runs(pages, language, in_sheet):
        for table in [run.as_chart()] if run.chart else run.tables():
            key = tuple(one.name for one in table.columns) if in_sheet and run.headings and not run.chart else table
            alike.setdefault(key, []).append(table)
    return [_joined(group) for group in alike.values()]


class _Run:
    """Rows under one line of headings."""

    def __init__(self, headings: dict[Key, str], title: str, sheet: str, language: str, chart: bool) -> None:
        self.headings, self.title, self.sheet, self.language, self.chart = headings, title, sheet, language, chart
        self.columns: dict[Key, Column] = {}
        self._order: dict[Key, int] = {}  # Without a grid: the furthest to the right that a heading's cells stand.
        self.places: list[tuple[int, int]] = []
        self.numbers: dict[int, int] = {}  # Of each row with a formula, in its sheet.
        self.titles: dict[int, str] = {}  # By the row above which each stands.
        self.remarks: list[str] = []
        self.points: list[tuple[int, str, str, str, bool]] = []  # Of a chart: row, series, colour, value, estimate.

    def add(self, page: Page, blocks: list[Block]) -> None:
        text, columns, first = page.text, self.columns, len(self.places)
        self.places += [(page.number, block.start) for block in blocks]
        for one in columns.values():
            one.cells += [""] * len(blocks)
        for row, block in enumerate(blocks, first):
            for at, cell in enumerate(block.cells):
                key = (cell.heading or f"#{at}") if cell.column is None else cell.column
                if (column := columns.get(key)) and cell.column is None and column.cells[row]:
                    column = columns.get(key := f"{key}#{at}")  # Two columns have this heading.
                if column is None:
                    column = columns[key] = Column(cell.heading, [""] * len(self.places), self.language)
                    column.index = cell.column
                column.cells[row] = text[cell.start : cell.end]
                if cell.column is None:
                    self._order[key] = max(at, self._order.get(key, 0))
                if cell.value is not None:
                    column.stored[row] = cell.value
                if cell.formula:
                    column.formulas[row], self.numbers[row] = cell.formula, int(f"0{block.place.rpartition(' ')[2]}")
                if self.chart and at:
                    self.points.append((row, cell.heading, cell.colour, column.cells[row], cell.estimate))

    def as_chart(self) -> Table:
        """One row for each value."""
        labels = next(iter(self.columns.values())).cells
        rows, series, colours, shown, estimates = map(list, zip(*self.points, strict=True)) if self.points else [[]] * 5
        named = dict(zip(CHART_COLUMNS, ([labels[row] for row in rows], series, colours, shown), strict=True))
        columns = [Column(name, cells, self.language) for name, cells in named.items() if any(cells)]
        doubtful = {at: _ESTIMATED for at, estimate in enumerate(estimates) if estimate}
        return Table(columns, [self.places[row] for row in rows], self.title, self.sheet, True, doubtful=doubtful)

    def tables(self) -> Iterator[Table]:
        columns = [self.columns[key] for key in sorted(self.columns, key=lambda key: self._order.get(key, key))]
        work_out(columns, self.numbers)
        for beside in _side_by_side(columns):
            yield from self._table(beside)

    def _table(self, columns: list[Column]) -> Iterator[Table]:
        filled = [len(cells) - cells.count("") for cells in zip(*(one.cells for one in columns), strict=True)]
        alone = {
            row: cell
            for row, count in enumerate(filled)
            if count == 1 and len(columns) > 1
            for one in columns
            if (cell := one.cells[row]) and one.kind != "number" and not values.numbers([cell], self.language)
        }
        # A name with nothing beside it heads a group only where the first rows have such a heading too.
        grouped = 0 in alone and 1 not in alone and len(alone) + len(self.titles) > 1
        titles = self.titles | (alone if grouped else {})
        rows = [row for row, count in enumerate(filled) if count and row not in alone] if grouped else None
        rows = rows or [row for row, count in enumerate(filled) if count and len(alone.get(row, "")) <= _NOTE]
        if len(rows) < len(filled):
            columns = [_cut(one, rows) for one in columns]
        if not rows:
            return
        table = Table(_named(columns), [self.places[row] for row in rows], self.title, self.sheet)
        table.remarks = [*(cell[:_TITLE] for cell in alone.values() if len(cell) > _NOTE), *self.remarks]
        if alone and not grouped:
            lone = "The row “{}” has nothing else in it, and may be a heading or a remark."
            table.doubtful = {at: lone.format(alone[row]) for at, row in enumerate(rows) if row in alone}
        sections, title = [], self.title.rpartition("\n")[2]
        for row in range(len(filled) if titles else 0):
            sections.append(title := titles.get(row, title))
        sections = [sections[row] for row in rows] if titles else []
        starts = {at for at in range(1, len(sections)) if sections[at] != sections[at - 1]}
        numbers = {at: self.numbers[row] for at, row in enumerate(rows) if row in self.numbers}
        closed = mark_totals(table, numbers, starts)
        _fill_down(table)
        if len({sections[row] for row in table.items} if sections else ()) > 1:
            table.columns.append(column := Column("Section", sections, self.language, divides=True))
            if not closed:  # No grand total says that they belong together.
                column.flaw = _TOGETHER.format(" and ".join(column.distinct[:3]))
        yield table


def _runs(pages: Iterable[Page], language: str, in_sheet: bool) -> list[_Run]:
    runs: list[_Run] = []
    last: dict[str, _Run] = {}  # By sheet, whose further parts come after the other sheets.
    for page in pages:
        sheet, opens_page = _PART.sub("", page.place) if in_sheet else "", True
        above: list[str] = []
        headings: dict[Key, str] = {}
        content = (block for block in page.blocks if not block.aside)
        for (kind, chart), group in groupby(content, lambda block: (block.kind, block.figure)):
            blocks, run = list(group), last.get(sheet)
            if kind == "columns":
                cells = [cell for block in blocks for cell in block.cells if cell.heading]
                headings = {cell.heading if cell.column is None else cell.column: cell.heading for cell in cells}
            elif kind != "row":
                above = [*above, *(page.text[block.start : block.end][:_TITLE] for block in blocks[-2:])][-2:]
            elif rows := [block for block in blocks if block.cells]:
                near = run and not (chart or run.chart) and (in_sheet or page.number - run.places[-1][0] <= 1)
                if run and near and _goes_on(run, headings, rows, in_sheet or opens_page or not above):
                    run.headings |= headings
                    if above and (in_sheet or not opens_page):
                        run.titles[len(run.places)] = above[-1]
                else:
                    runs.append(run := _Run(headings, "\n".join(above), sheet, language, chart))
                run.add(page, rows)
                last[sheet], above, headings, opens_page = run, [], {}, False
        if in_sheet and sheet in last:
            last[sheet].remarks += above
    return runs


def _goes_on(run: _Run, headings: dict[Key, str], rows: list[Block], adjoins: bool) -> bool:
    if not headings:
        own = {cell.heading for cell in rows[0].cells} - {""}
        known = {one.name for one in run.columns.values()} - {""}
        return adjoins and own <= known and bool(own or not known)
    places = [key for key in run.headings if isinstance(key, int)]
    beside = bool(places) and all(isinstance(key, int) and key > max(places) + 1 for key in headings)
    return beside or (headings.items() <= run.headings.items() and 2 * len(headings) >= len(run.headings))


def _side_by_side(columns: list[Column]) -> list[list[Column]]:
    """An empty column parts two tables if labels follow it. Before more figures, it is only a margin."""
    parts = [columns[:1]]
    for (before, column), rest in zip(pairwise(columns), range(len(columns) - 1, 0, -1), strict=True):
        gap = before.index is not None and column.index is not None and column.index > before.index + 1
        again = bool(column.name) and column.name == parts[-1][0].name
        if len(parts[-1]) > 1 and rest > 1 and (again or (gap and column.kind != "number")):
            parts.append([])
        parts[-1].append(column)
    return parts


def _cut(column: Column, rows: list[int]) -> Column:
    stored = {at: column.stored[row] for at, row in enumerate(rows) if row in column.stored}
    formulas = {at: column.formulas[row] for at, row in enumerate(rows) if row in column.formulas}
    return Column(column.name, [column.cells[row] for row in rows], column.language, stored, formulas, column.index)


def _named(columns: list[Column]) -> list[Column]:
    taken: list[str] = []
    for column in (columns := [one for one in columns if one.distinct]):
        for row in range(1, len(column.cells) if _DITTO.intersection(column.distinct) else 0):
            column.cells[row] = column.cells[row - (column.cells[row] in _DITTO)]
        name = column.name or {"number": "Value", "date": "Date", "text": "Label"}[column.kind]
        taken.append(name)
        column.name = f"{name} ({taken.count(name)})" if taken.count(name) > 1 else name
        if column.kind == "number" and values.has_sides(column.distinct):
            column.note = f"In {name}, credits (CR) and debits (DR) were given opposite signs."
        if column.kind == "date" and column.dates[1] is None:
            column.flaw = f"The dates in {name} could have the day or the month first."
    return columns


def _fill_down(table: Table) -> None:
    """A category that is written once, above or beside its first row, covers the rows down to the next."""
    for column in table.columns[:2]:
        cells = [column.cells[row] for row in table.items] if "" in column.cells else []
        if column.kind == "number" or "" not in cells or len(table.columns) < 2:
            return
        if not cells[0] or cells.count("") < _GROUPED * len(cells) or any(a and a == b for a, b in pairwise(cells)):
            if column is table.columns[0]:
                column.flaw = f"{column.name} is empty in some rows, which may belong to the one above."
            return
        if column is not table.columns[0] and column is table.columns[-2] and len(table.columns) == 3:
            return  # The items themselves.
        for above, row in pairwise(table.items):
            column.cells[row] = column.cells[row] or column.cells[above]
        column.note = f"Where {column.name} is empty, the one above was taken."


def _joined(tables: list[Table]) -> Table:
    if len(tables) == 1:
        return tables[0]
    language = tables[0].columns[0].language
    whole = Table([Column(one.name, [], language) for one in tables[0].columns], [])
    sheets = len({table.sheet for table in tables}) == len(tables)
    parts = Column("Sheet" if sheets else "Table", [], language, divides=True)
    for number, table in enumerate(tables, 1):
        first = len(whole.places)
        for column, own in zip(whole.columns, table.columns, strict=True):
            column.cells += own.cells
            column.stored |= {first + row: value for row, value in own.stored.items()}
            column.formulas |= {first + row: formula for row, formula in own.formulas.items()}
            column.flaw, column.note, column.index = column.flaw or own.flaw, column.note or own.note, own.index
            column.divides = own.divides
        whole.places += table.places
        whole.remarks += table.remarks
        whole.derived |= {first + row for row in table.derived}
        whole.mere_sums |= {first + row for row in table.mere_sums}
        whole.doubtful |= {first + row: why for row, why in table.doubtful.items()}
        parts.cells += [table.sheet.removeprefix("Sheet ") if sheets else f"Table {number}"] * len(table.places)
    parts.flaw = _TOGETHER.format(" and ".join(parts.distinct[:3]))
    whole.columns.append(parts)
    return whole
