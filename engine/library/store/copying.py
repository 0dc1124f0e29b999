"""A copy of the catalogue for a backup. It needs no room on the library's disk, and on Linux it has no name."""

import contextlib
import errno
import os
import sqlite3
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import BinaryIO

from engine.library.store.catalogue import Catalogue, cipher_key, connect
from engine.library.store.folder import from_database


@contextlib.contextmanager
def copied(catalogue: Catalogue, file: Path) -> Iterator[tuple[sqlite3.Connection, BinaryIO]]:
    """The copy as a database and as bytes: of one moment, with no free pages, and encrypted if the catalogue is.

    `VACUUM INTO` would do, but for the whole text that a kill would leave under that name.
    """
    file.unlink(missing_ok=True)
    file.touch(mode=0o600, exist_ok=False)
    try:
        with (
            file.open("rb") as content,
            contextlib.closing(connect(file, cipher_key(catalogue.key, salted=True) or None)) as copy,
        ):
            copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY")
            if sys.platform == "linux":  # Windows cannot, and Apple's SQLite stops writing to such a file.
                os.unlink(file)
            _fill(copy, catalogue)
            yield copy, content
    except Exception as error:
        if not from_database(error):
            raise
        full = "is full" in str(error)
        raise OSError(errno.ENOSPC if full else errno.EIO, os.strerror(errno.ENOSPC) if full else str(error)) from None
    finally:
        file.unlink(missing_ok=True)


def _fill(copy: sqlite3.Connection, catalogue: Catalogue) -> None:
    copy.execute("BEGIN")
    with contextlib.closing(_statements(catalogue)) as statements:
        for statement, values in statements:
            copy.execute(statement, values)
    copy.execute("COMMIT")
    copy.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")


def _statements(catalogue: Catalogue) -> Generator[tuple[str, tuple[object, ...]], None, None]:
    """Apart from the writing, so that a full disk under the copy is not blamed on the library's."""
    with catalogue.reading() as source:
        schema = catalogue.rows("SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%'")
        tables = {name: sql for kind, name, sql in schema if kind == "table"}
        for name, preparation in (tables | {"sqlite_sequence": "DELETE FROM sqlite_sequence"}).items():
            yield preparation, ()
            with contextlib.closing(source.execute(f"SELECT * FROM {name} ORDER BY rowid")) as rows:
                insert = f"INSERT INTO {name} VALUES ({', '.join('?' * len(rows.description))})"
                yield from ((insert, tuple(row)) for row in rows)
        # Only now, or the triggers would have changed the rows.
        yield from ((sql, ()) for kind, _, sql in schema if kind != "table")
        for setting in ("application_id", "user_version"):
            yield f"PRAGMA {setting} = {catalogue.value(f'PRAGMA {setting}')}", ()
