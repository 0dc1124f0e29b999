"""Questions and their answers, each tied to the documents it names so that erasure finds it.

An answer is any JSON object. The library relies on three keys: "question" and "text" are searched, and an item of a
list that has a "document_id" goes when that document does.
"""

import json
import sqlite3
import time
from collections.abc import Collection, Iterator
from typing import Any

import msgspec

from engine.library.records import Conversation
from engine.library.store.catalogue import AMONG, Catalogue, listed, storable


class StoredConversations:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def all(self, search: str = "") -> list[Conversation]:
        """The latest first; with `search`, those that hold it in a title, a question or an answer."""
        rows = self._catalogue.rows(
            "SELECT id, title, updated FROM conversations WHERE ?1 = '' OR instr(casefold(title), ?1) OR EXISTS ("
            " SELECT 1 FROM answers WHERE conversation = conversations.id AND instr(casefold("
            "  json_extract(body, '$.question') || char(10) || json_extract(body, '$.text')), ?1)"
            ") ORDER BY updated DESC, id DESC",
            storable(search.strip().casefold()),
        )
        return [Conversation(*row) for row in rows]

    def create(self, title: str) -> int:
        added = self._catalogue.write("INSERT INTO conversations VALUES (NULL, ?, ?)", storable(title), time.time())
        return added.lastrowid or 0

    def bodies(self, conversation_id: int) -> list[str]:
        query = "SELECT body FROM answers WHERE conversation = ? ORDER BY number"
        return self._catalogue.column(query, conversation_id)

    def keep(self, conversation_id: int, answer: object, quoted: set[str]) -> None:
        """Keeps nothing if the conversation, or a document quoted, was erased while the answer was being written."""
        plain = msgspec.to_builtins(answer)
        named = quoted | set(_named(plain))
        with self._catalogue.writing() as db:
            present = {row[0] for row in db.execute(f"SELECT id FROM documents WHERE id {AMONG}", [listed(named)])}
            touch = "UPDATE conversations SET updated = ? WHERE id = ?"
            if quoted <= present and db.execute(touch, [time.time(), conversation_id]).rowcount:
                body = as_json(_without(plain, named - present))
                number = db.execute("INSERT INTO answers VALUES (NULL, ?, ?)", [conversation_id, body]).lastrowid
                db.executemany("INSERT INTO mentions VALUES (?, ?, ?)", [(d, number, d in quoted) for d in present])

    def truncate(self, conversation_id: int, keep: int) -> None:
        self._catalogue.write(
            "DELETE FROM answers WHERE number IN"
            " (SELECT number FROM answers WHERE conversation = ? ORDER BY number LIMIT -1 OFFSET ?)",
            conversation_id,
            keep,
        )

    def rename(self, conversation_id: int, title: str) -> None:
        self._catalogue.write("UPDATE conversations SET title = ? WHERE id = ?", storable(title), conversation_id)

    def erase(self, conversation_id: int) -> None:
        erase_rows(self._catalogue, "DELETE FROM conversations WHERE id = ?", conversation_id)


def as_json(record: object) -> str:
    # By way of the standard encoder because msgspec's refuses the lone surrogates that a pasted question may hold.
    return storable(json.dumps(msgspec.to_builtins(record), ensure_ascii=False, separators=(",", ":")))


def erase_rows(catalogue: Catalogue, statement: str, *values: object) -> None:
    """Delete, and leave no trace in the file. If this is interrupted, the indexer finishes it at its next start."""
    with catalogue.writing() as db:
        db.execute(statement, values)
        db.execute("UPDATE library SET erasing = coalesce(erasing, 'catalogue')")
    catalogue.scrub()
    catalogue.write("UPDATE library SET erasing = nullif(erasing, 'catalogue')")


def forget_documents(db: sqlite3.Connection, ids: Collection[str]) -> None:
    """Delete the answers drawn from these documents, and their lines in the explanations of the rest."""
    among = [listed(ids)]
    drawn = f"FROM answers WHERE number IN (SELECT answer FROM mentions WHERE quoted AND document {AMONG})"
    erased = db.execute(f"SELECT conversation, json_extract(body, '$.question') {drawn}", among).fetchall()
    db.execute(f"DELETE {drawn}", among)
    # A summary that failed, or was edited away, leaves no answer, only the title that it gave its conversation.
    erased += db.execute(
        "SELECT c.id, c.title FROM conversations c JOIN documents d"
        " ON c.title = 'Summarise ' || d.file OR (c.title LIKE 'Summarise _%…' AND instr('Summarise ' || d.file,"
        f" rtrim(c.title, '…')) = 1) WHERE d.id {AMONG}",
        among,
    ).fetchall()
    for conversation, question in erased:
        first = db.execute(
            "SELECT json_extract(body, '$.question') FROM answers WHERE conversation = ? ORDER BY number",
            [conversation],
        ).fetchone()
        if first is None:
            db.execute("DELETE FROM conversations WHERE id = ?", [conversation])
        else:  # A title that repeats the erased question would give it away.
            (title,) = db.execute("SELECT title FROM conversations WHERE id = ?", [conversation]).fetchone()
            if "".join(question.split()).startswith("".join(title.rstrip("…. ").split())):  # A title is on one line.
                db.execute("UPDATE conversations SET title = ? WHERE id = ?", [first[0], conversation])
    query = f"SELECT number, body FROM answers WHERE number IN (SELECT answer FROM mentions WHERE document {AMONG})"
    for number, body in db.execute(query, among).fetchall():
        answer = _without(json.loads(body), ids)
        db.execute("UPDATE answers SET body = ? WHERE number = ?", [as_json(answer), number])


def _named(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if "document_id" in value:
            yield value["document_id"]
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _named(item)


def _without(value: Any, ids: Collection[str]) -> Any:
    if isinstance(value, dict):
        return {key: _without(item, ids) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [
            _without(item, ids) for item in value if not (isinstance(item, dict) and item.get("document_id") in ids)
        ]
    return value
