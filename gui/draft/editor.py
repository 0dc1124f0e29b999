"""The sheet on which a draft is pasted."""

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

from gui.drops import dropped_paths


class DraftEditor(QPlainTextEdit):
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Draft")
        self.setPlaceholderText("Paste a memo, a letter or another assistant's answer here, or drop its file.")
        self.setTabChangesFocus(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A dropped file goes on to the window, which has it read."""
        return source.hasText() and not dropped_paths(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(source.text())
