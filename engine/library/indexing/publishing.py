"""Making what was read searchable: passages go to LanceDB unseen, then one catalogue commit shows them."""

import time
from typing import TYPE_CHECKING

from engine.library.indexing import spaces
from engine.library.indexing.reading import Job, Reading
from engine.library.indexing.stages import Stages
from engine.library.library import Library
from engine.library.store import documents, editions, pages, vectors

if TYPE_CHECKING:
    from models.store.installed import ModelStore

_GATHER_SECONDS = 2.0  # Finished documents wait this long for company, so that commits are few and large.
_SLACK_WHILE_READING = 0.5  # The share of passages that may be outside the keyword index, and are scanned instead.
_SLACK_AT_REST = 0.002  # At a million passages, scanning this share adds about as much as the search itself takes.


class Publishing:
    def __init__(self, library: Library, store: "ModelStore", stages: Stages, reading: Reading) -> None:
        self._library, self._store, self._stages, self._reading = library, store, stages, reading
        self._published = 0.0
        self._untidy = True  # The last run may have ended before it tidied.

    def step(self) -> bool:
        pending = self._reading.pending
        if pending and not editions.table(self._library.catalogue):
            with self._stages.writes:  # While the workers start, since loading LanceDB takes as long.
                editions.create_table(self._library.index)
        if self._reading.finished():
            while time.monotonic() - self._published < _GATHER_SECONDS and not (
                self._reading.drained or self._reading.backlogged or self._stages.closing.wait(0.02)
            ):
                pass
            self._stages.give_way()
            self.flush()
            return True
        if self._untidy and not pending:
            self._tidy(_SLACK_AT_REST)
            self._untidy = False
        return False

    def flush(self) -> None:
        """Publish every finished job. If that fails they are still queued in the catalogue, and are read again."""
        jobs = self._reading.finished()
        try:
            with self._stages.writes:
                self._publish([job for job in jobs if not job.cancelled.is_set()])
        finally:
            self._reading.release(jobs)
        self._published, self._untidy = time.monotonic(), True
        self._stages.wake()
        if self._reading.pending and self._library.snapshots.now().passages > 20_000:
            self._tidy(_SLACK_WHILE_READING)

    def _tidy(self, slack: float) -> None:
        if editions.table(self._library.catalogue):
            self._stages.give_way()
            with self._stages.writes:
                editions.tidy(self._library.index, slack)

    def _publish(self, jobs: list[Job]) -> None:
        catalogue = self._library.catalogue
        cut = [(job, job.cutting) for job in jobs if job.cutting and not job.failure]
        numbers = editions.add(self._library.index, [(job.chunker.name, cutting.passages) for job, cutting in cut])
        space, chunker = vectors.working_space(catalogue), spaces.current_chunker(catalogue, self._store)
        with catalogue.writing() as db:
            for edition, (job, cutting) in zip(numbers, cut, strict=True):
                if job.from_file:
                    documents.take_reading(db, job.document, job.rows, cutting)
                pages.show_recognised(db, job.document, job.recognised)
                # The passages on show have vectors and these have none yet, so they wait for a rebuild to end.
                may_wait = space and space.role == "next" and not (job.from_file or job.recognised)
                if not (may_wait and documents.hold(db, job.document, edition)):
                    documents.show(db, job.document, cutting, edition)
                if space and job.chunker != chunker:
                    documents.recut(db, job.document)
            for job in jobs:
                if job.failure and job.again:
                    documents.keep_reading(db, job.document, *job.failure)
                elif job.failure:
                    documents.fail(db, job.document, *job.failure)
