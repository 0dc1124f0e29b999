"""A library as everyone but the indexer sees it. Any number of processes may have one open."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from engine.library.records import Document
from engine.library.store import erasure, pages, remains, watched
from engine.library.store.catalogue import Catalogue
from engine.library.store.collections import Collections
from engine.library.store.folder import shown
from engine.library.store.index import Index
from engine.library.store.keys import Key
from engine.library.store.labels import Labels
from engine.library.store.originals import Original
from engine.library.store.page_rows import unpack
from engine.library.store.snapshot import Snapshots
from engine.parsing.pages import Page
from models.trouble import Trouble


class Library:
    def __init__(self, folder: Path, key: Key | None = None) -> None:
        """An encrypted one needs the key that `engine.library.store.keys.unlock` gives."""
        self.folder = Path(os.path.abspath(folder.expanduser()))
        self.catalogue = Catalogue(self.folder, key)
        self.snapshots = Snapshots(self.catalogue)
        self.index = Index(self.catalogue, self.snapshots)
        self.collections = Collections(self.catalogue)
        self.labels = Labels(self.catalogue)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.catalogue.close()

    @property
    def erasing(self) -> bool:
        """Whether an erasure is unfinished, so that removed text may still be on the disk."""
        return erasure.unfinished(self.catalogue) is not None

    @property
    def encrypted(self) -> bool:
        return self.catalogue.key is not None

    @property
    def plain_remains(self) -> bool:
        """Whether an interrupted conversion has left plain files beside this encrypted library."""
        return remains.present(self.folder)

    def documents(self) -> list[Document]:
        """In the order they were added."""
        return list(self.snapshots.now().current)

    def retired(self) -> list[Document]:
        """Earlier versions and deleted files, kept for the answers that cite them until they are removed."""
        return [document for document in self.snapshots.now().documents.values() if document.retired]

    def document(self, document_id: str) -> Document | None:
        return self.snapshots.now().documents.get(document_id)

    def searchable(self) -> dict[str, Document]:
        """The same object until something in it changes. Its documents carry no `progress`."""
        return self.snapshots.now().searchable

    def named(self, name: str) -> list[Document]:
        """The documents with this id, file name, path or shown name. A retired one is found only if no other fits."""
        snapshot = self.snapshots.now()
        if name in snapshot.documents:
            return [snapshot.documents[name]]
        name, path = shown(name), shown(os.path.realpath(os.path.expanduser(name)))
        for documents in (snapshot.current, [d for d in self.retired() if d.retired == "deleted"]):
            if found := (
                [d for d in documents if name in _names(d)]
                or [d for d in documents if path in d.paths]
                or [d for d in documents if path == d.path]
                or [d for d in documents if name.replace(os.sep, "/") == d.shown_as]
                or [d for d in documents if _loose(name) in map(_loose, _names(d))]
            ):
                # While a changed file is being read, its name means the new content.
                return [d for d in found if d.paths] or found
        return []

    def resolve(self, name: str) -> Document:
        """The one document so named."""
        found = self.named(name)
        if len(found) > 1:
            choices = "; ".join(f"{d.path} (id {d.id})" for d in found)
            raise Trouble(f"{len(found)} documents are called {shown(name)}. Give the path or the id: {choices}.")
        if not found:
            raise Trouble(f"No document in this library is called {shown(name)}. `stackroom list` shows what is there.")
        return found[0]

    def archived(self, name: str) -> tuple[list[Document], list[Document]]:
        """The documents of the ZIP or mailbox with this name or path: those from there alone, and the others.

        Kept copies of members that have left it count too.
        """
        from engine.parsing.archive import ARCHIVE_SUFFIXES

        name, place = shown(name), Path(shown(os.path.realpath(os.path.expanduser(name))))
        held: dict[Path, dict[str, Document]] = {}
        for document in self.snapshots.now().documents.values():
            for path in document.paths or (document.path,):
                for parent in Path(path).parents:
                    if parent.suffix.lower() in ARCHIVE_SUFFIXES or str(parent) == document.archive:
                        held.setdefault(parent, {})[document.id] = document
        found = [one for one in held if _loose(one.name) == _loose(name)] or [
            one for one in held if one in (place, Path(name))
        ]
        if len(found) > 1:
            raise Trouble(f"{len(found)} archives are called {name}. Give the path: {'; '.join(map(str, found))}.")
        alone: list[Document] = []
        shared: list[Document] = []
        for document in held[found[0]].values() if found else ():
            (alone if all(Path(path).is_relative_to(found[0]) for path in document.paths) else shared).append(document)
        return alone, shared

    def page(self, document_id: str, number: int) -> Page:
        rows = pages.some(self.catalogue, document_id, [number])
        if not rows:
            raise Trouble(f"Page {number} is not in the library. The document may have been removed, or not read yet.")
        return unpack(rows[0])

    def pages(self, document_id: str) -> Iterator[Page]:
        return map(unpack, pages.every(self.catalogue, document_id))

    def page_texts(self, document_id: str) -> list[str]:
        return pages.texts(self.catalogue, document_id)

    def earlier_text(self, document_id: str, number: int) -> str | None:
        """The page's text before its document was read again: None if it never was, and empty if it was not kept."""
        if not pages.read_again(self.catalogue, document_id):
            return None
        return pages.earlier_text(self.catalogue, document_id, number)

    def original(self, document_id: str) -> Original:
        """The library's own copy. It has no extension; `Document.file` gives the format."""
        document = self.document(document_id)
        if document is None:
            raise Trouble("That document is no longer in the library. Add it again to open it.")
        return self.catalogue.originals.get(document.checksum)

    def skipped(self) -> list[tuple[str, str]]:
        """Files that were offered and not taken, each with the reason."""
        return watched.skipped(self.catalogue)

    def sources(self) -> set[str]:
        """Every path that a document came from."""
        known = self.snapshots.now().documents.values()
        return {*watched.archives(self.catalogue), *(path for d in known for path in (d.path, *d.paths))}


def _names(document: Document) -> set[str]:
    return {document.file, *map(os.path.basename, document.paths)}


def _loose(name: str) -> str:
    # macOS hands out names with accents as separate characters, and keyboards type them joined.
    return unicodedata.normalize("NFC", name).casefold()
