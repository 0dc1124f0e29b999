"""An answer's text, in which each sentence opens its source."""

import math
import re

from PySide6.QtCore import QEvent, QSize, Qt, QUrl, Signal
from PySide6.QtGui import QHelpEvent, QResizeEvent, QTextCharFormat, QTextCursor, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip

from engine.records import Answer
from gui.chat.layout import flags_of, write_answer
from gui.chat.quote import source_name, source_tip  # noqa: F401  The table still takes source_name from here.
from gui.look.richtext import ChipText, paragraph_format
from gui.look.theme import theme
from gui.look.wording import tip


class Prose(ChipText):
    """As tall as its text, so that the conversation scrolls as one."""

    cited = Signal(int)

    def __init__(self) -> None:
        super().__init__("Answer")
        self._answer: Answer | None = None
        self._height = 0
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(0)
        self.document().setIndentWidth(theme().px(22))
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.anchorClicked.connect(lambda url: self.cited.emit(int(url.path())))
        theme().changed.connect(self._rebuild)

    def add_unchecked(self, words: str) -> None:
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        if self.document().isEmpty():
            words = words.lstrip()
            cursor.setBlockFormat(paragraph_format())
        style = QTextCharFormat()
        style.setForeground(theme().colour("muted"))
        cursor.insertText(re.sub(r"(?m)^- ", "•  ", words), style)

    def show_answer(self, answer: Answer) -> None:
        self._answer = answer
        self._rebuild()

    def sizeHint(self) -> QSize:
        return QSize(1, self._height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent) and self._answer:
            number = QUrl(self.anchorAt(event.pos())).path()
            if citation := next((one for one in self._answer.citations if str(one.id) == number), None):
                QToolTip.showText(event.globalPos(), tip(source_tip(citation)), self)
            else:
                QToolTip.hideText()
            return True
        return super().viewportEvent(event)

    def _fit(self) -> None:
        height = math.ceil(self.document().size().height())
        if height != self._height:
            self._height = height
            self.updateGeometry()

    def _rebuild(self) -> None:
        if self._answer:
            self.document().clear()
            write_answer(QTextCursor(self.document()), self._answer)
            flags = flags_of(self._answer)
            flagged = (one for one in self._answer.sentences if one.verdict in flags and not one.aside)
            self.setAccessibleDescription(" ".join(f"{one.text} ({flags[one.verdict][0]})" for one in flagged))
