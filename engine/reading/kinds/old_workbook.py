"""Excel 97-2003 workbooks."""

import io
from collections.abc import Iterator
from typing import Any

import olefile
import xlrd

from engine.progress import advance
from engine.reading.characters import symbol_font
from engine.reading.flow import Flow
from engine.reading.kinds.cell_formats import shown_as
from engine.reading.kinds.charts import points
from engine.reading.kinds.embedded import add_stored_object, add_stored_pictures
from engine.reading.kinds.old_charts import Area, add_excel_chart
from engine.reading.kinds.old_drawings import Book, Drawings
from engine.reading.kinds.package import COMPOUND_FILE
from engine.reading.kinds.runs import Look, written
from engine.reading.kinds.sheets import Sheet, book_pages
from engine.reading.pages import Page
from engine.reading.source import Source

_EXCEL_97 = 80
_OLDER_CHART = b"\x09\x08\x08\x00\x00\x05\x20\x00"  # How one begins in Excel 5 and 95.
_SAVE_AS_XLSX = "It is not read in this older format. Open the workbook and save it as XLSX."


def read(source: Source) -> Iterator[Page | Source]:
    content = source.read()
    book = xlrd.open_workbook(
        file_contents=content,
        formatting_info=True,
        ragged_rows=True,
        logfile=io.StringIO(),  # It prints what it finds odd, and a worker's output is not the place.
        ignore_workbook_corruption=True,  # Some programs' exports use a sector twice, which Excel accepts.
    )
    sheets = {sheet.name: _Sheet(sheet.name, sheet) for sheet in book.sheets()}
    rest = Flow()
    if not content.startswith(COMPOUND_FILE):
        sheets = _with_drawings(content, sheets, book.biff_version, rest)
    else:
        with olefile.OleFileIO(content) as file:
            folders = [entry.name for entry in file.root.kids if entry.name.startswith("MBD")]
            for folder in folders:
                add_stored_object(rest, file, f"{folder}/")
            stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
        sheets = _with_drawings(stream, sheets, book.biff_version, rest, previews=bool(folders))
    yield from book_pages(list(sheets.values()))
    yield from rest.held()


def _with_drawings(
    stream: bytes, sheets: dict[str, "_Sheet"], version: int, rest: Flow, previews: bool = False
) -> dict[str, "_Sheet"]:
    """With the sheets that hold only a chart, each in its place."""
    if version < _EXCEL_97:
        if _OLDER_CHART in stream:
            rest.unread("Chart", _SAVE_AS_XLSX)
        return sheets
    book = Book(stream)
    add_stored_pictures(rest, book.pictures, drawings=not previews)

    def cells(formula: bytes) -> list[str]:
        area = book.area(formula)
        return sheets[area[0]].cells(*area[1:]) if area and area[0] in sheets else []

    every = {}
    for drawings in book.sheets:
        if drawings.name in sheets or drawings.charts:
            every[drawings.name] = sheet = sheets.get(drawings.name) or _Sheet(drawings.name, None)
            sheet.place_drawings(drawings, cells)
    return every | sheets


class _Sheet(Sheet):
    def __init__(self, name: str, sheet: Any) -> None:
        super().__init__(name, concealed=bool(sheet) and sheet.visibility == 2)
        self._sheet, self._book = sheet, sheet and sheet.book
        self._drawn: tuple[Drawings, Area] | None = None
        for top, bottom, left, _ in sheet.merged_cells if sheet else ():
            if bottom > top + 1:
                self.tall.setdefault(top + 1, []).append((left, bottom))
        for (row, column), note in sorted(sheet.cell_note_map.items()) if sheet else ():
            self.comments.setdefault(row + 1, []).append((column, note.author.strip(), note.text))

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        for row in range(self._sheet.nrows if self._sheet else 0):
            advance()
            yield row + 1, [self._shown(row, column, self.flow) for column in range(self._sheet.row_len(row))]

    def cells(self, rows: range, columns: range) -> list[str]:
        lines = [
            [self._shown(row, column, Flow()) if column < self._sheet.row_len(row) else "" for column in columns]
            for row in rows[: max(self._sheet.nrows - rows.start, 0)]
        ]
        return points(lines)

    def place_drawings(self, drawings: Drawings, cells: Area) -> None:
        self._drawn = drawings, cells
        for row, column, text in drawings.ticks:
            self.controls.setdefault(row + 1, []).append((column, text))

    def add_drawings(self) -> None:
        if self._drawn:
            drawings, cells = self._drawn
            for line in "\n".join(drawings.texts).split("\n"):
                self.flow.paragraph(line, f"{self.flow.place}, text box")
            for chart in drawings.charts:
                add_excel_chart(self.flow, chart, cells)
            if drawings.has_lists:
                self.flow.unread("List box", _SAVE_AS_XLSX)

    def _shown(self, row: int, column: int, flow: Flow) -> str:
        cell = self._sheet.cell(row, column)
        if cell.value == "":
            return ""
        style = self._book.xf_list[cell.xf_index]
        look = self._look(style.font_index)
        if changes := self._sheet.rich_text_runlist_map.get((row, column)):
            starts = [(0, look), *((start, self._look(font)) for start, font in changes)]
            ends = [start for start, _ in changes] + [len(cell.value)]
            return written([(cell.value[start:end], own) for (start, own), end in zip(starts, ends, strict=True)], flow)
        value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
        if cell.ctype == xlrd.XL_CELL_ERROR:
            value = xlrd.error_text_from_code.get(value, "#N/A")
        stored = self._book.format_map.get(style.format_key)
        pattern = (stored and stored.format_str) or ("yyyy-mm-dd" if cell.ctype == xlrd.XL_CELL_DATE else "General")
        return shown_as(value, pattern, look._replace(shift=0), bool(self._book.datemode), flow)

    def _look(self, index: int) -> Look:
        font = self._book.font_list[index]
        return Look(
            struck=bool(font.struck_out), shift={1: 1, 2: -1}.get(font.escapement, 0), font=symbol_font(font.name)
        )
