"""What has been read for chronologies and reviews, and the playbooks. An entry is JSON text here."""

import json
from collections.abc import Collection, Sequence

from engine.library.store.catalogue import AMONG, Catalogue, listed, storable
from engine.library.store.conversations import as_json, erase_rows


class EntryRows:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def of(self, documents: Collection[str]) -> list[str]:
        """A person's come after the machine's."""
        query = f"SELECT body FROM entries WHERE document {AMONG} ORDER BY by_person"
        return self._catalogue.column(query, listed(documents))

    def put(self, document: str, key: str, by_person: bool, body: str) -> None:
        """Keeps nothing if the document was erased meanwhile."""
        statement = "INSERT OR REPLACE INTO entries SELECT id, ?, ?, ? FROM documents WHERE id = ?"
        self._catalogue.write(statement, key, by_person, body, document)

    def drop(self, keys: Collection[str], by_person: bool) -> None:
        self._catalogue.write(f"DELETE FROM entries WHERE key {AMONG} AND by_person = ?", listed(keys), by_person)

    def playbooks(self) -> dict[str, tuple[str, ...]]:
        rows = self._catalogue.rows("SELECT name, rules FROM playbooks ORDER BY casefold(name)")
        return {name: tuple(json.loads(rules)) for name, rules in rows}

    def keep_playbook(self, name: str, rules: Sequence[str]) -> None:
        self._catalogue.write("INSERT OR REPLACE INTO playbooks VALUES (?, ?)", storable(name), as_json(rules))

    def erase_playbook(self, name: str) -> None:
        erase_rows(self._catalogue, "DELETE FROM playbooks WHERE name = ?", name)
