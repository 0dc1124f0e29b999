"""Which content stands at which path, and what becomes of a document when its files change or go.

A document stays current while some path holds it, or while it stands in for a newer version that is not readable yet.
"""

import os
import sqlite3
import time
from collections.abc import Collection, Iterable
from typing import NamedTuple

from engine.library.store import labels
from engine.library.store.originals import MISSING

_ID_LENGTH = 16  # Hex digits of the checksum: two of a million documents clash once in 30 million libraries.


class Place(NamedTuple):
    """Where a file is, and how it looked there."""

    path: str
    stamp: str  # Size and time of change. For a member, its archive's; empty until all of that has been taken in.
    device: str
    archive: str | None = None  # The ZIP or mailbox file that the path leads into.


def id_for(checksum: str) -> str:
    return checksum[:_ID_LENGTH]


def place(
    db: sqlite3.Connection, file: Place, checksum: str, size: int, earlier: Collection[str] | None = None
) -> bool:
    """Record that the file holds this content, and say whether the library had it already.

    What the path held before is an earlier version, unless the caller knows which are the `earlier` ones.
    """
    document, name = id_for(checksum), os.path.basename(file.path)
    had = db.execute("SELECT file, state, error, retired FROM documents WHERE id = ?", [document]).fetchone()
    if had is None:
        db.execute(
            "INSERT INTO documents (id, checksum, file, path, size, added) VALUES (?, ?, ?, ?, ?, ?)",
            [document, checksum, name, file.path, size, time.time()],
        )
    elif had["state"] == "failed" and (had["error"] == MISSING or _suffix(had["file"]) != _suffix(name)):
        db.execute(  # The copy is back, or a wrong extension has been put right.
            "UPDATE documents SET file = ?, path = ?, state = 'queued', error = NULL WHERE id = ?",
            [name, file.path, document],
        )
    if had and had["retired"]:
        db.execute("UPDATE documents SET retired = NULL WHERE id = ?", [document])

    before = db.execute("SELECT * FROM paths WHERE path = ?", [file.path]).fetchone()
    displaced = {before["document"], before["previous"]} - {None, document} if before else set()
    older = displaced if earlier is None else {one for one in earlier if _known(db, one)}
    if earlier:
        db.executemany("DELETE FROM paths WHERE document = ? AND archive = ?", [[one, file.archive] for one in older])
    standing = None if _in_search(db, document) else next((d for d in older if _in_search(db, d)), None)
    db.execute(
        "INSERT OR REPLACE INTO paths VALUES (?, ?, ?, ?, ?, 0, ?)",
        [file.path, document, standing, file.stamp, file.device, file.archive],
    )
    db.execute("DELETE FROM skipped WHERE path = ?", [file.path])
    for old in older:
        db.execute("INSERT OR IGNORE INTO versions VALUES (?, ?)", [document, old])
        db.execute("UPDATE documents SET retired = 'superseded' WHERE id = ? AND retired IS NOT NULL", [old])
        db.execute(
            "INSERT OR IGNORE INTO members (collection, document) SELECT collection, ? FROM members WHERE document = ?",
            [document, old],
        )
        labels.pass_on(db, old, document)
    if not before or before["gone"] or older or displaced:
        _review(db, [document, *older], "superseded")
        _review(db, displaced - older, "deleted")
    return had is not None and not had["retired"]


def vacate(db: sqlite3.Connection, path: str) -> None:
    """The file at this path is gone."""
    row = db.execute("SELECT document, previous FROM paths WHERE path = ?", [path]).fetchone()
    if row:
        db.execute("UPDATE paths SET gone = 1, previous = NULL WHERE path = ?", [path])
        _review(db, [row["previous"]], "superseded")
        _review(db, [row["document"]], "deleted")


def close_archive(db: sqlite3.Connection, archive: Place, members: Collection[str]) -> None:
    """The archive has been gone through to its end, and has no members but these."""
    for (path,) in db.execute("SELECT path FROM paths WHERE archive = ? AND NOT gone", [archive.path]).fetchall():
        if path not in members:
            vacate(db, path)
    db.execute("UPDATE paths SET stamp = ? WHERE archive = ?", [archive.stamp, archive.path])
    inside = "SELECT path FROM skipped WHERE path = ?1 OR (path > ?2 AND path < ?2 || char(1114111))"
    noted = {path for (path,) in db.execute(inside, [archive.path, os.path.join(archive.path, "")])}
    db.executemany("DELETE FROM skipped WHERE path = ?", [[path] for path in noted.difference(members)])


def take_over(db: sqlite3.Connection, document: str) -> None:
    """The document has become searchable, so the versions that stood in for it step down."""
    query = "SELECT previous FROM paths WHERE document = ? AND previous IS NOT NULL"
    if older := [row[0] for row in db.execute(query, [document])]:
        db.execute("UPDATE paths SET previous = NULL WHERE document = ?", [document])
        for old in older:
            labels.pass_on_corrections(db, old, document)
        _review(db, older, "superseded")


def _review(db: sqlite3.Connection, documents: Iterable[str | None], retired: str) -> None:
    """Retire those that nothing holds any more, and name the others after a path that still holds them."""
    for document in filter(None, documents):
        row = db.execute("SELECT file, path, pages FROM documents WHERE id = ?", [document]).fetchone()
        paths = [path for (path,) in db.execute("SELECT path FROM paths WHERE document = ? AND NOT gone", [document])]
        if paths:
            path = row["path"] if row["path"] in paths else min(paths)
            # The extension says how the stored copy is read, so a name with another one is only an alias.
            name = os.path.basename(path) if _suffix(path) == _suffix(row["file"]) else row["file"]
            db.execute("UPDATE documents SET file = ?, path = ? WHERE id = ?", [name, path, document])
        elif db.execute("SELECT 1 FROM paths WHERE previous = ?", [document]).fetchone():
            db.execute("UPDATE documents SET changed = changed WHERE id = ?", [document])
        else:
            db.execute("UPDATE documents SET retired = ? WHERE id = ?", [retired, document])


def _known(db: sqlite3.Connection, document: str) -> bool:
    return db.execute("SELECT 1 FROM documents WHERE id = ?", [document]).fetchone() is not None


def _in_search(db: sqlite3.Connection, document: str) -> bool:
    query = "SELECT 1 FROM documents WHERE id = ? AND retired IS NULL AND state IN ('searchable', 'complete')"
    return db.execute(query, [document]).fetchone() is not None


def _suffix(name: str) -> str:
    return os.path.splitext(name)[1].lower()
