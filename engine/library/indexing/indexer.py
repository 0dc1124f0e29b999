"""The one writer of a library: it takes files in, runs the background stages, and removes documents."""

import contextlib
import functools
import os
import threading
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from engine.library.indexing import reading, spaces, sweeping
from engine.library.indexing.embedding import Embedding
from engine.library.indexing.intake import take_in
from engine.library.indexing.progress import Gauge
from engine.library.indexing.publishing import Publishing
from engine.library.indexing.reading import Reading
from engine.library.indexing.recognition import NEEDS_PASSWORD, Recognition, recognise_again
from engine.library.indexing.threads import Crew
from engine.library.indexing.walking import located, shown, walk
from engine.library.indexing.watching import Watching, stored_name, watched_folders
from engine.library.library import Library
from engine.library.records import Added, Progress, Removal
from engine.library.store.folder import INDEX, LOCK, ORIGINALS, SCRATCH, make_private, require_hard_links, storing
from engine.library.upkeep import erasure
from engine.processes.workers import Worker
from models.trouble import Trouble

if TYPE_CHECKING:
    from engine.processes.runtimes import Runtimes

LOCK_WAIT_SECONDS = 3.0  # Enough for another command to finish closing.
_MOST_READERS = 6  # More than this outrun the one process that stores their pages.
_FIRST_LOOK_SECONDS = 2.0  # How long a start waits for watched folders, which may be on a slow network drive.


@contextlib.contextmanager
def write_lock(folder: Path) -> Iterator[None]:
    """Held by one process at a time. The system lets go of it when that process dies."""
    import filelock

    lock = filelock.FileLock(folder / LOCK, mode=0o600, thread_local=False)
    with storing(folder):
        try:
            lock.acquire(LOCK_WAIT_SECONDS)
        except filelock.Timeout:
            raise Trouble(
                f"Another Stackroom window or command is writing to the library in {folder}. "
                "Make the change there, or close it and try again. Searching and asking work meanwhile."
            ) from None
    try:
        yield
    finally:
        lock.release()


