"""The middle pane: Ask, Search and Table, under one header."""

from functools import partial

from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from gui.chat.view import ChatView
from gui.exports import Exports
from gui.library.actions import DocumentActions
from gui.library.history import HistoryPane, Saved
from gui.library.shelf import Shelf
from gui.look.controls import Button, Line, Segments, column, entry, row
from gui.look.notices import Notices
from gui.search import SearchView
from gui.table.view import TableView

ASK, SEARCH, TABLE = range(3)


class Desk(QWidget):
    def __init__(
        self, shelf: Shelf, actions: DocumentActions, exports: Exports, notices: Notices, history: HistoryPane
    ) -> None:
        super().__init__()
        self._history = history
        self.chat, self.search, self.table = (
            ChatView(shelf, actions, exports),
            SearchView(shelf, exports),
            TableView(shelf, exports),
        )
        self.fold = Button("Show or hide the library", kind="icon", glyph="sidebar")
        self.tabs, self._title = Segments("Ask", "Search", "Table"), Line(kind="muted")
        self._new = Button("New", self.new, "quiet", "add")
        self._more = Button("Export, rename or delete", kind="icon", glyph="more").opens(self._fill_menu)
        self._views = QStackedWidget()
        for view in (self.chat, self.search, self.table):
            self._views.addWidget(view)
        header = row(
            self.fold,
            4,
            self.tabs,
            10,
            self._title,
            self._new,
            self._more,
            gap=2,
            margins=(10, 10, 10, 10),
            grow=self._title,
        )
        self.setLayout(column(header, notices, self._views, gap=0, grow=self._views))
        self.tabs.chosen.connect(self._views.setCurrentIndex)
        self.tabs.chosen.connect(self._refresh)
        for button in self.tabs.buttons:
            button.clicked.connect(self.focus)
        self.chat.changed.connect(self._refresh)
        self.table.changed.connect(self._refresh)
        self.chat.tabulate.connect(self.new_table)
        actions.tabulate.connect(self.new_table)
        actions.summarise.connect(self._summarise)
        history.opened.connect(self._open)
        history.renamed.connect(self._renamed)
        history.erasing.connect(self._erasing)
        self._refresh()

    @property
    def busy(self) -> bool:
        return (self.table if self.tabs.current == TABLE else self.chat).busy

    def go(self, view: int) -> None:
        self.tabs.choose(view)
        self.focus()

    def focus(self) -> None:
        (self.chat, self.search, self.table)[self.tabs.current].setFocus()

    def new(self) -> None:
        if self.tabs.current == TABLE:
            self.new_table()
        else:
            self.new_conversation()

    def new_conversation(self) -> None:
        self.chat.new()
        self.go(ASK)

    def new_table(self, first_column: str = "") -> None:
        self.table.new()
        self.table.add_column(first_column)
        self.go(TABLE)

    def check_statement(self) -> None:
        self.go(ASK)
        self.chat.composer.set_checking(True)

    def stop(self) -> None:
        (self.table if self.tabs.current == TABLE else self.chat).stop()

    def fill_exports(self, menu: QMenu) -> None:
        if self.tabs.current == TABLE:
            self.table.fill_exports(menu)
        elif self.tabs.current == SEARCH:
            entry(
                menu, "Export all matches as CSV…", self.search.export.click, enabled=not self.search.export.isHidden()
            )
        else:
            for name, suffix in (("PDF", ".pdf"), ("Markdown", ".md")):
                entry(menu, f"Export as {name}…", partial(self.chat.export, suffix), enabled=bool(self.chat.answers))

    def _saved(self, view: int) -> Saved | None:
        if view == ASK and self.chat.conversation is not None:
            return Saved("conversation", self.chat.conversation, self.chat.title, "")
        if view == TABLE and self.table.table.id:
            return Saved("table", self.table.table.id, self.table.table.title, "")
        return None

    def _is_open(self, saved: Saved) -> bool:
        shown = self._saved(TABLE if saved.kind == "table" else ASK)
        return shown is not None and shown.id == saved.id

    def _fill_menu(self, menu: QMenu) -> None:
        self.fill_exports(menu)
        if saved := self._saved(self.tabs.current):
            menu.addSeparator()
            entry(menu, "Rename…", partial(self._history.rename, saved))
            entry(menu, "Delete…", partial(self._history.erase, saved))

    def _summarise(self, document_id: str) -> None:
        self.go(ASK)
        self.chat.summarise(document_id)

    def _open(self, saved: Saved) -> None:
        self.tabs.choose(TABLE if saved.kind == "table" else ASK)
        if self._is_open(saved):
            return
        if saved.kind == "table":
            self.table.open(saved.id)
        else:
            self.chat.open(saved.id, saved.title)

    def _renamed(self, saved: Saved, title: str) -> None:
        if self._is_open(saved):
            (self.table if saved.kind == "table" else self.chat).retitle(title)
            self._refresh()

    def _erasing(self, saved: Saved) -> None:
        if self._is_open(saved):
            (self.table if saved.kind == "table" else self.chat).new()

    def _refresh(self) -> None:
        saved = self._saved(self.tabs.current)
        asked = [*self.table.table.columns[:1], *(turn.question for turn in self.chat.turns[:1])]
        repeated = saved is None or any(question.startswith(saved.title.rstrip("…")) for question in asked)
        self._title.setText(saved.title if saved and not repeated else "")
        self._new.setVisible(saved is not None)
        self._more.setVisible(saved is not None)
