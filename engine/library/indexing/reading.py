"""The first stage: worker processes read the queued documents, or cut stored pages into passages again."""

import collections
import contextlib
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from engine.library.indexing import spaces
from engine.library.indexing.jobs import Chunker
from engine.library.indexing.stages import Closing, Stages, log_fault
from engine.library.library import Library
from engine.library.store import documents, originals, pages
from engine.library.store.page_rows import Cutting, PageRow
from engine.parsing.pages import Locked, Unreadable
from engine.processes.workers import Worker, WorkerLost, WorkerStuck

if TYPE_CHECKING:
    from models.store.installed import ModelStore

JOBS = "engine.library.indexing.jobs:Jobs"
PAGE_DEADLINE = 180.0  # Seconds without progress. A parser may take a minute over one large file before its first row.
_REPORT_SECONDS = 1.0  # How often a long document's pages and progress are written; a short one costs no commit.
_BACKLOG_PASSAGES = 16_000  # Workers wait when this many are unpublished, which bounds memory.


@dataclass
class Job:
    """One document on its way from a worker to the index."""

    document: str
    chunker: Chunker
    worker: Worker | None
    from_file: bool = False  # Otherwise its stored pages are cut again.
    again: bool = False  # Its earlier pages serve meanwhile, so none of the new is stored before all are.
    rows: list[PageRow] = field(default_factory=list)  # Read, and not stored yet.
    recognised: list[int] = field(default_factory=list)  # Pages from OCR that the passages include.
    cutting: Cutting | None = None
    failure: tuple[str, str] | None = None  # The state to take, and why.
    cancelled: threading.Event = field(default_factory=threading.Event)


class Reading:
    def __init__(self, library: Library, store: "ModelStore", stages: Stages, passwords: dict[str, str]) -> None:
        self._library, self._store, self._stages, self._passwords = library, store, stages, passwords
        self._lock = threading.Lock()
        self._queue: collections.deque[tuple[str, Chunker]] = collections.deque()
        self._jobs: dict[str, Job] = {}  # From being taken up until being published.
        self._finished: list[Job] = []

    @property
    def pending(self) -> bool:
        return documents.any_to_read(self._library.catalogue)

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
        """Call with the stages' write lock. Nothing more of these documents is stored, and their files are let go."""
        with self._lock:
            for job in self._jobs.values():
                if job.document in ids:
                    job.cancelled.set()
                    if job.worker:
                        job.worker.close()

    def step(self, worker: Worker) -> bool:
        if not self.pending or self.backlogged:
            return False
        self._stages.give_way()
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
            self._stages.wake()
        return True

    def reorder(self) -> None:
        """Look afresh at what waits, so that new documents come before those that are being read again."""
        with self._lock:
            self._queue.clear()

    def _take(self, worker: Worker) -> Job | None:
        catalogue = self._library.catalogue
        with self._lock:
            if not self._queue and (waiting := [d for d in documents.to_read(catalogue) if d not in self._jobs]):
                chunker = spaces.current_chunker(catalogue, self._store)
                self._queue.extend((document, chunker) for document in waiting)
            if not self._queue:
                return None
            job = Job(*self._queue.popleft(), worker)
            self._jobs[job.document] = job
            return job

    def _run(self, job: Job, worker: Worker) -> None:
        task = documents.task(self._library.catalogue, job.document)
        if task is None:
            job.cancelled.set()
            return
        job.from_file, job.again = task.reread or not task.stored, task.reread
        for last_try in (False, True):
            try:
                if job.from_file:
                    self._read(job, worker, task.file)
                else:
                    self._recut(job, worker)
            except Locked as locked:
                job.failure = "locked", str(locked)
            except Unreadable as unreadable:
                job.failure = "failed", str(unreadable)
            except WorkerLost as lost:
                if self._stages.closing.is_set():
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
        before = self._library.document(job.document) if job.again else None
        recognised = pages.some(self._library.catalogue, job.document, before.ocr_pages) if before else []
        work = path, name, password, job.chunker, recognised
        items = worker.stream("read", *work, deadline=PAGE_DEADLINE, stop=job.cancelled)
        with contextlib.closing(items):
            for item in items:
                if isinstance(item, Cutting):
                    job.cutting = item
                elif isinstance(item, int):
                    expected = max(1, item)
                else:
                    job.rows.append(item)
                    if not job.again and time.monotonic() - reported > _REPORT_SECONDS:
                        self._store_so_far(job, min(item.number / expected, 0.99))
                        reported = time.monotonic()
                    self._stages.give_way()

    def _store_so_far(self, job: Job, progress: float) -> None:
        with self._library.catalogue.writing() as db:
            if not job.cancelled.is_set():
                documents.store_read_so_far(db, job.document, job.rows, progress)
        job.rows = []

    def _recut(self, job: Job, worker: Worker) -> None:
        rows, job.recognised = pages.to_cut(self._library.catalogue, job.document)
        job.cutting = worker.call("recut", rows, job.chunker, deadline=PAGE_DEADLINE + len(rows))
