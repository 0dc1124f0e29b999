"""Tables as they are kept: the machine's cells, with what a person made of them laid on top.

A review belongs to a document and a question, not to one table, so every table that asks that question shows it.
"""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from engine.library.library import Library
from engine.library.store.conversations import as_json
from engine.library.store.tables import TableRows
from engine.records import Table, TableCell
from engine.saved.citations import relocated
from models.trouble import Trouble


class Tables:
    def __init__(self, library: Library) -> None:
        self._library, self._rows = library, TableRows(library.catalogue)

    def all(self) -> list[Table]:
        """The newest first, without their cells."""
        return [Table(*shape) for shape in self._rows.shapes()]

    def create(self, title: str, columns: Sequence[str], documents: Sequence[str]) -> int:
        return self._rows.create(title, columns, documents)

    def get(self, table_id: int, only: str | None = None) -> Table:
        """With `only`, as if that document were its one row."""
        shapes = self._rows.shapes(table_id)
        if not shapes:
            raise Trouble("That table is no longer in the library. Make a new one.")
        table = Table(*shapes[0])
        documents = tuple(document for document in table.documents if only in (None, document))
        stored = self._rows.cells(table_id, documents) | self._rows.reviews(documents)
        places = [(document, column) for document in documents for column in table.columns]
        cells = tuple(_cell(stored[place]) for place in places if place in stored)
        return replace(table, documents=documents, cells=relocated(cells, self._library))

    def update(self, table_id: int, title: str, columns: Sequence[str], documents: Sequence[str]) -> None:
        """Keeps the cells whose question and document remain. Reviews return with their column or row."""
        self._rows.update(table_id, title, columns, documents)

    def put(self, table_id: int, cell: TableCell) -> None:
        """The machine's value. Keeps nothing if the table or the document was erased meanwhile."""
        self._rows.put(table_id, cell.document_id, cell.column, as_json(cell))

    def clear(self, table_id: int, columns: Sequence[str], documents: Sequence[str]) -> None:
        """Empty these cells, so that the next fill asks again. Corrected and checked ones stay."""
        self._rows.clear(table_id, columns, documents)

    def review(self, document_id: str, column: str, cell: TableCell | None) -> None:
        """Keep a corrected or checked cell in place of the machine's. Anything else returns to the machine's."""
        kept = cell and (cell.corrected or cell.checked)
        self._rows.review(document_id, column, as_json(cell) if kept else None)

    def corrections_left_behind(self, documents: Sequence[str]) -> dict[tuple[str, str], TableCell]:
        """By document and column, where it has no review of its own: the last correction in an earlier version."""
        own, found = self._rows.reviews(documents), dict[tuple[str, str], TableCell]()
        for newer, older in self._rows.earlier_versions(documents):
            for cell in map(_cell, self._rows.reviews([older]).values()):
                if cell.corrected and (newer, cell.column) not in own:
                    found.setdefault((newer, cell.column), cell)
        return found

    def erase(self, table_id: int) -> None:
        self._rows.erase(table_id)


def _cell(body: str) -> TableCell:
    return msgspec.json.decode(body, type=TableCell)
