"""The last stage: vectors for passages that have none, once nothing is waiting to be read."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.library.indexing import spaces, sweeping
from engine.library.indexing.reading import Reading
from engine.library.indexing.threads import Closing, Crew
from engine.library.library import Library
from engine.library.store.catalogue import AMONG, listed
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
_UNFILLED = f"""
FROM documents d JOIN editions e ON e.number = {spaces.NEWEST_EDITION}
WHERE d.retired IS NULL AND (e.filled IS NOT ? OR (d.state = 'searchable' AND d.pending = 0))
"""


class Embedding:
    def __init__(self, library: Library, runtimes: "Runtimes", crew: Crew, reading: Reading) -> None:
        self._library, self._runtimes, self._crew, self._reading = library, runtimes, crew, reading
        self.preferred: tuple[str, ...] = ()
        self._rested_at: tuple[int, Space | None] | None = None
        self._partly: dict[int, int] = {}  # Vectors stored so far, for editions under way.

    def remaining(self) -> tuple[int, int]:
        """Passages without a vector, and passages in all."""
        space = spaces.working_space(self._library.catalogue)
        ((left, total),) = self._library.catalogue.rows(
            "SELECT total(e.passages * (e.filled IS NOT ?)), total(e.passages)"
            f" FROM documents d JOIN editions e ON e.number = {spaces.NEWEST_EDITION} WHERE d.retired IS NULL",
            space.number if space else 0,
        )
        return max(0, int(left) - sum(list(self._partly.values()))), int(total)

    def step(self) -> bool:
        catalogue = self._library.catalogue
        moment = catalogue.value("SELECT tick FROM library"), spaces.working_space(catalogue)
        space = moment[1]
        if moment == self._rested_at or self._reading.pending:
            return False
        waiting = catalogue.rows(
            f"SELECT d.id, e.number, e.passages {_UNFILLED}"
            f" ORDER BY d.id {AMONG} DESC, d.number LIMIT {_ROUND_PASSAGES}",
            space.number if space else 0,
            listed(self.preferred),
        )
        if not waiting:
            return self._rest(moment)
        self._crew.give_way()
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
            with self._crew.writes, self._library.catalogue.writing() as db:
                spaces.open_space(db, chosen)
            return None
        if space is None:
            raise Trouble(
                "No search model is installed, so documents are found by their exact words only. "
                "Get the models in the window, or run `stackroom models fetch`."
            )
        if spaces.model_of(space, store) is None:
            raise Trouble(
                f"This library was indexed with the search model {space.embedder}, which is missing or has changed, so "
                "new documents are found by their exact words only. Install it again, or rebuild the index."
            )
        return space

    def _fill(self, space: Space, editions: dict[int, int]) -> None:
        """One commit's worth of the editions' missing vectors. LanceDB itself says which those are."""
        from engine.library.store.lance import ORDINAL_BITS, among

        catalogue, lance = self._library.catalogue, self._library.index.lance
        with self._crew.writes:
            if spaces.working_space(catalogue) != space:
                return
            stored = lance.rows(space.table, ["key"], among("edition", editions)) if space.dimensions else None
            have = set(stored["key"].to_pylist()) if stored else set()
            keys = (
                (number << ORDINAL_BITS) + ordinal for number, count in editions.items() for ordinal in range(count)
            )
            missing = [key for key in keys if key not in have]
            rows, vectors = self._look_up(space, missing[:_ROUND_PASSAGES])
        try:
            self._embed(space, {digest: text for _, digest, text in rows if digest not in vectors}, vectors)
        finally:  # What was done is kept, also when the app is closing or the embedder has failed.
            done = {key: digest for key, digest, _ in rows if digest in vectors}
            left = dict.fromkeys(editions, 0)
            for key in missing:
                left[key >> ORDINAL_BITS] += key not in done
            self._commit(space, done, vectors, {e: (editions[e] - left[e], editions[e]) for e in editions})

    def _look_up(self, space: Space, keys: list[int]) -> tuple[list[tuple[int, int, str]], dict[int, "np.ndarray"]]:
        """Each passage's key, digest and text, and the vectors that this embedder has already made of those texts."""
        from engine.library.store.lance import among, damage, matrix

        if not keys:
            return [], {}
        catalogue, lance = self._library.catalogue, self._library.index.lance
        found = lance.rows(
            catalogue.value("SELECT passages FROM library"), ["key", "digest", "meaning"], among("key", keys)
        )
        by_key = {row["key"]: (row["key"], row["digest"], row["meaning"]) for row in found.to_pylist()}
        rows = [by_key[key] for key in keys if key in by_key]
        if len(rows) < len(keys) and not self._erased(keys):
            raise damage(self._library.folder)
        vectors: dict[int, np.ndarray] = {}
        for row in catalogue.rows("SELECT * FROM spaces WHERE fingerprint = ? AND dimensions", space.fingerprint):
            if rows:
                same = lance.rows(Space(*row).table, ["digest", "vector"], among("digest", {r[1] for r in rows}))
                vectors.update(zip(same["digest"].to_pylist(), matrix(same), strict=True))
        return rows, vectors

    def _erased(self, keys: Sequence[int]) -> bool:
        from engine.library.store.lance import ORDINAL_BITS

        editions = {key >> ORDINAL_BITS for key in keys}
        query = f"SELECT count(*) FROM editions WHERE number {AMONG}"
        return self._library.catalogue.value(query, listed(editions)) < len(editions)

    def _embed(self, space: Space, texts: dict[int, str], vectors: dict[int, "np.ndarray"]) -> None:
        digests, preferred, began = list(texts), self.preferred, time.monotonic()
        size = _ACCELERATED_BATCH if self._runtimes.indexes_on_gpu else _BATCH
        for first in range(0, len(digests), size):
            self._crew.give_way()
            batch = digests[first : first + size]
            try:
                made = self._runtimes.embed_passages([texts[digest] for digest in batch], space.embedder)
            except Trouble as trouble:
                if self._crew.closing.is_set():
                    raise Closing from None
                raise Trouble(f"{trouble} Until then, new documents are found by their exact words only.") from None
            vectors.update(zip(batch, made, strict=True))
            if time.monotonic() - began > _COMMIT_SECONDS or self.preferred != preferred or self._reading.pending:
                return

    def _commit(
        self, space: Space, done: dict[int, int], vectors: dict[int, "np.ndarray"], counts: dict[int, tuple[int, int]]
    ) -> None:
        import numpy as np

        from engine.library.store.lance import ORDINAL_BITS

        catalogue, lance = self._library.catalogue, self._library.index.lance
        with self._crew.writes:
            # An erasure meanwhile has renamed the table, and may have taken some of these passages.
            now = spaces.working_space(catalogue)
            if now is None or now.number != space.number:
                return
            alive = set(catalogue.column(f"SELECT number FROM editions WHERE number {AMONG}", listed(counts)))
            done = {key: digest for key, digest in done.items() if key >> ORDINAL_BITS in alive}
            if done:
                made = np.stack([vectors[digest] for digest in done.values()])
                if not now.dimensions:
                    lance.create(now.table, made.shape[1])
                    with catalogue.writing() as db:
                        db.execute("UPDATE spaces SET dimensions = ? WHERE number = ?", [made.shape[1], now.number])
                        db.execute("UPDATE library SET tick = tick + 1")
                lance.add_vectors(now.table, list(done), list(done.values()), made)
            whole = listed(edition for edition, (have, total) in counts.items() if have == total)
            partly = {edition: have for edition, (have, total) in counts.items() if 0 < have < total}
            with catalogue.writing() as db:
                db.execute(f"UPDATE editions SET filled = ? WHERE number {AMONG}", [now.number, whole])
                db.execute(
                    "UPDATE documents SET state = iif(pending, state, 'complete'), revision = revision + 1,"
                    f" progress = iif(pending, progress, 1) WHERE {spaces.NEWEST_EDITION} {AMONG}",
                    [whole],
                )
                db.executemany(
                    "UPDATE documents SET progress = ? WHERE edition = ? AND state = 'searchable' AND NOT pending",
                    [(have / counts[edition][1], edition) for edition, have in partly.items()],
                )
            self._partly = partly
            if done and not self._crew.closing.is_set():
                lance.tidy(now.table, _SLACK_WHILE_EMBEDDING)

    def _rest(self, moment: tuple[int, Space | None]) -> bool:
        """Every passage has its vector: end a rebuild, drop what is no longer needed, and finish the indexes."""
        catalogue, space = self._library.catalogue, moment[1]
        with self._crew.writes:
            if (catalogue.value("SELECT tick FROM library"), spaces.working_space(catalogue)) != moment:
                return True
            if space and space.dimensions:
                self._library.index.lance.tidy(space.table, _SLACK_AT_REST)
            if space and space.role == "next":
                with catalogue.writing() as db:
                    spaces.switch(db)
                return True
            sweeping.drop_unused_editions(self._library)
            sweeping.drop_unused_tables(self._library)
        self._rested_at, self._partly = moment, {}
        return False
