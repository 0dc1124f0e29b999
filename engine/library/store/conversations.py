"""Questions and their answers, each tied to the documents it names so that erasure finds it."""

import json
import sqlite3
import time
from collections.abc import Collection
from dataclasses import replace

import msgspec

from engine.library.records import Conversation
from engine.library.store.catalogue import AMONG, Catalogue, listed, storable
from engine.records import Answer
from engine.search.records import Candidate


class Conversations:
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

    def answers(self, conversation_id: int) -> list[Answer]:
        query = "SELECT body FROM answers WHERE conversation = ? ORDER BY number"
        return [msgspec.json.decode(body, type=Answer) for body in self._catalogue.column(query, conversation_id)]

    def append(self, conversation_id: int, answer: Answer) -> None:
        """Keeps nothing if the conversation, or a document quoted, was erased while the answer was being written."""
        quoted = {*answer.documents, *(citation.document_id for citation in answer.citations)}
        named = quoted | {candidate.document_id for candidate in _candidates(answer)}
        with self._catalogue.writing() as db:
            present = {row[0] for row in db.execute(f"SELECT id FROM documents WHERE id {AMONG}", [listed(named)])}
            touch = "UPDATE conversations SET updated = ? WHERE id = ?"
            if quoted <= present and db.execute(touch, [time.time(), conversation_id]).rowcount:
                body = as_json(_without(answer, named - present))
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
        answer = _without(msgspec.json.decode(body, type=Answer), ids)
        db.execute("UPDATE answers SET body = ? WHERE number = ?", [as_json(answer), number])


def _candidates(answer: Answer) -> list[Candidate]:
    found = answer.explanation
    return [*found.preferred, *(line for stage in found.stages for line in stage.candidates)] if found else []


def _without(answer: Answer, ids: Collection[str]) -> Answer:
    def kept(lines: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
        return tuple(line for line in lines if line.document_id not in ids)

    found = answer.explanation
    if found is None:
        return answer
    stages = tuple(replace(stage, candidates=kept(stage.candidates)) for stage in found.stages)
    return replace(answer, explanation=replace(found, preferred=kept(found.preferred), stages=stages))
