"""The plain files that an interrupted conversion leaves beside an encrypted library."""

import contextlib
import sqlite3
from pathlib import Path

from engine.library.store import ownership
from engine.library.store.folder import (
    CATALOGUE,
    DAMAGED,
    INDEX,
    ORIGINALS,
    SCRATCH,
    is_encrypted,
    storing,
    write_durably,
)
from engine.library.store.schema import APPLICATION_ID, MARKER_FORMAT

_FORMAT_IN_HEADER = slice(60, 64)


def present(folder: Path) -> bool:
    with storing(folder):
        return is_encrypted(folder) and bool(_files(folder) or not _marked(folder))


def clear(folder: Path) -> None:
    """Needs the write lock, without which they may be a conversion under way."""
    if not is_encrypted(folder):
        return
    with storing(folder):
        for path in _files(folder):
            ownership.delete(path)
        for part in (ORIGINALS, INDEX, SCRATCH):
            with contextlib.suppress(OSError):
                (folder / part).rmdir()
        if not _marked(folder):
            (folder / CATALOGUE).unlink(missing_ok=True)  # Makes room on a full disk.
            write_durably(folder / CATALOGUE, _marker())


def _files(folder: Path) -> list[Path]:
    return [
        *(path for part in (ORIGINALS, INDEX, SCRATCH) for path in ownership.own(folder, part)),
        *(folder / name for name in (DAMAGED, f"{CATALOGUE}-wal", f"{CATALOGUE}-shm") if (folder / name).exists()),
    ]


def _marker() -> bytes:
    """Stands where a plain catalogue would. An earlier release takes it for a newer format, and touches nothing."""
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {MARKER_FORMAT}")
        return db.serialize()


def _marked(folder: Path) -> bool:
    with contextlib.suppress(FileNotFoundError), open(folder / CATALOGUE, "rb") as file:
        return int.from_bytes(file.read(100)[_FORMAT_IN_HEADER]) == MARKER_FORMAT
    return False
