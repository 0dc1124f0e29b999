"""The three panes side by side: their widths, and the reader that opens beside an answer."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter

from gui.desk import Desk
from gui.exports import Exports
from gui.library.actions import DocumentActions
from gui.library.shelf import Shelf
from gui.look.theme import preferences, theme
from gui.sidebar import Sidebar

if TYPE_CHECKING:
    from gui.reader.pane import ReaderPane

_SIDEBAR_WIDTH = 272
_READER_SHARE = 0.54  # Of the room beside the sidebar: a letter page is legible at 1280 pixels.


class Panes(QSplitter):
    reading_changed = Signal(bool)

    def __init__(self, sidebar: Sidebar, desk: Desk, shelf: Shelf, actions: DocumentActions, exports: Exports) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._sidebar, self._desk, self._shelf, self._actions, self._exports = sidebar, desk, shelf, actions, exports
        self.reading = False
        self._share = _READER_SHARE
        self.addWidget(sidebar)
        self.addWidget(desk)
        self.setStretchFactor(1, 1)
        self.splitterMoved.connect(self._note_share)
        desk.fold.clicked.connect(self.toggle_sidebar)
        desk.cited.connect(lambda citations, position: self.reader.cite(citations, position))
        desk.opened.connect(lambda id, spot: self.reader.open(id, spot))
        actions.read.connect(lambda id, as_text: self.reader.open(id, None, as_text))
        actions.erasing.connect(self._let_go_of)

    @cached_property
    def reader(self) -> ReaderPane:
        """Made on first use: it would add a tenth to the time that the window takes to open."""
        from gui.reader.pane import ReaderPane

        reader = ReaderPane(self._shelf, self._actions, self._exports)
        reader.hide()
        self.addWidget(reader)
        self.setStretchFactor(2, 1)
        reader.showing.connect(self._desk.chat.mark_open)
        self._desk.chat.revised.connect(reader.revise)
        reader.opened.connect(lambda: self._set_reading(True))
        reader.closed.connect(lambda: self._set_reading(False))
        return reader

    def toggle_sidebar(self) -> None:
        self._sidebar.setVisible(self._sidebar.isHidden())

    def focus_next(self) -> None:
        focused = self.window().focusWidget() or self
        if self._sidebar.isAncestorOf(focused):
            self._desk.focus()
        elif self.reading and not self.reader.isAncestorOf(focused):
            self.reader.view.setFocus()
        else:
            self._sidebar.show_tab(self._sidebar.tabs.current)

    def remember(self) -> None:
        saved = preferences()
        saved.setValue("reader", self._share)
        saved.setValue("order", self._sidebar.documents.list.order)
        saved.setValue("folded", self._sidebar.isHidden())
        if not self._sidebar.isHidden():
            saved.setValue("sidebar", self._sidebar.width())

    def recall(self) -> None:
        saved = preferences()
        self._share = float(str(saved.value("reader", _READER_SHARE)))
        width = int(str(saved.value("sidebar", theme().px(_SIDEBAR_WIDTH))))
        self.setSizes([width, self.window().width() - width])
        self._sidebar.documents.list.set_order(str(saved.value("order", "")))
        if saved.value("folded", False, bool):
            self._sidebar.hide()

    def _set_reading(self, reading: bool) -> None:
        if reading == self.reading:
            return
        self.reading = reading
        sidebar = self.sizes()[0]
        self.reader.setVisible(reading)
        room = self.width() - sidebar - self.handleWidth() * (1 + reading)
        share = round(room * self._share) if reading else 0
        self.setSizes([sidebar, room - share, share])
        self.reading_changed.emit(reading)
        if not reading:
            self._desk.focus()

    def _note_share(self) -> None:
        if self.reading:
            _, desk, reader = self.sizes()
            self._share = reader / (desk + reader)

    def _let_go_of(self, ids: list[str]) -> None:
        """Nothing of a document that is being erased stays on screen, nor of its earlier versions."""
        if self.reading and (self.reader.document_id in ids or self.reader.document_id not in self._shelf.documents):
            self.reader.dismiss()
