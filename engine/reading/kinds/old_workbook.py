"""Excel 97-2003 workbooks."""

import io
import struct
from collections.abc import Iterator
from typing import Any

import olefile
import xlrd

from engine.progress import advance
from engine.reading.characters import symbol_font
from engine.reading.kinds.cell_formats import shown_as
from engine.reading.kinds.embedded import add_stored_object, add_stored_pictures
from engine.reading.kinds.package import COMPOUND_FILE
from engine.reading.kinds.runs import Look, written
from engine.reading.kinds.sheets import Sheet, book_pages
from engine.reading.pages import Page
from engine.reading.source import Source

_BEGIN, _END, _OBJECT, _PICTURES, _CONTINUED = 0x0809, 0x000A, 0x005D, 0x00EB, 0x003C  # Records, from MS-XLS.
_UNREAD = {5: "Chart", 6: "Text box", 11: "Tick box", 12: "Radio button"}  # By the kind of object.
_CHART_SHEET, _TEXT_BOX = b"\x20\x00", 0x01B6
_SAVE_AS_XLSX = "It is not read in this older format. Open the workbook and save it as XLSX."


def read(source: Source) -> Iterator[Page | Source]:
    content = source.read()
    # It prints what it finds odd, and a worker's output is not the place.
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    sheets = [_Sheet(sheet) for sheet in book.sheets()]
    if content.startswith(COMPOUND_FILE) and sheets:
        with olefile.OleFileIO(content) as file:
            _add_drawings(file, sheets)
    yield from book_pages(list(sheets))


class _Sheet(Sheet):
    def __init__(self, sheet: Any) -> None:
        super().__init__(sheet.name, concealed=sheet.visibility == 2)
        self._sheet, self._book = sheet, sheet.book
        for top, bottom, left, _ in sheet.merged_cells:
            if bottom > top + 1:
                self.tall.setdefault(top + 1, []).append((left, bottom))
        for (row, column), note in sorted(sheet.cell_note_map.items()):
            self.comments.setdefault(row + 1, []).append((column, note.author.strip(), note.text))

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        for row in range(self._sheet.nrows):
            advance()
            yield row + 1, [self._shown(cell, row, column) for column, cell in enumerate(self._sheet.row(row))]

    def _shown(self, cell: Any, row: int, column: int) -> str:
        if cell.value == "":
            return ""
        style = self._book.xf_list[cell.xf_index]
        look = self._look(style.font_index)
        if changes := self._sheet.rich_text_runlist_map.get((row, column)):
            starts = [(0, look), *((start, self._look(font)) for start, font in changes)]
            ends = [start for start, _ in changes] + [len(cell.value)]
            return written(
                [(cell.value[start:end], own) for (start, own), end in zip(starts, ends, strict=True)], self.flow
            )
        value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
        if cell.ctype == xlrd.XL_CELL_ERROR:
            value = xlrd.error_text_from_code.get(value, "#N/A")
        stored = self._book.format_map.get(style.format_key)
        pattern = (stored and stored.format_str) or ("yyyy-mm-dd" if cell.ctype == xlrd.XL_CELL_DATE else "General")
        return shown_as(value, pattern, look._replace(shift=0), bool(self._book.datemode), self.flow)

    def _look(self, index: int) -> Look:
        font = self._book.font_list[index]
        return Look(
            struck=bool(font.struck_out), shift={1: 1, 2: -1}.get(font.escapement, 0), font=symbol_font(font.name)
        )


def _add_drawings(file: olefile.OleFileIO, sheets: list[_Sheet]) -> None:
    """xlrd passes over all that lies on top of the cells."""
    stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    pictures: list[bytes] = []
    position = depth = last = drawn = 0
    index = -1
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        data, position = stream[position + 4 : position + 4 + size], position + 4 + size
        last = last if kind == _CONTINUED else kind
        depth += (kind == _BEGIN) - (kind == _END)
        index += kind == _BEGIN and depth == 1 and data[2:4] == b"\x10\x00"
        flow = sheets[min(max(index, 0), len(sheets) - 1)].flow
        if last == _PICTURES:
            pictures.append(data)
        elif kind == _BEGIN and data[2:4] == _CHART_SHEET:
            flow.unread("Chart", _SAVE_AS_XLSX)
        elif kind == _OBJECT and (drawn := int.from_bytes(data[4:6], "little")) in _UNREAD:
            flow.unread(_UNREAD[drawn], _SAVE_AS_XLSX)
        elif kind == _TEXT_BOX and drawn in (2, 3, 30) and data[10:12] != b"\0\0":  # A shape with text in it.
            flow.unread("Text box", _SAVE_AS_XLSX)
    folders = [entry.name for entry in file.root.kids if entry.name.startswith("MBD")]
    for folder in folders:
        add_stored_object(sheets[0].flow, file, f"{folder}/")
    add_stored_pictures(sheets[0].flow, b"".join(pictures), drawings=not folders)
