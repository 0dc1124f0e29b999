"""Excel workbooks: a page for each sheet, with figures as the sheet shows them."""

import datetime as dt
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from engine.reading.flow import Flow, overflow_last
from engine.reading.grid import GridRow, grid_pages
from engine.reading.kinds.package import check_package
from engine.reading.pages import Page
from engine.reading.source import Source

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)"')
_UNCALCULATED = re.compile(rb"</f>(<v ?/>|<v></v>)?</c>")
_CURRENCY = re.compile(r"\[\$([^\]-]+)|(?<!\[)([$€£¥₹])")
_DECORATION = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_CHUNK = 1 << 22


def read(source: Source) -> Iterator[Page]:
    check_package(source, streamed=True)
    # openpyxl warns of every feature that it would lose on saving; nothing is saved here.
    warnings.filterwarnings("ignore", module="openpyxl")
    with source.open() as file, closing(_load(file, values=True)) as book:
        yield from overflow_last(_sheet_pages(book[name], source) for name in book.sheetnames)


def _load(file: Any, values: bool) -> Any:
    return openpyxl.load_workbook(file, read_only=True, data_only=values, keep_links=False)


def _sheet_pages(sheet: Any, source: Source) -> Iterator[Page]:
    flow = Flow(f"Sheet {sheet.title}", sections=False)
    rows = _rows(sheet, source, flow.place) if hasattr(sheet, "iter_rows") else iter(())  # A chart sheet has none.
    if sheet.sheet_state == "veryHidden":  # Excel does not even offer to show it.
        for row in rows:
            flow.hide(" ".join(row.cells))
    elif not re.fullmatch(r"(Sheet|Tabelle|Feuil|Hoja|Foglio|Blad) ?\d*", sheet.title):
        flow.heading(sheet.title, 1)
    yield from grid_pages(flow, rows)


def _survey(sheet: Any) -> tuple[dict[int, list[tuple[int, int]]], bool]:
    """What openpyxl does not tell while streaming: cells merged downwards, and whether any formula lacks a result."""
    tall: dict[int, list[tuple[int, int]]] = {}
    uncalculated, tail = False, b""
    with sheet._get_source() as markup:
        while chunk := markup.read(_CHUNK):
            uncalculated = uncalculated or bool(_UNCALCULATED.search(tail + chunk))
            for reference in _MERGED.findall(tail + chunk):
                left, top, _, bottom = range_boundaries(reference.decode())
                if bottom > top:
                    tall.setdefault(top, []).append((left - 1, bottom))
            tail = chunk[-64:]
    return tall, uncalculated


def _rows(sheet: Any, source: Source, place: str) -> Iterator[GridRow]:
    tall, uncalculated = _survey(sheet)
    formulas = _formulas(source, sheet.title) if uncalculated else None
    hanging: dict[int, tuple[int, str]] = {}
    sheet.reset_dimensions()  # Many programs write them wrongly.
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = ["" if cell.value is None else _shown(cell.value, cell.number_format) for cell in row]
        if formulas:
            cells = [cell or formula for cell, formula in zip(cells, next(formulas), strict=False)]
        for column, (bottom, text) in hanging.items():
            if number <= bottom and any(cells):
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        hanging.update(
            {column: (bottom, cells[column]) for column, bottom in tall.get(number, ()) if column < len(cells)}
        )
        yield GridRow(cells, f"{place}, row {number}")


def _formulas(source: Source, title: str) -> Iterator[list[str]]:
    """A workbook written by a program may hold formulas that were never worked out; they are read as written."""
    with source.open() as file, closing(_load(file, values=False)) as book:
        book[title].reset_dimensions()
        for row in book[title].iter_rows(values_only=True):
            yield [value if isinstance(value, str) and value.startswith("=") else "" for value in row]


def _shown(value: object, pattern: str | None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, dt.datetime):
        return value.isoformat(" ", "seconds").removesuffix(":00").removesuffix(" 00:00")
    if isinstance(value, dt.time):
        return value.isoformat("seconds").removesuffix(":00")
    if isinstance(value, dt.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if not isinstance(value, int | float):
        return str(value)
    if not pattern or pattern == "General":
        return f"{value:.15g}"
    return _formatted(value, pattern.split(";")[0])


def _formatted(value: float, pattern: str) -> str:
    """With the percent sign, currency, grouping and leading zeros of the cell's format. No digit is rounded away."""
    digits = _DECORATION.sub("", pattern)
    whole, _, fraction = digits.partition(".")
    percent = "%" in digits
    number = value * 100 if percent else value
    grouping = "," if "#,#" in digits else ""
    text = f"{abs(number):{grouping}.{fraction.count('0')}f}"
    if abs(float(text.replace(",", "")) - abs(number)) > 1e-9 * abs(number):
        text = f"{abs(number):{grouping}.12g}"
    if set(digits) == {"0"}:
        text = text.zfill(len(whole))
    currency = found[1] or found[2] if (found := _CURRENCY.search(pattern)) else ""
    return f"{'-' if number < 0 else ''}{currency}{' ' if currency.isalpha() else ''}{text}{'%' if percent else ''}"
