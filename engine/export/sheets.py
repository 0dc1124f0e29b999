"""Tables and matches as CSV and XLSX. A spreadsheet never takes a cell for a formula or a link."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from engine.export.phrases import (
    caution,
    cell_text,
    cell_tint,
    cited_place,
    one_line,
    printable,
    record_fields,
    review_text,
    where,
)
from engine.library.records import Document
from engine.records import Record, Table, TableCell
from engine.review.cells import standing
from engine.search.records import Results

Row = Sequence[str | int]

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]\d[\d.,]*%?")  # Starts like a formula, and is harmless.
_CITATION_HEADINGS = ("File", "Question", "Value", "Page", "Place", "Quote", "Context", "Note")
_WIDEST_COLUMN = 60  # Characters; longer cells wrap.


def table_csv(table: Table, documents: Mapping[str, Document], record: Record) -> bytes:
    """One row for each document: the values, then their pages and quotes, the record and the review: a rectangle."""
    fields = record_fields(record)
    evidence = [f"{part}: {column}" for column in table.columns for part in ("Page", "Quote")]
    rows: list[Row] = [["File", *table.columns, *evidence, "Path", "SHA-256", *(label for label, _ in fields)]]
    rows[0] = [*rows[0], *(f"Review: {column}" for column in table.columns)]
    for document, cells in table_rows(table, documents):
        row = [document.name, *map(cell_text, cells)]
        for cell in cells:
            citations = cell.citations if cell else ()
            row += ["\n".join(map(cited_place, citations)), "\n".join(one_line(c.quote) for c in citations)]
        rows.append([*row, document.path, document.checksum, *(value for _, value in fields), *map(review_text, cells)])
    return as_csv(rows)


def table_xlsx(table: Table, documents: Mapping[str, Document], record: Record) -> bytes:
    values: list[Row] = [["File", *table.columns]]
    cited: list[Row] = [_CITATION_HEADINGS]
    audit: list[Row] = [["Item", "Value", "Path"], ["Table", table.title], *record_fields(record)]
    review: list[Row] = [["File", "Question", "Value", "Review", "Automatic value"]]
    tints: dict[tuple[str, int, int], str] = {}
    for document, cells in table_rows(table, documents):
        for x, cell in enumerate(cells, 1):
            if cell:
                tints["Table", len(values), x] = tints["Review", len(review), 3] = cell_tint(cell)
                review.append([document.name, cell.column, cell_text(cell), standing(cell), cell.machine_value or ""])
        values.append([document.name, *map(cell_text, cells)])
        audit.append([f"SHA-256 of {document.name}", document.checksum, document.path])
        cited += [
            [c.name, cell.column, cell_text(cell), c.page, where(c.place, c.page), c.quote, c.context, caution(c)]
            for cell in filter(None, cells)
            for c in cell.citations
        ]
    return as_xlsx({"Table": values, "Citations": cited, "Record": audit, "Review": review}, tints)


def matches_csv(results: Results) -> bytes:
    """Every row says how many pages went unread: a list of every mention must own up to its gaps."""
    rows: list[Row] = [["File", "Page", "Place", "Matches", "Text", "Path", "Searched for", "Unread pages in scope"]]
    searched: Row = [results.question, results.unread_pages]
    for found in results.passages:
        place = where(found.place, found.page)
        rows.append([found.name, found.page, place, found.count, found.text, found.path, *searched])
    if not results.passages and results.unread_pages:
        rows.append(["", "", "", 0, "", "", *searched])
    return as_csv(rows)


def table_rows(table: Table, documents: Mapping[str, Document]) -> Iterator[tuple[Document, list[TableCell | None]]]:
    cells = {(cell.document_id, cell.column): cell for cell in table.cells}
    for key in table.documents:
        if key in documents:  # Not one erased since.
            yield documents[key], [cells.get((key, column)) for column in table.columns]


def as_csv(rows: Iterable[Row]) -> bytes:
    def inert(value: str | int) -> str:
        text = printable(str(value))
        return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text

    buffer = io.StringIO()
    # Quoted throughout, or a spreadsheet set to semicolons would start a new cell at ";=" within a quote.
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows([inert(value) for value in row] for row in rows)
    return buffer.getvalue().encode("utf-8-sig")  # Without the mark, Excel assumes the local code page.


def as_xlsx(sheets: Mapping[str, Sequence[Row]], tints: Mapping[tuple[str, int, int], str]) -> bytes:
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:  # Otherwise quotes pass through temporary files.
        text = {"text_wrap": True, "valign": "top", "num_format": "@"}  # "@": still text after someone edits it.
        body, head = book.add_format(text), book.add_format(text | {"bold": True, "bottom": 1})
        tinted = {tint: book.add_format(text | {"bg_color": f"#{tint}"}) for tint in set(tints.values()) if tint}
        number = book.add_format({"valign": "top"})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            widths: dict[int, int] = {}
            for y, row in enumerate(rows):
                for x, value in enumerate(row):
                    widths[x] = max(widths.get(x, 8), len(str(value)) + 2)
                    if isinstance(value, int):
                        sheet.write_number(y, x, value, number)
                    else:
                        # XlsxWriter copies a string between <r> and </r> into the file as XML.
                        guard = " " if value.startswith("<r>") else ""
                        look = tinted.get(tints.get((name, y, x), ""), body if y else head)
                        sheet.write_string(y, x, printable(value) + guard, look)
            for x, width in widths.items():
                sheet.set_column(x, x, min(width, _WIDEST_COLUMN))
    return buffer.getvalue()
