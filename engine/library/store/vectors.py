"""Writing vectors to the index: the spaces they belong to, which passages lack one, and storing them."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from engine.library.store import editions
from engine.library.store.catalogue import AMONG, Catalogue, listed
from engine.library.store.folder import damaged_index
from engine.library.store.index import Index
from engine.library.store.page_rows import ORDINAL_BITS
from engine.library.store.snapshot import Space

if TYPE_CHECKING:
    import numpy as np

_NEWEST = "coalesce(next_edition, edition)"
_CURRENT = f"FROM documents d JOIN editions e ON e.number = {_NEWEST} WHERE d.retired IS NULL"


class Wanted(NamedTuple):
    """A passage that has no vector yet."""

    key: int
    digest: int
    meaning: str


def working_space(catalogue: Catalogue) -> Space | None:
    """Where new vectors go: the space being built, if there is one."""
    rows = catalogue.rows("SELECT * FROM spaces ORDER BY role = 'next' DESC LIMIT 1")
    return Space(*rows[0]) if rows else None


def open_space(catalogue: Catalogue, embedder: str, fingerprint: str, chunker: str) -> None:
    """Start on vectors from this model. Those that search uses now, if any, serve until the new ones are whole."""
    with catalogue.writing() as db:
        db.execute("DELETE FROM spaces WHERE role = 'next' OR dimensions IS NULL")
        role = "next" if db.execute("SELECT 1 FROM spaces").fetchone() else "active"
        db.execute(
            "INSERT INTO spaces VALUES (NULL, ?, ?, ?, ?, NULL)", [secrets.token_hex(4), role, embedder, fingerprint]
        )
        db.execute("UPDATE documents SET next_edition = NULL WHERE next_edition IS NOT NULL")
        db.execute(
            "UPDATE documents SET recut = 1 WHERE edition IN (SELECT number FROM editions WHERE chunker != ?)",
            [chunker],
        )


def switch(catalogue: Catalogue) -> None:
    """End a rebuild: the new passages and vectors take over together."""
    with catalogue.writing() as db:
        db.execute("DELETE FROM spaces WHERE role = 'active'")
        db.execute("UPDATE spaces SET role = 'active'")
        db.execute(f"UPDATE documents SET edition = {_NEWEST}, next_edition = NULL, revision = revision + 1")
        db.execute("UPDATE documents SET state = 'searchable' WHERE retired IS NOT NULL AND state = 'complete'")
        db.execute("UPDATE library SET tick = tick + 1")


def cut_otherwise(catalogue: Catalogue, chunker: str) -> list[str]:
    """The documents whose passages another chunker made, and that are not about to be cut again."""
    return catalogue.column(f"SELECT d.id {_CURRENT} AND chunker != ? AND NOT recut AND NOT reread", chunker)


def counts(catalogue: Catalogue, space: Space | None) -> tuple[int, int]:
    """The passages of editions that lack vectors, and of all."""
    query = f"SELECT total(e.passages * (e.filled IS NOT ?)), total(e.passages) {_CURRENT}"
    ((left, total),) = catalogue.rows(query, space.number if space else 0)
    return int(left), int(total)


def unfilled(catalogue: Catalogue, space: Space | None, first: Sequence[str], limit: int) -> list[tuple[str, int, int]]:
    """Each document's id, edition and number of passages."""
    rows = catalogue.rows(
        f"SELECT d.id, e.number, e.passages {_CURRENT}"
        " AND (e.filled IS NOT ? OR (d.state = 'searchable' AND d.pending = 0))"
        f" ORDER BY d.id {AMONG} DESC, d.number LIMIT {limit}",
        space.number if space else 0,
        listed(first),
    )
    return [(document, edition, passages) for document, edition, passages in rows]


def missing(index: Index, space: Space, sizes: Mapping[int, int]) -> list[int]:
    """The keys without a vector, in editions of these sizes. LanceDB itself says which those are."""
    from engine.library.store.lance import among

    stored = index.lance.rows(space.table, ["key"], among("edition", sizes)) if space.dimensions else None
    have = set(stored["key"].to_pylist()) if stored else set()
    keys = ((number << ORDINAL_BITS) + ordinal for number, count in sizes.items() for ordinal in range(count))
    return [key for key in keys if key not in have]


def look_up(index: Index, space: Space, keys: Sequence[int]) -> tuple[list[Wanted], dict[int, "np.ndarray"]]:
    """The passages, and by digest the vectors that this embedder has already made of their texts."""
    from engine.library.store.lance import among, matrix

    catalogue, table = index.catalogue, editions.table(index.catalogue)
    if not (keys and table):
        return [], {}
    found = {
        row["key"]: Wanted(**row) for row in index.lance.rows(table, Wanted._fields, among("key", keys)).to_pylist()
    }
    wanted, numbers = [found[key] for key in keys if key in found], {key >> ORDINAL_BITS for key in keys}
    if len(wanted) < len(keys) and _alive(catalogue, numbers) == numbers:
        raise damaged_index(catalogue.folder)
    made: dict[int, np.ndarray] = {}
    for row in catalogue.rows("SELECT * FROM spaces WHERE fingerprint = ? AND dimensions", space.fingerprint):
        if wanted:
            same = index.lance.rows(
                Space(*row).table, ["digest", "vector"], among("digest", {w.digest for w in wanted})
            )
            made.update(zip(same["digest"].to_pylist(), matrix(same), strict=True))
    return wanted, made


def add(index: Index, space: Space, wanted: Sequence[Wanted], made: Mapping[int, "np.ndarray"]) -> bool:
    """Says whether any was stored: an erasure may have taken the passages meanwhile."""
    import numpy as np

    alive = _alive(index.catalogue, {one.key >> ORDINAL_BITS for one in wanted})
    wanted = [one for one in wanted if one.key >> ORDINAL_BITS in alive]
    if not wanted:
        return False
    stacked = np.stack([made[one.digest] for one in wanted])
    if not space.dimensions:
        index.lance.create(space.table, stacked.shape[1])
        with index.catalogue.writing() as db:
            db.execute("UPDATE spaces SET dimensions = ? WHERE number = ?", [stacked.shape[1], space.number])
            db.execute("UPDATE library SET tick = tick + 1")
    index.lance.add_vectors(space.table, [one.key for one in wanted], [one.digest for one in wanted], stacked)
    return True


def note_filled(catalogue: Catalogue, space: Space, shares: Mapping[int, float]) -> None:
    """Record the share of each edition's passages that has its vectors."""
    whole = listed(edition for edition, share in shares.items() if share == 1)
    with catalogue.writing() as db:
        db.execute(f"UPDATE editions SET filled = ? WHERE number {AMONG}", [space.number, whole])
        db.execute(
            "UPDATE documents SET state = iif(pending, state, 'complete'), revision = revision + 1,"
            f" progress = iif(pending, progress, 1) WHERE {_NEWEST} {AMONG}",
            [whole],
        )
        db.executemany(
            "UPDATE documents SET progress = ? WHERE edition = ? AND state = 'searchable' AND NOT pending",
            [(share, edition) for edition, share in shares.items() if 0 < share < 1],
        )


def tidy(index: Index, space: Space, slack: float) -> None:
    index.lance.tidy(space.table, slack)


def _alive(catalogue: Catalogue, numbers: Collection[int]) -> set[int]:
    return set(catalogue.column(f"SELECT number FROM editions WHERE number {AMONG}", listed(numbers)))
