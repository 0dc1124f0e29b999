"""Removing documents so that nothing of them is left in the library's folder.

One commit takes them out of the catalogue and notes that an erasure is under way. The scrubbing that follows can be
repeated safely, and is, at each start, until the note is cleared.
"""

import contextlib
import os
import secrets
from collections.abc import Collection, Iterator

from engine.library.records import Removal
from engine.library.store import editions, marks, sweeping, watched
from engine.library.store.catalogue import AMONG, Catalogue, listed
from engine.library.store.conversations import forget_documents
from engine.library.store.folder import DAMAGED, INDEX, ORIGINALS, Damaged, storing, sync_folder
from engine.library.store.index import Index
from engine.library.store.sealed import Tampered
from engine.library.store.tables import drop_rows
from engine.library.store.versions import Place

# An earlier version that is still some other file's content is a document in its own right, and stays.
_WITH_VERSIONS = f"""
WITH RECURSIVE going (id) AS (
    SELECT id FROM documents WHERE id {AMONG}
    UNION SELECT older FROM versions JOIN going ON newer = going.id
    WHERE NOT EXISTS (SELECT 1 FROM paths WHERE document = older AND NOT gone)
) SELECT id FROM going
"""


def with_versions(catalogue: Catalogue, ids: Collection[str]) -> set[str]:
    return set(catalogue.column(_WITH_VERSIONS, listed(ids)))


def foresee(catalogue: Catalogue, ids: Collection[str]) -> Removal:
    going = with_versions(catalogue, ids)
    named, among = len(going & set(ids)), listed(going)
    ((answers, conversations),) = catalogue.rows(
        "SELECT count(*), count(DISTINCT conversation) FROM answers"
        f" WHERE number IN (SELECT answer FROM mentions WHERE quoted AND document {AMONG})",
        among,
    )
    pages = int(catalogue.value(f"SELECT total(pages) FROM documents WHERE id {AMONG}", among))
    cells, notes, reviews = (
        catalogue.value(f"SELECT count({what}) FROM {table} WHERE document {AMONG}", among)
        for what, table in (("*", "cells"), ("DISTINCT note", "note_sources"), ("*", "reviews"))
    )
    return Removal(named, len(going) - named, pages, answers, conversations, cells, notes, reviews)


def withdraw(catalogue: Catalogue, going: Collection[str]) -> None:
    among, signs = [listed(going)], list(_marks(catalogue, going))
    with catalogue.writing() as db:
        query = f"SELECT archive, max(stamp) FROM paths WHERE archive IS NOT NULL AND document {AMONG} GROUP BY archive"
        archives = db.execute(query, among).fetchall()
        marks.put(db, signs)
        forget_documents(db, going)
        drop_rows(db, going)
        db.execute(f"DELETE FROM documents WHERE id {AMONG}", among)
        for archive, stamp in archives:  # With its last document go the names of the members that were skipped.
            if not db.execute("SELECT 1 FROM paths WHERE archive = ?", [archive]).fetchone():
                watched.unskip_under(db, os.path.join(archive, ""))
                marks.put(db, [marks.of_place(Place(archive, stamp, ""))])
        db.execute("UPDATE library SET erasing = 'everything'")


def _marks(catalogue: Catalogue, going: Collection[str]) -> Iterator[str]:
    """What keeps a watched folder from adding them again."""
    for document, name, checksum in catalogue.rows(
        f"SELECT id, file, checksum FROM documents WHERE id {AMONG}", listed(going)
    ):
        rows = catalogue.rows(
            "SELECT path, stamp, device, archive FROM paths WHERE document = ? AND (archive IS NOT NULL OR NOT gone)",
            document,
        )
        files = [Place(*row) for row in rows]
        for file in files:
            if not file.archive:
                yield from (marks.of_place(file), marks.of_stamp(file), marks.of_stamp(file, checksum))
        message = None
        if name.lower().endswith(".eml"):
            with contextlib.suppress(OSError, Tampered):
                message = catalogue.originals.get(checksum).read_bytes()
        if message or any(file.archive for file in files):
            yield from marks.of_member(name, checksum, message)


def unfinished(catalogue: Catalogue) -> str | None:
    """What is left to scrub."""
    return catalogue.value("SELECT erasing FROM library")


def finish(index: Index) -> None:
    """Scrub whatever an erasure has left. Needs the indexer's locks."""
    catalogue = index.catalogue
    erasing = unfinished(catalogue)
    if erasing is None:
        return
    if erasing == "everything":
        sweeping.drop_unused_copies(catalogue)  # First, since it makes room on a full disk.
        try:
            _rewrite_index(index)
        except Damaged:
            editions.forget_all(catalogue)
        sweeping.drop_unused_tables(index)
        with storing(catalogue.folder):
            (catalogue.home / DAMAGED).unlink(missing_ok=True)
            for part in (ORIGINALS,) if catalogue.key else (ORIGINALS, INDEX):
                sync_folder(catalogue.home / part)
        catalogue.write("UPDATE library SET erasing = 'catalogue'")
    catalogue.scrub()
    catalogue.write("UPDATE library SET erasing = NULL")


def _rewrite_index(index: Index) -> None:
    """Copy what stays into new tables. Deleting rows would leave them in old versions and in the index files."""
    catalogue = index.catalogue
    unused = catalogue.column(sweeping.UNUSED_EDITIONS)
    staying = set(catalogue.column("SELECT number FROM editions")) - set(unused)
    if not staying:
        editions.forget_all(catalogue)
        index.forget_tables()
        return
    if catalogue.key:  # Its rows are the catalogue's, which is rewritten next.
        for table in sweeping.tables(catalogue):
            index.lance.delete(table, unused)
        catalogue.write(f"DELETE FROM editions WHERE number {AMONG}", listed(unused))
        index.forget_tables()
        return
    names = {}
    for table, space in sweeping.tables(catalogue).items():
        name = names[space] = secrets.token_hex(4)
        copy = f"vectors-{name}" if space else f"passages-{name}"
        index.lance.copy(table, copy, staying, space.dimensions if space else None)
    with catalogue.writing() as db:
        db.execute("UPDATE library SET passages = ?, tick = tick + 1", [f"passages-{names.pop(None)}"])
        db.executemany("UPDATE spaces SET name = ? WHERE number = ?", [(n, s.number) for s, n in names.items() if s])
        db.execute(f"DELETE FROM editions WHERE number {AMONG}", [listed(unused)])
