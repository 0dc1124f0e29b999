"""What the Table view asks of the engine process. No Qt here."""

import threading
import time
from collections.abc import Iterator, Sequence

from engine.library.records import Document
from engine.records import Table, TableCell
from engine.review.cells import said
from engine.review.names import row_names
from engine.review.tables import carry_over
from engine.text.order import ascending, natural
from gui.link.host import Service
from gui.table.records import OpenTable

_LOOK_SECONDS = 0.2


class TableService(Service):
    def open(self, table_id: int) -> OpenTable:
        table = self.engine.library.tables.get(table_id)
        full = len(table.cells) == len(table.columns) * len(table.documents)
        return OpenTable(table, row_names(self._documents(table)), 0.0 if full else self.engine.table_estimate(table))

    def save(self, table: Table) -> OpenTable:
        tables = self.engine.library.tables
        before = set(tables.get(table.id).documents if table.id else ())
        carry_over(self.engine.library, table.columns, [key for key in table.documents if key not in before])
        if table.id:
            tables.update(table.id, table.title, table.columns, table.documents)
        return self.open(table.id or tables.create(table.title, table.columns, table.documents))

    def clear(self, table_id: int, columns: Sequence[str], documents: Sequence[str]) -> OpenTable:
        self.engine.library.tables.clear(table_id, columns, documents)
        return self.open(table_id)

    def review(self, table_id: int, document_id: str, column: str, cell: TableCell | None) -> TableCell | None:
        """Returns what the table shows there now."""
        tables = self.engine.library.tables
        tables.review(document_id, column, cell)
        if cell and not (cell.corrected or cell.checked):  # It may have been filled, and checked, in another table.
            tables.put(table_id, cell)
        return next((one for one in tables.get(table_id, only=document_id).cells if one.column == column), None)

    def order(self, table_id: int, column: str | None, descending: bool) -> list[str]:
        """The documents by a column, or by name. Empty cells come last either way."""
        table = self.engine.library.tables.get(table_id)
        documents = self._documents(table)
        names = row_names(documents)
        rows, rest = sorted(names, key=lambda key: natural(names[key])), list[str]()
        if column is not None:
            values = {cell.document_id: said(cell) for cell in table.cells if cell.column == column}
            languages = {document.id: document.card.language for document in documents}
            empty = [key for key in rows if not values.get(key)]
            rows, rest = ascending({key: (value, languages[key]) for key in rows if (value := values.get(key))})
            rest += empty
        return (rows[::-1] if descending else rows) + rest

    def fill(self, table_id: int, stop: threading.Event) -> Iterator[TableCell]:
        """Indexing holds off while cells are filled, so after each row it gets as long as the row took, if need be."""
        tables = self.engine.library.tables
        for document_id in tables.get(table_id).documents:
            row = tables.get(table_id, only=document_id)  # Afresh: a person may have filled some cells since.
            if len(row.cells) == len(row.columns) * len(row.documents):
                continue
            start = time.monotonic()
            yield from self.engine.fill(row, stop)
            deadline = time.monotonic() + (time.monotonic() - start)
            while time.monotonic() < deadline and self._files_wait() and not stop.is_set():
                stop.wait(_LOOK_SECONDS)
            if stop.is_set():
                return

    def _files_wait(self) -> bool:
        progress = self.engine.indexer.progress()
        unread = progress.searchable + progress.failed + progress.locked < progress.total
        return unread and not (progress.paused or progress.trouble)

    def _documents(self, table: Table) -> list[Document]:
        return list(filter(None, map(self.engine.library.document, table.documents)))
