"""The guard on every file that Stackroom writes for people: exports, highlighted copies, backups, model bundles."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

from engine.library.library import Library
from engine.library.store.archive import is_backup
from engine.library.store.folder import library_holding
from engine.library.store.originals import checksum_of
from models.store.bundle import is_bundle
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


def check_archive_destination(out: Path, library: Library | None = None, inputs: Iterable[Path] = ()) -> None:
    """For a backup or a model bundle, which is never meant to replace a document, in the library or not."""
    from engine.reading.formats import ARCHIVE_SUFFIXES, SUFFIXES

    check_destination(out, library, inputs)
    named_as_one = out.suffix.lower() in SUFFIXES | ARCHIVE_SUFFIXES
    if named_as_one and out.exists() and out.stat().st_size and not (is_backup(out) or is_bundle(out)):
        raise Trouble(f"{out} is not an earlier backup or bundle, and would be overwritten. Choose another name.")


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
