"""OCR and charts in the background. Each page is stored when done, and joins search when its passages are cut."""

import time
from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.library.indexing import reading
from engine.library.indexing.reading import Reading
from engine.library.indexing.stages import Closing, Stages, log_fault
from engine.library.library import Library
from engine.library.records import Document
from engine.library.store import documents, pages
from engine.library.store.page_rows import PageRow, pack, unpack
from engine.parsing.pages import Locked, Unreadable, given_up
from engine.processes.workers import Worker, WorkerLost
from models.model import SCAN_ROLES

if TYPE_CHECKING:
    from models.store.installed import ModelStore

NEEDS_PASSWORD = "This scanned page cannot be read without the file's password. Enter the password again."
_SHOW_SECONDS = 60.0  # A long scan joins search in parts, and then lets other scans have a turn.


class Recognition:
    def __init__(
        self, library: Library, store: "ModelStore", stages: Stages, first: Reading, passwords: dict[str, str]
    ) -> None:
        self._library, self._stages, self._reading, self._passwords = library, stages, first, passwords
        self._store = store
        self.worker = Worker("reader of scans", reading.JOBS, background=True)
        self.preferred: tuple[str, ...] = ()
        self.others_busy = False
        self._current: str | None = None

    def cancel(self, ids: Collection[str]) -> None:
        if self._current in ids:
            self._current = None
            self.worker.close()

    def step(self) -> bool:
        catalogue = self._library.catalogue
        if self._reading.pending:
            return False
        document = self._next()
        if document is None:
            return False
        self._current, began = document.id, time.monotonic()
        done = pages.recognised(catalogue, document.id)
        waiting = document.pending_pages or document.pending_figure_pages
        for number in sorted(set(waiting) - done):
            self._stages.give_way()
            row = self._recognise(document, number)
            with catalogue.writing() as db:
                if row is None or self._current != document.id:
                    return True
                done.add(number)
                progress = (len(document.ocr_pages) + len(done)) / len(document.ocr_pages + waiting)
                documents.store_recognised(db, document.id, row, min(progress, 0.99))
            if time.monotonic() - began > _SHOW_SECONDS or self._reading.pending or not self._due(document):
                break
        with catalogue.writing() as db:
            documents.recut(db, document.id)
        return True

    def _next(self) -> Document | None:
        """Scans come first. Figures come last of all work, unless a question has pointed to their document."""
        waiting = filter(None, map(self._library.document, documents.to_recognise(self._library.catalogue)))
        due = [document for document in waiting if self._due(document)]
        return min(due, key=lambda d: (not d.pending_pages, d.id not in self.preferred), default=None)

    def _due(self, document: Document) -> bool:
        return bool(document.pending_pages) or document.id in self.preferred or not self.others_busy

    def _recognise(self, document: Document, number: int) -> PageRow | None:
        row = pages.to_recognise(self._library.catalogue, document.id, number)
        if row is None:
            return None
        models = [file for role in SCAN_ROLES if (model := self._store.chosen(role)) for file in model.scan_files]
        job = self._library.original(document.id), document.file, row, self._passwords.get(document.id), models
        for _ in range(2):  # The system may have ended the process for reasons of its own.
            try:
                return self.worker.call("recognise", *job, deadline=reading.PAGE_DEADLINE)
            except WorkerLost as lost:
                if self._stages.closing.is_set():
                    raise Closing from None
                if self._current != document.id:
                    return None
                reason = str(lost)
                continue
            except Locked:
                reason = NEEDS_PASSWORD
            except Unreadable as unreadable:
                reason = str(unreadable)
            except RuntimeError as fault:
                log_fault(fault)
                reason = "Stackroom met a fault in reading this scanned page."
            break
        return pack(given_up(unpack(row), reason))[1]


def recognise_again(library: Library, document: Document, numbers: Collection[int]) -> None:
    """Put unread pages back in the queue for OCR."""
    if rows := pages.some(library.catalogue, document.id, numbers):
        waiting = [pack(replace(unpack(row), state="pending", reason=""))[1] for row in rows]
        with library.catalogue.writing() as db:
            pages.put(db, document.id, pages.RECOGNISED, waiting)
            documents.recut(db, document.id)
