"""A document's way through reading: what waits, and each change of state."""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import msgspec

from engine.library.store import pages, versions
from engine.library.store.catalogue import AMONG, Catalogue, listed, storable
from engine.library.store.page_rows import READING_VERSION, Cutting, PageRow
from engine.library.store.schema import TO_READ
from engine.library.store.snapshot import STILL_LOCKED

_TO_RECOGNISE = "pending > 0 AND state = 'searchable' AND retired IS NULL AND NOT recut AND NOT reread"
_UNREAD = "progress = 0, pages = 0, pending = 0, edition = NULL, next_edition = NULL, recut = 0, reread = 0"


class Task(NamedTuple):
    file: str
    stored: bool  # It has all its pages, so that cutting them again will do, unless...
    reread: bool  # ...the file is to be read again.


def any_to_read(catalogue: Catalogue) -> bool:
    return bool(catalogue.value(f"SELECT 1 FROM documents WHERE {TO_READ} LIMIT 1"))


def to_read(catalogue: Catalogue) -> list[str]:
    """Those that are not in search at all come before those that are only being read again."""
    return catalogue.column(f"SELECT id FROM documents WHERE {TO_READ} ORDER BY reread, number")


def task(catalogue: Catalogue, document: str) -> Task | None:
    rows = catalogue.rows(f"SELECT file, pages, reread FROM documents WHERE id = ? AND {TO_READ}", document)
    return next((Task(file, bool(count), bool(reread)) for file, count, reread in rows), None)


def to_recognise(catalogue: Catalogue) -> list[str]:
    return catalogue.column(f"SELECT id FROM documents WHERE {_TO_RECOGNISE} ORDER BY revision")


def requeue_interrupted(catalogue: Catalogue) -> None:
    catalogue.write("UPDATE documents SET state = 'queued', progress = 0 WHERE state = 'reading'")


def requeue_failed(catalogue: Catalogue, ids: Iterable[str]) -> None:
    catalogue.write(
        f"UPDATE documents SET state = 'queued', error = NULL WHERE id {AMONG} AND state IN ('failed', 'locked')",
        listed(ids),
    )


def reread(catalogue: Catalogue, ids: Collection[str]) -> None:
    """Their present pages and passages serve until the new ones are published."""
    catalogue.write(f"UPDATE documents SET reread = 1, error = NULL WHERE id {AMONG} AND pages", listed(ids))
    requeue_failed(catalogue, ids)


def discard_reading(catalogue: Catalogue, ids: Collection[str]) -> None:
    """For stored pages that are damaged, and cannot serve meanwhile."""
    with catalogue.writing() as db:
        for document in ids:
            pages.keep_earlier(db, document)
        db.execute(f"UPDATE documents SET state = 'queued', {_UNREAD} WHERE id {AMONG}", [listed(ids)])


def recut(db: sqlite3.Connection, document: str) -> None:
    db.execute("UPDATE documents SET recut = 1 WHERE id = ? AND pages", [document])


def store_read_so_far(db: sqlite3.Connection, document: str, rows: Sequence[PageRow], progress: float) -> None:
    pages.put(db, document, pages.SHOWN, rows)
    db.execute("UPDATE documents SET state = 'reading', progress = ? WHERE id = ?", [progress, document])


def store_recognised(db: sqlite3.Connection, document: str, row: PageRow, progress: float) -> None:
    pages.put(db, document, pages.RECOGNISED, [row])
    db.execute("UPDATE documents SET progress = ? WHERE id = ?", [progress, document])


def take_reading(db: sqlite3.Connection, document: str, rows: Sequence[PageRow], cutting: Cutting) -> None:
    """The file has been read, for the first time or again."""
    if db.execute("SELECT pages FROM documents WHERE id = ?", [document]).fetchone()[0]:
        pages.keep_earlier(db, document)
    pages.replace_all(db, document, rows, cutting)
    db.execute("UPDATE documents SET reading = ?, reread = 0, error = NULL WHERE id = ?", [READING_VERSION, document])


def hold(db: sqlite3.Connection, document: str, edition: int) -> bool:
    """Keep the edition back until a rebuild ends, unless the document has no other to show."""
    statement = "UPDATE documents SET next_edition = ?, recut = 0 WHERE id = ? AND edition IS NOT NULL"
    return bool(db.execute(statement, [edition, document]).rowcount)


def show(db: sqlite3.Connection, document: str, cutting: Cutting, edition: int) -> None:
    report, card = (msgspec.json.encode(part).decode() for part in (cutting.report, cutting.card))
    db.execute(
        "UPDATE documents SET state = 'searchable', progress = 0, pages = ?, pending = ?, report = ?, card = ?,"
        " edition = ?, next_edition = NULL, recut = 0 WHERE id = ?",
        [
            cutting.pages,
            len({*cutting.report.pending, *cutting.report.figures_pending}),
            report,
            card,
            edition,
            document,
        ],
    )
    versions.take_over(db, document)


def fail(db: sqlite3.Connection, document: str, state: str, reason: str) -> None:
    db.execute("DELETE FROM pages WHERE document = ?", [document])
    db.execute(
        f"UPDATE documents SET state = ?, error = ?, report = '{{}}', reading = ?, {_UNREAD} WHERE id = ?",
        [state, storable(reason), READING_VERSION, document],
    )


def keep_reading(db: sqlite3.Connection, document: str, state: str, reason: str) -> None:
    """Reading it again has failed, which must not cost what was read before."""
    error = STILL_LOCKED if state == "locked" else f"It could not be read again, and keeps its earlier text. {reason}"
    db.execute("UPDATE documents SET reread = 0, error = ? WHERE id = ?", [storable(error), document])
