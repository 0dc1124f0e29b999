"""Asking every document: one cell for each document and column."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from engine.evidence.cite import Citations
from engine.library.records import Document
from engine.matter.amendments import Amendments
from engine.records import Table, TableCell
from engine.search.search import check_question
from engine.search.tools import Tools
from engine.tasks.table.column import Column, column_of
from engine.tasks.table.lookup import Lookup
from engine.tasks.table.prompts import example_for
from engine.tasks.table.value import value_of
from engine.tasks.table.yes_no import yes_or_no_of
from models.trouble import Trouble

# A first guess for two cores, until a fill has a pace of its own.
_SECONDS_SEARCHING, _SECONDS_WRITING = 1.0, 2.0
_ON_GPU = 0.2


def fill(tools: Tools, table: Table, stop: threading.Event | None = None) -> Iterator[TableCell]:
    """The cells that the table lacks, row by row. A document that cannot be searched yet keeps its cells empty."""
    for heading in table.columns:
        check_question(heading)

    @cache
    def prepared(heading: str) -> Column:
        column = column_of(heading, tools)
        imagines = column.sort == "yes or no" and tools.runtimes.has("chat")
        return replace(column, example=example_for(tools, column, stop)) if imagines else column

    amendments = Amendments(tools)
    for document, heading in _missing(tools, table):
        if stop and stop.is_set():
            return
        try:
            lookup = Lookup(tools, document, prepared(heading), stop)
            value = yes_or_no_of(lookup) if lookup.column.sort == "yes or no" else value_of(lookup)
        except Trouble:
            if document.id in tools.library.searchable():
                raise
            continue  # It was removed while it was being read.
        # Neither an interrupted search nor a scan that is still to be read may be kept as "not stated".
        whole = not (stop and stop.is_set()) and (value.text or not document.pending_pages)
        if whole and document.id in tools.library.searchable():
            citations = Citations(value.evidence).all()
            amended = any(map(amendments.of, citations[:1]))
            doubtful = value.doubtful or amended or bool(document.unread_pages and not value.text)
            yield TableCell(document.id, heading, value.text, citations, value.yes_no, doubtful)


def estimate(tools: Tools, table: Table) -> float:
    """Seconds that `fill` will take."""
    runtimes = tools.runtimes
    searching = _SECONDS_SEARCHING * (_ON_GPU if runtimes.searches_on_gpu else 1)
    writing = _SECONDS_WRITING * (_ON_GPU if runtimes.writes_on_gpu else 1) * runtimes.has("chat")
    return len(_missing(tools, table)) * (searching + writing)


def _missing(tools: Tools, table: Table) -> list[tuple[Document, str]]:
    searchable, done = tools.library.searchable(), {(cell.document_id, cell.column) for cell in table.cells}
    places = dict.fromkeys((key, heading) for key in table.documents for heading in table.columns)
    return [(searchable[key], heading) for key, heading in places if key in searchable and (key, heading) not in done]
