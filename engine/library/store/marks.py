"""Hashes by which the library knows a file again without keeping its name or content.

They stand for what was erased, so that a watched folder does not add it again, and for what was exported.
"""

import hashlib
import sqlite3
from collections.abc import Iterable

from engine.library.store.catalogue import AMONG, Catalogue, listed
from engine.library.store.versions import Place
from engine.parsing.mailbox import identity


def of_place(file: Place) -> str:
    """A file, for as long as it is unchanged and in that place."""
    return _mark(file.path, file.stamp)


def of_stamp(file: Place, checksum: str = "") -> str:
    """A file under any name, for as long as it is unchanged. Without the checksum, a hint that it is worth taking."""
    return _mark("stamp", file.stamp, checksum)


def of_member(name: str, checksum: str, content: bytes | None) -> list[str]:
    """A file or message, wherever in whichever archive."""
    is_message = content is not None and name.lower().endswith(".eml")
    return [_mark("member", checksum), *([_mark("message", identity(content or b""))] if is_message else [])]


def of_path(path: str, document: str) -> str:
    """What earlier releases kept for a member."""
    return _mark(path, document)


def of_export(path: str, checksum: str) -> str:
    return _mark("export", path, checksum)


def keep(catalogue: Catalogue, marks: Iterable[str]) -> None:
    with catalogue.writing() as db:
        put(db, marks)


def put(db: sqlite3.Connection, marks: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO dismissed VALUES (?)", [[mark] for mark in marks])


def lift(db: sqlite3.Connection, marks: Iterable[str]) -> None:
    db.executemany("DELETE FROM dismissed WHERE mark = ?", [[mark] for mark in marks])


def kept(catalogue: Catalogue, marks: Iterable[str]) -> set[str]:
    return set(catalogue.column(f"SELECT mark FROM dismissed WHERE mark {AMONG}", listed(marks)))


def _mark(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()
