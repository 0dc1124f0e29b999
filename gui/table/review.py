"""Reviewing cells: checking, correcting and undoing, by the bar under the grid or by the grid's keys."""

from collections import deque
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from engine.records import TableCell
from gui.library.shelf import Shelf
from gui.look.controls import STRETCH, Button, column, entry, panel, row
from gui.look.notices import announce
from gui.table.cells import Cells, Filter
from gui.table.editor import Editor
from gui.table.grid import Grid
from gui.table.records import TABLES, Place


class ReviewBar(QWidget):
    changed = Signal()
    failed = Signal(str)

    def __init__(self, shelf: Shelf, cells: Cells, grid: Grid) -> None:
        super().__init__()
        self._shelf, self._cells, self._grid = shelf, cells, grid
        self._table_id = 0
        self._history: list[tuple[Place, TableCell | None]] = []  # What stood there before each change.
        self._unsent: deque[tuple[int, Place, TableCell | None]] = deque()
        self.writes = 0  # Rises with each change stored, so that a table read before it can be told to be stale.
        self._check = Button("Check", self.toggle_check, glyph="check")
        self._correct = Button("Correct", self.correct, glyph="edit")
        self._undo = Button("Undo", self.undo, "icon", "undo")
        self._next = Button("Next unchecked", self.go_on)
        for button, key in ((self._check, "Space"), (self._correct, "F2"), (self._next, "N")):
            button.setToolTip(f"Or press {key} in the table")
        self._buttons = panel(row(self._check, self._correct, self._undo, STRETCH, self._next, gap=6))
        self.editor = Editor(shelf)
        self.setLayout(column(self._buttons, self.editor, gap=0))
        self.editor.saved.connect(lambda cell: self._change((cell.document_id, cell.column), cell))
        self.editor.closed.connect(self._buttons.show)
        self.editor.closed.connect(grid.setFocus)
        grid.check_pressed.connect(self.toggle_check)
        grid.correct_pressed.connect(self.correct)
        grid.next_pressed.connect(self.go_on)
        grid.undo_pressed.connect(self.undo)
        grid.moved.connect(self._refresh)
        cells.dataChanged.connect(self._refresh)
        cells.modelReset.connect(self._follow_table)

    @property
    def saving(self) -> bool:
        return bool(self._unsent)

    @property
    def _cell(self) -> TableCell | None:
        return self._cells.cell(self._grid.currentIndex())

    def toggle_check(self) -> None:
        if (place := self._grid.place) and (cell := self._cell):
            self._change(place, replace(cell, checked=not cell.checked))
            self._grid.setFocus()

    def correct(self) -> None:
        if place := self._grid.place:
            selection = self._shelf.selection
            if not selection or selection.document_id != place[0]:
                self._grid.opened.emit()
            self._buttons.hide()
            self.editor.edit(place, self._cell, self._cells.names[place[0]])

    def go_on(self) -> None:
        self._grid.setFocus()
        if place := next(self._cells.unchecked_after(self._grid.currentIndex()), None):
            self._grid.go(place)
            self._grid.opened.emit()
        else:
            announce(self, "No unchecked cell is left.")

    def undo(self) -> None:
        if self._history:
            place, before = self._history.pop()
            self._store(place, before)
            if not self._cells.index_of(place).isValid():
                self._cells.set_filter(Filter())
            self._grid.go(place)
            self._grid.setFocus()

    def fill_menu(self, menu: QMenu) -> None:
        place, cell = self._grid.place, self._cell
        entry(menu, "Checked", self.toggle_check, bool(cell and cell.checked), bool(cell))
        entry(menu, "Correct…", self.correct, enabled=bool(place))
        if place and cell and cell.corrected:
            entry(menu, "Return to the automatic value", lambda: self._change(place, None))

    def _change(self, place: Place, cell: TableCell | None) -> None:
        if cell != (before := self._cells.cells.get(place)):
            self._history.append((place, before))
            self._store(place, cell)

    def _store(self, place: Place, cell: TableCell | None) -> None:
        """Shown at once, and sent one at a time: calls run side by side, and could overtake each other."""
        self._unsent.append((self._table_id, place, cell))
        if cell:
            self._cells.put(place, cell)
        if len(self._unsent) == 1:
            self._send()
        self._refresh()
        self.changed.emit()

    def _send(self) -> None:
        table_id, place, cell = self._unsent[0]
        self._shelf.bridge.call(TABLES.review, table_id, place[0], place[1], cell, then=self._stored, failed=self._fail)

    def _stored(self, cell: TableCell | None) -> None:
        table_id, place, _ = self._unsent.popleft()
        self.writes += 1
        if table_id == self._table_id and all(later != place for _, later, _ in self._unsent):
            self._cells.put(place, cell)
        if self._unsent:
            self._send()
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self._unsent.clear()
        self._history.clear()
        self.failed.emit(f"Your last change to the table was not saved. {message}")

    def _follow_table(self) -> None:
        same, self._table_id = self._cells.table.id == self._table_id, self._cells.table.id
        self._history = [step for step in self._history if same and self._cells.holds(step[0])]
        if not (same and self._cells.holds(self.editor.place)):
            self.editor.close_editor()
        self._refresh()

    def _refresh(self) -> None:
        cell = self._cell
        self._check.say("Uncheck" if cell and cell.checked else "Check")
        self._check.setEnabled(bool(cell))
        self._correct.setEnabled(bool(self._grid.place))
        self._undo.setEnabled(bool(self._history))
        self._next.setEnabled(any(self._cells.unchecked_after(self._grid.currentIndex())))
