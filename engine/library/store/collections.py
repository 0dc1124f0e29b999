"""Named groups of documents. A document may be in several, and deleting a group deletes no document."""

import sqlite3
from collections.abc import Iterable

from engine.library.store.catalogue import AMONG, Catalogue, listed, storable
from models.trouble import Trouble


class Collections:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def all(self) -> dict[str, tuple[str, ...]]:
        members: dict[str, list[str]] = {}
        for name, document in self._catalogue.rows(
            "SELECT c.name, d.id FROM collections c LEFT JOIN members m ON m.collection = c.number"
            " LEFT JOIN documents d ON d.id = m.document AND d.retired IS NULL ORDER BY casefold(c.name), m.number"
        ):
            members.setdefault(name, []).extend([document] if document else [])
        return {name: tuple(ids) for name, ids in members.items()}

    def create(self, name: str) -> None:
        with self._catalogue.writing() as db:
            db.execute("INSERT INTO collections (name) VALUES (?)", [_free(db, name)])

    def add(self, name: str, ids: Iterable[str]) -> None:
        """Creates the collection if it is new."""
        with self._catalogue.writing() as db:
            db.execute("INSERT OR IGNORE INTO collections (name) VALUES (?)", [_tidy(name)])
            db.executemany(
                "INSERT OR IGNORE INTO members (collection, document)"
                " SELECT c.number, d.id FROM collections c, documents d WHERE c.name = ? AND d.id = ?",
                [(_tidy(name), document) for document in ids],
            )

    def discard(self, name: str, ids: Iterable[str]) -> None:
        self._catalogue.write(
            "DELETE FROM members WHERE collection = (SELECT number FROM collections WHERE name = ?)"
            f" AND document {AMONG}",
            _tidy(name),
            listed(ids),
        )

    def rename(self, old: str, new: str) -> None:
        if _tidy(old) != _tidy(new):
            with self._catalogue.writing() as db:
                db.execute("UPDATE collections SET name = ? WHERE name = ?", [_free(db, new), _tidy(old)])

    def delete(self, name: str) -> None:
        self._catalogue.write("DELETE FROM collections WHERE name = ?", _tidy(name))


def _tidy(name: str) -> str:
    if not name.strip():
        raise Trouble("A collection needs a name. Type one.")
    return storable(name.strip())


def _free(db: sqlite3.Connection, name: str) -> str:
    name = _tidy(name)
    if db.execute("SELECT 1 FROM collections WHERE name = ?", [name]).fetchone():
        raise Trouble(f"There is already a collection called {name}. Choose another name.")
    return name
