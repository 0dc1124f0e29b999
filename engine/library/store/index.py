"""Searching the passages and vectors that the catalogue says are there to be seen."""

import threading
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from engine.library.records import Hit
from engine.library.store.catalogue import Catalogue, storable
from engine.library.store.page_rows import ORDINAL_BITS
from engine.library.store.snapshot import Snapshot, Snapshots
from engine.parsing.pages import Passage
from models.trouble import Trouble

if TYPE_CHECKING:
    import numpy as np

    from engine.library.store.lance import Lance

T = TypeVar("T")
_ATTEMPTS = 3


class Index:
    def __init__(self, catalogue: Catalogue, snapshots: Snapshots) -> None:
        self.catalogue, self.snapshots = catalogue, snapshots
        self._lock = threading.Lock()
        self._lance: Lance | None = None
        self._visible: tuple[Snapshot, Any] | None = None

    @property
    def lance(self) -> "Lance":
        with self._lock:
            if self._lance is None:
                from engine.library.store.lance import Lance
                from engine.library.store.memory_index import MemoryLance

                self._lance = MemoryLance(self.catalogue) if self.catalogue.key else Lance(self.catalogue.folder)
            return self._lance

    @property
    def embedder(self) -> str | None:
        """The model whose vectors `nearest` searches."""
        space = self.snapshots.now().space
        return space.embedder if space else None

    def forget_tables(self) -> None:
        """Let go of open files and cached rows, before tables are deleted."""
        with self._lock:
            self._lance = None

    def warm(self) -> None:
        """Load what the first search would otherwise wait for."""
        self.keyword(["a"], 1)
        if self.catalogue.key and (first := next(iter(self.snapshots.now().editions), None)):
            self.vectors(first)

    def keyword(self, terms: Sequence[str], limit: int, documents: Collection[str] | None = None) -> list[Hit]:
        """Passages that hold any of the analysed terms, by BM25."""

        def search(seen: Snapshot) -> list[Hit]:
            where, passages = self._scope(seen, documents)
            if not (seen.table and passages and limit > 0 and any(terms)):
                return []
            matching = partial(self.lance.matching, seen.table, [storable(term) for term in terms], limit)
            found = _filtered(seen, matching, where, hopeful=documents is None)
            return _hits(seen, found, {row["key"]: row.pop("_score") for row in found})

        return self._steadily(search)

    def nearest(self, vector: "np.ndarray", limit: int, documents: Collection[str] | None = None) -> list[Hit]:
        """Passages by the cosine of their vectors with this one."""

        def search(seen: Snapshot) -> list[Hit]:
            where, passages = self._scope(seen, documents)
            # The size differs when a rebuild ended after the caller asked which embedder to use.
            if not (seen.table and seen.space and passages and limit > 0 and len(vector) == seen.space.dimensions):
                return []
            from engine.library.store.lance import EXACT_ROWS, PASSAGE_FIELDS, among

            nearest = partial(self.lance.nearest, seen.space.table, vector, limit, exact=passages <= EXACT_ROWS)
            found = _filtered(seen, nearest, where, hopeful=documents is None)
            scores = {row["key"]: 1 - row["_distance"] for row in found}
            if not scores:
                return []
            rows = self.lance.rows(seen.table, ["key", *PASSAGE_FIELDS], among("key", scores))
            return _hits(seen, rows.to_pylist(), scores)

        return self._steadily(search)

    def passages(self, document_id: str) -> list[Passage]:
        """In the document's order."""

        def fetch(seen: Snapshot) -> list[Passage]:
            where, passages = self._scope(seen, [document_id])
            if not (seen.table and passages):
                return []
            from engine.library.store.lance import PASSAGE_FIELDS

            rows = self.lance.rows(seen.table, ["key", *PASSAGE_FIELDS], where).sort_by("key").select(PASSAGE_FIELDS)
            return [Passage(**row) for row in rows.to_pylist()]

        return self._steadily(fetch)

    def vectors(self, document_id: str) -> "np.ndarray | None":
        """One row for each passage, or None until all are there."""

        def fetch(seen: Snapshot) -> "np.ndarray | None":
            where, passages = self._scope(seen, [document_id])
            if not (seen.space and passages):
                return None
            from engine.library.store.lance import matrix

            rows = self.lance.rows(seen.space.table, ["key", "vector"], where)
            return matrix(rows.sort_by("key")) if len(rows) == passages else None

        return self._steadily(fetch)

    def _steadily(self, query: Callable[[Snapshot], T]) -> T:
        """Ask again if the writer withdrew passages, or a whole table, while the query ran."""
        for _ in range(_ATTEMPTS - 1):
            seen = self.snapshots.now()
            try:
                result = query(seen)
            except Trouble:
                continue
            after = self.snapshots.now()
            if after is seen or seen.owners.keys() <= after.owners.keys():
                return result
        return query(self.snapshots.now())

    def _scope(self, seen: Snapshot, documents: Collection[str] | None) -> tuple[Any, int]:
        """The filter for these documents, and how many passages they have."""
        if not seen.editions:
            return None, 0
        from engine.library.store.lance import among, visible

        if documents is not None:
            editions = dict(seen.editions[document] for document in documents if document in seen.editions)
            return (among("edition", editions), sum(editions.values())) if editions else (None, 0)
        cached = self._visible
        if cached is None or cached[0] is not seen:
            hidden = set(self.catalogue.column("SELECT number FROM editions")) - seen.owners.keys()
            cached = self._visible = seen, visible(max(seen.owners), hidden)
        return cached[1], seen.passages


def _filtered(seen: Snapshot, search: Callable[[Any], Any], where: Any, hopeful: bool) -> list[dict[str, Any]]:
    """A filter that lets a million rows through costs more than the search, and hidden rows are rare.

    So a `hopeful` search goes without it first, and its rows stand if the filter would have passed them all.
    """
    if hopeful:
        rows = search(None).to_pylist()
        if all(row["key"] >> ORDINAL_BITS in seen.owners for row in rows):
            return rows
    return search(where).to_pylist()


def _hits(seen: Snapshot, rows: list[dict[str, Any]], scores: dict[int, float]) -> list[Hit]:
    hits = []
    for row in rows:
        key = row.pop("key")
        edition, ordinal = divmod(key, 1 << ORDINAL_BITS)
        if edition in seen.owners:
            hits.append(Hit(seen.owners[edition], ordinal, Passage(**row), scores[key]))
    return sorted(hits, key=lambda hit: (-hit.score, hit.document_id, hit.ordinal))
