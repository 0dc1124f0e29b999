"""The plain files that an interrupted conversion leaves beside an encrypted library."""

import contextlib
import re
import shutil
import sqlite3
from pathlib import Path

from engine.library.store import originals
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

# Only what Stackroom named is ever deleted: the library may have been made in a folder that held other things.
TABLE = re.compile(r"(passages|vectors)-[0-9a-f]{8}\.lance")
SCRAP = re.compile(r"[0-9a-f]{16}|probe|probe-link|salvage|restore|conversion|\.tmp\w{6}")  # The last are LanceDB's.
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
            delete(path)
        for part in (ORIGINALS, INDEX, SCRATCH):
            with contextlib.suppress(OSError):
                (folder / part).rmdir()
        if not _marked(folder):
            (folder / CATALOGUE).unlink(missing_ok=True)  # Makes room on a full disk.
            write_durably(folder / CATALOGUE, _marker())


def delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()


def _files(folder: Path) -> list[Path]:
    return [
        *originals.stored(folder),
        *(path for path in folder.glob(f"{INDEX}/*") if TABLE.fullmatch(path.name)),
        *(path for path in folder.glob(f"{SCRATCH}/*") if SCRAP.fullmatch(path.name)),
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
