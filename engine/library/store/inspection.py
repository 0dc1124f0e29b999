"""Looking for damage in each part of a library. Nothing here writes."""

import collections
import zlib

import msgspec

from engine.library.records import Document
from engine.library.store import pages
from engine.library.store.catalogue import Catalogue
from engine.library.store.folder import Damaged
from engine.library.store.index import Index
from engine.library.store.page_rows import unpack
from engine.library.store.vectors import working_space


def catalogue_sound(catalogue: Catalogue) -> bool:
    try:
        if catalogue.key and not catalogue.authentic():
            return False
        return catalogue.column("PRAGMA integrity_check") == ["ok"] and not catalogue.rows("PRAGMA foreign_key_check")
    except Damaged:
        return False


def pages_sound(catalogue: Catalogue, document: Document) -> bool:
    try:
        return len([unpack(row).number for row in pages.every(catalogue, document.id)]) == document.pages
    except (zlib.error, msgspec.MsgspecError):
        return False


def index_sound(index: Index) -> bool:
    """Whether every row can be read, each document has all its rows once, and both kinds of search answer."""
    while True:
        before = index.snapshots.now()
        try:
            sound = _index_sound(index)
        except Damaged:
            sound = False
        after = index.snapshots.now()
        # A writer in another process may have withdrawn what was being counted.
        if sound or (after.table == before.table and after.space == before.space and after.editions == before.editions):
            return sound


def _index_sound(index: Index) -> bool:
    seen, working = index.snapshots.now(), working_space(index.catalogue)
    expected = {edition: count for edition, count in seen.editions.values() if count}
    if not expected:
        return None not in seen.owners
    filled = index.catalogue.column("SELECT number FROM editions WHERE filled = ?", working.number if working else 0)
    lance = index.lance
    if seen.table is None:
        return False
    passages = lance.census(seen.table)
    if any(passages[edition] != count for edition, count in expected.items()):
        return False
    sample = lance.first(seen.table)
    if (terms := sample["terms"].split()) and not len(lance.matching(seen.table, terms, 1, None)):
        return False
    for space in {seen.space, working} - {None}:
        assert space
        vectors = lance.census(space.table) if space.dimensions else collections.Counter()
        whole = expected.keys() & filled if space == working else ()
        if any(vectors[e] > count for e, count in expected.items()) or any(vectors[e] != expected[e] for e in whole):
            return False
        if vectors and not len(lance.nearest(space.table, lance.first(space.table)["vector"], 1, None, exact=False)):
            return False
    return True
