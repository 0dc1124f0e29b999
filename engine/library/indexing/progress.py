"""How far indexing has come, in words and numbers for people."""

import collections
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from engine.library.library import Library
from engine.library.records import Progress
from engine.library.store import vectors
from engine.library.store.snapshot import Snapshot

_PACE_SECONDS = 90.0  # The time left is judged by this much of the recent past.
_FIRST_GUESS_SECONDS = 3.0


class ProgressMeter:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._counted: tuple[object, Progress] = None, Progress()
        self._step = ""
        self._samples: collections.deque[tuple[float, float]] = collections.deque()  # Time, and work left then.

    def read(self, passages: Callable[[], tuple[int, int]]) -> Progress:
        """`passages` gives how many lack a vector and how many there are."""
        snapshot, space = self._library.snapshots.now(), vectors.working_space(self._library.catalogue)
        rebuilding = bool(space and space.role == "next")
        moment = snapshot.tick, rebuilding
        with self._lock:
            if self._counted[0] != moment:
                self._counted = moment, self._count(snapshot, rebuilding, passages)
            return self._counted[1]

    def _count(self, snapshot: Snapshot, rebuilding: bool, passages: Callable[[], tuple[int, int]]) -> Progress:
        documents = snapshot.current
        states = collections.Counter(document.state for document in documents)
        searchable, unread = states["searchable"] + states["complete"], states["queued"] + states["reading"]
        counts = Progress(
            len(documents), searchable, states["complete"], states["failed"], states["locked"], changes=snapshot.tick
        )
        left: float
        if unread:
            step, message = "reading", f"Reading documents: {len(documents) - unread:,} of {len(documents):,} done"
            left = sum((d.size + 1) * (1 - d.progress) for d in documents if d.state in ("queued", "reading"))
            whole = sum(document.size + 1 for document in documents)
        elif again := sum(document.rereading for document in documents):
            step, message = "rereading", f"Searchable, reading documents again: {again:,} to go"
            left = sum(document.size + 1 for document in documents if document.rereading)
            whole = sum(document.size + 1 for document in documents)
        elif scans := sum(len(document.pending_pages) for document in documents):
            step, message = "scans", f"Searchable, still reading scanned pages: {scans:,} to go"
            scanned = [(len(d.ocr_pages + d.pending_pages), d) for d in documents if d.ocr_pages or d.pending_pages]
            left = sum(min(len(d.pending_pages), pages * (1 - d.progress)) for pages, d in scanned)
            whole = sum(pages for pages, _ in scanned)
        elif states["searchable"] or rebuilding:
            step = message = "Searchable, rebuilding the index" if rebuilding else "Searchable, still improving"
            left, whole = passages()
        else:
            self._step = ""
            return counts
        fraction = 1 - left / whole if whole else 0.0
        return replace(counts, fraction=fraction, seconds_left=self._seconds_left(step, left), message=message)

    def _seconds_left(self, step: str, left: float) -> float | None:
        now, samples = time.monotonic(), self._samples
        if step != self._step or (samples and left > samples[-1][1]):
            samples.clear()
        self._step = step
        samples.append((now, left))
        while len(samples) > 2 and now - samples[0][0] > _PACE_SECONDS:
            samples.popleft()
        seconds, done = now - samples[0][0], samples[0][1] - left
        return left * seconds / done if done > 0 and seconds >= _FIRST_GUESS_SECONDS else None
