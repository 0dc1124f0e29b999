"""Stored tables of questions asked of many documents. A cell, and a person's review of it, is JSON text here."""

import json
import sqlite3
from collections.abc import Collection, Sequence

from engine.library.store.catalogue import AMONG, Catalogue, listed, storable
from engine.library.store.conversations import as_json, erase_rows

Place = tuple[str, str]  # A document's id and a question.
Shape = tuple[int, str, tuple[str, ...], tuple[str, ...]]  # A table's id, title, questions and documents.

_SHOWN_ELSEWHERE = """SELECT d.value || q.value
    FROM question_tables t, json_each(t.documents) d, json_each(t.questions) q WHERE t.id != ?"""


class TableRows:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def shapes(self, table_id: int | None = None) -> list[Shape]:
        """The newest first."""
        query = "SELECT * FROM question_tables WHERE id = coalesce(?, id) ORDER BY id DESC"
        return [
            (number, title, tuple(json.loads(questions)), tuple(json.loads(documents)))
            for number, title, questions, documents in self._catalogue.rows(query, table_id)
        ]

    def create(self, title: str, questions: Sequence[str], documents: Sequence[str]) -> int:
        values = storable(title), as_json(questions), listed(documents)
        return self._catalogue.write("INSERT INTO question_tables VALUES (NULL, ?, ?, ?)", *values).lastrowid or 0

    def update(self, table_id: int, title: str, questions: Sequence[str], documents: Sequence[str]) -> None:
        columns, rows = as_json(questions), listed(documents)
        with self._catalogue.writing() as db:
            db.execute(
                "UPDATE question_tables SET title = ?, questions = ?, documents = ? WHERE id = ?",
                [storable(title), columns, rows, table_id],
            )
            db.execute(
                f"DELETE FROM cells WHERE question_table = ? AND NOT (question {AMONG} AND document {AMONG})",
                [table_id, columns, rows],
            )

    def cells(self, table_id: int, documents: Sequence[str]) -> dict[Place, str]:
        query = f"SELECT document, question, body FROM cells WHERE question_table = ? AND document {AMONG}"
        return _by_place(self._catalogue.rows(query, table_id, listed(documents)))

    def put(self, table_id: int, document: str, question: str, body: str) -> None:
        self._catalogue.write(
            "INSERT OR REPLACE INTO cells SELECT t.id, d.id, ?, ? FROM question_tables t, documents d"
            " WHERE t.id = ? AND d.id = ?",
            storable(question),
            body,
            table_id,
            document,
        )

    def clear(self, table_id: int, questions: Sequence[str], documents: Sequence[str]) -> None:
        """Spares a cell under a review: it is what taking the review back returns to."""
        self._catalogue.write(
            f"DELETE FROM cells WHERE question_table = ? AND question {AMONG} AND document {AMONG}"
            " AND NOT EXISTS (SELECT 1 FROM reviews WHERE document = cells.document AND question = cells.question)",
            table_id,
            as_json(questions),
            listed(documents),
        )

    def reviews(self, documents: Sequence[str]) -> dict[Place, str]:
        query = f"SELECT document, question, body FROM reviews WHERE document {AMONG}"
        return _by_place(self._catalogue.rows(query, listed(documents)))

    def review(self, document: str, question: str, body: str | None) -> None:
        if body is None:
            statement = "DELETE FROM reviews WHERE document = ? AND question = ?"
            self._catalogue.write(statement, document, storable(question))
        else:
            statement = "INSERT OR REPLACE INTO reviews SELECT id, ?, ? FROM documents WHERE id = ?"
            self._catalogue.write(statement, storable(question), body, document)

    def earlier_versions(self, documents: Sequence[str]) -> list[tuple[str, str]]:
        """Each of these documents with each version before it, the nearest first."""
        rows = self._catalogue.rows(
            f"WITH RECURSIVE line (newer, older) AS (SELECT newer, older FROM versions WHERE newer {AMONG}"
            " UNION SELECT line.newer, versions.older FROM line JOIN versions ON versions.newer = line.older)"
            " SELECT newer, older FROM line JOIN documents ON id = older WHERE newer != older ORDER BY number DESC",
            listed(documents),
        )
        return [(newer, older) for newer, older in rows]

    def erase(self, table_id: int) -> None:
        """With the reviews that no other table shows."""
        self._catalogue.write(f"DELETE FROM reviews WHERE document || question NOT IN ({_SHOWN_ELSEWHERE})", table_id)
        erase_rows(self._catalogue, "DELETE FROM question_tables WHERE id = ?", table_id)


def drop_rows(db: sqlite3.Connection, ids: Collection[str]) -> None:
    """Take these documents out of every table. Their cells and reviews go with the documents themselves."""
    for table_id, documents in db.execute("SELECT id, documents FROM question_tables").fetchall():
        kept = listed(document for document in json.loads(documents) if document not in ids)
        db.execute("UPDATE question_tables SET documents = ? WHERE id = ?", [kept, table_id])


def _by_place(rows: Sequence[sqlite3.Row]) -> dict[Place, str]:
    return {(document, question): body for document, question, body in rows}
