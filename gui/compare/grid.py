"""The old version on the left and the new on the right, row by row."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QRect, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from engine.matter.versions.records import CHANGES, Row
from gui.compare.cells import NEW, OLD, Cell, cell_of, spoken
from gui.compare.painting import height_of, paint_cell
from gui.look.rows import ROOT, Index
from gui.look.theme import theme

_GUESSED_HEIGHT = 90


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.whole = False

    def replace(self, rows: Sequence[Row], whole: bool) -> None:
        self.beginResetModel()
        self.rows, self.whole = rows, whole
        self.endResetModel()

    def cell(self, position: int, version: int) -> Cell:
        return cell_of(self.rows[position], version, self.whole)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 2

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return spoken(self.cell(index.row(), index.column()), index.column())
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        named = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return ("Old version", "New version")[section] if named else None


class _Painter(QStyledItemDelegate):
    def __init__(self, grid: "SideBySide") -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, rect, colour = self._grid.rows.cell(index.row(), index.column()), option.rect, theme().colour
        painter.save()
        # Over the style's tint for a selection, on which added words would not stand out.
        painter.fillRect(rect, colour("page" if cell.stretches else "side"))
        if self._grid.rows.rows[index.row()].kind not in ("same", "renumbered"):
            for y in (rect.top(), rect.bottom()) if self._grid.rows.whole else (rect.bottom(),):
                painter.fillRect(QRect(rect.left(), y, rect.width(), 1), colour("line"))
        if index.column() == NEW:
            painter.fillRect(QRect(rect.left(), rect.top(), 1, rect.height()), colour("line"))
        paint_cell(painter, rect, cell, index.column())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour("accent"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(rect.toRectF().adjusted(2.5, 1.5, -1.5, -2.5), 6, 6)
        painter.restore()


class SideBySide(QTableView):
    """Only rows in view are measured, so that length costs nothing."""

    cited = Signal(tuple, int)

    def __init__(self) -> None:
        super().__init__()
        self.rows = _Rows()
        self.rows.setParent(self)
        self._measured: set[int] = set()
        self._measuring = False
        self.setAccessibleName("Versions side by side")
        self.setModel(self.rows)
        self.setItemDelegate(_Painter(self))
        self.setShowGrid(False)
        self.setAutoScroll(False)  # Qt would scroll by heights that are still guesses.
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_GUESSED_HEIGHT)
        self.verticalScrollBar().setSingleStep(32)
        self.verticalScrollBar().valueChanged.connect(self._measure_view)
        self.clicked.connect(self._open)
        theme().changed.connect(self._measure_again)

    def load(self, rows: Sequence[Row], whole: bool) -> None:
        """The row that was chosen stays so, if it is among them."""
        index = self.currentIndex()
        chosen = self.rows.rows[index.row()] if index.isValid() else None
        self._measured.clear()
        self.rows.replace(rows, whole)
        self.verticalScrollBar().setValue(0)
        self._measure_view()
        if (position := next((at for at, row in enumerate(rows) if row is chosen), None)) is not None:
            self._go(position, index.column())

    def step(self, by: int) -> None:
        """Opens the next change, or the one before."""
        if changes := [at for at, row in enumerate(self.rows.rows) if row.kind in CHANGES][::by]:
            now = self.currentIndex().row()
            position = next((at for at in changes if (at - now) * by > 0), changes[0])
            self._go(position, NEW if self.rows.rows[position].new else OLD)
            self._open(self.currentIndex())

    def copy(self) -> None:
        if (index := self.currentIndex()).isValid():
            row = self.rows.rows[index.row()]
            QGuiApplication.clipboard().setText(row.old_text if index.column() == OLD else row.new_text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and before.isValid():
            self._open(before)
            return
        super().keyPressEvent(event)
        if (after := self.currentIndex()).row() != before.row():
            self._reveal(after.row())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if (half := self.viewport().width() // 2) != self.columnWidth(OLD):
            for version in (OLD, NEW):
                self.setColumnWidth(version, half)
            self._measure_again()
        self._measure_view()

    def _open(self, index: Index) -> None:
        row = self.rows.rows[index.row()]
        if row.citations:
            own = len(row.old.citations) if index.column() == NEW and row.old and row.new else 0
            self.cited.emit(row.citations, own)

    def _go(self, position: int, version: int) -> None:
        self.setCurrentIndex(self.rows.index(position, version))
        self._reveal(position)

    def _reveal(self, position: int) -> None:
        self._measure(position)
        top = self.rowViewportPosition(position)
        if top < 0 or top + self.rowHeight(position) > self.viewport().height():
            self._hold(position, 0)

    def _measure_again(self) -> None:
        """The chosen row stays in view when the viewer opens beside it, and otherwise the first that was."""
        chosen = self.currentIndex().row()
        seen = chosen >= 0 and self.visualRect(self.currentIndex()).intersects(self.viewport().rect())
        self._measured.clear()
        if (position := chosen if seen else self.rowAt(0)) >= 0:
            self._hold(position, self.rowViewportPosition(position))
            if seen:
                self._reveal(position)

    def _hold(self, position: int, y: int) -> None:
        """Scrolls until the row begins at `y`. Those above are measured first, or they would push it away."""
        self._measuring, room = True, self.viewport().height()
        for step in (-1, 1):
            at, filled = position, 0
            while 0 <= at < len(self.rows.rows) and filled < room + self.rowHeight(position):
                self._measure(at)
                at, filled = at + step, filled + self.rowHeight(at)
        self.updateGeometries()
        self.verticalScrollBar().setValue(self.verticalHeader().sectionPosition(position) - y)
        self._measuring = False

    def _measure_view(self) -> None:
        if self._measuring or (first := self.rowAt(0)) < 0:
            return
        last = self.rowAt(self.viewport().height() - 1)
        shown = range(first, len(self.rows.rows) if last < 0 else last + 1)
        if not self._measured.issuperset(shown):
            bar = self.verticalScrollBar()
            jumped_to_end = bar.value() == bar.maximum() > 0 and self._measured.isdisjoint(shown)
            anchor = next((at for at in shown if at in self._measured), shown[-1] if jumped_to_end else first)
            self._hold(anchor, self.rowViewportPosition(anchor))
            if jumped_to_end:
                bar.setValue(bar.maximum())

    def _measure(self, position: int) -> None:
        if position not in self._measured:
            self._measured.add(position)
            heights = (height_of(self.rows.cell(position, one), one, self.columnWidth(one)) for one in (OLD, NEW))
            self.setRowHeight(position, max(heights))
