"""Excel 97-2003 workbooks."""

import io
from collections.abc import Iterator
from typing import Any

import olefile
import xlrd
from openpyxl.utils import get_column_letter

from engine.parsing.characters import symbol_font
from engine.parsing.flow import Flow
from engine.parsing.kinds.cell_formats import shown_as
from engine.parsing.kinds.charts import points
from engine.parsing.kinds.colours import WHITE, Colour, from_bytes
from engine.parsing.kinds.embedded import add_stored_object, add_stored_pictures
from engine.parsing.kinds.old_charts import Area, add_excel_chart
from engine.parsing.kinds.old_drawings import Book, Drawings
from engine.parsing.kinds.package import COMPOUND_FILE
from engine.parsing.kinds.runs import Look, written
from engine.parsing.kinds.sheets import CONTROLS, UNREAD_CONTROL, WHOLE_SHEET, Sheet, book_pages
from engine.parsing.pages import Page
from engine.parsing.source import Source
from engine.progress import advance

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
            if file.exists("Ctls"):
                rest.unread(
                    "ActiveX control",
                    UNREAD_CONTROL,
                )
            stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
        sheets = _with_drawings(stream, sheets, book.biff_version, rest, previews=bool(folders))
    rest.sort_pictures()
    for sheet in [sheet for sheet in sheets.values() if not sheet.concealed][:1]:
        sheet.flow.left_out |= rest.left_out
    yield from book_pages(list(sheets.values()))
    yield from rest.held()


def _with_drawings(
    stream: bytes, sheets: dict[str, "_Sheet"], version: int, rest: Flow, previews: bool = False
) -> dict[str, "_Sheet"]:
    """With the sheets that hold only a chart, each in its place."""
    if version < _EXCEL_97:
        if _OLDER_CHART in stream:
            rest.unread("Chart", _SAVE_AS_XLSX)
        rest.left_out.add("any headers, footers, text boxes and controls of Excel 95 or earlier")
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
            [
                self._shown(row, column, Flow(), coloured=False) if column < self._sheet.row_len(row) else ""
                for column in columns
            ]
            for row in rows[: max(self._sheet.nrows - rows.start, 0)]
        ]
        return points(lines)

    def place_drawings(self, drawings: Drawings, cells: Area) -> None:
        self._drawn = drawings, cells
        for row, column, text in drawings.ticks:
            self.controls.setdefault(row + 1, []).append((column, text))
        for top, bottom, *sides in drawings.rules:
            left, right = (get_column_letter(min(side, 255) + 1) for side in sides)
            self.add_rule(f"{left}{top + 1}:{right}{bottom + 1}")
        if drawings.painted:
            self.paint(WHOLE_SHEET)
        if drawings.has_sliders:
            self.flow.left_out.add(CONTROLS)

    def add_drawings(self) -> None:
        if self._drawn:
            drawings, cells = self._drawn
            for line in "\n".join(drawings.texts).split("\n"):
                self.flow.paragraph(line, f"{self.flow.place}, text box")
            for chart in drawings.charts:
                add_excel_chart(self.flow, chart, cells)
            if drawings.has_lists:
                self.flow.unread("List box", _SAVE_AS_XLSX)
            for place, codes in drawings.margins:
                self.add_margin(place, codes)

    def _shown(self, row: int, column: int, flow: Flow, coloured: bool = True) -> str:
        """A chart shows its cells whatever their colour."""
        cell = self._sheet.cell(row, column)
        if cell.value == "":
            return ""
        style = self._book.xf_list[cell.xf_index]
        fill = {0: WHITE, 1: self._colour(style.background.pattern_colour_index)}.get(style.background.fill_pattern)
        ground = self.ground(row + 1, column, fill) if coloured else None
        look = self._look(style.font_index, ground)
        if changes := self._sheet.rich_text_runlist_map.get((row, column)):
            starts = [(0, look), *((start, self._look(font, ground)) for start, font in changes)]
            ends = [start for start, _ in changes] + [len(cell.value)]
            return written([(cell.value[start:end], own) for (start, own), end in zip(starts, ends, strict=True)], flow)
        value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
        if cell.ctype == xlrd.XL_CELL_ERROR:
            value = xlrd.error_text_from_code.get(value, "#N/A")
        stored = self._book.format_map.get(style.format_key)
        pattern = (stored and stored.format_str) or ("yyyy-mm-dd" if cell.ctype == xlrd.XL_CELL_DATE else "General")
        return shown_as(value, pattern, look._replace(shift=0), bool(self._book.datemode), flow)

    def _colour(self, index: int) -> Colour:
        return from_bytes(bytes(self._book.colour_map.get(index) or ()))

    def _look(self, index: int, ground: Colour) -> Look:
        font = self._book.font_list[index]
        return Look(
            struck=bool(font.struck_out),
            shift={1: 1, 2: -1}.get(font.escapement, 0),
            font=symbol_font(font.name),
            colour=self._colour(font.colour_index),
            ground=ground,
        )
