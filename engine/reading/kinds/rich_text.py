"""RTF files."""

import re
from collections.abc import Iterator
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from engine.reading.flow import Flow
from engine.reading.grid import GridRow, add_grid
from engine.reading.pages import Page, Unreadable
from engine.reading.source import Source

# striprtf ends a cell with "|", which is also an ordinary character, and it keeps hidden text.
_CELL, _HIDE, _SHOW = "\ue000", "\ue001", "\ue002"
_CELL_END = re.compile(r"(?<!\\)\\(?:nest)?cell(?![a-z]) ?")
_HIDDEN_RUN = re.compile(r"(?<!\\)(\\v1?(?![a-z0-9]) ?)((?:[^{}\\]|\\(?!v0|plain)[\s\S])*)")
_EIGHT_BIT = re.compile("[\x80-\xff]")


def read(source: Source) -> Iterator[Page]:
    markup = source.read().decode("latin-1")
    if "{\\rtf" not in markup[:16]:
        raise Unreadable("This file is named as RTF but is not. Open it and save it again as RTF or DOCX.")
    markup = _EIGHT_BIT.sub(lambda byte: f"\\'{ord(byte[0]):02x}", markup)  # In the code page that the file names.
    markup = _HIDDEN_RUN.sub(rf"\1{_HIDE}\2{_SHOW}", _CELL_END.sub(f"{{}}{_CELL}", markup))
    # RTF writes a character beyond the first 65,536 as two halves.
    text = rtf_to_text(markup, errors="replace").encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    flow = Flow()
    pieces = re.split(f"{_HIDE}([^{_HIDE}{_SHOW}]*){_SHOW}", text)
    flow.hide(" ".join(pieces[1::2]).replace(_CELL, " "))
    lines = "".join(pieces[::2]).replace(_HIDE, "").replace(_SHOW, "").split("\n")
    for is_table, group in groupby(_whole_rows(lines), lambda line: _CELL in line):
        if is_table:
            add_grid(flow, (GridRow(line.split(_CELL)) for line in group))
        else:
            for line in group:
                flow.paragraph(line)
    yield from flow.pages()


def _whole_rows(lines: list[str]) -> Iterator[str]:
    """A cell with several paragraphs breaks its row into lines."""
    row = ""
    for line in lines:
        row = f"{row} {line}" if row else line
        if _CELL not in row or row.rstrip().endswith(_CELL):
            yield row
            row = ""
    yield row
