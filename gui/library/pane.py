"""The Documents tab of the left pane."""

from functools import cached_property, partial

from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from engine.text.counts import counted
from gui.library.actions import DocumentActions
from gui.library.activity import Activity
from gui.library.filtering import Filters
from gui.library.listing import ORDERS, DocumentList
from gui.library.shelf import Shelf
from gui.library.tree import FolderTree, places
from gui.look.controls import STRETCH, Button, Field, column, entry, label, row
from gui.look.wording import shortened


class LibraryPane(QWidget):
    def __init__(self, shelf: Shelf, actions: DocumentActions) -> None:
        super().__init__()
        self._shelf, self._actions = shelf, actions
        self.filter = Field("Filter documents", "Filter by name", "search")
        self.filter.setClearButtonEnabled(True)
        add = Button("Add", glyph="add").opens(self._fill_add)
        self._collection = Button("All documents", kind="quiet").opens(actions.fill_collections, arrow=True)
        self._untick = Button("Untick", lambda: shelf.tick(list(shelf.ticked), False), "quiet")
        self.filters = Filters(shelf)
        narrow = Button("Filter by tag, kind, party or date", kind="icon", glyph="filter").opens(self.filters.fill_menu)
        self._above = column(gap=0)
        arrange = Button("Sort and tick", kind="icon", glyph="sort").opens(self._fill_arrange)
        self.list = DocumentList(shelf, lambda menu: actions.fill_menu(menu, self.list.selected()))
        self._nothing = label(kind="muted", centre=True)
        self._nothing.setMargin(16)
        self._body = QStackedWidget()
        self._body.addWidget(self._nothing)
        self._body.addWidget(self.list)
        self._problems = Button("", lambda: self.list.set_order("Problems first"), "quiet", "warning")
        self._skipped = Button("", actions.show_skipped, "quiet", "info")
        self._kept = Button("", actions.show_kept, "quiet", "info")
        self.activity = Activity(shelf)
        self.setLayout(
            column(
                row(self.filter, add, gap=6, margins=(4, 0, 4, 2)),
                row(self._collection, STRETCH, self._untick, narrow, arrange, gap=0, margins=(2, 0, 2, 0)),
                self._above,
                self.filters,
                self._body,
                column(row(self._problems, self._skipped, STRETCH, gap=0), row(self._kept, STRETCH), gap=0),
                self.activity,
                gap=4,
                grow=self._body,
            )
        )
        self.filter.textChanged.connect(self.list.set_filter)
        self.filter.textChanged.connect(self._refresh)
        self.list.opened.connect(lambda index: actions.open(self.list.rows.items[index]))
        self.list.delete_pressed.connect(lambda: actions.remove(self.list.selected()))
        self._problems.clicked.connect(self.list.scrollToTop)
        self.list.rows.modelReset.connect(self._refresh)
        shelf.documents_changed.connect(self._show_folders)
        shelf.scope_changed.connect(self._refresh)
        shelf.status_changed.connect(self._refresh)
        self._refresh()

    @cached_property
    def folders(self) -> FolderTree:
        """Made when documents first come from more than one."""
        tree = FolderTree(self._shelf)
        self._above.addWidget(tree)
        return tree

    def _show_folders(self) -> None:
        found = places(self._shelf)
        several = len({path for paths in found for path in paths}) > 1
        if several or self._above.count():
            self.folders.follow(found)
            self.folders.setVisible(several)

    def _fill_add(self, menu: QMenu) -> None:
        entry(menu, "Files…", self._actions.choose_files)
        entry(menu, "A folder…", self._actions.choose_folder)
        entry(menu, "Watched folders…", self._actions.show_watched)

    def _fill_arrange(self, menu: QMenu) -> None:
        for order in ORDERS:
            entry(menu, order, partial(self.list.set_order, order), order == self.list.order)
        menu.addSeparator()
        entry(menu, "Tick all that are shown", lambda: self._shelf.tick([one.id for one in self.list.rows.items]))

    def _refresh(self) -> None:
        shelf, status = self._shelf, self._shelf.status
        name = shortened(shelf.collection, 16) or ("Filtered" if shelf.filter else "All documents")
        self._collection.say(f"{name} · {len(shelf.shown()):,}")
        self._untick.say(f"Untick {len(shelf.ticked):,}")
        self._untick.setVisible(bool(shelf.ticked))
        problems = status.progress.failed + status.progress.locked if status else 0
        self._problems.say(f"{problems:,} not read")
        self._problems.setVisible(bool(problems))
        self._skipped.say(f"{counted(status.skipped if status else 0, 'file')} skipped")
        self._skipped.setVisible(bool(status and status.skipped))
        self._kept.say(f"{counted(status.deleted if status else 0, 'deleted file')} kept")
        self._kept.setVisible(bool(status and status.deleted))
        self._body.setCurrentWidget(self.list if self.list.rows.items else self._nothing)
        if not status:
            self._nothing.setText("The library is not open." if shelf.failure else "Opening the library…")
        elif self.filter.text():
            self._nothing.setText("No document has that in its name.")
        elif shelf.filter:
            self._nothing.setText("No document meets all of these filters.")
        elif shelf.collection:
            self._nothing.setText("This collection is empty. Drop files here, or right-click a document to add it.")
        else:
            self._nothing.setText("No documents yet.")
