"""The dialog in which one fact is corrected."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QShortcut
from PySide6.QtWidgets import QPlainTextEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.library.records import RELATIONS, Document, FactName
from gui.library.shelf import Shelf
from gui.link.remote import MATTER
from gui.look.controls import Field, column, label
from gui.look.dialogs import Dialog
from gui.look.rows import TICK_WIDTH, Index, RowList, Rows, paint_ground, paint_line, paint_tick
from gui.look.theme import theme

_ASKED: dict[FactName, tuple[str, str]] = {
    "kind": ("Correct the kind", "What it is, such as lease or invoice."),
    "title": ("Correct the title", "Leave it empty if it has none."),
    "date": ("Correct the date", "Its own date, as 2024-03-05, 2024-03 or 2024. Leave it empty if it has none."),
    "parties": ("Correct the parties", "One on each line, with the role first: “Tenant: Ada Quill”."),
    "amends": ("What it amends", "Tick the documents that it changes, or none."),
    "replies_to": ("What it replies to", "Tick the document that it answers, or none."),
    "version_of": ("What it is a version of", "Tick its other drafts or copies, or none."),
}


class _Line(Field):
    def __init__(self, name: str, values: Sequence[str]) -> None:
        super().__init__(name, " ")
        self.setText(" ".join(values))
        self.selectAll()

    def values(self) -> list[str]:
        return [self.text()]


class _Lines(QPlainTextEdit):
    def __init__(self, name: str, values: Sequence[str]) -> None:
        super().__init__("\n".join(values))
        self.setObjectName("report")
        self.setAccessibleName(name)
        self.setTabChangesFocus(True)
        self.setFixedHeight(theme().px(140))

    def values(self) -> list[str]:
        return self.toPlainText().splitlines()


class _Painter(QStyledItemDelegate):
    def __init__(self, rows: Rows[Document], ticked: set[str]) -> None:
        super().__init__()
        self._rows, self._ticked = rows, ticked

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, QFontMetrics(theme().font()).height() + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        document, box = self._rows.items[index.row()], option.rect.adjusted(theme().px(TICK_WIDTH), 0, -8, 0)
        painter.save()
        paint_ground(painter, option)
        paint_tick(painter, option, document.id in self._ticked)
        paint_line(painter, box, document.name, elide=Qt.TextElideMode.ElideMiddle)
        painter.restore()


class _Ticks(QWidget):
    def __init__(self, documents: Sequence[Document], ids: Sequence[str]) -> None:
        super().__init__()
        self._ticked = set(ids)
        self._documents = sorted(documents, key=lambda one: (one.id not in ids, one.file.casefold(), one.name))
        self._rows = Rows[Document](lambda one: one.name + ", ticked" * (one.id in self._ticked))
        self._filter = Field("Filter documents", "Filter by name", "search")
        self._list = RowList("Documents", self._rows, _Painter(self._rows, self._ticked))
        self._list.setSelectionMode(RowList.SelectionMode.NoSelection)
        self._list.setFixedHeight(theme().px(210))
        self.setLayout(column(self._filter, self._list))
        self.setFocusProxy(self._filter)
        self._filter.textChanged.connect(self._refresh)
        self._list.opened.connect(self._toggle)
        space = QShortcut(Qt.Key.Key_Space, self._list, context=Qt.ShortcutContext.WidgetShortcut)
        space.activated.connect(lambda: self._toggle(self._list.currentIndex().row()))
        self._refresh()

    def values(self) -> list[str]:
        return sorted(self._ticked)

    def _refresh(self) -> None:
        self._rows.replace([one for one in self._documents if self._filter.text().casefold() in one.name.casefold()])

    def _toggle(self, row: int) -> None:
        if row >= 0:
            self._ticked ^= {self._rows.items[row].id}
            self._rows.dataChanged.emit(self._rows.index(row), self._rows.index(row))


def edit_fact(
    parent: QWidget, shelf: Shelf, document: Document, name: FactName, values: Sequence[str], problem: str = ""
) -> None:
    title, advice = _ASKED[name]
    others = [one for one in shelf.documents.values() if one.id != document.id]
    field = _Ticks(others, values) if name in RELATIONS else (_Lines if name == "parties" else _Line)(title, values)

    def save(given: list[str] | None) -> None:
        again = partial(edit_fact, parent, shelf, document, name, given or values)
        shelf.bridge.call(MATTER.correct, document.id, name, given, failed=again)

    told = label(problem, "danger") if problem else label(advice, "muted")
    dialog = Dialog(parent, title, label(document.name, "strong"), told, field, width=480)
    if name in document.corrected:
        dialog.offer("Use what was found", partial(save, None))
    dialog.offer("Cancel")
    dialog.offer("Save", lambda: save(field.values()), "primary", default=True)
    field.setFocus()
    dialog.open()
