"""Dropping what the catalogue no longer points to. Every function here needs the indexer's locks."""

from engine.library.store import ownership, remains
from engine.library.store.catalogue import AMONG, Catalogue, listed
from engine.library.store.folder import INDEX, ORIGINALS, SCRATCH, make_private, require_hard_links, storing
from engine.library.store.index import Index
from engine.library.store.snapshot import Space

UNUSED_EDITIONS = """
SELECT number FROM editions EXCEPT SELECT edition FROM documents EXCEPT SELECT next_edition FROM documents
"""


def tables(catalogue: Catalogue) -> dict[str, Space | None]:
    """The LanceDB tables in use: the passages, and each space that has vectors."""
    passages = catalogue.column("SELECT passages FROM library WHERE passages IS NOT NULL")
    filled = [Space(*row) for row in catalogue.rows("SELECT * FROM spaces WHERE dimensions")]
    return dict.fromkeys(passages) | {space.table: space for space in filled}


def make_parts(catalogue: Catalogue) -> None:
    with storing(catalogue.folder):
        for part in (ORIGINALS, SCRATCH) if catalogue.key else (ORIGINALS, INDEX, SCRATCH):
            make_private(catalogue.home / part)


def prepare(catalogue: Catalogue) -> None:
    """Make the folder ready for a writer, less what an earlier one left half done."""
    remains.clear(catalogue.folder)
    make_parts(catalogue)
    drop_unused_copies(catalogue)
    if not catalogue.key:
        with storing(catalogue.folder):
            require_hard_links(catalogue.folder)


def drop_unused_editions(index: Index) -> None:
    """Call when embedding is done, because until then their vectors may be of use again."""
    index.catalogue.write(  # A retired document that comes back is cut again from its stored pages.
        "UPDATE documents SET edition = NULL, next_edition = NULL, state = 'queued'"
        " WHERE retired IS NOT NULL AND edition IS NOT NULL"
    )
    if unused := index.catalogue.column(UNUSED_EDITIONS):
        for name in tables(index.catalogue):
            index.lance.delete(name, unused)
        index.catalogue.write(f"DELETE FROM editions WHERE number {AMONG}", listed(unused))


def drop_uncited_versions(catalogue: Catalogue) -> bool:
    """Or a watched file would cost its size each time it is saved. Call at the start, when no answer is under way."""
    uncited = catalogue.column(
        "SELECT id FROM documents WHERE retired = 'superseded' EXCEPT SELECT document FROM mentions"
        " EXCEPT SELECT value FROM question_tables, json_each(documents)"
        " EXCEPT SELECT document FROM note_sources EXCEPT SELECT document FROM reviews"
        " EXCEPT SELECT document FROM entries WHERE by_person"
    )
    if uncited:
        with catalogue.writing() as db:
            for document in uncited:
                db.execute(  # Erasure must still find the versions before it.
                    "INSERT OR IGNORE INTO versions SELECT a.newer, b.older FROM versions a, versions b"
                    " WHERE a.older = ?1 AND b.newer = ?1",
                    [document],
                )
                db.execute("DELETE FROM documents WHERE id = ?", [document])
    return bool(uncited)


def drop_unused_tables(index: Index) -> None:
    used = tables(index.catalogue)
    if unused := set(index.catalogue.column("SELECT name FROM index_tables")) - used.keys():
        index.catalogue.write(f"DELETE FROM index_tables WHERE name {AMONG}", listed(unused))
    with storing(index.catalogue.folder):
        for path in ownership.own(index.catalogue.home, INDEX):
            if path.stem not in used:
                index.forget_tables()
                ownership.delete(path)


def drop_unused_copies(catalogue: Catalogue) -> None:
    catalogue.originals.drop_all_but(catalogue.column("SELECT checksum FROM documents"))
    with storing(catalogue.folder):
        for path in ownership.own(catalogue.home, SCRATCH):
            ownership.delete(path)
