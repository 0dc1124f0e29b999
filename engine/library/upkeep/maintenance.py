"""Checking, repairing, backing up and restoring a library."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

from engine.library.indexing import sweeping
from engine.library.indexing.indexer import Indexer, write_lock
from engine.library.library import Library
from engine.library.records import Document
from engine.library.store import originals
from engine.library.store.catalogue import AMONG, Catalogue, listed
from engine.library.store.folder import ORIGINALS, SCRATCH, Damaged, make_private, storing
from engine.library.upkeep import erasure, inspection, salvage
from engine.library.upkeep.archive import backup, restore
from models.trouble import Trouble

if TYPE_CHECKING:
    from engine.processes.runtimes import Runtimes

__all__ = ["backup", "check", "repair", "restore"]


def check(folder: Path) -> list[str]:
    """Every problem found, for people. Reads all that is stored, and is safe beside a running indexer."""
    try:
        with Library(folder) as library:
            if not inspection.catalogue_sound(library.catalogue):
                return ["The catalogue is damaged. Restore a backup, or repair it to keep what can still be read."]
            problems = [
                f"The library's copy of {document.file} is missing or damaged. Repair takes it again from "
                f"{document.path} if it is still there; otherwise remove the document and add the file anew."
                for document in inspection.bad_originals(library)
            ]
            problems += [f"The stored text of {d.file} is damaged." for d in inspection.bad_pages(library)]
            if not inspection.index_sound(library):
                problems.append("The search index is damaged.")
            if library.catalogue.value("SELECT erasing FROM library"):
                problems.append("An erasure has not finished. Repair, or the next start of the window, finishes it.")
            return problems
    except Trouble as trouble:
        return [str(trouble)]


def repair(folder: Path, runtimes: "Runtimes") -> None:
    """Rebuild what is damaged, keeping conversations, tables and collections. Returns when indexing is done."""
    folder = folder.expanduser().absolute()
    sound = _catalogue_opens(folder)  # Before the lock, so that a newer library is refused untouched.
    with write_lock(folder):
        if not sound:
            salvage.rebuild_catalogue(folder)
        with Library(folder) as library:
            with storing(folder):
                make_private(folder / ORIGINALS)
                make_private(folder / SCRATCH)
            for document in inspection.bad_originals(library):
                _copy_again(library, document)
            library.catalogue.write(
                "UPDATE documents SET state = 'queued', pages = 0, pending = 0, edition = NULL, next_edition = NULL,"
                f" recut = 0 WHERE id {AMONG}",
                listed(document.id for document in inspection.bad_pages(library)),
            )
            if not inspection.index_sound(library):
                erasure.forget_index(library.catalogue)
            sweeping.drop_unused_tables(library)
    with Library(folder) as library, contextlib.closing(Indexer(library, runtimes)) as indexer:
        indexer.start(watch=False)
        indexer.wait("complete")
        progress = indexer.progress()
        # Having no models is not damage: the documents are searchable by their words.
        if progress.trouble and progress.searchable + progress.failed + progress.locked < progress.total:
            raise Trouble(progress.trouble)


def _catalogue_opens(folder: Path) -> bool:
    try:
        with contextlib.closing(Catalogue(folder)) as catalogue:
            return inspection.catalogue_sound(catalogue)
    except Damaged:
        return False


def _copy_again(library: Library, document: Document) -> None:
    for path in map(Path, (*document.paths, document.path)):
        with contextlib.suppress(OSError, originals.SourceError):
            if originals.checksum_of(path) == document.checksum:
                library.original(document.id).unlink(missing_ok=True)
                originals.keep(library.folder, path)
                library.catalogue.write(
                    "UPDATE documents SET state = 'queued', error = NULL WHERE id = ? AND state = 'failed'", document.id
                )
                return
