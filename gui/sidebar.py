"""The left pane: the library's name, its documents or its history, and the way to Settings."""

from PySide6.QtWidgets import QFrame, QStackedWidget

from gui.library.actions import DocumentActions
from gui.library.history import HistoryPane
from gui.library.libraries import Libraries, library_name
from gui.library.pane import LibraryPane
from gui.library.shelf import Shelf
from gui.look.controls import STRETCH, Button, Segments, column, row, rule
from gui.look.wording import shortened, tip


class Sidebar(QFrame):
    def __init__(self, shelf: Shelf, actions: DocumentActions, libraries: Libraries) -> None:
        super().__init__()
        self.setObjectName("side")
        name = Button(shortened(library_name(shelf.bridge.folder), 22), kind="name").opens(
            libraries.fill_menu, arrow=True
        )
        name.setToolTip(tip(str(shelf.bridge.folder)))
        self.tabs = Segments("Documents", "History")
        self.documents, self.history = LibraryPane(shelf, actions), HistoryPane(shelf.bridge)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.documents)
        self._pages.addWidget(self.history)
        self.privacy = Button("Stays on this computer", kind="quiet", glyph="shield")
        self.privacy.setToolTip("Privacy")
        self.settings = Button("Settings", kind="icon", glyph="settings")
        top, foot = row(name, STRETCH), row(self.privacy, STRETCH, self.settings)
        tabs = row(self.tabs, margins=(4, 0, 4, 4))
        self.setLayout(column(top, tabs, self._pages, rule(), foot, gap=6, margins=(8, 10, 8, 6), grow=self._pages))
        self.tabs.chosen.connect(self._pages.setCurrentIndex)
        self.tabs.chosen.connect(self.refresh_history)

    def refresh_history(self) -> None:
        if self._pages.currentWidget() is self.history:
            self.history.reload()

    def show_tab(self, index: int) -> None:
        self.show()
        self.tabs.choose(index)
        (self.history if index else self.documents).filter.setFocus()
