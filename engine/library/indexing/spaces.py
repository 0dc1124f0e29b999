"""Which embedder and chunker the library uses, and how it moves to others without search noticing."""

import secrets
import sqlite3
from typing import TYPE_CHECKING

from engine.library.indexing.jobs import Chunker
from engine.library.store.catalogue import Catalogue
from engine.library.store.snapshot import Space

if TYPE_CHECKING:
    from models.store.installed import Model, ModelStore

_TOKENS_WITHOUT_A_MODEL = 256  # What the default embedder reads.
NEWEST_EDITION = "coalesce(next_edition, edition)"


def working_space(catalogue: Catalogue) -> Space | None:
    """Where new vectors go: the space being built, if there is one."""
    rows = catalogue.rows("SELECT * FROM spaces ORDER BY role = 'next' DESC LIMIT 1")
    return Space(*rows[0]) if rows else None


def model_of(space: Space, store: "ModelStore") -> "Model | None":
    return next((m for m in store.installed() if (m.name, m.fingerprint) == (space.embedder, space.fingerprint)), None)


def chunker_for(model: "Model | None") -> Chunker:
    from engine.reading.passages import CHUNKER_VERSION

    if model is None:
        return Chunker(f"{CHUNKER_VERSION}/{_TOKENS_WITHOUT_A_MODEL}", None, _TOKENS_WITHOUT_A_MODEL)
    return Chunker(f"{CHUNKER_VERSION}/{model.max_tokens}/{model.name}", model.tokenizer, model.max_tokens)


def current_chunker(catalogue: Catalogue, store: "ModelStore") -> Chunker:
    space = working_space(catalogue)
    return chunker_for(model_of(space, store) if space else store.chosen("embedder"))


def open_space(db: sqlite3.Connection, model: "Model") -> None:
    """Start on vectors from this model. Those that search uses now, if any, serve until the new ones are whole."""
    db.execute("DELETE FROM spaces WHERE role = 'next' OR dimensions IS NULL")
    role = "next" if db.execute("SELECT 1 FROM spaces").fetchone() else "active"
    db.execute(
        "INSERT INTO spaces VALUES (NULL, ?, ?, ?, ?, NULL)",
        [secrets.token_hex(4), role, model.name, model.fingerprint],
    )
    db.execute("UPDATE documents SET next_edition = NULL WHERE next_edition IS NOT NULL")
    db.execute(
        "UPDATE documents SET recut = 1 WHERE edition IN (SELECT number FROM editions WHERE chunker != ?)",
        [chunker_for(model).name],
    )


def switch(db: sqlite3.Connection) -> None:
    """End a rebuild: the new passages and vectors take over together."""
    db.execute("DELETE FROM spaces WHERE role = 'active'")
    db.execute("UPDATE spaces SET role = 'active'")
    db.execute(f"UPDATE documents SET edition = {NEWEST_EDITION}, next_edition = NULL, revision = revision + 1")
    db.execute("UPDATE documents SET state = 'searchable' WHERE retired IS NOT NULL AND state = 'complete'")
    db.execute("UPDATE library SET tick = tick + 1")


def why_stale(catalogue: Catalogue, store: "ModelStore") -> str | None:
    space, chosen = working_space(catalogue), store.chosen("embedder")
    if space is None or chosen is None:
        return None
    if (space.embedder, space.fingerprint) != (chosen.name, chosen.fingerprint) and space.dimensions:
        built = "another copy of it" if space.embedder == chosen.name else space.embedder
        return f"You have chosen {chosen.name}, and this library was indexed with {built}. Rebuild the index to use it."
    other = f"SELECT 1 FROM documents JOIN editions e ON e.number = {NEWEST_EDITION} WHERE chunker != ?"
    if catalogue.value(f"{other} AND retired IS NULL AND NOT recut LIMIT 1", chunker_for(chosen).name):
        return "This version of Stackroom divides documents into passages differently. Rebuild the index to use that."
    return None
