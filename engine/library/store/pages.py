"""The stored pages. A page may have more than one row while it waits for OCR; `fresh` tells them apart."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator

from engine.library.store.catalogue import AMONG, Catalogue, listed
from engine.library.store.page_rows import Cutting, PageRow

SHOWN = 0
RECOGNISED = 1  # Replaces the page shown once its passages are indexed.
BARE = 2  # What OCR starts from, while the page shown still holds what an earlier release recognised.

_PAGES_AT_ONCE = 64  # Keeps memory flat and the read connection free while a long document is gone through.
_ROWS = "SELECT number, text, layout, words"
_SHOWN = "FROM pages WHERE document = ?1 AND fresh = 0 AND number <= (SELECT pages FROM documents WHERE id = ?1)"
_CITING = ("mentions", "cells", "reviews", "note_sources", "entries")


def some(catalogue: Catalogue, document: str, numbers: Iterable[int]) -> list[PageRow]:
    rows = catalogue.rows(f"{_ROWS} {_SHOWN} AND number {AMONG} ORDER BY number", document, listed(numbers))
    return [PageRow(*row) for row in rows]


def every(catalogue: Catalogue, document: str) -> Iterator[PageRow]:
    query, last = f"{_ROWS} {_SHOWN} AND number > ?2 ORDER BY number LIMIT {_PAGES_AT_ONCE}", 0
    while rows := catalogue.rows(query, document, last):
        yield from (PageRow(*row) for row in rows)
        last = rows[-1]["number"]


def texts(catalogue: Catalogue, document: str) -> list[str]:
    return catalogue.column(f"SELECT text {_SHOWN} ORDER BY number", document)


def to_cut(catalogue: Catalogue, document: str) -> tuple[list[PageRow], list[int]]:
    """The newest row of each page, less its words, and the numbers of those that are not shown yet."""
    query = "SELECT fresh, number, text, layout FROM pages WHERE document = ? AND fresh != ? ORDER BY fresh, number"
    stored = catalogue.rows(query, document, BARE)
    newest = {row["number"]: PageRow(*row[1:]) for row in stored}
    return list(newest.values()), [row["number"] for row in stored if row["fresh"]]


def recognised(catalogue: Catalogue, document: str) -> set[int]:
    return set(catalogue.column("SELECT number FROM pages WHERE document = ? AND fresh = ?", document, RECOGNISED))


def to_recognise(catalogue: Catalogue, document: str, number: int) -> PageRow | None:
    query = f"{_ROWS} FROM pages WHERE document = ? AND fresh IN (?, ?) AND number = ? ORDER BY fresh DESC"
    return next((PageRow(*row) for row in catalogue.rows(query, document, SHOWN, BARE, number)), None)


def put(db: sqlite3.Connection, document: str, kind: int, rows: Iterable[PageRow]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO pages (document, fresh, number, text, layout, words) VALUES (?, ?, ?, ?, ?, ?)",
        [(document, kind, *row) for row in rows],
    )


def replace_all(db: sqlite3.Connection, document: str, rows: Iterable[PageRow], cutting: Cutting) -> None:
    """`rows` are those of the new reading that are not stored yet."""
    db.execute("DELETE FROM pages WHERE document = ? AND (fresh OR number > ?)", [document, cutting.pages])
    put(db, document, SHOWN, rows)
    put(db, document, BARE, cutting.bare)


def show_recognised(db: sqlite3.Connection, document: str, numbers: Collection[int]) -> None:
    these = f"WHERE document = ? AND fresh = ? AND number {AMONG}"
    db.execute(f"UPDATE OR REPLACE pages SET fresh = 0 {these}", [document, RECOGNISED, listed(numbers)])
    db.execute(f"DELETE FROM pages {these}", [document, BARE, listed(numbers)])


def keep_earlier(db: sqlite3.Connection, document: str) -> None:
    """Call before the pages are replaced."""
    cited = any(db.execute(f"SELECT 1 FROM {table} WHERE document = ?", [document]).fetchone() for table in _CITING)
    db.execute(
        f"INSERT OR IGNORE INTO earlier_pages SELECT document, number, iif(?2, text, '') {_SHOWN}", [document, cited]
    )


def read_again(catalogue: Catalogue, document: str) -> bool:
    return bool(catalogue.value("SELECT 1 FROM earlier_pages WHERE document = ? LIMIT 1", document))


def earlier_text(catalogue: Catalogue, document: str, number: int) -> str:
    return catalogue.value("SELECT text FROM earlier_pages WHERE document = ? AND number = ?", document, number) or ""
