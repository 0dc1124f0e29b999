"""The library's own copy of each file, named by the SHA-256 of its content, or if encrypted by a keyed hash of that."""

import errno
import hashlib
import io
import secrets
from collections.abc import Collection, Iterator
from pathlib import Path

from engine.library.store import ownership
from engine.library.store.folder import ORIGINALS, SCRATCH, home_of, open_private, storing, sync_folder
from engine.library.store.keys import Key
from engine.library.store.sealed import BLOCK_BYTES, Sealed, Tampered

MISSING = "The library's copy of this file is missing. Add the file again."
_ATTEMPTS = 3

Original = Path | Sealed


class SourceError(Exception):
    """The user's file could not be read, as opposed to the library not being writable."""

    def __init__(self, error: OSError) -> None:
        self.error = error


class Originals:
    def __init__(self, folder: Path, key: Key | None = None) -> None:
        self._folder, self._home, self._key = folder, home_of(folder, bool(key)), key

    def path(self, checksum: str) -> Path:
        return self._home / ORIGINALS / (self._key.derive("file name", checksum).hex() if self._key else checksum)

    def get(self, checksum: str) -> Original:
        return self._at(self.path(checksum))

    def keep(self, source: Original | bytes) -> str:
        """Store the content unless it is there, and return its checksum. Call `sync` before relying on it."""
        try:
            checksum = checksum_of(source)
        except OSError as error:
            raise SourceError(error) from None
        for _ in range(_ATTEMPTS):
            if self.path(checksum).exists():
                return checksum
            checksum = self._copy(source, checksum)
        if self.path(checksum).exists():
            return checksum
        raise SourceError(OSError(errno.EBUSY, "it is still being written"))

    def sync(self) -> None:
        with storing(self._folder):
            sync_folder(self._home / ORIGINALS)

    def sound(self, checksum: str) -> bool:
        try:
            return checksum_of(self.get(checksum)) == checksum
        except (OSError, Tampered):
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

    def others(self, checksums: Collection[str]) -> list[Original]:
        """The copies that are there besides these."""
        return [self._at(path) for path in sorted(self._besides(checksums))]

    def drop_all_but(self, checksums: Collection[str]) -> None:
        with storing(self._folder):
            for path in self._besides(checksums):
                path.unlink()

    def _besides(self, checksums: Collection[str]) -> set[Path]:
        return set(stored(self._home)) - set(map(self.path, checksums))

    def _at(self, path: Path) -> Original:
        return Sealed(path, self._key.derive("file key", path.name)) if self._key else path

    def _copy(self, source: Original | bytes, expected: str) -> str:
        """The checksum of what was read. The file may have changed since, and is then copied in vain if encrypted."""
        partial, digest, target = self._home / SCRATCH / secrets.token_hex(8), hashlib.sha256(), self.get(expected)

        def blocks() -> Iterator[bytes]:
            try:
                for block in _blocks(source):
                    digest.update(block)
                    yield block
            except OSError as error:
                raise SourceError(error) from None

        with storing(self._folder):
            try:
                with open_private(partial) as copy:
                    copy.writelines(target.encrypted(blocks()) if isinstance(target, Sealed) else blocks())
                if not self._key or digest.hexdigest() == expected:
                    partial.replace(self.path(digest.hexdigest()))
            finally:
                partial.unlink(missing_ok=True)
        return digest.hexdigest()


def checksum_of(source: Original | bytes) -> str:
    digest = hashlib.sha256()
    for block in _blocks(source):
        digest.update(block)
    return digest.hexdigest()


def stored(home: Path) -> list[Path]:
    return ownership.own(home, ORIGINALS)


def _blocks(source: Original | bytes) -> Iterator[bytes]:
    if isinstance(source, Sealed):
        yield from source.blocks()
        return
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            yield block
