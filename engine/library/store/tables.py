"""Stored tables of questions asked of many documents."""

import json
import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import replace

import msgspec

from engine.library.store.catalogue import AMONG, Catalogue, listed, storable
from engine.library.store.conversations import as_json, erase_rows
from engine.records import Table, TableCell
from models.trouble import Trouble


class Tables:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def all(self) -> list[Table]:
        """The newest first, without their cells."""
        return [_table(row) for row in self._catalogue.rows("SELECT * FROM question_tables ORDER BY id DESC")]

    def create(self, title: str, columns: Sequence[str], documents: Sequence[str]) -> int:
        values = storable(title), as_json(columns), listed(documents)
        return self._catalogue.write("INSERT INTO question_tables VALUES (NULL, ?, ?, ?)", *values).lastrowid or 0

    def get(self, table_id: int) -> Table:
        rows = self._catalogue.rows("SELECT * FROM question_tables WHERE id = ?", table_id)
        if not rows:
            raise Trouble("That table is no longer in the library. Make a new one.")
        table = _table(rows[0])
        bodies = self._catalogue.rows("SELECT document, question, body FROM cells WHERE question_table = ?", table_id)
        stored = {(document, question): body for document, question, body in bodies}
        places = [(document, column) for document in table.documents for column in table.columns]
        cells = tuple(msgspec.json.decode(stored[place], type=TableCell) for place in places if place in stored)
        return replace(table, cells=cells)

    def update(self, table_id: int, title: str, columns: Sequence[str], documents: Sequence[str]) -> None:
        """Keeps the cells whose question and document remain."""
        questions, rows = as_json(columns), listed(documents)
        with self._catalogue.writing() as db:
            db.execute(
                "UPDATE question_tables SET title = ?, questions = ?, documents = ? WHERE id = ?",
                [storable(title), questions, rows, table_id],
            )
            db.execute(
                f"DELETE FROM cells WHERE question_table = ? AND NOT (question {AMONG} AND document {AMONG})",
                [table_id, questions, rows],
            )

    def put(self, table_id: int, cell: TableCell) -> None:
        """Keeps nothing if the table or the document was erased meanwhile."""
        self._catalogue.write(
            "INSERT OR REPLACE INTO cells SELECT t.id, d.id, ?, ? FROM question_tables t, documents d"
            " WHERE t.id = ? AND d.id = ?",
            storable(cell.column),
            as_json(cell),
            table_id,
            cell.document_id,
        )

    def erase(self, table_id: int) -> None:
        erase_rows(self._catalogue, "DELETE FROM question_tables WHERE id = ?", table_id)


def drop_rows(db: sqlite3.Connection, ids: Collection[str]) -> None:
    """Take these documents out of every table. Their cells go with the documents themselves."""
    for table_id, documents in db.execute("SELECT id, documents FROM question_tables").fetchall():
        kept = listed(document for document in json.loads(documents) if document not in ids)
        db.execute("UPDATE question_tables SET documents = ? WHERE id = ?", [kept, table_id])


def _table(row: sqlite3.Row) -> Table:
    return Table(row["id"], row["title"], tuple(json.loads(row["questions"])), tuple(json.loads(row["documents"])))
