"""The main window: the panes, or in their place the first start or a library that does not open."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from gui.advice import Advice
from gui.drops import Veil, dropped_paths
from gui.exports import Exports
from gui.failures import Failures
from gui.library.actions import DocumentActions
from gui.library.libraries import Libraries, library_name
from gui.library.shelf import Shelf
from gui.link.bridge import Bridge
from gui.link.remote import HOST, LIBRARY
from gui.lock.lock import Lock
from gui.look.controls import STRETCH, Button, Placeholder, row
from gui.look.notices import Notices
from gui.look.theme import preferences, prefers_thorough, theme
from gui.menus import Menus
from gui.panes import Panes
from gui.settings.arrivals import Arrivals
from gui.settings.downloader import Downloader
from gui.settings.installer import Installer
from gui.sidebar import Sidebar
from gui.workspace import DRAFT, Workspace

if TYPE_CHECKING:
    from engine.library.store.keys import Key
    from gui.settings.dialog import Settings
    from gui.settings.welcome import Welcome

_FIRST_SIZE = QSize(1400, 880)
_CRASHING = "Stackroom's engine keeps stopping. The computer may be short of memory, or the library may be damaged."


class MainWindow(QMainWindow):
    """What is not on screen at the start is a cached property, so that the window opens quickly."""

    def __init__(self, folder: Path, key: Key | None = None, downloader: Downloader | None = None) -> None:
        """A `downloader` that is given goes on after the window has closed."""
        super().__init__()
        self.setWindowTitle(f"{library_name(folder)} – Stackroom")
        self.setAcceptDrops(True)
        self.bridge = Bridge(folder, self, key)
        self.shelf = shelf = Shelf(self.bridge)
        self._owns_download = downloader is None
        self.failures, self.installer, notices = Failures(self), Installer(shelf, downloader or Downloader()), Notices()
        self.arrivals = Arrivals(shelf, self.installer)
        self.documents, self.libraries = DocumentActions(self, shelf, notices), Libraries(self, shelf)
        self.lock = Lock(self, shelf, notices)
        exports = Exports(self, self.bridge, notices)
        self.sidebar = Sidebar(shelf, self.documents, self.libraries)
        self.workspace = Workspace(shelf, self.documents, exports, notices, self.sidebar.history)
        self.workspace.add_banner(self.arrivals)
        self.panes = Panes(self.sidebar, self.workspace, shelf, self.documents, exports)
        # Until the user chooses: whenever no model can write answers.
        self._welcoming: bool | None = False if self.installer.downloading_defaults else None
        self._screens = QStackedWidget()
        self._screens.addWidget(self.panes)
        self.setCentralWidget(self._screens)
        Advice(self, shelf, notices, self.installer, self._get_models)
        parts = self.workspace, self.panes, self.sidebar, self.documents, self.libraries
        Menus(self, *parts, self._show_settings, self._show_privacy, self.lock.lock_now).build()
        self._connect()
        theme().install()
        self._recall()
        self.workspace.focus()
        shelf.foresee_models()

    @cached_property
    def settings(self) -> Settings:
        from gui.settings.dialog import Settings

        return Settings(self, self.shelf, self.installer, self.lock)

    @cached_property
    def welcome(self) -> Welcome:
        from gui.settings.welcome import Welcome

        welcome = Welcome(self.shelf, self.installer)
        welcome.skipped.connect(lambda: self._set_welcoming(False))
        welcome.download.clicked.connect(lambda: self._set_welcoming(False))
        self._screens.addWidget(welcome)
        return welcome

    @cached_property
    def broken(self) -> Placeholder:
        ways_on = Button("Try again", self.start, "primary"), Button("Check and repair…", self._repair)
        other = Button("Other libraries").opens(self.libraries.fill_menu, arrow=True)
        broken = Placeholder("warning", "This library cannot be opened", "", row(STRETCH, *ways_on, other, STRETCH))
        self._screens.addWidget(broken)
        return broken

    @cached_property
    def _veil(self) -> Veil:
        return Veil(self)

    def start(self) -> None:
        self.bridge.start()
        self._tell_preferences()
        self.shelf.follow()
        self.workspace.chat.rehearse()

    def take(self, paths: Sequence[Path]) -> None:
        """Dropped or handed-over files: models are installed, and the rest are documents."""

        def divide(models: list[Path]) -> None:
            self.installer.install(models)
            if documents := [path for path in paths if path not in models]:
                self._set_welcoming(False)
                self.documents.add(documents)

        if paths:
            self.bridge.call(LIBRARY.model_files, list(paths), then=divide)

    def remember(self) -> None:
        preferences().setValue("geometry", self.saveGeometry())
        self.panes.remember()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # After a move, a file manager would delete the original.
            event.accept()
            self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if self._is_draft(event):
            self._veil.cover(self.workspace, "Drop to check", "The draft does not join your library.")
        else:
            area = self.sidebar if self._drafting else self._screens
            self._veil.cover(area, "Drop to add", "Files are copied into your library, on this computer.")

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._veil.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self._veil.hide()
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if paths := dropped_paths(event.mimeData()):
            (self.workspace.draft.take if self._is_draft(event) else self.take)(paths)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.workspace.busy:
            self.workspace.stop()
        elif self.panes.viewing:
            self.panes.viewer.dismiss()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.remember()
        if self._owns_download:
            self.installer.cancel()
        self.installer.close()
        self.bridge.close()

    @property
    def _drafting(self) -> bool:
        return self.workspace.isVisible() and self.workspace.tabs.current == DRAFT

    def _is_draft(self, drag: QDropEvent) -> bool:
        """Beside the Draft view only the list of documents adds files: a draft must not slip into the library."""
        over_list = self.sidebar.isVisible() and self.sidebar.rect().contains(
            self.sidebar.mapFrom(self, drag.position().toPoint())
        )
        return self._drafting and not over_list

    def _connect(self) -> None:
        self.bridge.trouble.connect(self.failures.trouble)
        self.bridge.bug.connect(self.failures.bug)
        self.bridge.restarted.connect(self._tell_preferences)
        self.bridge.gave_up.connect(lambda: self.shelf.pause(_CRASHING))
        self.shelf.status_changed.connect(self._choose_screen)
        self.shelf.models_changed.connect(self._choose_screen)
        self.installer.changed.connect(self._follow_import)
        self.sidebar.settings.clicked.connect(self._show_settings)
        self.sidebar.privacy.clicked.connect(self._show_privacy)
        self.documents.exposing.connect(self.lock.protect)
        self.documents.erased.connect(self.sidebar.refresh_history)
        self.workspace.changed.connect(self.sidebar.refresh_history)
        self.libraries.repaired.connect(self.workspace.outdated)

    def _recall(self) -> None:
        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(_FIRST_SIZE.boundedTo(room * 0.9))
            if room.height() <= _FIRST_SIZE.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.panes.recall()

    def _tell_preferences(self) -> None:
        self.bridge.call(HOST.set_thorough, prefers_thorough())

    def _repair(self) -> None:
        self.bridge.start()
        self.libraries.check()

    def _get_models(self) -> None:
        if self.shelf.models and self.shelf.models.missing:
            self._set_welcoming(True)
        else:
            self._show_settings()

    def _show_settings(self) -> None:
        self.settings.show_page(0)

    def _show_privacy(self) -> None:
        self.settings.show_page(1)

    def _follow_import(self) -> None:
        if self.installer.importing:
            self._set_welcoming(False)

    def _set_welcoming(self, welcoming: bool) -> None:
        self._welcoming = welcoming
        self._choose_screen()

    def _choose_screen(self) -> None:
        models = self.shelf.models
        screen: QWidget = self.panes
        if self.shelf.failure:
            screen = self.broken
            self.broken.text.setText(self.shelf.failure)
        elif models and models.missing and (not models.has("chat") if self._welcoming is None else self._welcoming):
            screen = self.welcome
        if screen is not self._screens.currentWidget():
            self._screens.setCurrentWidget(screen)
            screen.setFocus()  # Not its first button, which a space still being typed would press.
            if screen is self.panes:
                self.workspace.focus()
