"""Highlights, notes and pinned answers, as JSON text. Each goes with any document that it quotes."""

from collections.abc import Collection

from engine.library.store.catalogue import AMONG, Catalogue, listed
from engine.library.store.conversations import erase_rows


class NoteRows:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def all(self, documents: Collection[str] | None = None) -> dict[int, str]:
        """The newest first; with `documents`, those that quote one of them."""
        where = "" if documents is None else f"WHERE id IN (SELECT note FROM note_sources WHERE document {AMONG})"
        values = () if documents is None else (listed(documents),)
        rows = self._catalogue.rows(f"SELECT id, body FROM notes {where} ORDER BY id DESC", *values)
        return {number: body for number, body in rows}  # noqa: C416  A row is no pair to a type checker.

    def get(self, number: int) -> str | None:
        return self._catalogue.value("SELECT body FROM notes WHERE id = ?", number)

    def add(self, body: str, quoted: Collection[str]) -> int | None:
        """None, and nothing is kept, if a document quoted has been erased."""
        with self._catalogue.writing() as db:
            present = {row[0] for row in db.execute(f"SELECT id FROM documents WHERE id {AMONG}", [listed(quoted)])}
            if present != set(quoted):
                return None
            number = db.execute("INSERT INTO notes VALUES (NULL, ?)", [body]).lastrowid
            db.executemany("INSERT INTO note_sources VALUES (?, ?)", [(document, number) for document in present])
            return number

    def rewrite(self, number: int, body: str) -> None:
        self._catalogue.write("UPDATE notes SET body = ? WHERE id = ?", body, number)

    def erase(self, number: int) -> None:
        erase_rows(self._catalogue, "DELETE FROM notes WHERE id = ?", number)
