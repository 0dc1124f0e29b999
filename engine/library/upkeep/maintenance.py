"""Checking, repairing, backing up and restoring a library."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

from engine.library.destinations import check_destination, claim
from engine.library.indexing.indexer import Indexer
from engine.library.library import Library
from engine.library.records import Document
from engine.library.store import archive, documents, editions, inspection, keys, ownership, salvage, sweeping
from engine.library.store.archive import restore
from engine.library.store.catalogue import Catalogue
from engine.library.store.folder import CATALOGUE, LOCK, ORIGINALS, Damaged, is_library, write_lock
from engine.library.store.keys import Key
from models.trouble import Trouble

if TYPE_CHECKING:
    from engine.processes.runtimes import Runtimes

__all__ = ["backup", "check", "repair", "restore"]


def check(folder: Path, key: Key | None = None) -> list[str]:
    """Every problem found, for people. Reads all that is stored, and is safe beside a running indexer."""
    try:
        with Library(folder, key) as library:
            if not inspection.catalogue_sound(library.catalogue):
                return ["The catalogue is damaged. Restore a backup, or repair it to keep what can still be read."]
            problems = [
                f"The library's copy of {document.name} is missing or damaged. Repair takes it again from "
                f"{document.path} if it is still there; otherwise remove the document and add the file anew."
                for document in _bad_originals(library)
            ]
            problems += [f"The stored text of {d.name} is damaged." for d in _bad_pages(library)]
            if not inspection.index_sound(library.index):
                problems.append("The search index is damaged.")
            if library.erasing:
                problems.append("An erasure has not finished. Repair, or the next start of the window, finishes it.")
            if key and not keys.sound(library.folder):
                problems.append("The key file is damaged. Repair writes it again from the spare copy that it holds.")
            if library.plain_remains:
                problems.append("An interrupted conversion has left unencrypted files. Repair deletes them.")
            return problems
    except Trouble as trouble:
        return [str(trouble)]


def repair(folder: Path, runtimes: "Runtimes", key: Key | None = None) -> None:
    """Rebuild what is damaged, keeping conversations, tables and collections. Returns when indexing is done."""
    folder = folder.expanduser().absolute()
    sound = _catalogue_opens(folder, key)  # Before the lock, so that a newer library is refused untouched.
    if not (sound or key or (folder / LOCK).exists() or ownership.own(folder, ORIGINALS)):
        raise Trouble(  # A repair would set the file aside, and the next erasure would delete it.
            f"{folder / CATALOGUE} is not a catalogue that Stackroom can read, and no documents are stored beside it. "
            "It was left as it is. Choose another folder for the library."
        )
    with write_lock(folder):
        if key:
            keys.mend(folder)
        if not sound:
            salvage.rebuild_catalogue(folder, key)
        with Library(folder, key) as library:
            catalogue = library.catalogue
            sweeping.make_parts(catalogue)
            documents.requeue_failed(catalogue, [d.id for d in _bad_originals(library) if _copy_again(library, d)])
            documents.discard_reading(catalogue, [document.id for document in _bad_pages(library)])
            if not inspection.index_sound(library.index):
                editions.forget_all(catalogue)
            sweeping.drop_unused_tables(library.index)
    with Library(folder, key) as library, contextlib.closing(Indexer(library, runtimes)) as indexer:
        indexer.start(watch=False)
        indexer.wait("complete")
        progress = indexer.progress()
        # Having no models is not damage: the documents are searchable by their words.
        if progress.trouble and progress.searchable + progress.failed + progress.locked < progress.total:
            raise Trouble(progress.trouble)


def backup(folder: Path, file: Path, key: Key | None = None, replace: bool = False) -> None:
    """An earlier backup gives way. Any other file raises `Occupied`, unless the user said to `replace` it."""
    if not is_library(folder):
        raise Trouble(f"There is no library in {folder}. Check the folder's name.")
    if file.resolve().is_relative_to(folder.resolve()):
        raise Trouble("A backup inside the library would be lost with it. Choose another folder.")
    with Library(folder, key) as library:
        check_destination(file, library)
        archive.backup(library.catalogue, file, claim(file, archive.is_backup, replace))


def _catalogue_opens(folder: Path, key: Key | None) -> bool:
    try:
        with contextlib.closing(Catalogue(folder, key)) as catalogue:
            return inspection.catalogue_sound(catalogue)
    except Damaged:
        return False


def _bad_originals(library: Library) -> list[Document]:
    return [d for d in library.documents() + library.retired() if not library.catalogue.originals.sound(d.checksum)]


def _bad_pages(library: Library) -> list[Document]:
    return [d for d in library.documents() + library.retired() if not inspection.pages_sound(library.catalogue, d)]


def _copy_again(library: Library, document: Document) -> bool:
    paths = map(Path, (*document.paths, document.path))
    return any(library.catalogue.originals.mend(document.checksum, path) for path in paths)
