"""The Notes view: every highlight, note and pinned answer in one list."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from engine.review.records import Note
from gui.exports import Exports
from gui.link.bridge import Call
from gui.look.controls import (
    STRETCH,
    Button,
    Field,
    Placeholder,
    centred,
    column,
    empty,
    entry,
    label,
    panel,
    row,
    scrolling,
)
from gui.notes.card import NoteCard
from gui.notes.notebook import Notebook
from gui.notes.records import NOTES

_AT_ONCE = 20  # Cards are widgets, and hundreds would stall the window.
_WIDTH = 760
_INVITATION = (
    "Select a passage in a document and right-click to highlight it or write a note on it, or pin an answer. "
    "They are all kept here, each with its source."
)


class NotesView(QWidget):
    cited = Signal(tuple, int)

    def __init__(self, notebook: Notebook, exports: Exports) -> None:
        super().__init__()
        self._notebook, self._exports = notebook, exports
        self._loading: Call | None = None
        self._retired: dict[str, str] = {}
        self.notes: list[Note] = []
        self.cards: list[NoteCard] = []
        self._most = _AT_ONCE
        self.field = Field("Filter notes", glyph="search")
        self.field.setClearButtonEnabled(True)
        export = Button("Export", glyph="export").opens(self.fill_exports)
        self._list, self._no_match = column(), label("Nothing matches.", "muted", centre=True)
        self._more = Button("Show more", self._show_more, "link")
        cards = panel(column(self._list, self._no_match, self._more))
        area = scrolling(column(centred(cards, _WIDTH, (16, 0, 16, 16)), STRETCH))
        top = centred(panel(row(self.field, export, grow=self.field)), _WIDTH, (16, 4, 16, 0))
        self._work, self._nothing = (
            panel(column(top, area, grow=area)),
            Placeholder("note", "No notes yet", _INVITATION),
        )
        self._body = QStackedWidget()
        self._body.addWidget(self._nothing)
        self._body.addWidget(self._work)
        self.setLayout(column(self._body))
        self.setFocusProxy(self.field)
        self.field.textChanged.connect(self._lay_out)
        notebook.changed.connect(self.reload)

    @property
    def matching(self) -> list[Note]:
        words = self.field.text().casefold().split()
        return [note for note in self.notes if all(word in _words(note) for word in words)]

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def reload(self) -> None:
        if self._loading:
            self._loading.cancel()
        self._loading = self._notebook.bridge.call(NOTES.listed, then=self._show)

    def fill_exports(self, menu: QMenu) -> None:
        ids = [note.id for note in self.matching]
        for text, suffix in (("a Word document", ".docx"), ("PDF", ".pdf"), ("Markdown", ".md")):
            entry(menu, f"Export as {text}…", partial(self._exports.notes, ids, suffix), enabled=bool(ids))

    def _show(self, listed: tuple[list[Note], dict[str, str]]) -> None:
        if listed != (self.notes, self._retired):
            self.notes, self._retired = listed
            self._body.setCurrentWidget(self._work if self.notes else self._nothing)
            self._lay_out()

    def _show_more(self) -> None:
        self._most += _AT_ONCE
        self._add_cards()

    def _lay_out(self) -> None:
        empty(self._list)
        self.cards = []
        self._add_cards()

    def _add_cards(self) -> None:
        matching = self.matching
        for note in matching[len(self.cards) : self._most]:
            self.cards.append(NoteCard(note, self._notebook, self._retired))
            self.cards[-1].cited.connect(self.cited)
            self._list.addWidget(self.cards[-1])
        self._no_match.setVisible(not matching)
        self._more.setVisible(len(matching) > len(self.cards))


def _words(note: Note) -> str:
    said = (note.answer.question, note.answer.text) if note.answer else ()
    return " ".join([note.text, *said, *(f"{one.name} {one.quote}" for one in note.citations)]).casefold()
