"""Writing passages to the index. They go in unseen, under edition numbers that a later commit shows."""

import secrets
import sqlite3
from collections.abc import Sequence

from engine.library.store.catalogue import Catalogue
from engine.library.store.index import Index
from engine.library.store.page_rows import PassageRow


def table(catalogue: Catalogue) -> str | None:
    return catalogue.value("SELECT passages FROM library")


def create_table(index: Index) -> str:
    name = f"passages-{secrets.token_hex(4)}"
    index.lance.create(name)
    index.catalogue.write("UPDATE library SET passages = ?, tick = tick + 1", name)
    return name


def add(index: Index, cuttings: Sequence[tuple[str, Sequence[PassageRow]]]) -> list[int]:
    """An edition for each chunker's name and passages."""
    if not cuttings:
        return []
    # The numbers are committed first, so that rows left by a crash belong to an edition known to be unused.
    with index.catalogue.writing() as db:
        statement = "INSERT INTO editions (passages, chunker) VALUES (?, ?)"
        numbers = [db.execute(statement, [len(rows), chunker]).lastrowid or 0 for chunker, rows in cuttings]
    editions = [(number, rows) for number, (_, rows) in zip(numbers, cuttings, strict=True)]
    index.lance.add_passages(table(index.catalogue) or create_table(index), editions)
    return numbers


def tidy(index: Index, slack: float) -> None:
    if name := table(index.catalogue):
        index.lance.tidy(name, slack)


def forget_all(catalogue: Catalogue) -> None:
    """Let go of every passage and vector. The indexer makes them again from the stored pages."""
    with catalogue.writing() as db:
        forget_in(db)


def forget_in(db: sqlite3.Connection) -> None:
    db.execute(
        "UPDATE documents SET state = 'queued', progress = 0, edition = NULL, next_edition = NULL, recut = 0"
        " WHERE state IN ('searchable', 'complete')"
    )
    db.execute("DELETE FROM editions")
    db.execute("DELETE FROM spaces")
    db.execute("DELETE FROM index_tables")
    db.execute("UPDATE library SET passages = NULL, tick = tick + 1")
