"""The grid of a table: a row for each document, a column for each question."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QGuiApplication, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from engine.export.wording import cell_text, one_line
from engine.library.records import Document
from engine.records import Table, TableCell
from gui.chat.prose import source_name
from gui.chat.quote import FROM_SCAN, RETIRED
from gui.library.shelf import Shelf
from gui.look.icons import paint_chip
from gui.look.rows import ROOT, Index
from gui.look.theme import theme
from gui.look.wording import tip

NO_TABLE = Table(0, "", (), ())
_NARROWEST = 170


class Cells(QAbstractTableModel):
    """Column 0 holds the documents' names."""

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self._shelf = shelf
        self.table = NO_TABLE
        self.cells: dict[tuple[str, str], TableCell] = {}
        self._retired: dict[str, str] = {}

    def replace(self, table: Table, retired: Sequence[Document]) -> None:
        self.beginResetModel()
        self.table = table
        self._retired = {one.id: f"{one.file} ({RETIRED[one.retired].lower()})" for one in retired if one.retired}
        self.cells = {(cell.document_id, cell.column): cell for cell in table.cells}
        self.endResetModel()

    def put(self, cell: TableCell) -> None:
        self.cells[cell.document_id, cell.column] = cell
        index = self.index(self.table.documents.index(cell.document_id), self.table.columns.index(cell.column) + 1)
        self.dataChanged.emit(index, index)

    @property
    def total(self) -> int:
        return len(self.table.documents) * len(self.table.columns)

    def cell(self, index: Index) -> TableCell | None:
        if index.column() == 0:
            return None
        return self.cells.get((self.table.documents[index.row()], self.table.columns[index.column() - 1]))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.documents)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns) + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role in (
            Qt.ItemDataRole.DisplayRole,
            Qt.ItemDataRole.ToolTipRole,
        ):
            text = ("Document", *self.table.columns)[section]
            return text if role == Qt.ItemDataRole.DisplayRole else tip(text)
        return None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self._text(index)
        if role == Qt.ItemDataRole.ToolTipRole:
            citations = cell.citations if (cell := self.cell(index)) else ()
            quotes = (f"“{one.quote}”\n{source_name(one)}" + f". {FROM_SCAN}" * one.ocr for one in citations)
            return tip("\n\n".join([self._text(index) or "Not asked yet", *quotes]))
        return None

    def _text(self, index: Index) -> str:
        if index.column() > 0:
            return cell_text(cell) if (cell := self.cell(index)) else ""
        id = self.table.documents[index.row()]
        return self._shelf.documents[id].file if id in self._shelf.documents else self._retired.get(id, "")


class _Painter(QStyledItemDelegate):
    def __init__(self, cells: Cells) -> None:
        super().__init__(cells)
        self._cells = cells

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, area = self._cells.cell(index), option.rect.adjusted(10, 2, -10, -2)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme().colour("tint"))
        if cell and cell.citations:
            first = cell.citations[0]
            text = f"p. {first.page}" + " OCR" * first.ocr
            metrics = QFontMetrics(theme().font("small", strong=True))
            chip = QRectF(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height())
            chip.moveCenter(area.toRectF().center())
            chip.moveRight(area.right())
            paint_chip(painter, chip, text)
            area.setRight(round(chip.left()) - 6)
        font = theme().font()
        font.setItalic(bool(cell and cell.value is None))
        painter.setFont(font)
        painter.setPen(theme().colour("text" if index.column() == 0 or (cell and cell.value) else "muted"))
        text, metrics = one_line(index.data()) or "–", painter.fontMetrics()
        if index.column() == 0 or metrics.horizontalAdvance(text.split()[0]) > area.width():
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
        else:  # Two lines, less what wrapping wastes.
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, round(area.width() * 1.6))
        painter.setClipRect(area)
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, text)
        painter.restore()


class Grid(QTableView):
    opened = Signal(QModelIndex)

    def __init__(self, cells: Cells) -> None:
        super().__init__()
        self.setAccessibleName("Table")
        self.setModel(cells)
        self.setItemDelegate(_Painter(cells))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSectionsClickable(False)
        self.clicked.connect(self.opened)
        cells.modelReset.connect(self._share_width)
        theme().changed.connect(self._share_width)

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self.currentIndex().data() or "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._share_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and current.isValid():
            self.opened.emit(current)
        else:
            super().keyPressEvent(event)

    def _share_width(self) -> None:
        columns, room = self.model().columnCount(), self.viewport().width()
        for column in range(columns):
            self.setColumnWidth(column, max(theme().px(_NARROWEST), (room + column) // columns))
        self.verticalHeader().setDefaultSectionSize(QFontMetrics(theme().font()).height() * 2 + 10)
