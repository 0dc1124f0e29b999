"""The tables in a document's pages, joined across page breaks, as typed columns."""

import calendar
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import PurePath
from typing import Literal, NamedTuple, TypeVar

from engine.calculate import values
from engine.evidence.units import QUOTE_WIDTH, Evidence, row_text
from engine.library.records import Document
from engine.parsing.pages import Block, Page
from engine.text.terms import content_terms

Kind = Literal["text", "number", "year", "date"]
T = TypeVar("T")

_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_SAMPLE = 200  # Cells, spread over a column, that settle its kind. Figures always come from all of them.
_MOSTLY = 0.7
_ROUNDING = 0.005  # By how much a printed total may miss the sum of its rows.
_PART = re.compile(r"(?:^P|, p)art \d+$")
_TOTAL = re.compile(r"(?i)(?:grand |sub-? ?)?(?:totals?|sum|summe|gesamt|average|totaal|totale|合计|总计)\b:?")
_CODE = re.compile(r"(?i)(?:\b(?:id|ref|code|zip|postcode|phone|sku)|\w (?:no|nr|number)|#)\.?$")
_YEAR = re.compile(r"(?:19|20)\d\d\*{0,2}")
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def name_terms(name: str) -> list[str]:
    """Of a heading or a file's name, also one written as UnitPrice or unit_price."""
    return content_terms(_HUMP.sub(" ", name).replace("_", " ").replace("-", " "), "en")


