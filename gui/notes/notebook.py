"""Making, changing and deleting notes, and showing a document's highlights in the viewer."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from engine.records import Answer, Citation
from engine.review.records import LONGEST_NOTE, Note
from gui.library.shelf import Shelf
from gui.link.bridge import Call
from gui.link.records import Selection, Spot
from gui.look import dialogs
from gui.look.controls import Button, entry, label
from gui.look.notices import Notices
from gui.look.wording import shortened
from gui.notes.records import NOTES

if TYPE_CHECKING:
    from gui.viewer.pane import ViewerPane

_PRIVATE = "A note is yours alone: answers never search it or cite it."


class Notebook(QObject):
    changed = Signal()
    wanted = Signal()  # The user asks to see the list.

    def __init__(self, window: QWidget, shelf: Shelf, notices: Notices) -> None:
        super().__init__(window)
        self._window, self._shelf, self._notices = window, shelf, notices
        self.bridge = shelf.bridge
        self._viewer: ViewerPane | None = None
        self._loading: Call | None = None
        self.in_view: list[Note] = []  # The highlights of the open document.
        self.changed.connect(self._load_marks)

    def attach(self, viewer: ViewerPane) -> None:
        self._viewer = viewer
        viewer.add_tool(Button("Highlights and notes", kind="icon", glyph="note").opens(self.fill_menu))
        viewer.menu_opening.connect(self._fill_selection_menu)
        viewer.loaded.connect(self._load_marks)
        viewer.closed.connect(self._load_marks)

    def highlight(self) -> None:
        if selection := self._selection():
            self._keep(selection, "")

    def annotate(self) -> None:
        def ask(passage: tuple[Citation, ...]) -> None:
            quote = " ".join(one.quote for one in passage)
            self._prompt("Add a note", f"“{shortened(quote, 240)}”", "", partial(self._keep, chosen))

        if selection := self._selection():
            chosen = selection
            self.bridge.call(NOTES.quote, selection, then=ask)

    def pin(self, answer: Answer) -> None:
        self.bridge.call(NOTES.notes.pin, answer, then=lambda _: self._kept("Pinned to your notes."))

    def edit(self, note: Note) -> None:
        def send(text: str) -> None:
            self.bridge.call(NOTES.notes.write, note.id, text, then=lambda _: self.changed.emit())

        self._prompt("Edit the note" if note.text else "Add a note", _subject(note), note.text, send)

    def erase(self, note: Note) -> None:
        def send() -> None:
            self.bridge.call(NOTES.notes.erase, note.id, then=lambda _: self.changed.emit())

        what = "pinned answer" if note.answer else "highlight"
        text = f"{_subject(note)}\n\nIt is erased for good{', with your note' * bool(note.text)}. The documents stay."
        dialogs.confirm(self._window, f"Delete this {what}?", text, "Delete", send, danger=True)

    def fill_menu(self, menu: QMenu) -> None:
        entry(menu, "Highlight the selection", self.highlight)
        entry(menu, "Add a note to the selection…", self.annotate)
        menu.addSeparator()
        for note in sorted(self.in_view, key=lambda note: (note.passage[0].page, note.passage[0].start)):
            text = f"p. {note.passage[0].page}: {shortened(note.text or f'“{note.quote}”', 50)}"
            entry(menu, text, partial(self._go_to, note))
        menu.addSeparator()
        entry(menu, "All notes", self.wanted.emit)

    def _fill_selection_menu(self, menu: QMenu) -> None:
        selection = self._shelf.selection
        menu.addSeparator()
        entry(menu, "Highlight", self.highlight, enabled=bool(selection))
        entry(menu, "Add a note…", self.annotate, enabled=bool(selection))
        if note := next((note for note in self.in_view if selection and _touches(selection, note)), None):
            menu.addSeparator()
            entry(menu, "Edit this highlight's note…", partial(self.edit, note))
            entry(menu, "Delete this highlight…", partial(self.erase, note))

    def _go_to(self, note: Note) -> None:
        if self._viewer:
            self._viewer.cite(note.passage, 0)

    def _selection(self) -> Selection | None:
        if not self._shelf.selection:
            self._notices.say("Open a document and select a passage first.")
        return self._shelf.selection

    def _keep(self, selection: Selection, text: str) -> None:
        self._shelf.selection_used.emit()
        self.bridge.call(NOTES.highlight, selection, text, then=lambda _: self._kept("Kept in your notes."))

    def _kept(self, message: str) -> None:
        self.changed.emit()
        self._notices.say(message, "Show", self.wanted.emit)

    def _prompt(self, title: str, subject: str, text: str, act: Callable[[str], object]) -> None:
        box, hint = dialogs.report("Your note", text, 120), label(_PRIVATE, "small")
        box.setReadOnly(False)
        box.setPlaceholderText("Your note")
        box.moveCursor(box.textCursor().MoveOperation.End)
        dialog = dialogs.Dialog(self._window, title, label(subject, "muted"), box, hint, grow=box)
        dialog.offer("Cancel")
        save = dialog.offer("Save", lambda: act(box.toPlainText()), "primary", default=True)
        QShortcut(QKeySequence("Ctrl+Return"), dialog).activated.connect(save.click)

        def measure() -> None:  # Refused while the dialog is open, so that nothing typed is lost.
            fits = len(box.toPlainText()) <= LONGEST_NOTE
            save.setEnabled(fits)
            hint.setText(_PRIVATE if fits else f"A note holds at most {LONGEST_NOTE:,} characters. Shorten this one.")

        box.textChanged.connect(measure)
        box.setFocus()
        dialog.open()

    def _load_marks(self, *_: object) -> None:
        def show(notes: list[Note]) -> None:
            if self._viewer and self._viewer.document_id == document_id:
                self.in_view = [note for note in notes if note.passage]
                quotes = (one for note in self.in_view for one in note.passage)
                self._viewer.show_marks([Spot(one.page, one.start, one.end, one.boxes) for one in quotes])

        if self._loading:
            self._loading.cancel()
        self.in_view = []
        if document_id := self._viewer.document_id if self._viewer else "":
            self._loading = self.bridge.call(NOTES.notes.all, [document_id], then=show)


def _subject(note: Note) -> str:
    return shortened(note.answer.question, 240) if note.answer else f"“{shortened(note.quote, 240)}”"


def _touches(selection: Selection, note: Note) -> bool:
    start, end = (selection.first.page, selection.first.start), (selection.last.page, selection.last.end)
    return any(start < (one.page, one.end) and (one.page, one.start) < end for one in note.passage)
