"""Finding the documents in the files and folders that people hand over."""

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from engine.library.store.folder import CATALOGUE, ORIGINALS, is_encrypted, shown
from engine.library.store.versions import Place
from engine.parsing.mailbox import is_apple_extra, is_apple_mailbox

NO_SUCH_FILE = "There is no such file or folder. Check the name, and that its drive is connected."
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "system volume information", "icon\r"}
_UNFINISHED = (".tmp", ".part", ".partial", ".crdownload", ".download", "~")


@dataclass(frozen=True)
class File:
    path: Path
    status: os.stat_result

    @property
    def key(self) -> str:
        return shown(self.path)

    @property
    def stamp(self) -> str:
        return f"{self.status.st_size}/{self.status.st_mtime_ns}"

    @property
    def device(self) -> str:
        return str(self.status.st_dev)

    @property
    def is_archive(self) -> bool:
        """Whether its members are the documents."""
        from engine.parsing.formats import ARCHIVE_SUFFIXES

        return titled(self.path).suffix.lower() in ARCHIVE_SUFFIXES

    @property
    def place(self) -> Place:
        return Place(self.key, self.stamp, self.device)


@dataclass(frozen=True)
class Skipped:
    key: str
    reason: str
    unreachable: bool = False  # What is there could not be seen, which is not to say that it is gone.


def located(path: Path | str) -> Path:
    """One spelling for a place. A link to a file keeps its own name, which may be what gives the format."""
    path = Path(path).expanduser().absolute()
    return Path(os.path.realpath(path)) if os.path.isdir(path) else Path(os.path.realpath(path.parent)) / path.name


def titled(path: Path) -> Path:
    """The path whose ending gives the file's format."""
    return path.parent if is_apple_mailbox(path) else path


def walk(root: Path) -> Iterator[File | Skipped]:
    """Every document at or under `root`, in name order. Hidden and temporary files count only when named."""
    visited: set[str] = set()
    stack = [root]
    links: list[Path] = []  # Followed last, so that a folder is known by its own name where it has one.
    while stack or links:
        path = (stack or links).pop()
        try:
            status = path.stat()
            if path != root and _hidden(status):
                continue
            if not stat.S_ISDIR(status.st_mode):
                yield _judged(File(path, status))
            elif (real := os.path.realpath(path)) not in visited:
                visited.add(real)
                with os.scandir(path) as listing:
                    entries = sorted(listing, key=lambda entry: entry.name, reverse=True)
                if {CATALOGUE, ORIGINALS} <= {entry.name for entry in entries} or is_encrypted(path):
                    yield Skipped(shown(path), "This folder is a Stackroom library. Open it instead of adding it.")
                    continue
                for entry in entries:
                    if not (_clutter(entry.name) or is_apple_extra(path / entry.name)):
                        (links if entry.is_symlink() else stack).append(Path(entry.path))
        except OSError as error:
            yield unreachable(path, error)


def unreachable(path: Path, error: OSError) -> Skipped:
    if isinstance(error, FileNotFoundError):
        return Skipped(shown(path), NO_SUCH_FILE, True)
    reason = f"It cannot be opened ({error.strerror}). Check that you may read it and that no program has locked it."
    return Skipped(shown(path), reason, True)


def _clutter(name: str) -> bool:
    name = name.lower()
    return name.startswith((".", "~$")) or name in _CLUTTER or name.endswith(_UNFINISHED)


def _hidden(status: os.stat_result) -> bool:
    on_windows = getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
    return bool(on_windows or getattr(status, "st_flags", 0) & stat.UF_HIDDEN)


def _judged(file: File) -> File | Skipped:
    from engine.parsing.formats import SUFFIXES, refusal
    from models.store.bundle_parts import SUFFIX as BUNDLE_SUFFIX

    suffix = file.path.suffix.lower()
    if not stat.S_ISREG(file.status.st_mode):
        return Skipped(file.key, "This is not an ordinary file. Save its content as a file and add that.")
    if file.is_archive:  # It has limits of its own.
        return file
    if suffix == BUNDLE_SUFFIX:
        return Skipped(file.key, 'This holds models. Drop it on the window, or give it to "stackroom models import".')
    if suffix not in SUFFIXES:
        kind = f"{shown(suffix)} files" if suffix else "files without an extension"
        return Skipped(file.key, f"Stackroom does not read {kind}. If it is a document, save it as PDF and add that.")
    if problem := refusal(file.path.name, file.status.st_size):
        return Skipped(file.key, problem)
    return file
