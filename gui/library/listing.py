"""The list of documents: a tick box, a name and a state for each."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication, QMenu, QStyledItemDelegate, QStyleOptionViewItem

from engine.library.records import Document
from engine.review.names import Shortener
from engine.text.counts import counted
from gui.library.shelf import Shelf
from gui.look.icons import paint_icon
from gui.look.rows import TICK_WIDTH, Index, RowList, Rows, paint_ground, paint_line, paint_tick
from gui.look.theme import theme

_ATTENTION = {"failed": 0, "locked": 1}
ORDERS: dict[str, Callable[[Document], Any]] = {
    "Name": lambda document: (document.file.casefold(), document.name),
    "Newest first": lambda document: -document.added,
    "Longest first": lambda document: -document.pages,
    "Problems first": lambda document: (_ATTENTION.get(document.state, 2), not document.unread_pages),
}
_NEIGHBOURS = 8  # Rows on either side, which are in sight together.


def state_of(document: Document) -> tuple[str, str]:
    """A document's state in words, and the colour they take."""
    pages = counted(document.pages, "page")
    match document.state:
        case "queued":
            return "Waiting to be read", "muted"
        case "reading":
            return f"Reading, {document.progress:.0%}", "muted"
        case "locked":
            return "Needs a password", "warning"
        case "failed":
            return f"Not read: {document.error}", "danger"
    if document.pending_pages:
        return f"Searchable, {counted(len(document.pending_pages), 'scanned page')} to go", "muted"
    if document.state == "searchable":
        return "Searchable, still improving", "muted"
    if document.unread_pages:
        return f"{pages}, {len(document.unread_pages):,} not read", "warning"
    if document.hidden_pages:
        return f"{pages}, hidden text left out", "warning"
    return (f"{pages}, {len(document.ocr_pages):,} scanned" if document.ocr_pages else pages), "muted"


def _described(document: Document) -> str:
    return ", ".join(filter(None, (state_of(document)[0], document.date, *document.tags)))


def _known_by(document: Document) -> str:
    return " ".join((document.name, document.card.title, *document.folders, *document.tags)).casefold()


class DocumentRows(Rows[Document]):
    def __init__(self, shelf: Shelf) -> None:
        super().__init__(lambda document: f"{document.name}\n{_described(document)}")
        self._shelf = shelf

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.CheckStateRole:
            ticked = self.items[index.row()].id in self._shelf.ticked
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        return super().data(index, role)


