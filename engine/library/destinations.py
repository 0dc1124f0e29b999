"""The guard on every file that Stackroom writes for people: exports, highlighted copies, backups, model bundles."""

import contextlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from engine.library.library import Library
from engine.library.store.folder import library_holding
from engine.library.store.originals import checksum_of
from models.trouble import Trouble


def check_destination(out: Path | None, library: Library | None = None, inputs: Iterable[Path] = ()) -> None:
    """Refuses a place that cannot be written, or where writing would lose something. Call before the long work.

    `inputs` are the files that the same command reads.
    """
    if out is None:
        return
    if out.is_dir():
        raise Trouble(f"{out} is a folder. Give the name of a file.")
    if not out.parent.is_dir():
        raise Trouble(f"The folder {out.parent} does not exist. Make it, or save somewhere else.")
    if folder := library_holding(out):
        raise Trouble(f"{out} would be among the files of the library in {folder}. Save somewhere else.")
    if out.exists():
        if not out.is_file():
            raise Trouble(f"{out} is not an ordinary file, and would be replaced. Give the name of a file.")
        if _among(out, inputs):
            raise Trouble(f"{out} is read by this command, and would be overwritten. Choose another name.")
        if library and _is_document(out, library):
            raise Trouble(
                f"{out} is the original file of one of the library's documents, and would be overwritten. "
                "Choose another name."
            )
    if not os.access(out.parent, os.W_OK):
        raise Trouble(f"You may not write in {out.parent}. Save somewhere else.")


class Occupied(Trouble):
    """A file is in the way that only a person can give up."""

    def __init__(self, fact: str) -> None:
        super().__init__(f"{fact} Choose another name.")
        self.fact = fact


def claim(out: Path, is_own: Callable[[Path], bool], replace: bool) -> Callable[[], None]:
    """Refuses an existing file, unless it is Stackroom's own unchanged output or the user said to `replace` it.

    Returns the check to make just before writing, since hours may pass in which someone saves work there.
    """

    def last_look() -> None:
        if _state(out) not in (seen, None):
            raise Trouble(f"{out} was changed while Stackroom worked, and was left as it is. Choose another name.")

    seen = _state(out)
    if seen and not replace and not (out.is_file() and not out.is_symlink() and is_own(out)):
        raise Occupied(f"{out} would be overwritten. Stackroom did not save it, or it has been changed since.")
    return last_look


def _state(file: Path) -> tuple[int, int] | None:
    with contextlib.suppress(OSError):
        status = file.lstat()
        return status.st_size, status.st_mtime_ns
    return None


def _is_document(file: Path, library: Library) -> bool:
    """By place, under any of its names, or by content, which finds a file that was moved after it was added."""
    documents, size = library.documents() + library.retired(), file.stat().st_size
    if _among(file, library.sources()):
        return True
    alike = {document.checksum for document in documents if document.size == size}
    return bool(size and alike) and checksum_of(file) in alike


def _among(file: Path, others: Iterable[Path | str]) -> bool:
    """Links, and names that a drive takes for the same, are the same file."""
    status = file.stat()
    for other in others:
        with contextlib.suppress(OSError):
            if os.path.samestat(status, os.stat(other)):
                return True
    return False
