"""OCR in the background. Each page is stored as it is done, and joins search when its passages have been cut."""

import time
from collections.abc import Collection
from dataclasses import replace

from engine.library.indexing import reading
from engine.library.indexing.reading import STORE_PAGE, Reading
from engine.library.indexing.threads import Closing, Crew, log_fault
from engine.library.library import Library
from engine.library.records import Document
from engine.library.store.catalogue import AMONG, listed
from engine.library.store.page_rows import PageRow, pack, unpack
from engine.processes.workers import Worker, WorkerLost
from engine.reading.pages import Locked, Unreadable

NEEDS_PASSWORD = "This scanned page cannot be read without the file's password. Enter the password again."
_SHOW_SECONDS = 60.0  # A long scan joins search in parts, and then lets other scans have a turn.
_WAITING = "pending > 0 AND state = 'searchable' AND retired IS NULL AND NOT recut"


class Recognition:
    def __init__(self, library: Library, crew: Crew, readers: Reading, passwords: dict[str, str]) -> None:
        self._library, self._crew, self._reading, self._passwords = library, crew, readers, passwords
        self.worker = Worker("reader of scans", reading.READER, background=True)
        self._current: str | None = None

    def cancel(self, ids: Collection[str]) -> None:
        if self._current in ids:
            self._current = None
            self.worker.close()

    def step(self) -> bool:
        catalogue = self._library.catalogue
        if self._reading.pending:
            return False
        waiting = catalogue.value(f"SELECT id FROM documents WHERE {_WAITING} ORDER BY revision LIMIT 1")
        document = self._library.document(waiting) if waiting else None
        if document is None:
            return False
        self._current, began = document.id, time.monotonic()
        done = set(catalogue.column("SELECT number FROM pages WHERE document = ? AND fresh = 1", document.id))
        for number in sorted(set(document.pending_pages) - done):
            self._crew.give_way()
            row = self._recognise(document, number)
            with catalogue.writing() as db:
                if row is None or self._current != document.id:
                    return True
                db.execute(STORE_PAGE, (document.id, 1, *row))
                done.add(number)
                progress = (len(document.ocr_pages) + len(done)) / len(document.ocr_pages + document.pending_pages)
                db.execute("UPDATE documents SET progress = ? WHERE id = ?", [min(progress, 0.99), document.id])
            if time.monotonic() - began > _SHOW_SECONDS or self._reading.pending:
                break
        catalogue.write("UPDATE documents SET recut = 1 WHERE id = ? AND pages", document.id)
        return True

    def _recognise(self, document: Document, number: int) -> PageRow | None:
        query = "SELECT number, text, layout, words FROM pages WHERE document = ? AND fresh = 0 AND number = ?"
        rows = self._library.catalogue.rows(query, document.id, number)
        if not rows:
            return None
        row, password = PageRow(*rows[0]), self._passwords.get(document.id)
        job = self._library.original(document.id), document.file, row, password
        for _ in range(2):  # The system may have ended the process for reasons of its own.
            try:
                return self.worker.call("recognise", *job, deadline=reading.PAGE_DEADLINE)
            except WorkerLost as lost:
                if self._crew.closing.is_set():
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
        return pack(replace(unpack(row), state="unread", reason=reason))[1]


def recognise_again(library: Library, document: Document, numbers: Collection[int]) -> None:
    """Put unread pages back in the queue for OCR."""
    query = f"SELECT number, text, layout, words FROM pages WHERE document = ? AND fresh = 0 AND number {AMONG}"
    with library.catalogue.writing() as db:
        for row in db.execute(query, [document.id, listed(numbers)]).fetchall():
            page = replace(unpack(PageRow(*row)), state="pending", reason="")
            db.execute(STORE_PAGE, (document.id, 1, *pack(page)[1]))
            db.execute("UPDATE documents SET recut = 1 WHERE id = ?", [document.id])