class _Painter(QStyledItemDelegate):
    def __init__(self, rows: DocumentRows, shelf: Shelf) -> None:
        super().__init__()
        self._rows, self._shelf = rows, shelf

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, QFontMetrics(theme().font()).height() * 2 + 12)

    def name(self, row: int, width: int) -> str:
        """Where cutting out the middle would make it look like a neighbour, other words go."""
        metrics, document = QFontMetrics(theme().font()), self._rows.items[row]
        near = self._rows.items[max(0, row - _NEIGHBOURS) : row + _NEIGHBOURS + 1]
        cut = {one.name: metrics.elidedText(one.name, Qt.TextElideMode.ElideMiddle, width) for one in near}
        alike = {file: file for file, shown in cut.items() if shown == cut[document.name]}
        if len(alike) == 1:
            return document.name
        return Shortener(alike).shortened(document.name, lambda text: metrics.horizontalAdvance(text) < width)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        document = self._rows.items[index.row()]
        px = theme().px
        painter.save()
        paint_ground(painter, option)
        paint_tick(painter, option, document.id in self._shelf.ticked)
        text = option.rect.adjusted(px(TICK_WIDTH), 6, -8, -6)
        half = text.height() // 2
        name = self.name(index.row(), text.width())
        paint_line(painter, text.adjusted(0, 0, 0, -half), name, elide=Qt.TextElideMode.ElideMiddle)
        words, tone = state_of(document)
        below = text.adjusted(0, half, 0, 0)
        if tone != "muted":
            mark = QRect(below.left(), below.center().y() - px(6), px(13), px(13))
            paint_icon(painter, "lock" if document.state == "locked" else "warning", mark, tone)
            below.setLeft(mark.right() + 5)
        elif document.state == "complete":
            words = " · ".join(filter(None, (document.date, words)))
        if tags := ", ".join(document.tags):
            metrics = QFontMetrics(theme().font("small"))
            room = max(below.width() // 3, below.width() - metrics.horizontalAdvance(words) - 10)
            width = min(room, metrics.horizontalAdvance(tags) + 2)
            paint_line(painter, below.adjusted(below.width() - width, 0, 0, 0), tags, "accent", "small")
            below.setRight(below.right() - width - 6)
        paint_line(painter, below, words, tone, "small")
        if document.state in ("reading", "searchable") and 0 < document.progress < 1:
            done = QRect(text.left(), text.bottom() + 2, round(text.width() * document.progress), 2)
            painter.fillRect(done, theme().colour("accent"))
        painter.restore()


class DocumentList(RowList):
    def __init__(self, shelf: Shelf, menu: Callable[[QMenu], object]) -> None:
        self.rows = DocumentRows(shelf)
        super().__init__("Documents", self.rows, _Painter(self.rows, shelf), menu)
        self.setSelectionMode(RowList.SelectionMode.ExtendedSelection)
        self._shelf = shelf
        self.order, self._filter = "Name", ""
        shelf.documents_changed.connect(self.refresh)
        shelf.scope_changed.connect(self._repaint)

    def set_order(self, order: str) -> None:
        self.order = order if order in ORDERS else self.order
        self.refresh()

    def set_filter(self, text: str) -> None:
        self._filter = text
        self.refresh()

    def selected(self) -> list[Document]:
        spans = self.selectionModel().selection().toList()
        return [document for span in spans for document in self.rows.items[span.top() : span.bottom() + 1]]

    def refresh(self) -> None:
        documents = self._shelf.shown()
        for word in self._filter.casefold().split():
            documents = [one for one in documents if word in _known_by(one)]
        documents.sort(key=ORDERS[self.order])
        ids = [document.id for document in documents]
        if ids == [document.id for document in self.rows.items]:
            self.rows.items = documents
            self._repaint()
            return
        selected = {document.id for document in self.selected()}
        current = self.rows.items[self.currentIndex().row()].id if self.currentIndex().isValid() else None
        self.rows.replace(documents)
        self._select([row for row, id in enumerate(ids) if id in selected])
        if current in selected and current in ids:
            self.setAutoScroll(False)
            self.selectionModel().setCurrentIndex(
                self.rows.index(ids.index(current)), QItemSelectionModel.SelectionFlag.NoUpdate
            )
            self.setAutoScroll(True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton and self._on_tick(event):
            self._toggle([self.rows.items[index.row()]])
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._on_tick(event):
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (event.buttons() and self._on_tick(event)):
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._on_tick(event):
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._toggle(self.selected() or [self.rows.items[self.currentIndex().row()]])
        else:
            super().keyPressEvent(event)

    def _on_tick(self, event: QMouseEvent) -> bool:
        return event.position().x() < theme().px(TICK_WIDTH)

    def _toggle(self, documents: list[Document]) -> None:
        ids = [document.id for document in documents]
        self._shelf.tick(ids, not self._shelf.ticked.issuperset(ids))

    def _clicked(self, index: QModelIndex) -> None:
        if QApplication.keyboardModifiers() == Qt.KeyboardModifier.NoModifier:  # Otherwise it only selects.
            super()._clicked(index)

    def _repaint(self) -> None:
        if self.rows.items:  # The first call of viewport() has PySide load every kind of widget: not at launch.
            self.viewport().update()

    def _select(self, rows: list[int]) -> None:
        chosen, selection = set(rows), QItemSelection()
        firsts, lasts = (row for row in rows if row - 1 not in chosen), (row for row in rows if row + 1 not in chosen)
        for first, last in zip(firsts, lasts, strict=True):
            selection.select(self.rows.index(first), self.rows.index(last))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)
