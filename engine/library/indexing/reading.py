"""The first stage: worker processes read the queued documents, or cut stored pages into passages again."""

import collections
import contextlib
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from engine.library.indexing import spaces
from engine.library.indexing.jobs import Chunker, Cutting
from engine.library.indexing.threads import Closing, Crew, log_fault
from engine.library.library import Library
from engine.library.store import originals
from engine.library.store.page_rows import PageRow
from engine.library.store.schema import TO_READ
from engine.processes.workers import Worker, WorkerLost, WorkerStuck
from engine.reading.pages import Locked, Unreadable

if TYPE_CHECKING:
    from models.store.installed import ModelStore

READER = "engine.library.indexing.jobs:Reader"
PAGE_DEADLINE = 180.0  # Seconds without progress. A parser may take a minute over one large file before its first row.
_REPORT_SECONDS = 1.0  # How often a long document's pages and progress are written; a short one costs no commit.
_BACKLOG_PASSAGES = 16_000  # Readers wait when this many are unpublished, which bounds memory.


@dataclass
class Job:
    """One document on its way from a reader to the index."""

    document: str
    chunker: Chunker
    worker: Worker | None
    rows: list[PageRow] = field(default_factory=list)  # Read, and not stored yet.
    recognised: list[int] = field(default_factory=list)  # Pages from OCR that the passages include.
    cutting: Cutting | None = None
    failure: tuple[str, str] | None = None  # The state to take, and why.
    cancelled: threading.Event = field(default_factory=threading.Event)


class Reading:
    def __init__(self, library: Library, store: "ModelStore", crew: Crew, passwords: dict[str, str]) -> None:
        self._library, self._store, self._crew, self._passwords = library, store, crew, passwords
        self._lock = threading.Lock()
        self._queue: collections.deque[tuple[str, Chunker]] = collections.deque()
        self._jobs: dict[str, Job] = {}  # From being taken up until being published.
        self._finished: list[Job] = []

    @property
    def pending(self) -> bool:
        return bool(self._library.catalogue.value(f"SELECT 1 FROM documents WHERE {TO_READ} LIMIT 1"))

    @property
    def backlogged(self) -> bool:
        with self._lock:
            return sum(len(j.cutting.passages) + 4 if j.cutting else 4 for j in self._finished) >= _BACKLOG_PASSAGES

    @property
    def drained(self) -> bool:
        """Whether no more jobs are about to finish."""
        with self._lock:
            return not self._queue and len(self._jobs) == len(self._finished)

    def finished(self) -> list[Job]:
        with self._lock:
            return list(self._finished)

    def release(self, jobs: Collection[Job]) -> None:
        with self._lock:
            for job in jobs:
                del self._jobs[job.document]
            self._finished = [job for job in self._finished if job.document in self._jobs]

    def cancel(self, ids: Collection[str]) -> None:
        """Call with the crew's write lock. Nothing more of these documents is stored, and their files are let go."""
        with self._lock:
            for job in self._jobs.values():
                if job.document in ids:
                    job.cancelled.set()
                    if job.worker:
                        job.worker.close()

    def step(self, worker: Worker) -> bool:
        if not self.pending or self.backlogged:
            return False
        self._crew.give_way()
        job = self._take(worker)
        if job is None:
            return False
        try:
            self._run(job, worker)
        except BaseException:
            self.release([job])
            raise
        with self._lock:
            job.worker = None
            self._finished.append(job)
            first = len(self._finished) == 1
        if first:
            self._crew.wake()
        return True

    def _take(self, worker: Worker) -> Job | None:
        with self._lock:
            if not self._queue:
                query = f"SELECT id FROM documents WHERE {TO_READ} ORDER BY number"
                if waiting := [d for d in self._library.catalogue.column(query) if d not in self._jobs]:
                    chunker = spaces.current_chunker(self._library.catalogue, self._store)
                    self._queue.extend((document, chunker) for document in waiting)
            if not self._queue:
                return None
            job = Job(*self._queue.popleft(), worker)
            self._jobs[job.document] = job
            return job

    def _run(self, job: Job, worker: Worker) -> None:
        rows = self._library.catalogue.rows(f"SELECT * FROM documents WHERE id = ? AND {TO_READ}", job.document)
        if not rows:
            job.cancelled.set()
            return
        for last_try in (False, True):
            try:
                if rows[0]["pages"]:
                    self._recut(job, worker)
                else:
                    self._read(job, worker, rows[0]["file"])
            except Locked as locked:
                job.failure = "locked", str(locked)
            except Unreadable as unreadable:
                job.failure = "failed", str(unreadable)
            except WorkerLost as lost:
                if self._crew.closing.is_set():
                    raise Closing from None
                # The system may have ended the process for reasons of its own; a hang is the file's doing.
                if not (last_try or job.cancelled.is_set() or isinstance(lost, WorkerStuck)):
                    continue
                job.failure = "failed", f"{lost} The file may be damaged: save a new copy of it and add that."
            except RuntimeError as fault:
                log_fault(fault)
                job.failure = "failed", "Stackroom met a fault in reading this file. Save it as a new PDF and add that."
            return

    def _read(self, job: Job, worker: Worker, name: str) -> None:
        path, password = self._library.original(job.document), self._passwords.get(job.document)
        if not path.exists():
            raise Unreadable(originals.MISSING)
        job.rows, expected, reported = [], 1, time.monotonic()
        items = worker.stream("read", path, name, password, job.chunker, deadline=PAGE_DEADLINE, stop=job.cancelled)
        with contextlib.closing(items):
            for item in items:
                if isinstance(item, Cutting):
                    job.cutting = item
                elif isinstance(item, int):
                    expected = max(1, item)
                else:
                    job.rows.append(item)
                    if time.monotonic() - reported > _REPORT_SECONDS:
                        self._store_so_far(job, min(item.number / expected, 0.99))
                        reported = time.monotonic()
                    self._crew.give_way()

    def _store_so_far(self, job: Job, progress: float) -> None:
        with self._library.catalogue.writing() as db:
            if not job.cancelled.is_set():
                db.executemany(STORE_PAGE, [(job.document, 0, *row) for row in job.rows])
                db.execute(
                    "UPDATE documents SET state = 'reading', progress = ? WHERE id = ?", [progress, job.document]
                )
        job.rows = []

    def _recut(self, job: Job, worker: Worker) -> None:
        query = "SELECT fresh, number, text, layout FROM pages WHERE document = ? ORDER BY fresh, number"
        stored = self._library.catalogue.rows(query, job.document)
        job.recognised = [row["number"] for row in stored if row["fresh"]]
        pages = {row["number"]: PageRow(*row[1:]) for row in stored}
        job.cutting = worker.call("recut", list(pages.values()), job.chunker, deadline=PAGE_DEADLINE + len(pages))


STORE_PAGE = "INSERT OR REPLACE INTO pages (document, fresh, number, text, layout, words) VALUES (?, ?, ?, ?, ?, ?)"
