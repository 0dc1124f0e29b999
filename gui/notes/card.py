"""One highlight or pinned answer in the list, with its sources."""

from functools import partial

from PySide6.QtCore import QDateTime, QLocale, Qt, Signal
from PySide6.QtWidgets import QLayout, QWidget

from engine.records import Answer
from engine.review.records import Note
from engine.text.counts import counted
from gui.chat.layout import legend_of
from gui.chat.prose import Prose
from gui.chat.quote import QuoteCard
from gui.chat.turn import verdict
from gui.look.controls import STRETCH, Button, Glyph, Line, column, empty, label, panel, row, rule
from gui.look.notices import callout
from gui.notes.notebook import Notebook

_SOURCES_AT_FIRST = 2


class NoteCard(QWidget):
    cited = Signal(tuple, int)

    def __init__(self, note: Note, notebook: Notebook, retired: dict[str, str]) -> None:
        super().__init__()
        self.note = note
        day = QLocale().toString(QDateTime.fromString(note.time, Qt.DateFormat.ISODate).date(), "d MMMM yyyy")
        kind = Line(f"{'Pinned answer' if note.answer else 'Highlight'} · {day}", "small")
        edit = Button("Edit the note" if note.text else "Add a note", partial(notebook.edit, note), "icon", "edit")
        erase = Button("Delete", partial(notebook.erase, note), "icon", "close")
        top = row(Glyph("pin" if note.answer else "note", size=14), 4, kind, edit, erase, gap=2, grow=kind)
        parts: list[QWidget | QLayout] = [top]
        if note.answer:
            parts += self._answer_parts(note.answer)
        self._retired, self._sources = retired, column(gap=6)
        self._show_sources(_SOURCES_AT_FIRST)
        parts.append(self._sources)
        if note.text:
            words = column(label("Your note", "small"), label(note.text, select=True), gap=2, margins=(12, 8, 12, 8))
            parts.append(panel(words, "notice"))
        self.setLayout(column(*parts, 6, rule(), gap=6))

    def _answer_parts(self, answer: Answer) -> list[QWidget | QLayout]:
        words, glyph, tone = verdict(answer)
        state, prose = label(words, "muted"), Prose()
        prose.show_answer(answer)
        prose.cited.connect(self._cite)
        heading = "Do the documents say this?" if answer.kind == "verification" else answer.question
        return [
            label(heading, "strong", select=True),
            row(Glyph(glyph, tone, 15), state, gap=6, grow=state),
            prose,
            *(callout(sentence.problem, warning=True) for sentence in answer.sentences if sentence.problem),
            *(label(remark, "muted", select=True) for remark in (*legend_of(answer), *answer.notes)),
        ]

    def _show_sources(self, most: int | None = None) -> None:
        empty(self._sources)
        shown = self.note.citations[:most]
        for citation in shown:
            source = QuoteCard(citation, self._retired.get(citation.document_id))
            source.clicked.connect(partial(self._cite, citation.id))
            self._sources.addWidget(source)
        if more := len(self.note.citations) - len(shown):
            self._sources.addLayout(
                row(Button(f"Show {counted(more, 'more source')}", self._show_sources, "link"), STRETCH)
            )

    def _cite(self, number: int) -> None:
        self.cited.emit(self.note.citations, [one.id for one in self.note.citations].index(number))
