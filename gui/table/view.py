"""Building a table: its columns and rows, around the grid, the review and the run that fills it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from engine.export.phrases import cell_text
from engine.records import Table
from engine.text.counts import counted
from gui.exports import Exports
from gui.library.history import Saved
from gui.library.scope import ScopeButton
from gui.library.shelf import Shelf
from gui.link.bridge import Call
from gui.look import dialogs
from gui.look.controls import STRETCH, Button, Field, Placeholder, column, entry, label, panel, progress_bar, row
from gui.look.wording import shortened
from gui.table.cells import Cells
from gui.table.filters import FilterBar
from gui.table.grid import Grid
from gui.table.records import NO_TABLE, TABLES, OpenTable
from gui.table.review import ReviewBar
from gui.table.run import Run
from gui.table.sets import SetsButton

_INVITATION = (
    "Type a question above, such as “Who are the parties?” or “When does it end?”. "
    "It becomes a column, each document gets a row, and every value opens its page."
)


class TableView(QWidget):
    cited = Signal(tuple, int)
    read = Signal(str)
    changed = Signal()

    def __init__(self, shelf: Shelf, exports: Exports) -> None:
        super().__init__()
        self._shelf, self._bridge, self._exports = shelf, shelf.bridge, exports
        self.cells = cells = Cells()
        self._run = Run(shelf, cells)
        self._saving: Call | None = None
        self._sorting: Call | None = None
        self._queued: list[str] = []  # Columns typed while the last change is still being saved.
        self._fill_next = False  # Once the change is saved.
        self._writes_seen = 0
        self.field = Field("Question for a new column", "Add a column: type a question", "add", large=True)
        self.sets, self.filters, self.grid = SetsButton(shelf, cells), FilterBar(cells), Grid(cells)
        self.review = ReviewBar(shelf, cells, self.grid)
        self.status, self._bar = label(kind="muted"), progress_bar("Cells filled")
        self.run = Button("Fill in", self._toggle, "primary", "play")
        self.extend = Button("", self._extend, "quiet", "add")
        export = Button("Export", glyph="export").opens(self.fill_exports)
        foot = row(self.status, export, self.run, grow=self.status)
        parts = (self.filters, self.grid, row(self.extend, STRETCH), self.review, self._bar, foot)
        self._work = panel(column(*parts, grow=self.grid))
        self._nothing = Placeholder(
            "table", "Ask every document", _INVITATION, row(STRETCH, ScopeButton(shelf), STRETCH)
        )
        self._body = QStackedWidget()
        self._body.addWidget(self._nothing)
        self._body.addWidget(self._work)
        top = row(self.field, self.sets, gap=4, grow=self.field)
        self.setLayout(column(top, self._body, margins=(16, 4, 16, 12), grow=self._body))
        self.setFocusProxy(self.field)
        self._connect()

    @property
    def table(self) -> Table:
        return self.cells.table

    @property
    def busy(self) -> bool:
        return self._run.busy

    @property
    def saved(self) -> Saved | None:
        return Saved("table", self.table.id, self.table.title) if self.table.id else None

    @property
    def first_question(self) -> str:
        return next(iter(self.table.columns), "")

    def new(self) -> None:
        self._halt()
        self._queued = []
        self._show(OpenTable(NO_TABLE))

    def open(self, saved: Saved) -> None:
        self._halt()
        self._saving = self._bridge.call(TABLES.open, saved.id, then=self._show, failed=self._fail)

    def reload(self) -> None:
        if self.saved:
            self.open(self.saved)

    def add_column(self, question: str) -> None:
        if (question := " ".join(question.split())) and self._add_columns([question], self._shelf.scope()):
            self.field.clear()

    def retitle(self, title: str) -> None:
        self.cells.table = replace(self.table, title=title)

    def stop(self) -> None:
        self._run.stop()

    def export(self, suffix: str) -> None:
        if self.table.id:
            self._exports.table(self.table.id, self.table.title, suffix, self.cells.order)

    def fill_exports(self, menu: QMenu) -> None:
        for text, suffix in (("an Excel workbook", ".xlsx"), ("a Word document", ".docx"), ("CSV", ".csv")):
            entry(menu, f"Export as {text}…", partial(self.export, suffix), enabled=bool(self.table.id))

    def fill_cell_menu(self, menu: QMenu) -> None:
        if place := self.grid.place:
            cell = self.cells.cells.get(place)
            self.review.fill_menu(menu)
            if cell:
                keep = partial(self.filters.keep_only, (cell.column, cell_text(cell)))
                entry(menu, f"Show only rows with “{shortened(cell_text(cell), 30)}” here", keep)
            menu.addSeparator()
            self.fill_column_menu(menu, place[1])
            menu.addSeparator()
            self._fill_row_menu(menu, place[0])

    def fill_column_menu(self, menu: QMenu, question: str) -> None:
        rest = tuple(one for one in self.table.columns if one != question)
        entry(menu, "Sort ascending", partial(self._sort, question, False))
        entry(menu, "Sort descending", partial(self._sort, question, True))
        entry(menu, "Fill this column again", partial(self._fill_again, (question,), self.table.documents))
        text = f"Remove the column “{shortened(question, 40)}”"
        entry(menu, text, partial(self._save, rest, self.table.documents), enabled=bool(rest))

    def _fill_row_menu(self, menu: QMenu, document_id: str) -> None:
        others = tuple(one for one in self.table.documents if one != document_id)
        entry(menu, "Fill this row again", partial(self._fill_again, self.table.columns, (document_id,)))
        text = f"Remove the row “{shortened(self.cells.names[document_id], 40)}”"
        entry(menu, text, partial(self._save, self.table.columns, others), enabled=bool(others))

    def _connect(self) -> None:
        self.field.returnPressed.connect(lambda: self.add_column(self.field.text()))
        self.field.textEdited.connect(lambda: self._shelf.warm(chat=True))
        self.sets.started.connect(self._start_from_set)
        self.sets.added.connect(lambda columns: self._add_columns(columns, None))
        self.grid.opened.connect(self._open)
        self.grid.names.sectionClicked.connect(self._open_row)
        self.grid.sort_pressed.connect(lambda by: self._sort(by, self.cells.sorted_by == (by, False)))
        for part in (self.grid, self.grid.headings, self.grid.names):
            part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            part.customContextMenuRequested.connect(partial(self._show_menu, part))
        self.review.changed.connect(self._refresh)
        self.review.failed.connect(self._bridge.trouble)
        self.review.failed.connect(self.reload)
        self._run.changed.connect(self._refresh)
        self._run.ended.connect(self.reload)
        self._run.ended.connect(self._refresh)
        self._run.failed.connect(self._fail)
        self._shelf.scope_changed.connect(self._refresh)

    def _ready(self, scope: Sequence[str] | None) -> tuple[str, ...]:
        known = self._shelf.documents
        documents = known.values() if scope is None else (known[id] for id in scope)
        ready = (one for one in documents if one.state in ("searchable", "complete"))
        return tuple(one.id for one in sorted(ready, key=lambda one: (one.file.casefold(), one.name)))

    def _missing_rows(self) -> tuple[str, ...]:
        return tuple(id for id in self._ready(self._shelf.scope()) if id not in self.cells.names)

    def _add_columns(self, questions: Sequence[str], scope: Sequence[str] | None) -> bool:
        """The scope gives the rows of a table that has none yet."""
        documents = self.table.documents or self._ready(scope)
        if not documents:
            dialogs.tell(self, "There are no documents to ask", "Add some documents, and wait until they are read.")
        elif self._saving:
            self._queued += questions
        elif not set(questions) <= set(self.table.columns):
            self._save(tuple(dict.fromkeys((*self.table.columns, *questions))), documents)
        return bool(documents)

    def _start_from_set(self, title: str, columns: tuple[str, ...], scope: tuple[str, ...] | None) -> None:
        self.new()
        self.retitle(title)
        if not self._add_columns(columns, scope or self._shelf.scope()):
            self.retitle("")

    def _extend(self) -> None:
        self._save(self.table.columns, self.table.documents + self._missing_rows())

    def _save(self, columns: tuple[str, ...], documents: tuple[str, ...]) -> None:
        self._halt(fill_next=self.busy)
        table = Table(self.table.id, self.table.title or shortened(columns[0], 80), columns, documents)
        self._saving = self._bridge.call(TABLES.save, table, then=self._show, failed=self._fail)
        self._refresh()

    def _fill_again(self, columns: tuple[str, ...], documents: tuple[str, ...]) -> None:
        self._halt(fill_next=True)
        self._saving = self._bridge.call(
            TABLES.clear, self.table.id, columns, documents, then=self._show, failed=self._fail
        )
        self._refresh()

    def _sort(self, by: str | None, descending: bool) -> None:
        def show(rows: list[str]) -> None:
            self.cells.sort_rows(rows, by, descending)
            self.grid.scrollToTop()

        if self._sorting:
            self._sorting.cancel()
        self._sorting = self._bridge.call(TABLES.order, self.table.id, by, descending, then=show)

    def _halt(self, fill_next: bool = False) -> None:
        self._run.cancel()
        for call in (self._saving, self._sorting):
            if call:
                call.cancel()
        self._saving, self._sorting, self._fill_next, self._writes_seen = None, None, fill_next, self.review.writes

    def _show(self, loaded: OpenTable) -> None:
        table = loaded.table
        if table.id and (self.review.saving or self.review.writes != self._writes_seen):
            self._halt(self._fill_next)  # It may have been read before a review was stored.
            self._saving = self._bridge.call(TABLES.open, table.id, then=self._show, failed=self._fail)
            return
        self._saving = None
        self.cells.load(loaded)
        self._run.guess = loaded.seconds / max(1, self._run.missing)
        self._body.setCurrentWidget(self._work if table.id else self._nothing)
        if self._fill_next and self._run.missing:
            self._run.start()
        queued, self._queued = self._queued, []
        if queued:
            self._add_columns(queued, None)
        self._refresh()
        self.changed.emit()

    def _toggle(self) -> None:
        if self.busy:
            self.stop()
        else:
            self._run.start()

    def _fail(self, message: str) -> None:
        self._halt()
        self._refresh()
        self._bridge.trouble.emit(message)

    def _refresh(self) -> None:
        if not self.table.id:
            return
        done, total = len(self.cells.cells), self.cells.total
        self.status.setText(self._run.status())
        self._bar.setValue(1000 * done // max(1, total))
        self._bar.setVisible(self.busy)
        self.run.say(*(("Stop", "stop") if self.busy else ("Resume" if 0 < done < total else "Fill in", "play")))
        self.run.setEnabled(not self._saving)
        self.run.setVisible(self.busy or done < total)
        more = len(self._missing_rows())
        self.extend.say(f"Add {counted(more, 'ticked document' if self._shelf.ticked else 'more document')}")
        self.extend.setVisible(more > 0)

    def _open(self) -> None:
        """A cell without a source opens its document, which is where to look for what was missed."""
        if (cell := self.cells.cell(self.grid.currentIndex())) and cell.citations:
            self.cited.emit(cell.citations, 0)
        elif place := self.grid.place:
            self.read.emit(place[0])

    def _open_row(self, row: int) -> None:
        self.read.emit(self.cells.rows[row])

    def _show_menu(self, part: QWidget, point: QPoint) -> None:
        menu, grid = QMenu(self), self.grid
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if part is grid:
            self.fill_cell_menu(menu)
        elif part is grid.headings and (section := grid.headings.logicalIndexAt(point)) >= 0:
            self.fill_column_menu(menu, self.table.columns[section])
        elif part is grid.names and (section := grid.names.logicalIndexAt(point)) >= 0:
            self._fill_row_menu(menu, self.cells.rows[section])
        if menu.isEmpty():
            menu.deleteLater()
        else:
            menu.popup((grid.viewport() if part is grid else part).mapToGlobal(point))
