"""The tables in a document's pages, joined across page breaks, as typed columns."""

import calendar
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import PurePath
from typing import Literal

from engine.compute import values
from engine.evidence.units import QUOTE_WIDTH, Evidence, row_text
from engine.library.records import Document
from engine.reading.pages import Block, Page
from engine.text.terms import content_terms

Kind = Literal["text", "number", "year", "date"]
Row = tuple[Page, Block]

SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_SAMPLE = 200  # Cells, spread over a column, that settle its kind. Figures always come from all of them.
_MOSTLY = 0.7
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
        return len(self.distinct) == len(self.cells)

    @cached_property
    def kind(self) -> Kind:
        filled = [cell for cell in self.cells if cell not in values.BLANK]
        sample = filled[:: 1 + len(filled) // _SAMPLE]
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
        spelling = {cell.casefold(): cell for cell, _ in reversed(Counter(self.cells).most_common())}
        return {cell: spelling[cell.casefold()] for cell in self.distinct}

    def period(self, name: str) -> "Column":
        def label(year: int, month: int) -> str:
            part = {"month": calendar.month_name[month], "quarter": f"Q{(month + 2) // 3}"}.get(name, "")
            return f"{part} {year}".strip()

        labels = {cell: label(day // 10000, day // 100 % 100) for cell, day in self.dates[0].items()}
        return Column(f"{name} of {self.name}", [labels.get(cell, "") for cell in self.cells], self.language, self)


@dataclass(eq=False)
class Table:
    document: Document
    sheet: str
    headings: tuple[str, ...]
    caption: str
    found: list[Row] = field(default_factory=list)

    @property
    def key(self) -> tuple[str, str, tuple[str, ...]]:
        return self.document.id, self.sheet, self.headings

    @property
    def figure(self) -> bool:
        return self.found[0][1].figure

    @property
    def in_sheet(self) -> bool:
        return self.document.file.lower().endswith(SHEETS)

    @property
    def name(self) -> str:
        page, block = self.found[0]
        where = self.sheet if self.in_sheet else page.place_of(block.start)
        return ", ".join(filter(None, (self.document.file, where)))

    @cached_property
    def terms(self) -> list[str]:
        """What all its rows are about."""
        return name_terms(f"{PurePath(self.document.file).stem} {self.document.file} {self.sheet} {self.caption}")

    @cached_property
    def totals(self) -> list[Row]:
        """Rows that sum others up. "Total Energies" in a full row is a customer, unless the figures add up."""
        usual = Counter(len(block.cells) for _, block in self.found).most_common(1)[0][0]
        totals, since = [], 0
        for at, (page, block) in enumerate(self.found):
            label = page.text[block.cells[0].start : block.cells[0].end]
            marked = _TOTAL.match(label) or _TOTAL.fullmatch(label.rpartition(" ")[2])
            sparse, last = len(block.cells) < usual, at == len(self.found) - 1
            if marked and _TOTAL.fullmatch(label):
                is_total = True
            elif marked:
                is_total = sparse or self._adds_up(self.found[since:at], (page, block))
            else:
                is_total = sparse and last and self._adds_up(self.found[since:at], (page, block))
            if is_total:
                totals.append((page, block))
            since = at + 1 if is_total or marked else since
        return totals

    @cached_property
    def rows(self) -> list[Row]:
        left_out = {id(block) for _, block in self.totals}
        return [row for row in self.found if id(row[1]) not in left_out]

    @cached_property
    def columns(self) -> list[Column]:
        """A heading that stands twice is left out, because an empty cell would shift its values."""
        cells = {heading: [""] * len(self.rows) for heading in self.headings if self.headings.count(heading) == 1}
        labels, unnamed = [""] * len(self.rows), [""] * len(self.rows)
        for at, (page, block) in enumerate(self.rows):
            text = page.text
            for cell in block.cells:
                if (column := cells.get(cell.heading)) is not None:
                    column[at] = text[cell.start : cell.end]
                elif not cell.heading and cell is block.cells[0]:
                    labels[at] = text[cell.start : cell.end]
                elif not cell.heading and len(block.cells) == 2:
                    unnamed[at] = text[cell.start : cell.end]
        columns = [("", labels), *cells.items(), ("", unnamed)]
        return [Column(heading, column, self.document.card.language) for heading, column in columns if any(column)]

    def of_kind(self, *kinds: Kind) -> list[Column]:
        return [column for column in self.columns if column.kind in kinds]

    @cached_property
    def label(self) -> Column | None:
        """The column by which people would name a row."""
        worded = self.of_kind("text", "year", "date")
        named = [one for one in worded if one.unique and not _CODE.search(one.heading) and one.kind == "text"]
        return next(iter(named or worded), None)

    def evidence(self, at: int) -> Evidence:
        page, block = self.rows[at]
        end = min(block.end, block.start + QUOTE_WIDTH)
        return Evidence(self.document, page, block.start, end, row_text(page, block), "", self.caption, row=block)

    def _adds_up(self, above: list[Row], row: Row) -> bool:
        def amounts(rows: list[Row], heading: str) -> list[float]:
            cells = [page.text[c.start : c.end] for page, block in rows for c in block.cells if c.heading == heading]
            read = values.numbers(set(cells), self.document.card.language)
            return [read[cell].value for cell in cells if cell in read]

        return len(above) > 1 and any(
            total and abs(sum(amounts(above, cell.heading)) - total) <= 0.005 * abs(total)
            for cell in row[1].cells
            for total in amounts([row], cell.heading)
        )


def tables_in(document: Document, pages: Iterable[Page]) -> list[Table]:
    tables: list[Table] = []
    in_sheet = document.file.lower().endswith(SHEETS)
    last: dict[str, Table] = {}  # By sheet, whose further parts come after the other sheets.
    for page in pages:
        sheet, caption, opens_page = _PART.sub("", page.place) if in_sheet else "", "", True
        headings: tuple[str, ...] = ()
        for (kind, figure), run in groupby(page.blocks, lambda block: (block.kind, block.figure)):
            blocks = list(run)
            if kind == "columns":
                headings = tuple(cell.heading for cell in blocks[-1].cells if cell.heading)
            elif kind != "row":
                above = " ".join(page.text[block.start : block.end] for block in blocks[-2:])
                caption, headings = above[-QUOTE_WIDTH // 3 :], ()
            elif rows := [(page, block) for block in blocks if block.cells]:
                headings = headings or tuple(dict.fromkeys(c.heading for b in blocks for c in b.cells if c.heading))
                table = last.get(sheet)
                adjoins = table and (in_sheet or page.number - table.found[-1][0].number <= 1) and not figure
                if not (table and adjoins and table.headings == headings and (opens_page or not caption)):
                    tables.append(table := Table(document, sheet, headings, caption))
                table.found += rows
                last[sheet], caption, headings, opens_page = table, "", (), False
    return tables
