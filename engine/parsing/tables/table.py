"""A table as typed columns. It keeps plain text and numbers, so that a long sheet's pages need not be held."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from engine.parsing.pages import MERGED
from engine.parsing.tables import values
from engine.text.dates import years_in
from engine.text.units import CURRENCIES, UNITS

Kind = Literal["text", "number", "date"]

CHART_COLUMNS = ("Label", "Series", "Colour", "Value")
_SAMPLE = 200  # Cells, spread over a column, that settle its kind. Figures always come from all of them.
_MOSTLY = 0.7
_PADDED = re.compile(r"0\d+")
_SIDES = frozenset({"debit", "credit", "dr", "cr", "soll", "haben", "débit", "crédit"})
_LONG = 12  # Rows.


@dataclass(eq=False)
class Column:
    name: str
    cells: list[str]  # As they are shown.
    language: str = "en"
    stored: dict[int, float] = field(default_factory=dict)  # By row: what a workbook holds behind the text.
    formulas: dict[int, str] = field(default_factory=dict)
    index: int | None = None  # In its grid.
    divides: bool = False  # It was made from the titles or sheets under which the rows stand.
    flaw: str = ""  # What makes a calculation on it doubtful.
    note: str = ""  # How it was read, if a person might read it otherwise.

    @cached_property
    def distinct(self) -> list[str]:
        return [cell for cell in dict.fromkeys(self.cells) if cell not in values.BLANK]

    @cached_property
    def kind(self) -> Kind:
        spread = self.cells[:: 1 + len(self.cells) // _SAMPLE]
        sample = [cell for cell in spread if cell not in values.BLANK and cell[0] != "="] or self.distinct[:_SAMPLE]
        if self.divides or not sample:
            return "text"
        if len(self.stored) >= _MOSTLY * (len(self.cells) - self.cells.count("")):
            return "number"
        days = values.dates(set(sample), self.language)[0]
        if sum(cell in days for cell in sample) >= _MOSTLY * len(sample):
            return "date"
        figures = values.numbers(set(sample), self.language)
        codes = any(map(_PADDED.fullmatch, sample))
        return "number" if sum(cell in figures for cell in sample) > len(sample) / 2 and not codes else "text"

    @cached_property
    def _read(self) -> dict[str, values.Number]:
        return values.numbers(self.distinct, self.language) if self.kind == "number" else {}

    @cached_property
    def numbers(self) -> list[float | None]:
        """A percentage is the number before its sign."""
        read = {cell: number.value for cell, number in self._read.items()}
        found = list(map(read.get, self.cells))
        for row, value in self.stored.items():
            found[row] = float(f"{value * 100 if '%' in self.cells[row] else value:.15g}")
        for row, formula in self.formulas.items():
            found[row] = None if formula == MERGED else found[row]
        return found

    @cached_property
    def units(self) -> dict[str, str]:
        """Of each cell that has one, with {} in its number's place: "£{}", "{} kg"."""
        return {cell: "{}".join(number.unit) for cell, number in self._read.items() if any(number.unit)}

    @cached_property
    def decimals(self) -> int:
        if self.stored and all(value % 1 == 0 for value in self.stored.values()):
            return 0
        return max((number.decimals for number in self._read.values()), default=0)

    @cached_property
    def dates(self) -> tuple[dict[str, str], bool | None]:
        return values.dates(self.distinct, self.language)

    @cached_property
    def keys(self) -> list[str]:
        """What is compared: a date in ISO 8601, and text without its capitals. Empty for what cannot be read."""
        dated = self.kind == "date"
        read = self.dates[0] if dated else {cell: cell.casefold() for cell in self.distinct}
        return [read.get(cell, "") for cell in self.cells]

    @cached_property
    def measures(self) -> bool:
        """Whether it says in what currency or unit each row's figures are."""
        few = self.kind == "text" and 1 < len(self.distinct) <= _LONG
        codes = few and any(cell.lower() in CURRENCIES for cell in self.distinct)
        return few and all(cell.lower() in UNITS or (codes and len(cell) <= 3) for cell in self.distinct)

    @cached_property
    def sides(self) -> bool:
        """Whether it says which rows are debits and which are credits."""
        return len(self.distinct) < _LONG and len({cell.lower() for cell in self.distinct} & _SIDES) > 1


@dataclass(eq=False)
class Table:
    columns: list[Column]
    places: list[tuple[int, int]]  # Of each row: its page, and its offset there.
    title: str = ""
    sheet: str = ""
    chart: bool = False
    derived: set[int] = field(default_factory=set)  # Rows that sum up others, or follow from such rows.
    mere_sums: set[int] = field(default_factory=set)  # Those of them that are called only "Total", and add up.
    doubtful: dict[int, str] = field(default_factory=dict)  # Rows, each with why a result from it is not sure.
    remarks: list[str] = field(default_factory=list)  # What is written among a sheet's rows, or below them.

    @cached_property
    def items(self) -> list[int]:
        return [row for row in range(len(self.places)) if row not in self.derived]

    @property
    def lists_records(self) -> bool:
        """Whether its rows are alike. Those of a statement of accounts are not, and its columns are periods."""
        worded = [one for one in self.columns if one.kind != "number" and not one.divides]
        if sum(bool(years_in(one.name)) for one in self.columns) > 1:
            return False
        return len(self.items) >= _LONG or (len(worded) > 1 and len(self.items) > 2)

    def label(self, row: int) -> str:
        """What people would call the row."""
        cells = [one.cells[row] for one in self.columns if one.kind == "text" and not one.divides and one.cells[row]]
        return ", ".join(cells[:2]) or self.columns[0].cells[row]
