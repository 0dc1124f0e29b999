"""One highlight or pinned answer in the list, with its sources."""

from functools import partial
from itertools import takewhile

from PySide6.QtCore import QDateTime, QLocale, Qt, Signal
from PySide6.QtWidgets import QLayout, QWidget

from engine.export.outline import Kind, answer_lines
from engine.review.records import Note
from gui.chat.quote import QuoteCard
from gui.look.controls import Button, Glyph, Line, column, label, panel, row, rule
from gui.notes.notebook import Notebook

_LOOKS: dict[Kind, str] = {"label": "strong", "note": "small", "warning": "danger"}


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
            parts.append(label(note.answer.question, "strong", select=True))
            for line in takewhile(lambda line: line.kind != "heading", answer_lines(note.answer)):
                parts.append(label(line.shown, _LOOKS.get(line.kind, "body"), select=True))
        for position, citation in enumerate(note.citations):
            source = QuoteCard(citation, retired.get(citation.document_id))
            source.clicked.connect(lambda _=False, position=position: self.cited.emit(note.citations, position))
            parts.append(source)
        if note.text:
            words = column(label("Your note", "small"), label(note.text, select=True), gap=2, margins=(12, 8, 12, 8))
            parts.append(panel(words, "notice"))
        self.setLayout(column(*parts, 6, rule(), gap=6))
