"""Starts Qt and keeps one window open, on one library at a time."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QDialog

from engine.library.store.folder import default_folder, is_encrypted, is_library
from gui.instance import Instance
from gui.library.libraries import recent_libraries, remember
from gui.link import log
from gui.look.icons import APP_ICON
from models.trouble import Trouble

if TYPE_CHECKING:
    from engine.library.store.keys import Key
    from gui.lock.screen import LockScreen
    from gui.settings.downloader import Downloader
    from gui.window import MainWindow


class Launcher(QObject):
    def __init__(self) -> None:
        super().__init__()
        self.window: MainWindow | None = None
        self.locked: LockScreen | None = None  # In the window's place.
        self._folder: Path | None = None
        self._instance: Instance | None = None
        self._waiting: list[Path] = []  # Files to add once the library is open.

    @cached_property
    def downloader(self) -> Downloader:
        from gui.settings.downloader import Downloader
        from models.store.edition import FETCH_ONCE, download_switch

        downloader = Downloader()
        if (mark := os.environ.pop(FETCH_ONCE, "")) and not download_switch():
            downloader.fetched_mark = Path(mark)
            downloader.start()
        return downloader

    def open(self, folder: Path, files: Sequence[Path] = (), key: Key | None = None) -> bool:
        """False if another window has that library, and has been raised instead."""
        folder = folder.expanduser().resolve()
        if folder == self._folder:
            return True
        instance = Instance(folder)
        if not instance.claim(files):
            return False
        if self._instance:
            self._instance.release()
        self._folder, self._instance, self._waiting = folder, instance, [file.absolute() for file in files]
        instance.summoned.connect(self._summon)
        self._show(key)
        return True

    def close(self) -> None:
        if "downloader" in vars(self):
            self.downloader.cancel()
        if shown := self.window or self.locked:
            shown.close()
        if self._instance:
            self._instance.release()

    def _show(self, key: Key | None = None) -> None:
        """The library's window, or without the key that it needs, the lock. Nothing of the one before is kept."""
        assert self._folder
        old, queued = self.window or self.locked, Qt.ConnectionType.QueuedConnection
        if self.window:
            self.window.remember()
        self.window = self.locked = None
        # Each is shown before the old one closes, or Qt would quit for want of a window.
        if key is None and is_encrypted(self._folder):
            from gui.lock.screen import LockScreen

            self.locked = LockScreen(self._folder)
            self.locked.unlocked.connect(self._unlocked, queued)
            self.locked.chosen.connect(self._switch, queued)
            self.locked.show()
        else:
            from gui.window import MainWindow  # Not for a launch that only hands over its files.

            self.window = window = MainWindow(self._folder, key, self.downloader)
            window.libraries.chosen.connect(self._switch, queued)
            window.lock.locking.connect(self._lock, queued)
            window.show()
            QTimer.singleShot(0, window, window.start)
            window.take(self._waiting)
            self._waiting = []
        if old:
            for dialog in old.findChildren(QDialog):
                dialog.reject()
            old.close()
            old.deleteLater()

    def _unlocked(self, key: Key) -> None:
        if self.locked and self.sender() is self.locked:
            self._show(key)

    def _lock(self) -> None:
        if self.window:
            self.window.bridge.key = None
            self._show()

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
        if self._folder:
            remember(self._folder)
        new = not is_library(folder)
        if self.open(folder):
            remember(folder.resolve())
            if new and self.window:
                self.window.lock.encrypt(refusal="No passphrase")

    def _summon(self, files: list[Path]) -> None:
        if shown := self.window or self.locked:
            shown.setWindowState(shown.windowState() & ~Qt.WindowState.WindowMinimized)
            shown.raise_()
            shown.activateWindow()
        if self.window:
            self.window.take(files)
        else:
            self._waiting += files


def _key_of(folder: Path, passphrase: str | None) -> Key | None:
    if passphrase is None or (is_library(folder) and not is_encrypted(folder)):
        return None
    from engine.library.store import conversion, keys

    return keys.unlock(folder, passphrase) if is_library(folder) else conversion.encrypt(folder, passphrase)


def open_window(library: Path | None, files: list[Path], passphrase: str | None = None) -> int:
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
    folder = (library or next(iter(recent_libraries()), default_folder())).expanduser().absolute()
    if not launcher.open(folder, files, _key_of(folder, passphrase)):
        return 0
    gc.freeze()  # Or each full collection would walk all of Qt's classes, and stall the window.
    gc.enable()
    sys.excepthook = launcher.report
    try:
        return application.exec()
    finally:
        launcher.close()
