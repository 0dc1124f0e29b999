"""What a person has said of a document: its tags, and corrections to its facts. Both go when it does."""

import json
import sqlite3
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace

from engine.library.records import RELATIONS, Document, FactName
from engine.library.store.catalogue import AMONG, Catalogue, listed
from engine.library.store.conversations import as_json
from models.trouble import Trouble

_LONGEST_TAG = 60
# Columns for a query over `documents d`.
COLUMNS = """
    (SELECT json_group_array(tag) FROM tags WHERE document = d.id) AS tags,
    (SELECT json_group_object(fact, json(body)) FROM corrections WHERE document = d.id) AS corrections,
    (SELECT json_group_array(json_array(fact, other)) FROM relations WHERE document = d.id) AS relations
"""

Value = str | Sequence[str] | Sequence[tuple[str, str]]  # Text, documents' ids, or roles with names.


class Labels:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def tag(self, ids: Collection[str], add: Collection[str] = (), remove: Collection[str] = ()) -> None:
        """Case does not matter: a tag that is in use keeps its spelling."""
        adding, removing = [tidy_tag(tag) for tag in add], [tidy_tag(tag).casefold() for tag in remove]
        among = listed(ids)
        with self._catalogue.writing() as db:
            db.execute(f"DELETE FROM tags WHERE document {AMONG} AND casefold(tag) {AMONG}", [among, listed(removing)])
            for tag in adding:
                known = db.execute("SELECT tag FROM tags WHERE casefold(tag) = ?", [tag.casefold()]).fetchone()
                statement = f"INSERT OR IGNORE INTO tags SELECT id, ? FROM documents WHERE id {AMONG}"
                db.execute(statement, [known[0] if known else tag, among])
            _announce(db, ids)

    def correct(self, document_id: str, fact: FactName, value: Value | None) -> None:
        """An empty value says that it has no such fact, and None goes back to what was found."""
        with self._catalogue.writing() as db:
            if not _announce(db, [document_id]):
                raise Trouble("That document is no longer in the library. Add it again to correct it.")
            db.execute("DELETE FROM corrections WHERE document = ? AND fact = ?", [document_id, fact])
            if value is not None:
                body = as_json(None if fact in RELATIONS else value)
                db.execute("INSERT INTO corrections VALUES (?, ?, ?)", [document_id, fact, body])
            if value and fact in RELATIONS:
                statement = f"INSERT INTO relations SELECT ?, ?, id FROM documents WHERE id {AMONG}"
                db.execute(statement, [document_id, fact, listed(value)])


def tidy_tag(tag: str) -> str:
    tag = unicodedata.normalize("NFC", " ".join(tag.encode("utf-8", "replace").decode().split()))
    if not 0 < len(tag) <= _LONGEST_TAG:
        raise Trouble(f"A tag has 1 to {_LONGEST_TAG} characters, and this one has {len(tag):,}. Type another.")
    return tag


def labelled(document: Document, row: sqlite3.Row) -> Document:
    """With its tags, and with each correction in the place of what was found. The row has `COLUMNS`."""
    if (row["tags"], row["corrections"]) == ("[]", "{}"):
        return document
    said, card = json.loads(row["corrections"]), document.card
    related = sorted(json.loads(row["relations"]))
    more: dict = {fact: tuple(other for own, other in related if own == fact) for fact in RELATIONS if fact in said}
    card = replace(card, **{fact: said[fact] for fact in ("title", "kind") if fact in said})
    if "date" in said:  # A card's date is at least a month.
        card, more["filed"] = replace(card, date=said["date"] if "-" in said["date"] else ""), said["date"]
    if "parties" in said:
        people = tuple((role, name) for role, name in said["parties"])
        card = replace(card, mail=replace(card.mail, people=people)) if card.mail else replace(card, parties=people)
    tags = tuple(sorted(json.loads(row["tags"]), key=str.casefold))
    return replace(document, card=card, tags=tags, corrected=tuple(sorted(said)), **more)


def pass_on(db: sqlite3.Connection, older: str, newer: str) -> None:
    """A changed file keeps its tags, and stays the one that other documents amend or answer."""
    db.execute("INSERT OR IGNORE INTO tags SELECT ?, tag FROM tags WHERE document = ?", [newer, older])
    related = "FROM relations WHERE other = ?2 AND document != ?1"
    db.execute(f"INSERT OR IGNORE INTO relations SELECT document, fact, ?1 {related}", [newer, older])
    _announce(db, [newer, *(row[0] for row in db.execute(f"SELECT document {related}", [newer, older]).fetchall())])


def pass_on_corrections(db: sqlite3.Connection, older: str, newer: str) -> None:
    """Once the changed file has been read: those of facts that it gives as the earlier version did."""
    db.execute(
        "INSERT OR IGNORE INTO corrections SELECT b.id, fact, body FROM corrections, documents a, documents b"
        " WHERE document = a.id AND a.id = ? AND b.id = ?"
        " AND coalesce(json_extract(a.card, '$.' || fact), '') = coalesce(json_extract(b.card, '$.' || fact), '')",
        [older, newer],
    )
    db.execute(
        "INSERT OR IGNORE INTO relations SELECT ?1, fact, other FROM relations WHERE document = ?2 AND other != ?1",
        [newer, older],
    )
    _announce(db, [newer])


def _announce(db: sqlite3.Connection, ids: Collection[str]) -> bool:
    """Every process reads them again. False if none of them is there."""
    return bool(db.execute(f"UPDATE documents SET changed = changed WHERE id {AMONG}", [listed(ids)]).rowcount)
