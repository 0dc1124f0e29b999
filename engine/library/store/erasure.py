"""Removing documents so that nothing of them is left in the library's folder.

One commit takes them out of the catalogue and notes that an erasure is under way. The scrubbing that follows can be
repeated safely, and is, at each start, until the note is cleared.
"""

import secrets
from collections.abc import Collection

from engine.library.indexing import sweeping, versions
from engine.library.library import Library
from engine.library.records import Removal
from engine.library.store.catalogue import AMONG, Catalogue, listed
from engine.library.store.conversations import forget_documents
from engine.library.store.folder import DAMAGED, INDEX, ORIGINALS, Damaged, storing, sync_folder
from engine.library.store.tables import drop_rows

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
    cells = catalogue.value(f"SELECT count(*) FROM cells WHERE document {AMONG}", among)
    return Removal(named, len(going) - named, pages, answers, conversations, cells)


def withdraw(catalogue: Catalogue, going: Collection[str]) -> None:
    among = [listed(going)]
    with catalogue.writing() as db:
        files = db.execute(f"SELECT path, stamp FROM paths WHERE NOT gone AND document {AMONG}", among).fetchall()
        db.executemany("INSERT OR IGNORE INTO dismissed VALUES (?)", [[versions.dismissal(*file)] for file in files])
        forget_documents(db, going)
        drop_rows(db, going)
        db.execute(f"DELETE FROM documents WHERE id {AMONG}", among)
        db.execute("UPDATE library SET erasing = 'everything'")


def finish(library: Library) -> None:
    """Scrub whatever an erasure has left. Needs the crew's locks."""
    catalogue = library.catalogue
    erasing = catalogue.value("SELECT erasing FROM library")
    if erasing is None:
        return
    if erasing == "everything":
        sweeping.drop_unused_copies(library)  # First, since it makes room on a full disk.
        try:
            _rewrite_index(library)
        except Damaged:
            forget_index(catalogue)
        sweeping.drop_unused_tables(library)
        with storing(library.folder):
            (library.folder / DAMAGED).unlink(missing_ok=True)
            sync_folder(library.folder / ORIGINALS)
            sync_folder(library.folder / INDEX)
        catalogue.write("UPDATE library SET erasing = 'catalogue'")
    catalogue.scrub()
    catalogue.write("UPDATE library SET erasing = NULL")


def forget_index(catalogue: Catalogue) -> None:
    """Let go of every passage and vector. The indexer makes them again from the stored pages."""
    with catalogue.writing() as db:
        db.execute(
            "UPDATE documents SET state = 'queued', progress = 0, edition = NULL, next_edition = NULL, recut = 0"
            " WHERE state IN ('searchable', 'complete')"
        )
        db.execute("DELETE FROM editions")
        db.execute("DELETE FROM spaces")
        db.execute("UPDATE library SET passages = NULL, tick = tick + 1")


def _rewrite_index(library: Library) -> None:
    """Copy what stays into new tables. Deleting rows would leave them in old versions and in the index files."""
    catalogue = library.catalogue
    unused = catalogue.column(sweeping.UNUSED_EDITIONS)
    staying = set(catalogue.column("SELECT number FROM editions")) - set(unused)
    if not staying:
        forget_index(catalogue)
        return
    from engine.library.store.lance import visible

    names = {}
    for table, space in sweeping.tables(catalogue).items():
        name = names[space] = secrets.token_hex(4)
        copy = f"vectors-{name}" if space else f"passages-{name}"
        library.index.lance.copy(table, copy, visible(max(staying), unused), space.dimensions if space else None)
    with catalogue.writing() as db:
        db.execute("UPDATE library SET passages = ?, tick = tick + 1", [f"passages-{names.pop(None)}"])
        db.executemany("UPDATE spaces SET name = ? WHERE number = ?", [(n, s.number) for s, n in names.items() if s])
        db.execute(f"DELETE FROM editions WHERE number {AMONG}", [listed(unused)])
