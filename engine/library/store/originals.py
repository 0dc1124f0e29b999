"""The library's own copy of each file, named by the SHA-256 of its content."""

import hashlib
import io
import os
import re
import secrets
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

from engine.library.store.folder import ORIGINALS, SCRATCH, storing, sync_folder

MISSING = "The library's copy of this file is missing. Add the file again."
_BLOCK_BYTES = 1 << 20
_NAME = re.compile("[0-9a-f]{64}")


class SourceError(Exception):
    """The user's file could not be read, as opposed to the library not being writable."""

    def __init__(self, error: OSError) -> None:
        self.error = error


class Originals:
    def __init__(self, home: Path) -> None:
        self._home = home

    def path(self, checksum: str) -> Path:
        return self._home / ORIGINALS / checksum

    def keep(self, source: Path | bytes) -> str:
        """Store the content unless it is there, and return its checksum. Call `sync` before relying on it."""
        try:
            checksum = checksum_of(source)
        except OSError as error:
            raise SourceError(error) from None
        if self.path(checksum).exists():
            return checksum
        partial, digest = self._home / SCRATCH / secrets.token_hex(8), hashlib.sha256()
        with storing(self._home):
            try:
                with open(partial, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as copy:
                    for block in _blocks(source):
                        digest.update(block)  # Again, because the file may have changed since.
                        copy.write(block)
                    copy.flush()
                    os.fsync(copy.fileno())
                partial.replace(self.path(digest.hexdigest()))
            finally:
                partial.unlink(missing_ok=True)
        return digest.hexdigest()

    def sync(self) -> None:
        with storing(self._home):
            sync_folder(self._home / ORIGINALS)

    def sound(self, checksum: str) -> bool:
        try:
            return checksum_of(self.path(checksum)) == checksum
        except OSError:
            return False

    def mend(self, checksum: str, source: Path) -> bool:
        """Copy the file again, if it still has this content."""
        try:
            if checksum_of(source) != checksum:
                return False
            self.path(checksum).unlink(missing_ok=True)
            return self.keep(source) == checksum
        except (OSError, SourceError):
            return False

    def drop_all_but(self, checksums: Collection[str]) -> None:
        with storing(self._home):
            for path in set(stored(self._home)) - set(map(self.path, checksums)):
                path.unlink()


def checksum_of(source: Path | bytes) -> str:
    digest = hashlib.sha256()
    with _opened(source) as file:
        while block := file.read(_BLOCK_BYTES):
            digest.update(block)
    return digest.hexdigest()


def stored(home: Path) -> list[Path]:
    """Only what Stackroom named: the library may have been made in a folder that held other things."""
    names = os.listdir(home / ORIGINALS) if (home / ORIGINALS).is_dir() else []
    return [home / ORIGINALS / name for name in sorted(names) if _NAME.fullmatch(name)]


def _opened(source: Path | bytes) -> BinaryIO:
    return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


def _blocks(source: Path | bytes) -> Iterator[bytes]:
    try:
        with _opened(source) as file:
            while block := file.read(_BLOCK_BYTES):
                yield block
    except OSError as error:
        raise SourceError(error) from None
