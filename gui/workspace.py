"""The middle pane: Ask and the other views, under one header."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from gui.chat.view import ChatView
from gui.exports import Exports
from gui.library.actions import DocumentActions
from gui.library.history import HistoryPane, Saved
from gui.library.shelf import Shelf
from gui.look.controls import Button, Line, Segments, column, entry, row
from gui.look.notices import Notices

if TYPE_CHECKING:
    from engine.library.records import Document
    from engine.records import Answer
    from gui.compare.view import CompareView
    from gui.draft.view import DraftView
    from gui.entries.review import ReviewView
    from gui.entries.timeline import TimelineView
    from gui.entries.view import EntriesView
    from gui.notes.notebook import Notebook
    from gui.notes.view import NotesView
    from gui.search import SearchView
    from gui.table.view import TableView

VIEWS = ("Ask", "Search", "Table", "Draft", "Notes", "Compare", "Timeline", "Review")
ASK, SEARCH, TABLE, DRAFT, NOTES, COMPARE, TIMELINE, REVIEW = range(len(VIEWS))
_ALWAYS = 3  # Tabs that are shown however narrow the pane is, besides one other.


class Workspace(QWidget):
    """All views but Ask are made on first use, so that the window opens quickly."""

    cited = Signal(tuple, int)
    opened = Signal(str, object)  # A document's id, and a spot in it or None.
    changed = Signal()  # A conversation or a table was saved.
    outdated = Signal()  # What is shown must be read from the library again.

    def __init__(
        self, shelf: Shelf, actions: DocumentActions, exports: Exports, notices: Notices, history: HistoryPane
    ) -> None:
        super().__init__()
        self._shelf, self._actions, self._exports, self._history = shelf, actions, exports, history
        self._notices = notices
        self.fold = Button("Show or hide the library", kind="icon", glyph="sidebar")
        self.tabs, self._title = Segments(*VIEWS), Line(kind="muted")
        self._new = Button("New", self.new, "icon", "add")
        self._more = Button("Export, rename or delete", kind="icon", glyph="more").opens(self._fill_menu)
        self._views = QStackedWidget()
        self._others = Button("Other views", kind="icon", glyph="down").opens(self._fill_views)
        controls = (self.fold, 4, self.tabs, self._others, 8, self._title, self._new, self._more)
        header = row(*controls, gap=2, margins=(10, 10, 10, 10), grow=self._title)
        self._banners = column(notices, gap=0)
        self.setLayout(column(header, self._banners, self._views, gap=0, grow=self._views))
        self.chat = ChatView(shelf, actions, exports)
        self._adopt(self.chat)
        self.tabs.chosen.connect(self._refresh)
        for button in self.tabs.buttons:
            button.clicked.connect(self.focus)
        self.changed.connect(self._refresh)
        self.chat.start.draft.connect(self.check_draft)
        self.chat.drafted.connect(self._edit_draft)
        self.chat.tabulate.connect(self.new_table)
        self.chat.carried_on.connect(self._carry_on)
        self.chat.pinned.connect(lambda answer: self.notebook.pin(answer))
        actions.tabulate.connect(self.new_table)
        actions.compare.connect(self._compare)
        actions.summarise.connect(self._summarise)
        actions.erased.connect(self.outdated)
        history.opened.connect(self._open)
        self._refresh()

    def add_banner(self, banner: QWidget) -> None:
        self._banners.insertWidget(0, banner)

    @cached_property
    def search(self) -> SearchView:
        from gui.search import SearchView

        search = SearchView(self._shelf, self._exports)
        self._views.addWidget(search)
        search.opened.connect(self.opened)
        self._actions.erasing.connect(search.clear)
        return search

    @cached_property
    def table(self) -> TableView:
        from gui.table.view import TableView

        table = TableView(self._shelf, self._exports)
        self._adopt(table)
        table.read.connect(lambda id: self.opened.emit(id, None))
        return table

    @cached_property
    def draft(self) -> DraftView:
        from gui.draft.view import DraftView

        draft = DraftView(self._shelf, self._exports)
        self._views.addWidget(draft)
        draft.cited.connect(self.cited)
        self._actions.erasing.connect(draft.edit)
        return draft

    @cached_property
    def notebook(self) -> Notebook:
        from gui.notes.notebook import Notebook

        notebook = Notebook(self.window(), self._shelf, self._notices)
        notebook.wanted.connect(partial(self.go, NOTES))
        self.outdated.connect(notebook.changed)
        return notebook

    @cached_property
    def notes(self) -> NotesView:
        from gui.notes.view import NotesView

        notes = NotesView(self.notebook, self._exports)
        self._views.addWidget(notes)
        notes.cited.connect(self.cited)
        return notes

    @cached_property
    def compare(self) -> CompareView:
        from gui.compare.view import CompareView

        compare = CompareView(self._shelf, self._exports)
        self._views.addWidget(compare)
        compare.cited.connect(self.cited)
        self._actions.erasing.connect(compare.forget)
        return compare

    @cached_property
    def timeline(self) -> TimelineView:
        from gui.entries.timeline import TimelineView

        self._adopt_entries(view := TimelineView(self._shelf, self._exports))
        return view

    @cached_property
    def review(self) -> ReviewView:
        from gui.entries.review import ReviewView

        self._adopt_entries(view := ReviewView(self._shelf, self._exports))
        return view

    @property
    def view(self) -> ChatView | SearchView | TableView | DraftView | NotesView | CompareView | EntriesView:
        if self.tabs.current == COMPARE:
            return self.compare
        if self.tabs.current == NOTES:
            return self.notes
        if self.tabs.current == SEARCH:
            return self.search
        return self._worker

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tabs()

    def go(self, view: int) -> None:
        self.tabs.choose(view)
        self.focus()

    def focus(self) -> None:
        self.view.setFocus()

    def new(self) -> None:
        (self.draft if self.tabs.current == DRAFT else self._keeper).new()
        self.focus()

    def new_conversation(self) -> None:
        self.go(ASK)
        self.new()

    def new_table(self, first_column: str = "") -> None:
        self.go(TABLE)
        self.new()
        self.table.add_column(first_column)

    def check_statement(self) -> None:
        self.go(ASK)
        self.chat.composer.set_checking(True)

    def check_draft(self) -> None:
        self.go(DRAFT)

    def stop(self) -> None:
        self._worker.stop()

    def fill_exports(self, menu: QMenu) -> None:
        self.view.fill_exports(menu)

    @property
    def _worker(self) -> ChatView | TableView | DraftView | EntriesView:
        """The view that Stop acts on."""
        if self.tabs.current in (TIMELINE, REVIEW):
            return self.timeline if self.tabs.current == TIMELINE else self.review
        return self.draft if self.tabs.current == DRAFT else self._keeper

    @property
    def _keeper(self) -> ChatView | TableView:
        """The view whose work is kept in the history."""
        return self.table if self.tabs.current == TABLE else self.chat

    def _adopt(self, view: ChatView | TableView) -> None:
        def rename(saved: Saved, title: str) -> None:
            if saved == view.saved:
                view.retitle(title)
                self._refresh()

        self._views.addWidget(view)
        view.cited.connect(self.cited)
        view.changed.connect(self.changed)
        self.outdated.connect(view.reload)
        self._actions.erasing.connect(view.stop)
        self._history.renamed.connect(rename)
        self._history.erasing.connect(lambda saved: view.new() if saved == view.saved else None)

    def _adopt_entries(self, view: EntriesView) -> None:
        self._views.addWidget(view)
        view.cited.connect(self.cited)
        view.read.connect(lambda id: self.opened.emit(id, None))
        self._actions.erasing.connect(view.forget)
        self.outdated.connect(view.reload)

    def _carry_on(self, answer: Answer) -> None:
        """From a request for a chronology or a review to its view, on the documents that it named."""
        if plan := answer.plan:
            if named := [one.document_id for one in plan.documents]:
                self._shelf.tick(list(self._shelf.ticked), on=False)
                self._shelf.tick(named)
            self.go(REVIEW if plan.operation == "review" else TIMELINE)
            if plan.operation == "chronology":
                self.timeline.keep_to(answer.subject)

    def _fit_tabs(self) -> None:
        """In a narrow pane the later ones go into a menu, but for the one that is open."""
        widths = [button.sizeHint().width() for button in self.tabs.buttons]
        self.tabs.setMinimumWidth(sum(widths[:_ALWAYS]) + max(widths) + 4)
        room = self.width() - 4 * self.fold.sizeHint().width() - 20
        for at, button in enumerate(self.tabs.buttons):
            button.setVisible(at < _ALWAYS or at == max(self.tabs.current, _ALWAYS) or sum(widths) <= room)
        self._others.setVisible(sum(widths) > room)

    def _fill_views(self, menu: QMenu) -> None:
        for view in range(_ALWAYS, len(VIEWS)):
            entry(menu, VIEWS[view], partial(self.go, view), view == self.tabs.current)

    def _fill_menu(self, menu: QMenu) -> None:
        self.fill_exports(menu)
        if saved := self._keeper.saved:
            menu.addSeparator()
            entry(menu, "Rename…", partial(self._history.rename, saved))
            entry(menu, "Delete…", partial(self._history.erase, saved))

    def _summarise(self, document_id: str) -> None:
        self.go(ASK)
        self.chat.summarise(document_id)

    def _edit_draft(self, text: str) -> None:
        self.draft.open_text(text)
        self.go(DRAFT)

    def _compare(self, documents: list[Document]) -> None:
        self.go(COMPARE)
        self.compare.start(documents)

    def _open(self, saved: Saved) -> None:
        self.tabs.choose(TABLE if saved.kind == "table" else ASK)
        if saved != self._keeper.saved:
            self._keeper.open(saved)

    def _refresh(self) -> None:
        self._views.setCurrentWidget(self.view)
        self._fit_tabs()
        saved = self._keeper.saved if self.view is self._keeper else None
        # Until it is renamed, a title only repeats the first question.
        renamed = saved and not self._keeper.first_question.startswith(saved.title.rstrip("…"))
        self._title.setText(saved.title if saved and renamed else "")
        self._new.setVisible(saved is not None)
        self._more.setVisible(saved is not None)
