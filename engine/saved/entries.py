"""The entries of chronologies and reviews as they are kept: the machine's, with a person's laid on top."""

from collections.abc import Collection
from dataclasses import replace

import msgspec

from engine.library.library import Library
from engine.library.store.conversations import as_json
from engine.library.store.entries import EntryRows
from engine.records import Entry
from engine.saved.citations import relocated


class KeptEntries:
    def __init__(self, library: Library) -> None:
        self._library, self._rows = library, EntryRows(library.catalogue)

    def of(self, documents: Collection[str]) -> dict[str, Entry]:
        """By key."""
        found = [msgspec.json.decode(body, type=Entry) for body in self._rows.of(documents)]
        return {one.key: one for one in relocated(found, self._library)}

    def put(self, entry: Entry) -> None:
        """It must hold no words but its own document's, with which it is erased."""
        own = tuple(one for one in entry.citations if one.document_id == entry.document_id)
        by_person = entry.corrected or entry.checked
        self._rows.put(entry.document_id, entry.key, by_person, as_json(replace(entry, citations=own)))

    def review(self, entry: Entry) -> Entry | None:
        """Keeps a corrected or checked entry. Anything else returns to the machine's. Gives what stands now."""
        if entry.corrected or entry.checked:
            self.put(replace(entry, note="") if entry.date else entry)  # An event's note may name other documents.
        else:
            self._rows.drop([entry.key], by_person=True)
        return self.of([entry.document_id]).get(entry.key)

    def clear(self, keys: Collection[str]) -> None:
        """So that they are read again. What a person corrected or checked stays."""
        self._rows.drop(keys, by_person=False)
