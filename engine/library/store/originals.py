"""The library's own copy of each file, named by the SHA-256 of its content."""

import hashlib
import os
import re
import secrets
from collections.abc import Collection, Iterator
from pathlib import Path

from engine.library.store.folder import ORIGINALS, SCRATCH, storing

MISSING = "The library's copy of this file is missing. Add the file again."
_BLOCK_BYTES = 1 << 20
_CHECKSUM = re.compile("[0-9a-f]{64}")


class SourceError(Exception):
    """The user's file could not be read, as opposed to the library not being writable."""

    def __init__(self, error: OSError) -> None:
        self.error = error


def checksum_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def keep(folder: Path, source: Path) -> str:
    """Store the file's content unless it is there, and return its checksum. The caller syncs the folder."""
    try:
        checksum = checksum_of(source)
    except OSError as error:
        raise SourceError(error) from None
    if (folder / ORIGINALS / checksum).exists():
        return checksum
    partial, digest = folder / SCRATCH / secrets.token_hex(8), hashlib.sha256()
    with storing(folder):
        try:
            with open(partial, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as copy:
                for block in _blocks(source):
                    digest.update(block)  # Again, because the file may have changed since.
                    copy.write(block)
                copy.flush()
                os.fsync(copy.fileno())
            partial.replace(folder / ORIGINALS / digest.hexdigest())
        finally:
            partial.unlink(missing_ok=True)
    return digest.hexdigest()


def stored(folder: Path) -> set[str]:
    """Only what Stackroom named: the library may have been made in a folder that held other things."""
    names = os.listdir(folder / ORIGINALS) if (folder / ORIGINALS).is_dir() else []
    return set(filter(_CHECKSUM.fullmatch, names))


def drop_all_but(folder: Path, checksums: Collection[str]) -> None:
    with storing(folder):
        for name in stored(folder) - set(checksums):
            (folder / ORIGINALS / name).unlink()


def _blocks(source: Path) -> Iterator[bytes]:
    try:
        with source.open("rb") as file:
            while block := file.read(_BLOCK_BYTES):
                yield block
    except OSError as error:
        raise SourceError(error) from None
