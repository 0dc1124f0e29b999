"""The turns of a conversation, in a column that holds still while they grow."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from gui.look.controls import centred, column, panel, scrolling

if TYPE_CHECKING:
    from gui.chat.turn import Turn

COLUMN_WIDTH = 720
_GAP, _MARGIN = 32, 8


class Transcript(QStackedWidget):
    def __init__(self, when_empty: QWidget) -> None:
        super().__init__()
        self.turns: list[Turn] = []
        self._anchor: tuple[Turn, int] | None = None  # A turn, and how far below the view's top it is held.
        self._list = column(gap=_GAP, margins=(0, _MARGIN, 0, _MARGIN))
        self.addWidget(when_empty)

    @cached_property
    def scroller(self) -> QScrollArea:
        """Made late, so that the window opens quickly."""
        scroller = scrolling(centred(panel(self._list), COLUMN_WIDTH))
        self.addWidget(scroller)
        scroller.viewport().installEventFilter(self)
        bar = scroller.verticalScrollBar()
        bar.rangeChanged.connect(self._hold, Qt.ConnectionType.QueuedConnection)  # Once the turns have moved.
        bar.actionTriggered.connect(self._let_go)
        return scroller

    def add(self, turn: Turn) -> None:
        turn.cited.connect(lambda: self._keep_in_view(turn))
        if self.turns:
            self.turns[-1].set_floor(0)
        self.setCurrentWidget(self.scroller)
        self.turns.append(turn)
        self._list.addWidget(turn)
        self._anchor = (turn, _MARGIN)
        self._pad()

    def drop_from(self, position: int) -> list[Turn]:
        dropped = self.turns[position:]
        del self.turns[position:]
        for turn in dropped:
            self._list.removeWidget(turn)
            turn.hide()
            turn.deleteLater()
        if not self.turns:
            self.setCurrentIndex(0)
        self._let_go()
        return dropped

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._pad()
        return False

    def _pad(self) -> None:
        """The last turn fills the view, so that its question can stay at the top while the answer grows below."""
        if self.turns:
            self.turns[-1].set_floor(self.scroller.viewport().height() - 2 * _MARGIN)

    def _keep_in_view(self, turn: Turn) -> None:
        """Opening the viewer narrows the column, which must not carry the answer out of view."""
        self._anchor = (turn, turn.y() - self.scroller.verticalScrollBar().value())

    def _hold(self) -> None:
        if self._anchor:
            turn, below = self._anchor
            self.scroller.verticalScrollBar().setValue(turn.y() - below)

    def _let_go(self) -> None:
        self._anchor = None
