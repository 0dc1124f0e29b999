"""The last stage: vectors for passages that have none, once nothing is waiting to be read."""

import time
from typing import TYPE_CHECKING

from engine.library.indexing import spaces
from engine.library.indexing.reading import Reading
from engine.library.indexing.stages import Closing, Stages
from engine.library.library import Library
from engine.library.records import NO_SEARCH_MODEL
from engine.library.store import sweeping, vectors
from engine.library.store.page_rows import ORDINAL_BITS
from engine.library.store.snapshot import Space
from models.trouble import Trouble

if TYPE_CHECKING:
    import numpy as np

    from engine.processes.runtimes import Runtimes

_BATCH = 32  # Passages in one call: about a second on a modest CPU, which is how long a question may have to share it.
_ACCELERATED_BATCH = 256
_ROUND_PASSAGES = 1024  # Looked up, and at most committed, together.
_COMMIT_SECONDS = 15.0  # The most work that a crash can cost.
_SLACK_WHILE_EMBEDDING, _SLACK_AT_REST = 0.2, 0.01  # The share of vectors outside the approximate index.


class Embedding:
    def __init__(self, library: Library, runtimes: "Runtimes", stages: Stages, reading: Reading) -> None:
        self._library, self._runtimes, self._stages, self._reading = library, runtimes, stages, reading
        self.preferred: tuple[str, ...] = ()
        self._rested_at: tuple[int, Space | None] | None = None
        self._partly: dict[int, int] = {}  # Vectors stored so far, for editions under way.

    def remaining(self) -> tuple[int, int]:
        """Passages without a vector, and passages in all."""
        left, total = vectors.counts(self._library.catalogue, vectors.working_space(self._library.catalogue))
        return max(0, left - sum(list(self._partly.values()))), total

    def step(self) -> bool:
        catalogue = self._library.catalogue
        moment = catalogue.tick, vectors.working_space(catalogue)
        space = moment[1]
        if moment == self._rested_at or self._reading.pending:
            return False
        waiting = vectors.unfilled(catalogue, space, self.preferred, _ROUND_PASSAGES)
        if not waiting:
            return self._rest(moment)
        self._stages.give_way()
        if (space := self._usable(space)) is not None:
            rank = {document: place for place, document in enumerate(self.preferred)}
            editions: dict[int, int] = {}
            for _, edition, passages in sorted(waiting, key=lambda row: rank.get(row[0], len(rank))):
                editions[edition] = passages
                if sum(editions.values()) >= _ROUND_PASSAGES:
                    break
            self._fill(space, editions)
        return True

    def _usable(self, space: Space | None) -> Space | None:
        """The space if work in it can go on; None after opening another."""
        store = self._runtimes.store
        chosen = store.chosen("embedder")
        # Until there is a vector, nothing is lost by following the user's choice unasked.
        untouched = space is None or (space.role == "active" and not space.dimensions)
        if (
            chosen
            and untouched
            and not (space and (space.embedder, space.fingerprint) == (chosen.name, chosen.fingerprint))
        ):
            with self._stages.writes:
                spaces.open_space(self._library.catalogue, chosen)
            return None
        if space is None:
            raise Trouble(NO_SEARCH_MODEL)
        if spaces.model_of(space, store) is None:
            raise Trouble(
                f"This library was indexed with the search model {space.embedder}, which is missing or has changed, so "
                "new documents are found by their exact words only. Install it again, or rebuild the index."
            )
        return space

    def _fill(self, space: Space, sizes: dict[int, int]) -> None:
        """One commit's worth of the missing vectors of editions of these sizes."""
        index = self._library.index
        with self._stages.writes:
            if vectors.working_space(index.catalogue) != space:
                return
            missing = vectors.missing(index, space, sizes)
            wanted, made = vectors.look_up(index, space, missing[:_ROUND_PASSAGES])
        try:
            self._embed(space, {one.digest: one.meaning for one in wanted if one.digest not in made}, made)
        finally:  # What was done is kept, also when the app is closing or the embedder has failed.
            done, have = [one for one in wanted if one.digest in made], dict(sizes)
            for key in set(missing) - {one.key for one in done}:
                have[key >> ORDINAL_BITS] -= 1
            with self._stages.writes:
                # An erasure meanwhile has renamed the table.
                now = vectors.working_space(index.catalogue)
                if now and now.number == space.number:
                    added = vectors.add(index, now, done, made)
                    vectors.note_filled(index.catalogue, now, {e: have[e] / n if n else 1 for e, n in sizes.items()})
                    self._partly = {edition: count for edition, count in have.items() if count < sizes[edition]}
                    if added and not self._stages.closing.is_set():
                        vectors.tidy(index, now, _SLACK_WHILE_EMBEDDING)

    def _embed(self, space: Space, texts: dict[int, str], made: dict[int, "np.ndarray"]) -> None:
        digests, preferred, began = list(texts), self.preferred, time.monotonic()
        size = _ACCELERATED_BATCH if self._runtimes.indexes_on_gpu else _BATCH
        for first in range(0, len(digests), size):
            self._stages.give_way()
            batch = digests[first : first + size]
            try:
                fresh = self._runtimes.embed_passages([texts[digest] for digest in batch], space.embedder)
            except Trouble as trouble:
                if self._stages.closing.is_set():
                    raise Closing from None
                raise Trouble(f"{trouble} Until then, new documents are found by their exact words only.") from None
            made.update(zip(batch, fresh, strict=True))
            if time.monotonic() - began > _COMMIT_SECONDS or self.preferred != preferred or self._reading.pending:
                return

    def _rest(self, moment: tuple[int, Space | None]) -> bool:
        """Every passage has its vector: end a rebuild, drop what is no longer needed, and finish the indexes."""
        catalogue, space = self._library.catalogue, moment[1]
        with self._stages.writes:
            if (catalogue.tick, vectors.working_space(catalogue)) != moment:
                return True
            if space and space.dimensions:
                vectors.tidy(self._library.index, space, _SLACK_AT_REST)
            if space and space.role == "next":
                vectors.switch(catalogue)
                return True
            sweeping.drop_unused_editions(self._library.index)
            sweeping.drop_unused_tables(self._library.index)
        self._rested_at, self._partly = moment, {}
        return False