@dataclass(eq=False)
class Column:
    heading: str
    cells: list[str]
    language: str
    source: "Column | None" = None  # The dates of which this is the month, the quarter or the year.

    @property
    def name(self) -> str:
        return self.heading or ("value" if self.kind == "number" else "label")

    @cached_property
    def terms(self) -> list[str]:
        return name_terms(f"{self.heading} {self.kind if self.kind in ('year', 'date') else ''}")

    @cached_property
    def own_terms(self) -> list[str]:
        """Without a unit in brackets."""
        return name_terms(_ASIDE.sub("", self.heading))

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.cells) - values.BLANK

    @property
    def unique(self) -> bool:
        """Whether it tells the rows apart."""
        return len(set(self.cells[:_SAMPLE])) == len(self.cells[:_SAMPLE]) and len(self.distinct) == len(self.cells)

    @cached_property
    def kind(self) -> Kind:
        spread = self.cells[:: 1 + len(self.cells) // _SAMPLE]
        sample = [cell for cell in spread if cell not in values.BLANK] or sorted(self.distinct)[:_SAMPLE]
        if not sample or self.source or _CODE.search(_HUMP.sub(" ", self.heading).replace("_", " ")):
            return "text"
        if all(map(_YEAR.fullmatch, sample)):
            return "year"
        days, figures = values.dates(set(sample), self.language)[0], values.numbers(set(sample), self.language)
        if sum(cell in days for cell in sample) >= _MOSTLY * len(sample):
            return "date"
        padded = any(re.fullmatch(r"0\d+", cell) for cell in sample)
        return "number" if sum(cell in figures for cell in sample) >= _MOSTLY * len(sample) and not padded else "text"

    @cached_property
    def numbers(self) -> dict[str, values.Number]:
        return values.numbers(self.distinct, self.language)

    @cached_property
    def dates(self) -> tuple[dict[str, int], bool]:
        return values.dates(self.distinct, self.language)

    @cached_property
    def read(self) -> dict[str, float] | dict[str, int] | dict[str, str]:
        """What each cell that can be read stands for. Text has one spelling for all its capitalisations."""
        if self.kind == "date":
            return self.dates[0]
        if self.kind == "year":
            return {cell: int(cell[:4]) for cell in self.distinct if _YEAR.fullmatch(cell)}
        if self.kind == "number":
            return {cell: number.value for cell, number in self.numbers.items()}
        spelling = {cell.casefold(): cell for cell in sorted(self.distinct, reverse=True)}
        return {cell: spelling[cell.casefold()] for cell in self.distinct}

    def period(self, name: str) -> "Column":
        def label(year: int, month: int) -> str:
            part = {"month": calendar.month_name[month], "quarter": f"Q{(month + 2) // 3}"}.get(name, "")
            return f"{part} {year}".strip()

        labels = {cell: label(day // 10000, day // 100 % 100) for cell, day in self.dates[0].items()}
        return Column(f"{name} of {self.name}", [labels.get(cell, "") for cell in self.cells], self.language, self)


class Row(NamedTuple):
    page: int
    start: int
    place: str
    label: str  # Its first cell.
    filled: int  # Cells.
    estimate: bool


class Table:
    """It keeps cells as plain text, so that a long sheet's pages need not be held."""

    def __init__(self, document: Document, sheet: str, headings: tuple[str, ...], caption: str, figure: bool) -> None:
        self.document, self.sheet, self.headings, self.caption, self.figure = document, sheet, headings, caption, figure
        self.in_sheet = is_sheet(document)
        self.found: list[Row] = []  # With the rows of totals.
        self._labels: list[str] = []  # First cells without a heading.
        self._unnamed: list[str] = []  # Second and last cells without one.
        # A heading that stands twice is left out, because an empty cell would shift its values.
        self._cells: dict[str, list[str]] = {heading: [] for heading in headings if headings.count(heading) == 1}

    def add(self, page: Page, blocks: list[Block]) -> None:
        text, cells = page.text, self._cells
        for column in (self._labels, self._unnamed, *cells.values()):
            column += [""] * len(blocks)
        for at, block in enumerate(blocks, len(self.found)):
            first, last = block.cells[0], block.cells[-1]
            for cell in block.cells:
                if cell.heading in cells:
                    cells[cell.heading][at] = text[cell.start : cell.end]
            label = text[first.start : first.end]
            if not first.heading:
                self._labels[at] = label
            if not last.heading and len(block.cells) == 2:
                self._unnamed[at] = text[last.start : last.end]
            place = block.place or page.place_of(block.start)
            estimate = self.figure and any(cell.estimate for cell in block.cells)
            self.found.append(Row(page.number, block.start, place, label, len(block.cells), estimate))

    @property
    def key(self) -> tuple[str, str, tuple[str, ...]]:
        return self.document.id, self.sheet, self.headings

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.document.file, self.sheet if self.in_sheet else self.found[0].place)))

    @cached_property
    def terms(self) -> list[str]:
        """What all its rows are about."""
        return name_terms(f"{PurePath(self.document.file).stem} {self.document.file} {self.sheet} {self.caption}")

    @cached_property
    def totals(self) -> list[int]:
        """The found rows that sum others up. "Total Energies" in a full row is a customer, unless it adds up."""
        usual = Counter(row.filled for row in self.found).most_common(1)[0][0]
        totals, since = [], 0
        for at, row in enumerate(self.found):
            marked, sparse = (
                _TOTAL.match(row.label) or _TOTAL.fullmatch(row.label.rpartition(" ")[2]),
                row.filled < usual,
            )
            if marked:
                is_total = bool(_TOTAL.fullmatch(row.label)) or sparse or self._adds_up(since, at)
            else:
                is_total = sparse and at == len(self.found) - 1 and self._adds_up(since, at)
            if is_total:
                totals.append(at)
            since = at + 1 if is_total or marked else since
        return totals

    @cached_property
    def afterwords(self) -> list[int]:
        """The few found rows below the total of a printed table. They give other measures, such as the floor area."""
        below = range(self.totals[0] + 1, len(self.found)) if self.totals and not self.in_sheet else ()
        section = any(
            self._adds_up(*pair) for pair in zip([at + 1 for at in self.totals], self.totals[1:], strict=False)
        )
        return list(below) if len(below) <= len(self.found) // 4 and not section else []

    @property
    def balances(self) -> bool:
        """Whether the rows above its first total, if it has one, add up to it."""
        return not self.totals or self._adds_up(0, self.totals[0])

    @cached_property
    def rows(self) -> list[Row]:
        return self._without_totals(self.found)

    @cached_property
    def columns(self) -> list[Column]:
        found = [("", self._labels), *self._cells.items(), ("", self._unnamed)]
        columns = (Column(name, self._without_totals(cells), self.document.card.language) for name, cells in found)
        return [column for column in columns if any(column.cells)]

    def of_kind(self, *kinds: Kind) -> list[Column]:
        return [column for column in self.columns if column.kind in kinds]

    @cached_property
    def label(self) -> Column | None:
        """The column by which people would name a row."""
        worded = self.of_kind("text", "year", "date")
        named = [one for one in worded if one.unique and not _CODE.search(one.heading) and one.kind == "text"]
        return next(iter(named or worded), None)

    def evidence(self, at: int, page_of: Callable[[int], Page]) -> Evidence:
        page = page_of(self.rows[at].page)
        block = page.block_at(self.rows[at].start)
        assert block
        end = min(block.end, block.start + QUOTE_WIDTH)
        return Evidence(self.document, page, block.start, end, row_text(page, block), "", self.caption, row=block)

    def _without_totals(self, found: list[T]) -> list[T]:
        totals = {*self.totals, *self.afterwords}
        return [one for at, one in enumerate(found) if at not in totals] if totals else found

    def _adds_up(self, first: int, at: int) -> bool:
        def amount(cells: list[str]) -> float:
            read = values.numbers(set(cells), self.document.card.language)
            return sum(read[cell].value for cell in cells if cell in read)

        return at - first > 1 and any(
            (total := amount([cells[at]])) and abs(amount(cells[first:at]) - total) <= _ROUNDING * abs(total)
            for cells in (*self._cells.values(), self._unnamed)
        )


def is_sheet(document: Document) -> bool:
    return document.file.lower().endswith(_SHEETS)


def tables_in(document: Document, pages: Iterable[Page]) -> list[Table]:
    tables: list[Table] = []
    last: dict[str, Table] = {}  # By sheet, whose further parts come after the other sheets.
    for page in pages:
        sheet, caption, opens_page = _PART.sub("", page.place) if is_sheet(document) else "", "", True
        headings: tuple[str, ...] = ()
        for (kind, figure), run in groupby(page.blocks, lambda block: (block.kind, block.figure)):
            blocks = list(run)
            if kind == "columns":
                headings = tuple(cell.heading for cell in blocks[-1].cells if cell.heading)
            elif kind != "row":
                above = " ".join(page.text[block.start : block.end] for block in blocks[-2:])
                caption, headings = above[-QUOTE_WIDTH // 3 :], ()
            elif rows := [block for block in blocks if block.cells]:
                headings = headings or tuple(dict.fromkeys(c.heading for b in rows for c in b.cells if c.heading))
                table = last.get(sheet)
                adjoins = table and (table.in_sheet or page.number - table.found[-1].page <= 1) and not figure
                if not (table and adjoins and table.headings == headings and (opens_page or not caption)):
                    tables.append(table := Table(document, sheet, headings, caption, figure))
                table.add(page, rows)
                last[sheet], caption, headings, opens_page = table, "", (), False
    return tables
