"""Highlights, notes and pinned answers, line by line. A person's words are always marked as theirs."""

from collections.abc import Iterator, Sequence

from engine.export.outline import Line, answer_lines, record_lines
from engine.export.phrases import cited_place
from engine.review.records import Note

TITLE = "Notes"


def notebook_lines(notes: Sequence[Note], footnotes: bool = False) -> Iterator[Line]:
    yield Line("title", TITLE)
    for note in notes:
        yield from note_lines(note, footnotes)
        if note.answer:
            yield from record_lines(note.answer.record)


def note_lines(note: Note, footnotes: bool = False) -> Iterator[Line]:
    if note.answer:
        yield Line("question", f"Pinned answer: {note.answer.question}")
    else:
        places = dict.fromkeys(map(cited_place, note.passage))
        yield Line("question", f"{note.passage[0].name}, {'; '.join(places)}")
        yield Line("quote", f"“{note.quote}”", cited=note.passage * footnotes)
    if note.text:
        yield Line("label", f"Reader's note, {note.time[:10]}")
        yield from (Line("text", part) for part in note.text.splitlines() if part.strip())
    if note.answer:
        yield from [Line("label", "Answer")] * bool(note.text)
        yield from answer_lines(note.answer, footnotes)
