"""Named sets of a table's columns, to ask of other documents."""

import json
from collections.abc import Sequence

from engine.library.store.catalogue import Catalogue, storable
from engine.library.store.conversations import as_json, erase_rows
from models.trouble import Trouble

LONGEST_NAME = 80


class ColumnSets:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def all(self) -> dict[str, tuple[str, ...]]:
        rows = self._catalogue.rows("SELECT name, questions FROM column_sets ORDER BY casefold(name)")
        return {name: tuple(json.loads(questions)) for name, questions in rows}

    def get(self, name: str) -> tuple[str, ...]:
        known = self.all()
        if _tidy(name) not in known:
            advice = f"There are: {', '.join(known)}." if known else "None has been kept yet."
            raise Trouble(f'There is no set of columns called "{name}". {advice}')
        return known[_tidy(name)]

    def save(self, name: str, questions: Sequence[str]) -> None:
        """Replaces a set of the same name."""
        if not 0 < len(_tidy(name)) <= LONGEST_NAME:
            raise Trouble(f"A set of columns needs a name of 1 to {LONGEST_NAME} characters.")
        self._catalogue.write("INSERT OR REPLACE INTO column_sets VALUES (?, ?)", _tidy(name), as_json(questions))

    def erase(self, name: str) -> None:
        self.get(name)
        erase_rows(self._catalogue, "DELETE FROM column_sets WHERE name = ?", _tidy(name))


def _tidy(name: str) -> str:
    return storable(" ".join(name.split()))
