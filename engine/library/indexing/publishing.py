"""Making what was read searchable: passages go to LanceDB unseen, then one catalogue commit shows them."""

import secrets
import sqlite3
import time
from typing import TYPE_CHECKING

import msgspec

from engine.library.indexing import spaces, versions
from engine.library.indexing.jobs import Cutting
from engine.library.indexing.reading import STORE_PAGE, Job, Reading
from engine.library.indexing.threads import Crew
from engine.library.library import Library
from engine.library.store.catalogue import AMONG, listed, storable

if TYPE_CHECKING:
    from models.store.installed import ModelStore

_GATHER_SECONDS = 2.0  # Finished documents wait this long for company, so that commits are few and large.
_SLACK_WHILE_READING = 0.5  # The share of passages that may be outside the keyword index, and are scanned instead.
_SLACK_AT_REST = 0.002  # At a million passages, scanning this share adds about as much as the search itself takes.


class Publishing:
    def __init__(self, library: Library, store: "ModelStore", crew: Crew, reading: Reading) -> None:
        self._library, self._store, self._crew, self._reading = library, store, crew, reading
        self._published = 0.0
        self._untidy = True  # The last run may have ended before it tidied.

    def step(self) -> bool:
        pending = self._reading.pending
        if pending:
            self._ensure_table()  # While the readers start, since loading LanceDB takes as long.
        if self._reading.finished():
            while time.monotonic() - self._published < _GATHER_SECONDS and not (
                self._reading.drained or self._reading.backlogged or self._crew.closing.wait(0.02)
            ):
                pass
            self._crew.give_way()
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
            with self._crew.writes:
                self._publish([job for job in jobs if not job.cancelled.is_set()])
        finally:
            self._reading.release(jobs)
        self._published, self._untidy = time.monotonic(), True
        self._crew.wake()
        if self._reading.pending and self._library.snapshots.now().passages > 20_000:
            self._tidy(_SLACK_WHILE_READING)

    def _tidy(self, slack: float) -> None:
        if self._library.catalogue.value("SELECT passages FROM library"):
            self._crew.give_way()
            with self._crew.writes:
                self._library.index.lance.tidy(self._ensure_table(), slack)

    def _ensure_table(self) -> str:
        catalogue = self._library.catalogue
        if name := catalogue.value("SELECT passages FROM library"):
            return name
        lance, name = self._library.index.lance, f"passages-{secrets.token_hex(4)}"
        with self._crew.writes:
            lance.create(name)
            catalogue.write("UPDATE library SET passages = ?, tick = tick + 1", name)
        return name

    def _publish(self, jobs: list[Job]) -> None:
        catalogue = self._library.catalogue
        cut = [(job, job.cutting) for job in jobs if job.cutting and not job.failure]
        # The numbers are committed first, so that rows left by a crash belong to an edition known to be unused.
        with catalogue.writing() as db:
            statement = "INSERT INTO editions (passages, chunker) VALUES (?, ?)"
            editions = [db.execute(statement, [len(c.passages), job.chunker.name]).lastrowid or 0 for job, c in cut]
        if cut:
            passages = [(edition, cutting.passages) for edition, (_, cutting) in zip(editions, cut, strict=True)]
            self._library.index.lance.add_passages(self._ensure_table(), passages)
        space, chunker = spaces.working_space(catalogue), spaces.current_chunker(catalogue, self._store)
        with catalogue.writing() as db:
            for edition, (job, cutting) in zip(editions, cut, strict=True):
                _show(db, job, cutting, edition, rebuilding=bool(space and space.role == "next"))
                if space and job.chunker != chunker:
                    db.execute("UPDATE documents SET recut = 1 WHERE id = ?", [job.document])
            for job in jobs:
                if job.failure:
                    _fail(db, job.document, *job.failure)


def _show(db: sqlite3.Connection, job: Job, cutting: Cutting, edition: int, rebuilding: bool) -> None:
    (showing,) = db.execute("SELECT edition FROM documents WHERE id = ?", [job.document]).fetchone()
    if rebuilding and showing and not job.recognised:
        # The passages on show have vectors and these have none yet, so they wait for the rebuild to end.
        db.execute("UPDATE documents SET next_edition = ?, recut = 0 WHERE id = ?", [edition, job.document])
        return
    db.executemany(STORE_PAGE, [(job.document, 0, *row) for row in job.rows])
    db.execute("DELETE FROM pages WHERE document = ? AND fresh = 0 AND number > ?", [job.document, cutting.pages])
    db.execute(
        f"UPDATE OR REPLACE pages SET fresh = 0 WHERE document = ? AND fresh = 1 AND number {AMONG}",
        [job.document, listed(job.recognised)],
    )
    report, card = (msgspec.json.encode(part).decode() for part in (cutting.report, cutting.card))
    db.execute(
        "UPDATE documents SET state = 'searchable', progress = 0, error = NULL, pages = ?, pending = ?, report = ?,"
        " card = ?, edition = ?, next_edition = NULL, recut = 0 WHERE id = ?",
        [cutting.pages, len(cutting.report.pending), report, card, edition, job.document],
    )
    versions.take_over(db, job.document)


def _fail(db: sqlite3.Connection, document: str, state: str, reason: str) -> None:
    db.execute("DELETE FROM pages WHERE document = ?", [document])
    db.execute(
        "UPDATE documents SET state = ?, error = ?, progress = 0, pages = 0, pending = 0, report = '{}',"
        " edition = NULL, next_edition = NULL, recut = 0 WHERE id = ?",
        [state, storable(reason), document],
    )
