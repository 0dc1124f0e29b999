"""Asking every document: one cell for each document and column."""

import threading
from collections.abc import Iterator

from engine.answer.cell import find_value
from engine.answer.cite import Citations
from engine.answer.column import WRITTEN_SORTS, column_of
from engine.answer.records import Table, TableCell
from engine.bench import Bench
from engine.library.records import Document
from engine.search.search import check_question

# Seconds for a cell on two cores. Rounded up from tests/benchmarks/tables and a table of long reports.
_SECONDS_SHORT, _SECONDS_LONG, _SECONDS_WRITTEN = 0.5, 0.8, 2.0
_LONG_PAGES = 10
_ACCELERATED = 0.2


def fill(bench: Bench, table: Table, stop: threading.Event | None = None) -> Iterator[TableCell]:
    """The cells that the table lacks, row by row. A document that cannot be searched yet keeps its cells empty."""
    for column in table.columns:
        check_question(column)
    for document, column in _missing(bench, table):
        if stop and stop.is_set():
            return
        if document.id not in bench.library.searchable():
            continue  # Removed while the table was filling.
        value = find_value(bench, document, column, stop)
        if stop and stop.is_set():
            return  # An interrupted search must not be kept as "not stated".
        if value:
            yield TableCell(document.id, column, value.text, Citations(value.evidence).all())
        elif not document.pending_pages:  # Or a scan that is still to be read may state it.
            yield TableCell(document.id, column, None)


def estimate(bench: Bench, table: Table) -> float:
    """Seconds that `fill` will take."""
    runtimes = bench.runtimes
    reading, writing = (_ACCELERATED if on_gpu else 1 for on_gpu in (runtimes.searches_on_gpu, runtimes.writes_on_gpu))
    return sum(
        reading * (_SECONDS_LONG if document.pages >= _LONG_PAGES else _SECONDS_SHORT)
        + writing * _SECONDS_WRITTEN * (document.card.language != "en" or column_of(column).sort in WRITTEN_SORTS)
        for document, column in _missing(bench, table)
    )


def _missing(bench: Bench, table: Table) -> list[tuple[Document, str]]:
    searchable = bench.library.searchable()
    done = {(cell.document_id, cell.column) for cell in table.cells}
    return [
        (searchable[key], column)
        for key in dict.fromkeys(table.documents)
        for column in dict.fromkeys(table.columns)
        if key in searchable and (key, column) not in done
    ]
