"""The History tab of the left pane: saved conversations and tables."""

from dataclasses import astuple, dataclass, field
from functools import partial

from PySide6.QtCore import QDateTime, QLocale, QRect, QSize, Signal
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QMenu, QStackedWidget, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.library.records import Conversation
from engine.records import Table
from engine.text.counts import counted
from gui.link.bridge import Bridge, Call
from gui.link.remote import ENGINE, LIBRARY
from gui.look import dialogs
from gui.look.controls import Field, column, entry, label, row
from gui.look.icons import paint_icon
from gui.look.rows import Index, RowList, Rows, paint_ground, paint_line
from gui.look.theme import theme
from gui.look.wording import shortened


@dataclass(frozen=True)
class Saved:
    kind: str  # "conversation" or "table".
    id: int
    title: str = field(compare=False)
    detail: str = field(default="", compare=False)


class _Painter(QStyledItemDelegate):
    def __init__(self, rows: Rows[Saved]) -> None:
        super().__init__()
        self._rows = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, QFontMetrics(theme().font()).height() * 2 + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        saved, px = self._rows.items[index.row()], theme().px
        painter.save()
        paint_ground(painter, option)
        mark = QRect(option.rect.left() + px(9), option.rect.center().y() - px(8), px(16), px(16))
        paint_icon(painter, "table" if saved.kind == "table" else "chat", mark)
        text = option.rect.adjusted(px(34), 6, -8, -6)
        paint_line(painter, text.adjusted(0, 0, 0, -text.height() // 2), saved.title)
        paint_line(painter, text.adjusted(0, text.height() // 2, 0, 0), saved.detail, "muted", "small")
        painter.restore()


class HistoryPane(QWidget):
    opened = Signal(Saved)
    renamed = Signal(Saved, str)
    erasing = Signal(Saved)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._loading: Call | None = None
        self.filter = Field("Search conversations", glyph="search")
        self.filter.setClearButtonEnabled(True)
        self.rows = Rows[Saved](lambda saved: f"{saved.title}\n{saved.detail}")
        self.list = RowList("Conversations and tables", self.rows, _Painter(self.rows), self._fill_menu)
        self._nothing = label(kind="muted", centre=True)
        self._nothing.setMargin(16)
        self._body = QStackedWidget()
        self._body.addWidget(self._nothing)
        self._body.addWidget(self.list)
        self.setLayout(column(row(self.filter, margins=(4, 0, 4, 0)), self._body, grow=self._body))
        self.filter.textChanged.connect(self.reload)
        self.list.opened.connect(lambda index: self.opened.emit(self.rows.items[index]))
        self.list.delete_pressed.connect(lambda: self.erase(self._current()))

    def reload(self) -> None:
        if self._loading:
            self._loading.cancel()
        self._loading = self._bridge.call(
            LIBRARY.history, self.filter.text(), then=self._show, failed=self._nothing.setText
        )

    def rename(self, saved: Saved) -> None:
        def send(title: str) -> None:
            self.renamed.emit(saved, title)
            rename = LIBRARY.rename_table if saved.kind == "table" else ENGINE.library.conversations.rename
            self._bridge.call(rename, saved.id, title, then=lambda _: self.reload())

        dialogs.prompt(self, f"Rename {saved.kind}", "Title", "Rename", send, text=saved.title)

    def erase(self, saved: Saved) -> None:
        def send() -> None:
            self.erasing.emit(saved)
            erase = ENGINE.library.tables.erase if saved.kind == "table" else ENGINE.library.conversations.erase
            self._bridge.call(erase, saved.id, then=lambda _: self.reload())

        held = "values, and any review that no other table shows" if saved.kind == "table" else "answers and quotes"
        text = f"“{shortened(saved.title, 80)}” is erased for good, with its {held}. Your documents stay."
        dialogs.confirm(self, f"Delete this {saved.kind}?", text, "Delete", send, danger=True)

    def _current(self) -> Saved:
        return self.rows.items[self.list.currentIndex().row()]

    def _fill_menu(self, menu: QMenu) -> None:
        entry(menu, "Rename…", partial(self.rename, self._current()))
        entry(menu, "Delete…", partial(self.erase, self._current()))

    def _show(self, found: tuple[list[Conversation], list[Table]]) -> None:
        conversations, tables = found
        items = [Saved("conversation", one.id, one.title, _when(one.updated)) for one in conversations]
        for table in tables:
            shape = f"{counted(len(table.documents), 'document')}, {counted(len(table.columns), 'column')}"
            items.append(Saved("table", table.id, table.title, shape))
        items.sort(key=lambda saved: saved.kind != "table")
        if list(map(astuple, items)) != list(map(astuple, self.rows.items)):
            self.rows.replace(items)
        self._nothing.setText(
            "Nothing matches." if self.filter.text() else "Your conversations and tables are kept here."
        )
        self._body.setCurrentWidget(self.list if items else self._nothing)


def _when(seconds: float) -> str:
    moment, locale = QDateTime.fromSecsSinceEpoch(int(seconds)), QLocale()
    if moment.date() == QDateTime.currentDateTime().date():
        return "Today, " + locale.toString(moment.time(), QLocale.FormatType.ShortFormat)
    return locale.toString(moment.date(), "d MMMM yyyy")
