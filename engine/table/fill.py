"""Asking every document: one cell for each document and column."""

import threading
from collections.abc import Iterator

from engine.bench import Bench
from engine.evidence.cite import Citations
from engine.library.records import Document
from engine.records import Table, TableCell
from engine.search.search import check_question
from engine.table.cell import values
from engine.table.column import column_of
from engine.table.row import MOST_COLUMNS, Row, tokens_a_cell
from models.trouble import Trouble

# On two cores, from tests/benchmarks/tables and a table of long reports.
_SECONDS_SEARCHING, _SECONDS_REPLYING = 0.6, 1.2
_TOKENS_A_PAGE, _TOKENS_A_SECOND = 400, 70
_ON_GPU = 0.2


def fill(bench: Bench, table: Table, stop: threading.Event | None = None) -> Iterator[TableCell]:
    """The cells that the table lacks, row by row. A document that cannot be searched yet keeps its cells empty."""
    for column in table.columns:
        check_question(column)
    for document, columns in _missing(bench, table):
        if stop and stop.is_set():
            return
        try:
            if document.id in bench.library.searchable():
                yield from _cells(bench, document, columns, stop)
        except Trouble:
            if document.id in bench.library.searchable():  # Otherwise it was removed while it was being read.
                raise


def _cells(bench: Bench, document: Document, columns: list[str], stop: threading.Event | None) -> Iterator[TableCell]:
    for column, value in zip(columns, values(Row(bench, document, columns), stop), strict=False):
        if (stop and stop.is_set()) or document.id not in bench.library.searchable():
            return  # An interrupted search must not be kept as "not stated".
        if value:
            yield TableCell(document.id, column, value.text, Citations(value.evidence).all())
        elif not document.pending_pages:  # Or a scan that is still to be read may state it.
            yield TableCell(document.id, column, None)


def estimate(bench: Bench, table: Table) -> float:
    """Seconds that `fill` will take."""
    runtimes, seconds = bench.runtimes, 0.0
    for document, columns in _missing(bench, table):
        seconds += len(columns) * _SECONDS_SEARCHING * (_ON_GPU if runtimes.searches_on_gpu else 1)
        written = sum(column_of(column).sort != "yes or no" for column in columns)
        if written and runtimes.has("chat"):
            tokens = min(len(columns) * tokens_a_cell(bench), document.pages * _TOKENS_A_PAGE)
            writing = tokens / _TOKENS_A_SECOND + written * _SECONDS_REPLYING
            seconds += writing * (_ON_GPU if runtimes.writes_on_gpu else 1)
    return seconds


def _missing(bench: Bench, table: Table) -> list[tuple[Document, list[str]]]:
    """Each document's empty cells, in groups that are filled from one reading."""
    searchable = bench.library.searchable()
    done = {(cell.document_id, cell.column) for cell in table.cells}
    rows = {
        key: [column for column in dict.fromkeys(table.columns) if (key, column) not in done]
        for key in table.documents
        if key in searchable
    }
    return [
        (searchable[key], columns[first : first + MOST_COLUMNS])
        for key, columns in rows.items()
        for first in range(0, len(columns), MOST_COLUMNS)
    ]
