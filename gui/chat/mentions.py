"""The documents that are offered while a name is typed after an @."""

from itertools import islice

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QFontMetrics, QKeyEvent, QPainter, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QStyledItemDelegate, QStyleOptionViewItem

from engine.library.records import Document
from gui.library.shelf import Shelf
from gui.look.rows import Index, RowList, Rows, paint_ground, paint_line
from gui.look.theme import theme
from gui.look.wording import qt_length

_MOST_OFFERED, _ROWS_IN_VIEW = 50, 5
_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class _Painter(QStyledItemDelegate):
    def __init__(self, rows: Rows[Document]) -> None:
        super().__init__()
        self._rows = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, QFontMetrics(theme().font()).height() + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        document, box = self._rows.items[index.row()], option.rect.adjusted(10, 0, -10, 0)
        painter.save()
        paint_ground(painter, option)
        paint_line(painter, box, document.name, elide=Qt.TextElideMode.ElideMiddle)
        box.setLeft(box.left() + painter.fontMetrics().horizontalAdvance(document.name) + 12)
        if box.width() > theme().px(60):
            paint_line(painter, box, " · ".join(filter(None, (document.date, document.card.title))), "muted", "small")
        painter.restore()


class Mentions(RowList):
    """The keyboard stays with the editor, whose arrows, Enter, Tab and Esc this takes while it shows."""

    def __init__(self, editor: QPlainTextEdit, shelf: Shelf) -> None:
        self.rows = Rows[Document](lambda document: document.name)
        super().__init__("Documents to ask", self.rows, _Painter(self.rows))
        self._editor, self._shelf, self._typed = editor, shelf, ""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keyboard with the editor.
        self.hide()
        self.opened.connect(self._pick)
        editor.installEventFilter(self)

    def follow(self) -> None:
        cursor = self._editor.textCursor()
        cursor.clearSelection()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        before, at, self._typed = cursor.selectedText().rpartition("@")
        asking = at and not before[-1:].isalnum() and not self._typed[:1].isspace()
        self.rows.replace(self._offered(self._typed) if asking else [])
        self.setVisible(bool(self.rows.items))
        if self.rows.items:
            self.setFixedHeight(min(len(self.rows.items), _ROWS_IN_VIEW) * self.sizeHintForRow(0) + 2)
            self.setCurrentIndex(self.rows.index(0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is not self._editor or self.isHidden() or event.type() != QEvent.Type.KeyPress:
            return super().eventFilter(watched, event)
        assert isinstance(event, QKeyEvent)
        key, row = Qt.Key(event.key()), self.currentIndex().row()
        if key in _STEPS:
            self.setCurrentIndex(self.rows.index((row + _STEPS[key]) % len(self.rows.items)))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab):
            self._pick(row)
        elif key == Qt.Key.Key_Escape:
            self.hide()
        else:
            return False
        return True

    def _offered(self, typed: str) -> list[Document]:
        known, scope, words = self._shelf.documents, self._shelf.scope(), typed.casefold().split()
        documents = known.values() if scope is None else (known[id] for id in scope)
        ready = [one for one in documents if one.state in ("searchable", "complete")]
        if any(typed.startswith(f"{one.name} ") for one in ready):  # It has been picked.
            return []
        ready.sort(
            key=lambda one: (not one.file.casefold().startswith(typed.casefold()), one.file.casefold(), one.name)
        )
        fitting = (one for one in ready if all(word in f"{one.name} {one.card.title}".casefold() for word in words))
        return list(islice(fitting, _MOST_OFFERED))

    def _pick(self, row: int) -> None:
        cursor = self._editor.textCursor()
        cursor.setPosition(cursor.position())
        cursor.setPosition(cursor.position() - qt_length(self._typed), QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(f"{self.rows.items[row].name} ")
        self._editor.setTextCursor(cursor)
        self._editor.setFocus()
