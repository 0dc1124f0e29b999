"""Correcting one cell: its value is typed, and its source is selected in the document."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from engine.export.phrases import where
from engine.records import Citation, TableCell
from engine.review.cells import corrected, said
from engine.review.records import LONGEST_VALUE
from gui.library.shelf import Shelf
from gui.link.bridge import Call
from gui.look.controls import STRETCH, Button, Field, Line, column, label, row
from gui.look.wording import shortened
from gui.notes.records import NOTES
from gui.table.records import Place

_SETTLE_MILLISECONDS = 120  # A drag reports every word that it passes.
_INVITATION = "No source. Select the words in the document that say it."
_ELSEWHERE = "That selection is in another document. Select words in this row's own."


class Editor(QFrame):
    saved = Signal(TableCell)
    closed = Signal()

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self.setObjectName("card")
        self._shelf = shelf
        self.place: Place = ("", "")
        self._before: TableCell | None = None
        self._source: tuple[Citation, ...] = ()
        self._inherited = False  # The source is the machine's, which a new value may not claim unasked.
        self._offered = ""  # The value that the last selection put in the field.
        self._looking: Call | None = None
        self._save_wanted = False
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._title = Line(kind="strong", elide=Qt.TextElideMode.ElideRight)
        self._name = Line(kind="small")
        self.field = Field("Correct value", "Leave empty if the document does not state it")
        self.field.setMaxLength(LONGEST_VALUE)
        self._about = label(kind="small")
        self._swap = Button("Change the source", self._swap_source, "link")
        buttons = row(self._swap, STRETCH, Button("Cancel", self.close_editor), Button("Save", self._save, "primary"))
        self.setLayout(
            column(
                column(self._title, self._name, gap=0),
                self.field,
                self._about,
                buttons,
                gap=6,
                margins=(12, 10, 12, 10),
            )
        )
        self.hide()
        self.field.returnPressed.connect(self._save)
        self.field.textEdited.connect(self._describe)
        self._settle.timeout.connect(self._look_up)
        shelf.selection_changed.connect(self._selection_changed)

    def edit(self, place: Place, cell: TableCell | None, name: str) -> None:
        self._let_go()
        self.place, self._before, self._offered = place, cell, ""
        self._source, self._inherited = cell.citations if cell else (), not (cell and cell.corrected)
        self._title.setText(place[1])
        self._name.setText(name)
        self.field.setText(said(cell) if cell else "")
        self._describe()
        self.show()
        self.field.setFocus()
        self.field.selectAll()
        if self._shelf.selection and self._shelf.selection.document_id == place[0]:
            self._look_up()

    def close_editor(self) -> None:
        """Nothing of the document stays behind, in case it is being erased."""
        if not self.isHidden():
            self._let_go()
            self._before, self._source, self._offered = None, (), ""
            for widget in (self.field, self._title, self._name, self._about):
                widget.setText("")
            self.closed.emit()
            self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close_editor()
        else:
            super().keyPressEvent(event)

    @property
    def source(self) -> tuple[Citation, ...]:
        retyped = self._before and self.field.text().split() != said(self._before).split()
        return () if self._inherited and retyped else self._source

    def _describe(self) -> None:
        old = self._before.citations if self._before else ()
        if source := self.source:
            quote = shortened(" ".join(one.quote for one in source), 150)
            self._about.setText(f"Source, {where(source[0].place, source[0].page)}: “{quote}”")
        else:
            self._about.setText(_INVITATION)
        self._swap.say("Remove source" if source else "Keep the old source")
        self._swap.setVisible(bool(source or old))

    def _swap_source(self) -> None:
        self._source, self._inherited = () if self.source or not self._before else self._before.citations, False
        self._describe()

    def _selection_changed(self) -> None:
        if not self.isHidden() and self._shelf.selection:
            self._let_go()
            self._settle.start()

    def _look_up(self) -> None:
        selection = self._shelf.selection
        if selection and selection.document_id == self.place[0]:
            self._looking = self._shelf.bridge.call(NOTES.quote, selection, then=self._take, failed=self._refuse)
        else:
            self._refuse(_ELSEWHERE if selection else _INVITATION)

    def _take(self, source: tuple[Citation, ...]) -> None:
        self._looking, self._source, self._inherited = None, source, False
        if self.field.text() in ("", self._offered):
            self.field.setText(" ".join(one.quote for one in source))
            self._offered = self.field.text()
        self._describe()
        if self._save_wanted:
            self._save()

    def _refuse(self, message: str) -> None:
        self._let_go()
        self._about.setText(message)

    def _save(self) -> None:
        self._save_wanted = bool(self._looking or self._settle.isActive())
        if not self._save_wanted:
            cell = corrected(*self.place, self._before, self.field.text(), self.source)
            self._shelf.selection_used.emit()  # Or it would become the source of the next correction too.
            self.close_editor()
            self.saved.emit(cell)

    def _let_go(self) -> None:
        self._settle.stop()
        if self._looking:
            self._looking.cancel()
        self._looking, self._save_wanted = None, False
