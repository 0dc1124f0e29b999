"""The box in which a question is typed."""

from functools import cached_property

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QMenu, QPlainTextEdit

from gui.chat.mentions import Mentions
from gui.library.scope import ScopeButton
from gui.library.shelf import Shelf
from gui.look.controls import STRETCH, Button, column, entry, row, switch
from gui.look.theme import theme

_MOST_LINES = 6


class _Editor(QPlainTextEdit):
    entered = Signal()
    focused = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Question")
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)  # A file dropped here is for the library.
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        theme().changed.connect(self._fit)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(source.text())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.focused.emit(False)

    def _fit(self) -> None:
        self.ensurePolished()
        lines = min(_MOST_LINES, max(1, round(self.document().size().height())))
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + 10)


class Composer(QFrame):
    submitted = Signal(str)
    stopped = Signal()

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self.setObjectName("composer")
        self.checking = False
        self._shelf, self._busy = shelf, False
        self.editor = _Editor()
        self._mode = Button("", kind="quiet").opens(self._fill_modes, arrow=True)
        self.button = Button("Ask", self._press, "primary", "send")
        tools = row(ScopeButton(shelf), self._mode, STRETCH, self.button, gap=2)
        self._parts = column(row(self.editor, margins=(4, 0, 0, 0)), tools, gap=2, margins=(8, 8, 8, 8))
        self.setLayout(self._parts)
        self.setFocusProxy(self.editor)
        self.editor.entered.connect(self._submit)
        self.editor.focused.connect(lambda on: switch(self, on))
        self.editor.textChanged.connect(self._refresh)
        self.editor.textChanged.connect(self._offer)
        self.editor.cursorPositionChanged.connect(self._offer)
        self._refresh()

    @cached_property
    def mentions(self) -> Mentions:
        mentions = Mentions(self.editor, self._shelf)
        self._parts.insertWidget(0, mentions)
        return mentions

    def set_busy(self, busy: bool) -> None:
        self._busy = busy
        self._refresh()

    def set_checking(self, checking: bool) -> None:
        self.checking = checking
        self._refresh()
        self.setFocus()

    def set_text(self, text: str) -> None:
        self.editor.clear()
        self.editor.insertPlainText(text)
        self.setFocus()

    def _offer(self) -> None:
        if "mentions" in vars(self) or "@" in self.editor.toPlainText():
            self.mentions.follow()

    def _fill_modes(self, menu: QMenu) -> None:
        entry(menu, "Ask a question", lambda: self.set_checking(False), not self.checking)
        entry(menu, "Check a statement", lambda: self.set_checking(True), self.checking)

    def _press(self) -> None:
        if self._busy:
            self.stopped.emit()
        else:
            self._submit()

    def _submit(self) -> None:
        text = self.editor.toPlainText().strip()
        if text and not self._busy:
            self.editor.clear()
            self.submitted.emit(text)

    def _refresh(self) -> None:
        self._mode.say("Check a statement" if self.checking else "Question")
        asking = "Ask about your documents (@ picks one)"
        hint = "Paste a statement to check against your documents" if self.checking else asking
        self.editor.setPlaceholderText(hint)
        self.button.say(*(("Stop", "stop") if self._busy else ("Check" if self.checking else "Ask", "send")))
        self.button.setEnabled(self._busy or bool(self.editor.toPlainText().strip()))
