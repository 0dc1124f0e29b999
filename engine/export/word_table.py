"""A table as a Word file. Each value has its quotes as footnotes, and says so if a person corrected or checked it."""

from collections.abc import Iterator, Mapping, Sequence

from docx.enum.section import WD_ORIENT
from docx.oxml import OxmlElement
from docx.shared import Cm
from docx.table import _Cell

from engine.export.outline import Line, record_lines
from engine.export.phrases import cell_text, cell_tint, one_line, review_text
from engine.export.sheets import table_rows
from engine.export.word import WordFile, shading
from engine.library.records import Document
from engine.records import Record, Table, TableCell
from engine.review.cells import nothing_found, progress_text
from engine.review.names import row_names

_COLUMNS_A_PAGE = 5  # Beside the documents' names, on A4 turned sideways.
_HEADING_TINT = "EDECE7"
_UNMARKED = "A value with no remark under it was filled automatically and has not been checked."


def table_word(table: Table, documents: Mapping[str, Document], record: Record) -> bytes:
    file = WordFile(table.title)
    page = file.document.sections[0]
    page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, page.page_height, page.page_width
    rows = list(table_rows(table, documents))
    names = row_names(document for document, _ in rows)
    summary = progress_text([cell for _, cells in rows for cell in cells if cell], len(rows) * len(table.columns))
    file.write([Line("title", table.title), Line("note", f"{summary} {_UNMARKED}")])
    for first in range(0, len(table.columns), _COLUMNS_A_PAGE):
        part = slice(first, first + _COLUMNS_A_PAGE)
        headings = ["Document", *table.columns[part]]
        grid = grid_in(file, headings, [25.7 / len(headings)] * len(headings))
        for document, cells in rows:
            name, *boxes = next(grid)
            file.dress(name.paragraphs[0], "cell").add_run(one_line(names[document.id]))
            for box, cell in zip(boxes, cells[part], strict=True):
                _fill(file, box, cell)
        file.paragraph("text")  # Word would join two tables that touch.
    file.write(record_lines(record))
    return file.content()


def grid_in(file: WordFile, headings: Sequence[str], centimetres: Sequence[float]) -> Iterator[tuple[_Cell, ...]]:
    """Adds a row each time that it is asked, under headings that repeat on every page."""
    grid = file.document.add_table(0, len(headings), "Table Grid")
    grid.autofit = False
    for column, width in zip(grid.columns, centimetres, strict=True):
        column.width = Cm(width)
    top = grid.add_row()
    top._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    for box, heading in zip(top.cells, headings, strict=True):
        box._tc.get_or_add_tcPr().append(shading(_HEADING_TINT))
        file.dress(box.paragraphs[0], "cell").add_run(one_line(heading)).bold = True
    while True:
        yield grid.add_row().cells


def _fill(file: WordFile, box: _Cell, cell: TableCell | None) -> None:
    paragraph = file.dress(box.paragraphs[0], "cell")
    paragraph.add_run(one_line(cell_text(cell))).italic = not (cell and cell.value)
    if cell:
        file.cite(paragraph, cell.citations)
        if tint := cell_tint(cell):
            box._tc.get_or_add_tcPr().append(shading(tint))
        if tint or nothing_found(cell):
            file.dress(box.add_paragraph(), "record").add_run(one_line(review_text(cell)))
