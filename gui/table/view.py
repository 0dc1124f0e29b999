"""Building a table: its columns and rows, the estimate, and the run that fills it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from engine.records import Table, TableCell
from engine.text.wording import counted, duration
from gui.exports import Exports
from gui.library.history import Saved
from gui.library.scope import ScopeButton
from gui.library.shelf import Shelf
from gui.link.bridge import Call
from gui.link.records import OpenTable
from gui.look import dialogs
from gui.look.controls import STRETCH, Button, Field, Placeholder, column, entry, label, panel, progress_bar, row
from gui.look.wording import shortened
from gui.table.grid import NO_TABLE, Cells, Grid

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
        self.cells = Cells(shelf)
        self._filling: Call | None = None
        self._saving: Call | None = None
        self._queued: list[str] = []  # Columns typed while the last change is still being saved.
        self._seconds_a_cell = 0.0
        self.field = Field(
            "Question for a new column", "Add a column: a question for every document", "add", large=True
        )
        self.grid = Grid(self.cells)
        self.status, self._bar = label(kind="muted"), progress_bar("Cells filled")
        self.run = Button("Fill in", self._toggle, "primary", "play")
        self.extend = Button("", self._extend, "quiet", "add")
        export = Button("Export", glyph="export").opens(self.fill_exports)
        foot = row(self.status, export, self.run, grow=self.status)
        self._work = panel(column(self.grid, row(self.extend, STRETCH), self._bar, foot, grow=self.grid))
        self._nothing = Placeholder(
            "table", "Ask every document", _INVITATION, row(STRETCH, ScopeButton(shelf), STRETCH)
        )
        self._body = QStackedWidget()
        self._body.addWidget(self._nothing)
        self._body.addWidget(self._work)
        self.setLayout(column(self.field, self._body, gap=12, margins=(16, 8, 16, 16), grow=self._body))
        self.setFocusProxy(self.field)
        self.field.returnPressed.connect(lambda: self.add_column(self.field.text()))
        self.field.textEdited.connect(lambda: shelf.warm(chat=True))
        self.grid.opened.connect(self._open)
        self.grid.customContextMenuRequested.connect(self._show_menu)
        header = self.grid.horizontalHeader()
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._show_menu)
        shelf.scope_changed.connect(self._refresh)

    @property
    def table(self) -> Table:
        return self.cells.table

    @property
    def busy(self) -> bool:
        return self._filling is not None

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
        self._saving = self._bridge.call("table", saved.id, then=self._show, failed=self._fail)

    def reload(self) -> None:
        if self.saved:
            self.open(self.saved)

    def add_column(self, question: str) -> None:
        question = " ".join(question.split())
        if not question:
            return
        documents = self.table.documents or self._in_scope()
        if not documents:
            dialogs.tell(self, "There are no documents to ask", "Add some documents, and wait until they are read.")
            return
        self.field.clear()
        if self._saving:
            self._queued.append(question)
        elif question not in self.table.columns:
            self._save((*self.table.columns, question), documents)

    def retitle(self, title: str) -> None:
        self.cells.table = replace(self.table, title=title)

    def stop(self) -> None:
        if self._filling:
            self._filling.stop()

    def export(self, suffix: str) -> None:
        if self.table.id:
            self._exports.table(self.table.id, self.table.title, suffix)

    def _in_scope(self) -> tuple[str, ...]:
        scope = self._shelf.scope()
        documents = self._shelf.documents.values() if scope is None else (self._shelf.documents[id] for id in scope)
        ready = (one for one in documents if one.state in ("searchable", "complete"))
        return tuple(one.id for one in sorted(ready, key=lambda one: one.file.casefold()))

    def _missing_rows(self) -> tuple[str, ...]:
        present = set(self.table.documents)
        return tuple(id for id in self._in_scope() if id not in present)

    def _extend(self) -> None:
        self._save(self.table.columns, self.table.documents + self._missing_rows())

    def _save(self, columns: tuple[str, ...], documents: tuple[str, ...]) -> None:
        self._halt()
        table = Table(self.table.id, self.table.title or shortened(columns[0], 80), columns, documents)
        self._saving = self._bridge.call("save_table", table, then=self._show, failed=self._fail)
        self._refresh()

    def _halt(self) -> None:
        for call in (self._filling, self._saving):
            if call:
                call.cancel()
        self._filling = self._saving = None

    def _show(self, loaded: OpenTable) -> None:
        table = loaded.table
        self._saving = None
        self.cells.replace(table, loaded.retired)
        self._seconds_a_cell = loaded.seconds / max(1, self.cells.total - len(self.cells.cells))
        self._body.setCurrentWidget(self._work if table.id else self._nothing)
        if queued := [one for one in dict.fromkeys(self._queued) if one not in table.columns]:
            self._save((*table.columns, *queued), table.documents)
        self._queued = []
        self._refresh()
        self.changed.emit()

    def _toggle(self) -> None:
        if self._filling:
            self.stop()
        else:
            self._filling = self._bridge.stream(
                "fill", self.table.id, each=self._put, then=self._ended, failed=self._fail
            )
            self._refresh()

    def _put(self, cell: TableCell) -> None:
        self.cells.put(cell)
        self._refresh()

    def _ended(self, _: object) -> None:
        self.reload()
        self._refresh()

    def _fail(self, message: str) -> None:
        self._halt()
        self._refresh()
        self._bridge.trouble.emit(message)

    def _refresh(self) -> None:
        if not self.table.id:
            return
        done, total = len(self.cells.cells), self.cells.total
        time = duration((total - done) * self._seconds_a_cell)
        if self._filling:
            text = f"{done:,} of {counted(total, 'cell')} filled, {time} left."
        elif done < total:
            text = f"{counted(total - done, 'cell')} to fill, {time}."
        else:
            text = f"{counted(total, 'cell')} filled. A value can be wrong or missed: click one to check its source."
        self.status.setText(text)
        self._bar.setValue(1000 * done // max(1, total))
        self._bar.setVisible(self.busy)
        self.run.say(*(("Stop", "stop") if self._filling else ("Resume" if 0 < done < total else "Fill in", "play")))
        self.run.setEnabled(not self._saving)
        self.run.setVisible(self.busy or done < total)
        more = len(self._missing_rows())
        self.extend.say(f"Add {counted(more, 'ticked document' if self._shelf.ticked else 'more document')}")
        self.extend.setVisible(more > 0)

    def fill_exports(self, menu: QMenu) -> None:
        entry(menu, "Export as an Excel workbook…", partial(self.export, ".xlsx"), enabled=bool(self.table.id))
        entry(menu, "Export as CSV…", partial(self.export, ".csv"), enabled=bool(self.table.id))

    def _open(self, index: QModelIndex) -> None:
        if (cell := self.cells.cell(index)) and cell.citations:
            self.cited.emit(cell.citations, 0)
        elif index.column() == 0:
            self.read.emit(self.table.documents[index.row()])

    def _show_menu(self, point: QPoint) -> None:
        table, menu = self.table, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        current = self.grid.currentIndex()
        for question in table.columns:
            rest = tuple(one for one in table.columns if one != question)
            text = f"Remove the column “{shortened(question, 40)}”"
            entry(menu, text, partial(self._save, rest, table.documents), enabled=bool(rest))
        if current.isValid():
            others = table.documents[: current.row()] + table.documents[current.row() + 1 :]
            menu.addSeparator()
            text = f"Remove the row “{shortened(current.siblingAtColumn(0).data(), 40)}”"
            entry(menu, text, partial(self._save, table.columns, others), enabled=bool(others))
        menu.popup(self.grid.mapToGlobal(point))
