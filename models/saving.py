"""Writing a file so that a kill or a power cut leaves the old one or the new, and nothing hidden beside it."""

import contextlib
import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

_NAME_CHARACTERS = 50  # With the ending, within the 255 bytes of a name in any script.


def sync(descriptor: int) -> None:
    """Put a file or folder on the disk. On macOS `fsync` stops at the drive's cache, which a power cut empties."""
    if sys.platform == "darwin":
        import fcntl

        with contextlib.suppress(OSError):  # Network drives do not have it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def part_of(file: Path, kind: str = "") -> Path:
    """Where something unfinished stands beside the file: in plain sight, and until the next attempt at the latest."""
    return file.with_name(f"{file.name[:_NAME_CHARACTERS]}{kind}.stackroom.part")


@contextlib.contextmanager
def saving(
    file: Path, mode: int = 0o666, last_look: Callable[[], object] = lambda: None, kind: str = ""
) -> Iterator[BinaryIO]:
    """What is written takes the file's place when the block ends, unless `last_look` raises.

    Until then it has no name where the system allows that, so a kill leaves nothing. `kind` keeps apart
    files that are written at the same time, and whose names begin alike.
    """
    part = part_of(file, kind)
    part.unlink(missing_ok=True)
    try:
        nameless = _nameless(file.parent, mode)
        with nameless or _new(part, mode) as output:
            yield output
            output.flush()
            sync(output.fileno())
            last_look()
            if nameless:
                _give_name(output, part, mode)
            elif not os.path.samestat(os.fstat(output.fileno()), part.stat()):
                raise OSError(errno.EBUSY, "another Stackroom is writing it")
        part.replace(file)
    finally:
        with contextlib.suppress(OSError):
            part.unlink()


def _new(file: Path, mode: int) -> BinaryIO:
    return open(file, "xb", opener=lambda path, flags: os.open(path, flags, mode))


def _nameless(folder: Path, mode: int) -> BinaryIO | None:
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # FAT and most network drives cannot.
            return open(os.open(folder, os.O_TMPFILE | os.O_RDWR, mode), "r+b")
    return None


def _give_name(nameless: BinaryIO, name: Path, mode: int) -> None:
    try:
        # A descriptor, which an absolute path leaves unused, makes Python call linkat and so follow the link.
        os.link(f"/proc/self/fd/{nameless.fileno()}", name, src_dir_fd=nameless.fileno())
    except OSError:  # There is no /proc.
        nameless.seek(0)
        with _new(name, mode) as copy:
            shutil.copyfileobj(nameless, copy)
            copy.flush()
            sync(copy.fileno())
