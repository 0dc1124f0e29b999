"""What the catalogue held at one moment, kept in memory and brought up to date by reading only what changed."""

import json
import sqlite3
import threading
from dataclasses import dataclass, field, replace
from functools import cached_property

import msgspec

from engine.library.records import Document
from engine.library.store import filing, labels
from engine.library.store.catalogue import Catalogue
from engine.library.store.page_rows import READING_VERSION, Report
from engine.parsing.formats import format_of
from engine.parsing.pages import Card

STILL_LOCKED = "It cannot be read again without its password, and keeps its earlier text."
_CHANGED = f"""
SELECT d.*, e.passages, (SELECT json_group_array(path) FROM paths WHERE document = d.id AND NOT gone) AS paths,
    (SELECT archive FROM paths WHERE path = d.path) AS archive, {labels.COLUMNS}
FROM documents d INDEXED BY documents_changed LEFT JOIN editions e ON e.number = d.edition
WHERE d.changed > ? ORDER BY d.number
"""


@dataclass(frozen=True)
class Space:
    """The vectors of one embedder."""

    number: int
    name: str
    role: str
    embedder: str
    fingerprint: str
    dimensions: int | None

    @property
    def table(self) -> str:
        return f"vectors-{self.name}"


@dataclass(frozen=True)
class Snapshot:
    tick: int = -1
    documents: dict[str, Document] = field(default_factory=dict)  # Retired ones too.
    searchable: dict[str, Document] = field(default_factory=dict)
    editions: dict[str, tuple[int, int]] = field(default_factory=dict)  # Number and passages, of searchable ones.
    table: str | None = None
    space: Space | None = None  # The one that search uses, once it has vectors.
    shared: list[str] = field(default_factory=list)  # The folders that hold every document.

    @cached_property
    def current(self) -> list[Document]:
        return [document for document in self.documents.values() if not document.retired]

    @cached_property
    def owners(self) -> dict[int, str]:
        return {number: document for document, (number, _) in self.editions.items()}

    @cached_property
    def passages(self) -> int:
        return sum(count for _, count in self.editions.values())


class Snapshots:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._lock = threading.Lock()
        self._latest = Snapshot()

    def now(self) -> Snapshot:
        with self._lock:
            if self._catalogue.tick != self._latest.tick:
                self._latest = self._refreshed(self._latest)
            return self._latest

    def _refreshed(self, last: Snapshot) -> Snapshot:
        with self._catalogue.reading():
            (library,) = self._catalogue.rows("SELECT * FROM library")
            base = Snapshot() if library["removed"] > last.tick else last
            rows = self._catalogue.rows(_CHANGED, base.tick)
            spaces = self._catalogue.rows("SELECT * FROM spaces WHERE role = 'active' AND dimensions")
        documents, searchable, editions = dict(base.documents), dict(base.searchable), dict(base.editions)
        moved: set[str] = set()  # File names whose bearers may have to be told apart anew.
        for row in rows:
            document, was = _document(row), documents.get(row["id"])
            if was and (was.file, was.path, was.retired) == (document.file, document.path, document.retired):
                document = replace(document, shown_as=was.shown_as, folders=was.folders)
            else:
                moved |= {document.file, (was or document).file}
            documents[document.id] = document
            if document.state in ("searchable", "complete") and not document.retired:
                searchable[document.id] = replace(document, progress=0.0)
                editions[document.id] = (row["edition"], row["passages"])
            else:
                searchable.pop(document.id, None)
                editions.pop(document.id, None)
        shared = filing.shared_folders(documents.values()) if moved else base.shared
        for one in list(filing.placed(documents, moved if shared == base.shared else None, shared)) if moved else ():
            documents[one.id] = one
            if one.id in searchable:
                searchable[one.id] = replace(one, progress=0.0)
        if searchable == last.searchable:
            searchable = last.searchable  # Callers keep their caches for as long as this is the same object.
        space = Space(*spaces[0]) if spaces else None
        return Snapshot(library["tick"], documents, searchable, editions, library["passages"], space, shared)


def _document(row: sqlite3.Row) -> Document:
    report = msgspec.json.decode(row["report"], type=Report)
    plain = ("id", "file", "path", "state", "checksum", "size", "added", "pages", "progress", "error", "retired")
    card = msgspec.json.decode(row["card"], type=Card)
    document = Document(
        **{name: row[name] for name in plain},
        paths=tuple(sorted(json.loads(row["paths"]))),
        ocr_pages=report.ocr,
        pending_pages=report.pending,
        unread_pages=report.unread,
        hidden_pages=report.hidden,
        struck_pages=report.struck,
        figure_pages=report.figures,
        pending_figure_pages=report.figures_pending,
        unread_figure_pages=report.figures_unread,
        left_out=report.left_out,
        outdated=row["reading"] < READING_VERSION and bool(row["pages"] or row["state"] == "failed"),
        rereading=bool(row["reread"]),
        needs_password=row["state"] == "locked" or row["error"] == STILL_LOCKED,
        archive=row["archive"],
        revision=row["revision"],
        card=card,
        filed=filing.date_in(row["path"], row["file"], card.language),
        format=format_of(row["file"]),
    )
    return labels.labelled(document, row)
