"""The three panes side by side: their widths, and the viewer that opens beside an answer."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter

from gui.exports import Exports
from gui.library.actions import DocumentActions
from gui.library.shelf import Shelf
from gui.look.theme import preferences, theme
from gui.sidebar import Sidebar
from gui.workspace import Workspace

if TYPE_CHECKING:
    from gui.viewer.pane import ViewerPane

_SIDEBAR_WIDTH = 272
_VIEWER_SHARE = 0.54  # Of the room beside the sidebar: a letter page is legible at 1280 pixels.


class Panes(QSplitter):
    viewing_changed = Signal(bool)

    def __init__(
        self, sidebar: Sidebar, workspace: Workspace, shelf: Shelf, actions: DocumentActions, exports: Exports
    ) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._sidebar, self._workspace, self._shelf, self._actions, self._exports = (
            sidebar,
            workspace,
            shelf,
            actions,
            exports,
        )
        self.viewing = False
        self._share = _VIEWER_SHARE
        self.addWidget(sidebar)
        self.addWidget(workspace)
        self.setStretchFactor(1, 1)
        self.splitterMoved.connect(self._note_share)
        workspace.fold.clicked.connect(self.toggle_sidebar)
        workspace.cited.connect(lambda citations, position: self.viewer.cite(citations, position))
        workspace.opened.connect(lambda id, spot: self.viewer.open(id, spot))
        actions.read.connect(lambda id, as_text: self.viewer.open(id, None, as_text))
        actions.describe.connect(self._describe)
        actions.erasing.connect(self._let_go_of)

    @cached_property
    def viewer(self) -> ViewerPane:
        """Made on first use: it would add a tenth to the time that the window takes to open."""
        from gui.facts.panel import FactsPanel
        from gui.viewer.pane import ViewerPane

        viewer = ViewerPane(self._shelf, self._actions, self._exports)
        viewer.hide()
        self.addWidget(viewer)
        self.setStretchFactor(2, 1)
        viewer.showing.connect(self._workspace.chat.mark_open)
        self._workspace.chat.revised.connect(viewer.revise)
        self.facts = FactsPanel(viewer, self._shelf, self._actions)
        self._workspace.notebook.attach(viewer)
        viewer.opened.connect(lambda: self._set_viewing(True))
        viewer.closed.connect(lambda: self._set_viewing(False))
        return viewer

    @property
    def reader(self) -> ViewerPane:
        """The old name, until the last test has left it."""
        return self.viewer

    def toggle_sidebar(self) -> None:
        self._sidebar.setVisible(self._sidebar.isHidden())

    def focus_next(self) -> None:
        focused = self.window().focusWidget() or self
        if self._sidebar.isAncestorOf(focused):
            self._workspace.focus()
        elif self.viewing and not self.viewer.isAncestorOf(focused):
            self.viewer.view.setFocus()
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
        self._share = float(str(saved.value("reader", _VIEWER_SHARE)))
        width = int(str(saved.value("sidebar", theme().px(_SIDEBAR_WIDTH))))
        self.setSizes([width, self.window().width() - width])
        self._sidebar.documents.list.set_order(str(saved.value("order", "")))
        if saved.value("folded", False, bool):
            self._sidebar.hide()

    def _set_viewing(self, viewing: bool) -> None:
        if viewing == self.viewing:
            return
        self.viewing = viewing
        sidebar = self.sizes()[0]
        self.viewer.setVisible(viewing)
        room = self.width() - sidebar - self.handleWidth() * (1 + viewing)
        share = round(room * self._share) if viewing else 0
        self.setSizes([sidebar, room - share, share])
        self.viewing_changed.emit(viewing)
        if not viewing:
            self._workspace.focus()

    def _describe(self, document_id: str) -> None:
        self.viewer.open(document_id)
        self.facts.button.setChecked(True)

    def _note_share(self) -> None:
        if self.viewing:
            _, workspace, viewer = self.sizes()
            self._share = viewer / (workspace + viewer)

    def _let_go_of(self, ids: list[str]) -> None:
        """Nothing of a document that is being erased stays on screen, nor of its earlier versions."""
        if self.viewing and (self.viewer.document_id in ids or self.viewer.document_id not in self._shelf.documents):
            self.viewer.dismiss()
