"""Keeping highlights, notes and pinned answers."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

import msgspec

from engine.library.library import Library
from engine.library.store.conversations import as_json
from engine.library.store.notes import NoteRows
from engine.records import Answer
from engine.review.passages import Position, selected
from engine.review.records import LONGEST_NOTE, Note
from engine.saved.citations import relocated
from models.trouble import Trouble


class Notes:
    def __init__(self, library: Library) -> None:
        self._library, self._rows = library, NoteRows(library.catalogue)

    def all(self, documents: Collection[str] | None = None) -> list[Note]:
        """The newest first; with `documents`, those that quote one of them."""
        notes = [_note(number, body) for number, body in self._rows.all(documents).items()]
        return relocated(notes, self._library)

    def highlight(self, document_id: str, first: Position, last: Position, text: str = "") -> Note:
        """The same words highlighted again stay one note, which takes any new text as well."""
        passage = selected(self._library, document_id, first, last)
        for note in self.all([document_id]):
            if note.passage == passage:
                return self.write(note.id, f"{note.text}\n\n{text}")
        return self._add(Note(0, _now(), _checked(text), passage), {document_id})

    def pin(self, answer: Answer) -> Note:
        """A copy, which outlasts its conversation. The explanation is left out: it names documents not cited."""
        kept = replace(answer, explanation=None)
        quoted = {*answer.documents, *(citation.document_id for citation in answer.citations)}
        for number, body in self._rows.all(quoted or None).items():
            if as_json((note := _note(number, body)).answer) == as_json(kept):
                return note
        return self._add(Note(0, _now(), answer=kept), quoted)

    def write(self, note_id: int, text: str) -> Note:
        body = self._rows.get(note_id)
        if body is None:
            raise Trouble("That note is no longer in the library: it, or the document that it quotes, was erased.")
        note = replace(_note(note_id, body), text=_checked(text))
        self._rows.rewrite(note_id, as_json(note))
        return note

    def erase(self, note_id: int) -> None:
        self._rows.erase(note_id)

    def _add(self, note: Note, quoted: Collection[str]) -> Note:
        number = self._rows.add(as_json(note), quoted)
        if number is None:
            raise Trouble("This quotes a document that has been erased, so it cannot be kept. Add the document again.")
        return replace(note, id=number)


def _note(number: int, body: str) -> Note:
    return replace(msgspec.json.decode(body, type=Note), id=number)


def _checked(text: str) -> str:
    if len(text := text.strip()) > LONGEST_NOTE:
        raise Trouble(f"A note holds at most {LONGEST_NOTE:,} characters. Shorten it, or make it two.")
    return text


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
