"""Taking files in: a copy of each first, then its entry in the catalogue, a batch at a time."""

import time
from collections.abc import Iterable, Iterator

from engine.library.indexing import versions
from engine.library.indexing.threads import Crew
from engine.library.indexing.walking import NO_SUCH_FILE, File, Skipped, unreachable
from engine.library.library import Library
from engine.library.records import Added
from engine.library.store import originals
from engine.library.store.folder import ORIGINALS, storing, sync_folder

_BATCH_SECONDS = 0.25  # Reading starts this soon, and a folder of small files does not cost a commit each.


def take_in(library: Library, crew: Crew, found: Iterable[File | Skipped]) -> Added:
    ids: dict[str, bool] = {}
    skipped: list[Skipped] = []
    remaining = iter(found)
    while not crew.closing.is_set():
        # Held from the copy to the entry, or a sweep in between would take the copy for a stray.
        with crew.intake:
            batch = list(_copied(library, remaining))
            if not batch:
                break
            with storing(library.folder):
                sync_folder(library.folder / ORIGINALS)
            with library.catalogue.writing() as db:
                for item in batch:
                    if isinstance(item, Skipped):
                        skipped.append(item)
                        if item.reason != NO_SUCH_FILE:  # A mistyped name is told once, and not listed for ever.
                            db.execute("INSERT OR REPLACE INTO skipped VALUES (?, ?)", [item.key, item.reason])
                    else:
                        ids.setdefault(versions.id_for(item[1]), versions.place(db, *item))
        crew.wake()
    known = tuple(document for document, had in ids.items() if had)
    return Added(tuple(ids), known, tuple((item.key, item.reason) for item in skipped))


def _copied(library: Library, found: Iterator[File | Skipped]) -> Iterator[tuple[File, str] | Skipped]:
    began = time.monotonic()
    for item in found:
        try:
            yield item if isinstance(item, Skipped) else (item, originals.keep(library.folder, item.path))
        except originals.SourceError as failure:
            assert isinstance(item, File)
            yield unreachable(item.path, failure.error)
        if time.monotonic() - began > _BATCH_SECONDS:
            return
