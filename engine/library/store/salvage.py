"""Making a new catalogue from what can still be read of a damaged one, and from the stored originals."""

import contextlib
import io
import shutil
import sqlite3
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from engine.library.store import ownership, versions
from engine.library.store.catalogue import Catalogue, cipher_key, connect
from engine.library.store.folder import CATALOGUE, DAMAGED, SCRATCH, from_database, home_of, make_private, storing
from engine.library.store.keys import Key
from engine.library.store.originals import Originals, checksum_of
from engine.library.store.sealed import Tampered

# What the originals cannot give back, each table after those it refers to.
_KEPT = (
    *("documents", "paths", "versions", "watched", "dismissed", "collections", "members"),
    *("conversations", "answers", "mentions", "question_tables", "cells"),
    *("reviews", "column_sets", "notes", "note_sources", "earlier_pages"),
    *("tags", "corrections", "relations", "entries", "playbooks"),
)
_SIGNATURES = {
    b"%PDF": ".pdf",
    b"\x89PNG": ".png",
    b"\xff\xd8": ".jpg",
    b"II*\0": ".tiff",
    b"MM\0*": ".tiff",
    b"{\\rtf": ".rtf",
    b"\xd0\xcf\x11\xe0": ".doc",  # Or any older Office file or Outlook message: their content picks the reader.
}
_ZIP_MEMBERS = {"word": ".docx", "ppt": ".pptx", "xl": ".xlsx", "content.xml": ".odt", "META-INF": ".epub"}


def rebuild_catalogue(folder: Path, key: Key | None) -> None:
    """Needs the write lock. The damaged file is set aside, and goes with the next erasure."""
    home, originals = home_of(folder, bool(key)), Originals(folder, key)
    draft = home / SCRATCH / "salvage"
    with storing(folder):
        make_private(home / SCRATCH)
        ownership.clear_draft(draft)
        make_private(home_of(draft, bool(key)))
        with contextlib.closing(Catalogue(draft, key)) as new, new.writing() as db:
            for table in _KEPT:
                if table == "paths":
                    _adopt_originals(originals, db)
                for row in _readable(home / CATALOGUE, key, table):
                    with _unless_damaged():  # What it refers to may be lost.
                        _insert(db, table, row)
            db.execute(
                "UPDATE documents SET state = 'queued', progress = 0, error = NULL, pages = 0, pending = 0,"
                " report = '{}', card = '{}', edition = NULL, next_edition = NULL, recut = 0, reread = 0"
            )
            # Every document is read again, so every citation must be checked against its new text.
            db.execute("INSERT OR IGNORE INTO earlier_pages SELECT id, 1, '' FROM documents")
            _retie_answers(db)
        for ending in ("-wal", "-shm"):
            (home / f"{CATALOGUE}{ending}").unlink(missing_ok=True)
        with contextlib.suppress(FileNotFoundError):
            (home / CATALOGUE).replace(home / DAMAGED)
        (new.home / CATALOGUE).replace(home / CATALOGUE)
        shutil.rmtree(draft)


@contextlib.contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not from_database(error):
            raise


def _readable(file: Path, key: Key | None, table: str) -> Iterator[tuple]:
    """The rows before the first damaged page, and those after the last."""
    rows: dict[int, tuple] = {}
    for order in ("ASC", "DESC") if file.exists() else ():
        # A connection each time: one that has met a damaged page of SQLCipher's reads no more.
        with _unless_damaged(), contextlib.closing(connect(file, cipher_key(key, salted=True) or None)) as old:
            for number, *row in old.execute(f"SELECT rowid, * FROM {table} NOT INDEXED ORDER BY rowid {order}"):
                rows[number] = tuple(row)
            break
    return (rows[number] for number in sorted(rows))


def _insert(db: sqlite3.Connection, table: str, row: tuple) -> None:
    """A row of an earlier format lacks the last columns."""
    columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])][: len(row)]
    db.execute(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(row))})", row)


def _adopt_originals(originals: Originals, db: sqlite3.Connection) -> None:
    """A copy whose entry is lost comes back under a made-up name."""
    for original in originals.others([checksum for (checksum,) in db.execute("SELECT checksum FROM documents")]):
        try:
            content = original.read_bytes()
        except Tampered:
            continue
        checksum = original.name if isinstance(original, Path) else checksum_of(content)
        name = f"recovered-{versions.id_for(checksum)}{_suffix(content)}"
        db.execute(
            "INSERT OR IGNORE INTO documents (id, checksum, file, path, size, added) VALUES (?, ?, ?, ?, ?, ?)",
            [versions.id_for(checksum), checksum, name, name, len(content), time.time()],
        )


def _suffix(content: bytes) -> str:
    with contextlib.suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name.split("/")[0] for name in archive.namelist()}
        return next((suffix for member, suffix in _ZIP_MEMBERS.items() if member in members), ".txt")
    return next((suffix for signature, suffix in _SIGNATURES.items() if content.startswith(signature)), ".txt")


def _retie_answers(db: sqlite3.Connection) -> None:
    """Erasure finds answers and notes by their ties, so none may be missing. A document's id is the only clue."""
    for table in ("answers", "notes", "reviews", "corrections", "entries"):
        db.execute(f"DELETE FROM {table} WHERE NOT json_valid(body)")
    db.execute(
        "INSERT OR IGNORE INTO note_sources SELECT d.id, n.id FROM notes n, json_tree(n.body) t"
        " JOIN documents d ON d.id = t.atom"
    )
    db.execute(
        "INSERT OR IGNORE INTO mentions SELECT d.id, a.number, max(t.fullkey NOT LIKE '$.explanation%')"
        " FROM answers a, json_tree(a.body) t JOIN documents d ON d.id = t.atom GROUP BY d.id, a.number"
    )
