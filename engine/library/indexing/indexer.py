"""The one writer of a library: it takes files in, runs the background stages, and removes documents."""

import contextlib
import functools
import os
import threading
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from engine.library.indexing import reading, spaces
from engine.library.indexing.embedding import Embedding
from engine.library.indexing.intake import take_in
from engine.library.indexing.progress import ProgressMeter
from engine.library.indexing.publishing import Publishing
from engine.library.indexing.reading import Reading
from engine.library.indexing.recognition import NEEDS_PASSWORD, Recognition, recognise_again
from engine.library.indexing.stages import Stages
from engine.library.indexing.walking import located, walk
from engine.library.indexing.watching import Watching
from engine.library.library import Library
from engine.library.records import Added, Progress, Removal
from engine.library.store import documents, erasure, sweeping, watched
from engine.library.store.folder import shown, write_lock
from engine.processes.workers import Worker
from engine.text.counts import counted
from models.trouble import Trouble

if TYPE_CHECKING:
    from engine.processes.runtimes import Runtimes

_MOST_WORKERS = 6  # More than this outrun the one process that stores their pages.
_FIRST_LOOK_SECONDS = 2.0  # How long a start waits for watched folders, which may be on a slow network drive.


class Indexer:
    def __init__(self, library: Library, runtimes: "Runtimes") -> None:
        self._library, self._runtimes = library, runtimes
        self._passwords: dict[str, str] = {}  # Never written anywhere.
        self._meter = ProgressMeter(library)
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
                self._stages.wake()
                return
            catalogue, stages = self._library.catalogue, self._stages
            held.enter_context(write_lock(catalogue.folder))
            sweeping.prepare(catalogue)
            erasure.finish(self._library.index)
            if sweeping.drop_uncited_versions(catalogue):
                sweeping.drop_unused_copies(catalogue)
            documents.requeue_interrupted(catalogue)
            publishing = Publishing(self._library, self._runtimes.store, stages, self._reading)
            for number, worker in enumerate(self._workers):
                stages.add(f"reading {number}", functools.partial(self._reading.step, worker), worker.close)
            stages.add("publishing", publishing.step)
            stages.add("recognition", self._recognition.step, self._recognition.worker.close)
            stages.add("embedding", self._embed)
            stages.add("watching", self._watching.step)
            stages.start()
            self._held = held.pop_all()
        if watch:
            self._watching.looked.wait(_FIRST_LOOK_SECONDS)

    def close(self) -> None:
        with self._lifecycle:
            if self._held is None:
                return
            with self._held:
                self._stages.stop(self._end_workers)
                with self._stages.intake, self._stages.writes:  # An add or a removal in another thread ends first.
                    self._held = None
            self._passwords.clear()
            self._assemble()

    def add(self, paths: Iterable[Path | str]) -> Added:
        """Copy files, and the documents in folders, into the library and queue them. Returns when they are copied."""
        self.start(watch=False)
        added = take_in(self._library, self._stages, (item for path in paths for item in walk(located(path))))
        self._reading.reorder()
        self._stages.wake(retry=True)
        return added

    def wait(self, until: Literal["searchable", "complete"] = "complete", timeout: float | None = None) -> bool:
        """False if the time ran out or it is not started. True also when `progress().trouble` stops the work."""
        return self.started and self._stages.wait(
            timeout, ignoring=("recognition", "embedding") if until == "searchable" else ()
        )

    def progress(self) -> Progress:
        progress = self._meter.read(self._embedding.remaining)
        paused, trouble = self._stages.paused, self._stages.trouble
        if not progress.message and (away := sorted(self._watching.unavailable)):
            progress = replace(progress, message=f"{shown(away[0])} cannot be reached. Its documents are kept.")
        seconds_left = None if paused or trouble else progress.seconds_left
        return replace(progress, paused=paused, trouble=trouble, seconds_left=seconds_left)

    def pause(self, paused: bool) -> None:
        self._stages.pause(paused)

    def try_again(self) -> None:
        """What was held up, as by a missing model, goes on now and not at its next attempt."""
        self._stages.wake(retry=True)

    def prefer(self, ids: Iterable[str]) -> None:
        """These documents get their vectors first, and their figures read."""
        self._embedding.preferred = self._recognition.preferred = tuple(ids)

    def yielding(self) -> contextlib.AbstractContextManager[None]:
        """Background work holds off for as long as this is entered."""
        return self._stages.yielding()

    def retry(self, document_id: str) -> None:
        """Read a failed or locked document again, or the pages of another that could not be read."""
        self.start(watch=False)
        documents.requeue_failed(self._library.catalogue, [document_id])
        if document := self._library.document(document_id):
            recognise_again(self._library, document, [number for number, _ in document.unread_pages])
        self._stages.wake(retry=True)

    def unlock(self, document_id: str, password: str) -> None:
        """Read a locked document with this password. If it is wrong, the document is locked again."""
        self._passwords[document_id] = password
        document = self._library.document(document_id)
        if document and (document.state == "locked" or NEEDS_PASSWORD in dict(document.unread_pages).values()):
            self.retry(document_id)
        elif document and document.needs_password:
            self.reread([document_id])

    def outdated(self) -> str | None:
        """Why reading documents again is on offer, if it is."""
        # One that was tried and could not be read again says so in its own report.
        count = sum(
            d.outdated and not d.rereading and (d.state == "failed" or not d.error) for d in self._library.documents()
        )
        if not count:
            return None
        return (
            f"An earlier Stackroom read {counted(count, 'document')} here, and may have misread symbols, deleted text, "
            "forms or clause numbers. Reading them again keeps conversations and tables, and search works meanwhile."
        )

    def reread(self, ids: Collection[str] | None = None) -> None:
        """Read these documents again from the library's copies, or all that an earlier release read."""
        self.start(watch=False)
        ids = [document.id for document in self._library.documents() if document.outdated] if ids is None else ids
        with self._stages.writes:
            documents.reread(self._library.catalogue, ids)
            self._recognition.cancel(ids)
        self._stages.wake(retry=True)

    def removal(self, ids: Collection[str]) -> Removal:
        return erasure.foresee(self._library.catalogue, ids)

    def remove(self, ids: Collection[str]) -> None:
        """Erase documents with their earlier versions and all that was drawn from them. Returns when that is done."""
        self.start(watch=False)
        stages = self._stages
        with stages.intake, stages.writes:
            try:
                going = erasure.with_versions(self._library.catalogue, ids)
                if ids:  # Even if none is left: the start drops uncited versions, but does not scrub after them.
                    self._reading.cancel(going)
                    self._recognition.cancel(going)
                    erasure.withdraw(self._library.catalogue, going)
                for document in going:
                    self._passwords.pop(document, None)
                erasure.finish(self._library.index)
            finally:
                stages.wake(retry=True)

    def watch(self, folder: Path) -> None:
        """Keep the library in step with this folder, for as long as an indexer started with `watch` runs."""
        folder = located(folder)
        if not folder.is_dir():
            raise Trouble(f"{shown(folder)} is not a folder. Choose a folder to watch.")
        if folder.is_relative_to(located(self._library.folder)):
            raise Trouble("That is the library's own folder. Choose the folder that holds your documents.")
        self.start()
        watched.add(self._library.catalogue, folder)
        self._watching.hurry()
        self._stages.wake(retry=True)

    def unwatch(self, folder: Path) -> None:
        """Its documents stay in the library."""
        watched.discard(self._library.catalogue, located(folder))

    def watched(self) -> list[Path]:
        return watched.folders(self._library.catalogue)

    def stale(self) -> str | None:
        """Why a rebuild is on offer, if it is."""
        return spaces.why_stale(self._library, self._runtimes.store)

    def reembed(self) -> None:
        """Rebuild passages and vectors for the chosen embedder. The present ones serve until the new are whole."""
        model = self._runtimes.store.chosen("embedder")
        if model is None:
            raise Trouble(
                "No search model is installed. Get the models in the window, or run `stackroom models fetch`."
            )
        self.start(watch=False)
        with self._stages.writes:
            spaces.open_space(self._library.catalogue, model)
        self._stages.wake(retry=True)

    def _embed(self) -> bool:
        worked = False
        try:
            worked = self._embedding.step()
        finally:
            self._recognition.others_busy = worked
        return worked

    def _assemble(self) -> None:
        library, stages = self._library, Stages()
        self._stages = stages
        self._reading = Reading(library, self._runtimes.store, stages, self._passwords)
        self._recognition = Recognition(library, self._runtimes.store, stages, self._reading, self._passwords)
        self._embedding = Embedding(library, self._runtimes, stages, self._reading)
        self._watching = Watching(library, stages)
        count = min(os.cpu_count() or 1, _MOST_WORKERS)
        self._workers = [Worker("document reader", reading.JOBS, background=True) for _ in range(count)]

    def _end_workers(self) -> None:
        for worker in (*self._workers, self._recognition.worker):
            worker.close()
