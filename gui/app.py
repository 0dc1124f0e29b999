"""Starts Qt and keeps one window open, on one library at a time."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from engine.library.store.folder import default_folder
from gui.instance import Instance
from gui.library.libraries import recent_libraries, remember
from gui.link import log
from gui.look.icons import APP_ICON
from models.trouble import Trouble

if TYPE_CHECKING:
    from gui.window import MainWindow


class Launcher(QObject):
    def __init__(self) -> None:
        super().__init__()
        self.window: MainWindow | None = None
        self._instance: Instance | None = None

    def open(self, folder: Path, files: Sequence[Path] = ()) -> bool:
        """False if another window has that library, and has been raised instead."""
        folder = folder.expanduser().resolve()
        if self.window and self.window.bridge.folder == folder:
            return True
        instance = Instance(folder)
        if not instance.claim(files):
            return False
        from gui.window import MainWindow  # Not for a launch that only hands over its files.

        if old := self.window:
            old.remember()
        window = MainWindow(folder)
        window.show()  # Before the old one closes, or Qt would quit for want of a window.
        self.close()
        self._instance, self.window = instance, window
        instance.summoned.connect(self._summon)
        window.libraries.chosen.connect(self._switch, Qt.ConnectionType.QueuedConnection)
        QTimer.singleShot(0, window, window.start)
        window.take([file.absolute() for file in files])
        if old:
            old.deleteLater()
        return True

    def close(self) -> None:
        if self.window and self._instance:
            self.window.close()
            self._instance.release()

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """For `sys.excepthook`: an error in the window's own code."""
        log.write(log.describe(error))
        if self.window:
            QTimer.singleShot(0, self.window, self.window.failures.bug)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._summon([Path(event.file())])
        return False

    def _switch(self, folder: Path) -> None:
        if self.window:
            remember(self.window.bridge.folder)
        if self.open(folder):
            remember(folder.resolve())

    def _summon(self, files: list[Path]) -> None:
        if window := self.window:
            window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
            window.raise_()
            window.activateWindow()
            window.take(files)


def open_window(library: Path | None, files: list[Path]) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise Trouble(
            'There is no display to open the window on. "stackroom --help" lists the commands that need none.'
        )
    gc.disable()  # What a launch makes is kept, so collections would only slow it.
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Stackroom")
    application.setDesktopFileName("stackroom")
    application.setWindowIcon(QIcon(str(APP_ICON)))
    launcher = Launcher()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl-C, and the library survives it.
    if sys.platform == "darwin":  # Finder's "Open with" arrives as an event, not as arguments.
        application.installEventFilter(launcher)
    if not launcher.open(library or next(iter(recent_libraries()), default_folder()), files):
        return 0
    gc.freeze()  # Or each full collection would walk all of Qt's classes, and stall the window.
    gc.enable()
    sys.excepthook = launcher.report
    try:
        return application.exec()
    finally:
        launcher.close()