class Indexer:
    def __init__(self, library: Library, runtimes: "Runtimes") -> None:
        self._library, self._runtimes = library, runtimes
        self._passwords: dict[str, str] = {}  # Never written anywhere.
        self._gauge = Gauge(library)
        self._lifecycle = threading.RLock()
        self._held: contextlib.ExitStack | None = None
        self._assemble()

    @property
    def started(self) -> bool:
        return self._held is not None

    def start(self, watch: bool = True) -> None:
        """Become the library's writer, finish what was interrupted, and work in the background until closed."""
        with self._lifecycle, contextlib.ExitStack() as held:
            if watch:
                self._watching.begin()
            if self.started:
                self._crew.wake()
                return
            folder, crew = self._library.folder, self._crew
            held.enter_context(write_lock(folder))
            with storing(folder):
                for part in (ORIGINALS, INDEX, SCRATCH):
                    make_private(folder / part)
                sweeping.drop_unused_copies(self._library)
                require_hard_links(folder)
            erasure.finish(self._library)
            if sweeping.drop_uncited_versions(self._library.catalogue):
                sweeping.drop_unused_copies(self._library)
            self._library.catalogue.write("UPDATE documents SET state = 'queued', progress = 0 WHERE state = 'reading'")
            publishing = Publishing(self._library, self._runtimes.store, crew, self._reading)
            for number, worker in enumerate(self._readers):
                crew.hire(f"reading {number}", functools.partial(self._reading.step, worker), worker.close)
            crew.hire("publishing", publishing.step)
            crew.hire("recognition", self._recognition.step, self._recognition.worker.close)
            crew.hire("embedding", self._embedding.step)
            crew.hire("watching", self._watching.step)
            crew.start()
            self._held = held.pop_all()
        if watch:
            self._watching.looked.wait(_FIRST_LOOK_SECONDS)

    def close(self) -> None:
        with self._lifecycle:
            if self._held is None:
                return
            with self._held:
                self._crew.dismiss(self._end_workers)
                with self._crew.intake, self._crew.writes:  # An add or a removal in another thread ends first.
                    self._held = None
            self._passwords.clear()
            self._assemble()

    def add(self, paths: Iterable[Path | str]) -> Added:
        """Copy files, and the documents in folders, into the library and queue them. Returns when they are copied."""
        self.start(watch=False)
        added = take_in(self._library, self._crew, (item for path in paths for item in walk(located(path))))
        self._crew.wake(retry=True)
        return added

    def wait(self, until: Literal["searchable", "complete"] = "complete", timeout: float | None = None) -> bool:
        """False if the time ran out or it is not started. True also when `progress().trouble` stops the work."""
        return self.started and self._crew.wait(
            timeout, ignoring=("recognition", "embedding") if until == "searchable" else ()
        )

    def progress(self) -> Progress:
        progress = self._gauge.read(self._embedding.remaining)
        paused, trouble = self._crew.paused, self._crew.trouble
        if not progress.message and (away := sorted(self._watching.unavailable)):
            progress = replace(progress, message=f"{shown(away[0])} cannot be reached. Its documents are kept.")
        seconds_left = None if paused or trouble else progress.seconds_left
        return replace(progress, paused=paused, trouble=trouble, seconds_left=seconds_left)

    def pause(self, paused: bool) -> None:
        self._crew.pause(paused)

    def prefer(self, ids: Iterable[str]) -> None:
        """These documents get their vectors first."""
        self._embedding.preferred = tuple(ids)

    def yielding(self) -> contextlib.AbstractContextManager[None]:
        """Background work holds off for as long as this is entered."""
        return self._crew.yielding()

    def retry(self, document_id: str) -> None:
        """Read a failed or locked document again, or the pages of another that could not be read."""
        self.start(watch=False)
        self._library.catalogue.write(
            "UPDATE documents SET state = 'queued', error = NULL WHERE id = ? AND state IN ('failed', 'locked')",
            document_id,
        )
        if document := self._library.document(document_id):
            recognise_again(self._library, document, [number for number, _ in document.unread_pages])
        self._crew.wake(retry=True)

    def unlock(self, document_id: str, password: str) -> None:
        """Read a locked document with this password. If it is wrong, the document is locked again."""
        self._passwords[document_id] = password
        document = self._library.document(document_id)
        if document and (document.state == "locked" or NEEDS_PASSWORD in dict(document.unread_pages).values()):
            self.retry(document_id)

    def removal(self, ids: Collection[str]) -> Removal:
        return erasure.foresee(self._library.catalogue, ids)

    def remove(self, ids: Collection[str]) -> None:
        """Erase documents with their earlier versions and all that was drawn from them. Returns when that is done."""
        self.start(watch=False)
        crew = self._crew
        with crew.intake, crew.writes:
            try:
                if going := erasure.with_versions(self._library.catalogue, ids):
                    self._reading.cancel(going)
                    self._recognition.cancel(going)
                    erasure.withdraw(self._library.catalogue, going)
                for document in going:
                    self._passwords.pop(document, None)
                erasure.finish(self._library)
            finally:
                crew.wake(retry=True)

    def watch(self, folder: Path) -> None:
        """Keep the library in step with this folder, for as long as an indexer started with `watch` runs."""
        folder = located(folder)
        if not folder.is_dir():
            raise Trouble(f"{shown(folder)} is not a folder. Choose a folder to watch.")
        if folder.is_relative_to(located(self._library.folder)):
            raise Trouble("That is the library's own folder. Choose the folder that holds your documents.")
        self.start()
        self._library.catalogue.write("INSERT OR IGNORE INTO watched VALUES (?)", stored_name(folder))
        self._watching.hurry()
        self._crew.wake(retry=True)

    def unwatch(self, folder: Path) -> None:
        """Its documents stay in the library."""
        self._library.catalogue.write("DELETE FROM watched WHERE folder = ?", stored_name(located(folder)))

    def watched(self) -> list[Path]:
        return watched_folders(self._library)

    def stale(self) -> str | None:
        """Why a rebuild is on offer, if it is."""
        return spaces.why_stale(self._library.catalogue, self._runtimes.store)

    def reembed(self) -> None:
        """Rebuild passages and vectors for the chosen embedder. The present ones serve until the new are whole."""
        model = self._runtimes.store.chosen("embedder")
        if model is None:
            raise Trouble(
                "No search model is installed. Get the models in the window, or run `stackroom models fetch`."
            )
        self.start(watch=False)
        with self._crew.writes, self._library.catalogue.writing() as db:
            spaces.open_space(db, model)
        self._crew.wake(retry=True)

    def _assemble(self) -> None:
        library, crew = self._library, Crew()
        self._crew = crew
        self._reading = Reading(library, self._runtimes.store, crew, self._passwords)
        self._recognition = Recognition(library, crew, self._reading, self._passwords)
        self._embedding = Embedding(library, self._runtimes, crew, self._reading)
        self._watching = Watching(library, crew)
        count = min(os.cpu_count() or 1, _MOST_READERS)
        self._readers = [Worker("document reader", reading.READER, background=True) for _ in range(count)]

    def _end_workers(self) -> None:
        for worker in (*self._readers, self._recognition.worker):
            worker.close()
