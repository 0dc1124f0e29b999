"""The main window: three panes, and the wiring between them."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from gui.advice import Advice
from gui.desk import Desk
from gui.drops import Veil, dropped_paths
from gui.exports import Exports
from gui.failures import Failures
from gui.library.actions import DocumentActions
from gui.library.libraries import Libraries, library_name
from gui.library.shelf import Shelf
from gui.link.bridge import Bridge
from gui.look.controls import STRETCH, Button, Placeholder, row
from gui.look.notices import Notices
from gui.look.theme import preferences, theme
from gui.menus import build_menus
from gui.reader.pane import ReaderPane
from gui.settings.dialog import Settings
from gui.settings.installer import Installer
from gui.settings.models import prefers_thorough
from gui.settings.welcome import Welcome
from gui.sidebar import Sidebar

_FIRST_SIZE = QSize(1400, 880)
_SIDEBAR_WIDTH = 272
_READER_SHARE = 0.54  # Of the room beside the sidebar: a letter page is legible at 1280 pixels.
_CRASHING = "Stackroom's engine keeps stopping. The computer may be short of memory, or the library may be damaged."


class MainWindow(QMainWindow):
    def __init__(self, folder: Path) -> None:
        theme().install()
        super().__init__()
        self.setWindowTitle(f"{library_name(folder)} – Stackroom")
        self.setAcceptDrops(True)
        self.bridge, self.notices, self.failures = Bridge(folder), Notices(), Failures(self)
        self.bridge.setParent(self)
        self.shelf = shelf = Shelf(self.bridge)
        shelf.setParent(self)
        self.documents, self.libraries = DocumentActions(self, shelf, self.notices), Libraries(self, shelf)
        self.installer, self._exports = Installer(shelf), Exports(self, self.bridge, self.notices)
        self.sidebar = Sidebar(shelf, self.documents, self.libraries)
        self.desk = Desk(shelf, self.documents, self._exports, self.notices, self.sidebar.history)
        self.reader = ReaderPane(shelf, self.documents, self._exports)
        self.welcome = Welcome(shelf, self.installer)
        self._welcoming = True  # Until the user chooses to go on without models.
        self._reader_share = _READER_SHARE
        self.panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        for stretch, pane in ((0, self.sidebar), (1, self.desk), (1, self.reader)):
            self.panes.addWidget(pane)
            self.panes.setStretchFactor(self.panes.count() - 1, stretch)
        self.reader.hide()
        ways_on = Button("Try again", self.start, "primary"), Button("Check and repair…", self._repair)
        other = Button("Other libraries").opens(self.libraries.fill_menu, arrow=True)
        self.broken = Placeholder("warning", "", "", row(STRETCH, *ways_on, other, STRETCH))
        self._screens = QStackedWidget()
        for screen in (self.panes, self.welcome, self.broken):
            self._screens.addWidget(screen)
        self.setCentralWidget(self._screens)
        self._veil = Veil(self)
        Advice(self, shelf, self.notices, self.installer, self._get_models)
        build_menus(self)
        self._connect()
        self._restore()
        self.desk.focus()

    @cached_property
    def settings(self) -> Settings:
        return Settings(self, self.shelf, self.installer)

    def start(self) -> None:
        self.bridge.start()
        self._tell_preferences()
        self.shelf.follow()

    def take(self, paths: Sequence[Path]) -> None:
        """Dropped or handed-over files: models are installed, and the rest are documents."""

        def divide(models: list[Path]) -> None:
            self.installer.install(models)
            self.documents.add([path for path in paths if path not in models])

        if paths:
            self.bridge.call("model_files", list(paths), then=divide)

    def toggle_sidebar(self) -> None:
        self.sidebar.setVisible(self.sidebar.isHidden())

    def next_pane(self) -> None:
        if self.sidebar.isAncestorOf(self.focusWidget() or self):
            self.desk.focus()
        elif self.reader.isVisible() and not self.reader.isAncestorOf(self.focusWidget() or self):
            self.reader.view.setFocus()
        else:
            self.sidebar.show_tab(self.sidebar.tabs.current)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # After a move, a file manager would delete the original.
            event.accept()
            self._veil.cover(self._screens)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._veil.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self._veil.hide()
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.take(dropped_paths(event.mimeData()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.desk.busy:
            self.desk.stop()
        elif self.reader.isVisible():
            self.reader.dismiss()

    def closeEvent(self, event: QCloseEvent) -> None:
        saved = preferences()
        saved.setValue("geometry", self.saveGeometry())
        saved.setValue("reader", self._reader_share)
        saved.setValue("order", self.sidebar.documents.list.order)
        saved.setValue("folded", self.sidebar.isHidden())
        if not self.sidebar.isHidden():
            saved.setValue("sidebar", self.sidebar.width())
        self.installer.cancel()
        self.bridge.close()

    def _connect(self) -> None:
        desk, reader, documents = self.desk, self.reader, self.documents
        self.bridge.trouble.connect(self.failures.trouble)
        self.bridge.bug.connect(self.failures.bug)
        self.bridge.restarted.connect(self._tell_preferences)
        self.bridge.gave_up.connect(lambda: self.shelf.pause(_CRASHING))
        self.shelf.status_changed.connect(self._choose_screen)
        self.shelf.models_changed.connect(self._choose_screen)
        self.welcome.skipped.connect(lambda: self._set_welcoming(False))
        self.sidebar.settings.clicked.connect(lambda: self.settings.show_page(0))
        self.sidebar.privacy.clicked.connect(lambda: self.settings.show_page(1))
        desk.fold.clicked.connect(self.toggle_sidebar)
        for view in (desk.chat, desk.table):
            view.cited.connect(reader.cite)
            view.changed.connect(self.sidebar.refresh_history)
            documents.erased.connect(view.reload)
            self.libraries.repaired.connect(view.reload)
        desk.table.read.connect(reader.open)
        desk.search.opened.connect(reader.open)
        documents.read.connect(lambda id, as_text: reader.open(id, None, as_text))
        documents.erasing.connect(self._let_go_of)
        documents.erased.connect(self.sidebar.refresh_history)
        reader.showing.connect(desk.chat.mark_open)
        reader.opened.connect(self._show_reader)
        reader.closed.connect(self._hide_reader)
        self.panes.splitterMoved.connect(self._note_share)

    def _restore(self) -> None:
        saved = preferences()
        geometry = saved.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(_FIRST_SIZE.boundedTo(room * 0.9))
            if room.height() <= _FIRST_SIZE.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self._reader_share = float(str(saved.value("reader", _READER_SHARE)))
        sidebar = int(str(saved.value("sidebar", theme().px(_SIDEBAR_WIDTH))))
        self.panes.setSizes([sidebar, self.width() - sidebar, 0])
        self.sidebar.documents.list.set_order(str(saved.value("order", "")))
        if saved.value("folded", False, bool):
            self.sidebar.hide()

    def _tell_preferences(self) -> None:
        self.bridge.call("set_thorough", prefers_thorough())

    def _repair(self) -> None:
        self.bridge.start()
        self.libraries.check()

    def _get_models(self) -> None:
        if self.shelf.models and self.shelf.models.missing:
            self._set_welcoming(True)
        else:
            self.settings.show_page(0)

    def _set_welcoming(self, welcoming: bool) -> None:
        self._welcoming = welcoming
        self._choose_screen()

    def _choose_screen(self) -> None:
        models = self.shelf.models
        self.broken.say("This library cannot be opened", self.shelf.failure)
        welcoming = self._welcoming and models and models.missing
        screen = self.broken if self.shelf.failure else self.welcome if welcoming else self.panes
        if screen is not self._screens.currentWidget():
            self._screens.setCurrentWidget(screen)
            if screen is self.panes:
                self.desk.focus()
            else:
                screen.setFocus()

    def _let_go_of(self, ids: list[str]) -> None:
        """Nothing of a document that is being erased stays on screen."""
        self.desk.search.clear()
        self.desk.chat.stop()
        self.desk.table.stop()
        if self.reader.document_id in ids or self.reader.document_id not in self.shelf.documents:
            self.reader.dismiss()

    def _show_reader(self) -> None:
        if self.reader.isHidden():
            sidebar, room, _ = self.panes.sizes()
            self.reader.show()
            share = round(room * self._reader_share)
            self.panes.setSizes([sidebar, room - share - 1, share])

    def _hide_reader(self) -> None:
        if not self.reader.isHidden():
            sidebar, desk, reader = self.panes.sizes()
            self.reader.hide()
            self.panes.setSizes([sidebar, desk + reader + 1, 0])
            self.desk.focus()

    def _note_share(self) -> None:
        _, desk, reader = self.panes.sizes()
        if reader:
            self._reader_share = reader / (desk + reader)
