"""The bar that finds words in the open document."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QWidget

from gui.link.bridge import Bridge, Call
from gui.link.records import MOST_MATCHES, Spot
from gui.link.remote import VIEWER
from gui.look.controls import Button, Field, label, row

_TYPING_MILLISECONDS = 200


class FindBar(QWidget):
    found = Signal(list, object)  # Every match, and the current one.
    closed = Signal()

    def __init__(self, bridge: Bridge, place: Callable[[], tuple[str, int]]) -> None:
        """`place` gives the open document's id and page."""
        super().__init__()
        self._bridge, self._place = bridge, place
        self._matches: list[Spot] = []
        self._current = 0
        self._call: Call | None = None
        self.field, self.tally = Field("Find in this document", glyph="search"), label(kind="small", wrap=False)
        back = Button("Previous match", lambda: self.step(-1), "icon", "up")
        on = Button("Next match", lambda: self.step(1), "icon", "down")
        close = Button("Close find", self.dismiss, "icon", "close")
        self.setLayout(row(self.field, 6, self.tally, back, on, close, gap=2, margins=(10, 0, 8, 6), grow=self.field))
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._pause.timeout.connect(self._search)
        self.field.textChanged.connect(lambda: self._pause.start())
        self.field.returnPressed.connect(self._entered)
        self.hide()

    def summon(self) -> None:
        self.show()
        self.field.setFocus()
        self.field.selectAll()

    def dismiss(self) -> None:
        if not self.isHidden():
            self.field.clear()
            self._search()
            self.closed.emit()
            self.hide()

    def step(self, by: int) -> None:
        if self._matches:
            self._current = (self._current + by) % len(self._matches)
            more = "+" if len(self._matches) == MOST_MATCHES else ""
            self.tally.setText(f"{self._current + 1:,} of {len(self._matches):,}{more}")
        self.found.emit(self._matches, self._matches[self._current] if self._matches else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)

    def _entered(self) -> None:
        if self._pause.isActive():
            self._search()
        else:
            self.step(-1 if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier else 1)

    def _search(self) -> None:
        self._pause.stop()
        if self._call:
            self._call.cancel()
        if self.field.text().strip():
            self._call = self._bridge.call(VIEWER.find, self._place()[0], self.field.text(), then=self._show)
        else:
            self._show([])

    def _show(self, matches: list[Spot]) -> None:
        page = self._place()[1]
        self._matches = matches
        self._current = next((index for index, spot in enumerate(matches) if spot.page >= page), 0)
        self.tally.setText("No matches" if self.field.text().strip() else "")
        self.step(0)
