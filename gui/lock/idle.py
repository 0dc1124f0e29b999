"""Tells when nobody has used the window, and it has had no work, for the time chosen in Settings."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from gui.look.theme import preferences

MINUTES = {"5 minutes": 5, "15 minutes": 15, "1 hour": 60, "Never": 0}
_LOOK_MILLISECONDS = 2000
_INPUT = {QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.Wheel}


def idle_minutes() -> float:
    return float(str(preferences().value("lock_minutes", 15)))


def set_idle_minutes(minutes: float) -> None:
    preferences().setValue("lock_minutes", minutes)


class IdleWatch(QObject):
    idle = Signal()

    def __init__(self, parent: QObject, working: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._working = working
        self._active = time.time()  # By the wall clock, which goes on while a laptop sleeps.
        self._timer = QTimer(self, interval=_LOOK_MILLISECONDS)
        self._timer.timeout.connect(self._look)

    def set_on(self, on: bool) -> None:
        self._active = time.time()
        if on:
            self._timer.start()
        else:
            self._timer.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # The touch that wakes a laptop must not count as use before the next look has seen how long it slept.
        if event.type() in _INPUT and not self._overdue():
            self._active = time.time()
        return False

    def _overdue(self) -> bool:
        away = time.time() - self._active
        return away > _LOOK_MILLISECONDS / 1000 and 0 < 60 * idle_minutes() < away

    def _look(self) -> None:
        # Input reaches these first. A filter on the application would run Python for every event of every widget.
        for window in QGuiApplication.topLevelWindows():
            window.installEventFilter(self)
        if self._overdue():
            self._timer.stop()
            self.idle.emit()
        elif self._working():
            self._active = time.time()
