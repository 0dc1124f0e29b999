"""Lists whose rows are painted rather than built from widgets, so that length costs nothing."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.export.phrases import one_line
from gui.look.icons import paint_icon
from gui.look.theme import theme
from gui.look.wording import tip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
TICK_WIDTH = 34
T = TypeVar("T")


class Rows(QAbstractListModel, Generic[T]):
    def __init__(self, describe: Callable[[T], str]) -> None:
        super().__init__()
        self.items: Sequence[T] = ()
        self._describe = describe

    def replace(self, items: Sequence[T]) -> None:
        self.beginResetModel()
        self.items = items
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self._describe(self.items[index.row()])
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(self._describe(self.items[index.row()]))
        return None


class RowList(QListView):
    """A click or Enter opens a row. Delete and the context menu are left to the owner."""

    opened = Signal(int)
    delete_pressed = Signal()

    def __init__(
        self,
        name: str,
        model: QAbstractListModel,
        painter: QStyledItemDelegate,
        menu: Callable[[QMenu], object] | None = None,
    ) -> None:
        super().__init__()
        self._fill_menu = menu
        self.setAccessibleName(name)
        model.setParent(self)
        painter.setParent(self)
        self.setModel(model)
        self.setItemDelegate(painter)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(self._clicked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.opened.emit(self.currentIndex().row())
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.currentIndex().isValid():
            self.delete_pressed.emit()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._fill_menu and self.selectionModel().hasSelection():
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self._fill_menu(menu)
            menu.popup(event.globalPos())

    def _clicked(self, index: QModelIndex) -> None:
        self.opened.emit(index.row())


def paint_ground(painter: QPainter, option: QStyleOptionViewItem) -> None:
    """The rounded ground of a row that is selected, under the mouse, or has the keyboard."""
    state = QStyle.StateFlag
    selected, hovered = option.state & state.State_Selected, option.state & state.State_MouseOver
    by_keyboard = option.state & state.State_HasFocus and option.state & state.State_KeyboardFocusChange
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(theme().colour("accent") if by_keyboard else Qt.GlobalColor.transparent)
    painter.setBrush(theme().colour("tint" if selected else "hover") if selected or hovered else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 1.5, -0.5, -0.5), 7, 7)


def paint_tick(painter: QPainter, option: QStyleOptionViewItem, ticked: bool) -> None:
    px = theme().px
    box = QRect(0, 0, px(15), px(15))
    box.moveCenter(QPoint(option.rect.left() + px(TICK_WIDTH) // 2, option.rect.center().y()))
    painter.setPen(theme().colour("accent" if ticked else "edge"))
    painter.setBrush(theme().colour("accent" if ticked else "raised"))
    painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    if ticked:
        paint_icon(painter, "check", box.adjusted(1, 1, -1, -1), "on_accent")


def paint_line(
    painter: QPainter,
    rect: QRect,
    text: str,
    tone: str = "text",
    size: str = "body",
    strong: bool = False,
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> None:
    painter.setFont(theme().font(size, strong))
    painter.setPen(theme().colour(tone))
    text = painter.fontMetrics().elidedText(one_line(text), elide, rect.width())
    painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
