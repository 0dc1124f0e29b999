"""The grid of a table: a row for each document, a column for each question."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QFontMetrics, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QTableView

from gui.look.rows import Index
from gui.look.theme import theme
from gui.table.cells import Cells
from gui.table.headers import Corner, Headings, Names
from gui.table.painting import ACROSS, CellPainter, cell_height, value_font, wrapped
from gui.table.records import Place

_NARROWEST = 140  # Two columns and the names fit beside an open document at 1280 pixels.
_NAMES = 110, 260  # The least and the most width; between them, as much as they need of the next share.
_NAMES_SHARE = 0.29
_MOST_LINES = 6  # Of a cell, except in the current row, which shows all of every value.


class Grid(QTableView):
    """Scrolls by whole columns, which share the width exactly, so that none is ever cut off at an edge."""

    opened = Signal()
    moved = Signal()
    check_pressed = Signal()
    correct_pressed = Signal()
    next_pressed = Signal()
    undo_pressed = Signal()
    sort_pressed = Signal(object)  # A column, or None for the names.

    def __init__(self, cells: Cells) -> None:
        super().__init__()
        self._cells, self._fitted = cells, set[int]()
        self._place: Place | None = None
        self.headings, self.names, self.corner = Headings(cells), Names(cells), Corner(cells, self)
        self.painter = CellPainter(cells)
        self.setAccessibleName("Table")
        self.setHorizontalHeader(self.headings)
        self.setVerticalHeader(self.names)
        self.setCornerButtonEnabled(False)
        self.setModel(cells)
        self.setItemDelegate(self.painter)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.clicked.connect(self.opened)
        self.doubleClicked.connect(self.correct_pressed)
        self.headings.sectionClicked.connect(lambda section: self.sort_pressed.emit(cells.table.columns[section]))
        self.corner.clicked.connect(lambda: self.sort_pressed.emit(None))
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)
        cells.dataChanged.connect(lambda index: self._fit_rows(again=index.row()))
        cells.modelReset.connect(self._start_over)
        theme().changed.connect(self._share_width)

    @property
    def place(self) -> Place | None:
        return self._cells.place(self.currentIndex()) if self.currentIndex().isValid() else None

    def go(self, place: Place) -> None:
        self.setCurrentIndex(self._cells.index_of(place))

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self.currentIndex().data() or "")

    def undo(self) -> None:
        self.undo_pressed.emit()

    def currentChanged(self, current: Index, previous: Index) -> None:
        self._place = self.place or self._place
        self._fitted -= {previous.row()}
        if current.isValid():
            self._fit_row(current.row())
        self._fit_rows()
        super().currentChanged(current, previous)
        self.names.viewport().update()
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._share_width()
        self._fit_rows()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = {
            Qt.Key.Key_Return.value: self.opened,
            Qt.Key.Key_Enter.value: self.opened,
            Qt.Key.Key_Space.value: self.check_pressed,
            Qt.Key.Key_F2.value: self.correct_pressed,
            Qt.Key.Key_N.value: self.next_pressed,
        }
        if event.matches(QKeySequence.StandardKey.Undo):
            self.undo()
        elif event.key() in keys and not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            keys[event.key()].emit()
        else:
            super().keyPressEvent(event)

    def _start_over(self) -> None:
        self._share_width()
        self.setCurrentIndex(self._cells.index_of(self._place) if self._place else QModelIndex())

    def _share_width(self) -> None:
        px, metrics = theme().px, QFontMetrics(theme().font())
        longest = max(self._cells.names.values(), key=len, default="")
        needed = metrics.horizontalAdvance(longest) + 3 * ACROSS
        self.names.setFixedWidth(max(px(_NAMES[0]), min(px(_NAMES[1]), needed, round(self.width() * _NAMES_SHARE))))
        self.names.setDefaultSectionSize(cell_height(1))
        self.updateGeometries()
        columns, room = self._cells.columnCount(), self.viewport().width()
        in_view = max(1, min(columns, room // px(_NARROWEST)))
        for column in range(columns):
            self.setColumnWidth(column, (room + column % in_view) // in_view)
        self.headings.fit()
        self.updateGeometries()
        self.corner.setGeometry(self.frameWidth(), self.frameWidth(), self.names.width(), self.headings.height())
        self.corner.raise_()
        self._fitted = set()
        self._fit_rows()
        if self.currentIndex().isValid():
            self.scrollTo(self.currentIndex())

    def _fit_rows(self, *_: object, again: int = -1) -> None:
        """Only those in view, so that length costs nothing."""
        self._fitted -= {again}
        row = self.rowAt(0)
        while 0 <= row < self._cells.rowCount() and self.rowViewportPosition(row) < self.viewport().height():
            if row not in self._fitted:
                self._fit_row(row)
            row += 1

    def _fit_row(self, row: int) -> None:
        most = None if row == self.currentIndex().row() else _MOST_LINES
        lines = 1
        for column in range(self._cells.columnCount()):
            index, width = self._cells.index(row, column), self.columnWidth(column) - 1 - 2 * ACROSS
            lines = max(lines, len(wrapped(index.data(), value_font(self._cells.cell(index)), width, most)))
        self._fitted.add(row)
        self.setRowHeight(row, cell_height(lines))
