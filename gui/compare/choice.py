"""Choosing a version: its button, and the list that it opens."""

from collections.abc import Callable, Sequence
from datetime import datetime

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QSizePolicy, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.library.records import Document
from gui.look.controls import Action, Button, Field, Glyph, Line, label, row
from gui.look.dialogs import Dialog
from gui.look.rows import Index, RowList, Rows, paint_ground, paint_line
from gui.look.theme import theme
from gui.look.wording import tip

_KEPT = {"superseded": "earlier copy", "deleted": "deleted file"}


def version_name(document: Document) -> str:
    return f"{document.name} ({_KEPT[document.retired]})" if document.retired else document.name


def _origin(document: Document) -> str:
    """What tells two files of one name apart."""
    return f"Added {datetime.fromtimestamp(document.added):%Y-%m-%d %H:%M} from {document.path}"


class VersionButton(Button):
    def __init__(self, role: str, act: Action) -> None:
        super().__init__("", act)
        self.role, self._name = role, Line()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        parts = label(role, "muted", wrap=False), self._name, Glyph("down")
        self.setLayout(row(*parts, margins=(12, 0, 8, 0), grow=self._name))
        self.set_document(None)

    def set_document(self, document: Document | None) -> None:
        self.document = document
        self._name.setText(version_name(document) if document else "Choose a document…")
        self.setAccessibleName(f"{self.role} version: {self._name.text()}")
        self.setToolTip(tip(_origin(document)) if document else "")


class VersionDialog(Dialog):
    def __init__(
        self, parent: QWidget, role: str, documents: Sequence[Document], chosen: Callable[[Document], object]
    ) -> None:
        self._documents = sorted(documents, key=lambda document: (document.name.casefold(), document.added))
        self._chosen = chosen
        self.rows = Rows[Document](lambda document: f"{version_name(document)}\n{_origin(document)}")
        self.filter = Field("Filter documents", "Filter by name", "search")
        self.list = RowList("Documents", self.rows, _Painter(self.rows))
        self.list.setMinimumHeight(theme().px(280))
        self._nothing = label(kind="muted")
        title = f"Choose the {role.lower()} version"
        super().__init__(parent, title, self.filter, self._nothing, self.list, width=520, grow=self.list)
        self.offer("Cancel")
        self.filter.textChanged.connect(self._refresh)
        self.filter.returnPressed.connect(lambda: self._choose(0))
        self.list.opened.connect(self._choose)
        self.filter.setFocus()
        self._refresh()

    def _refresh(self) -> None:
        wanted = self.filter.text().casefold()
        self.rows.replace([document for document in self._documents if wanted in version_name(document).casefold()])
        none = "No document has that in its name." if self._documents else "Add both versions to the library first."
        self._nothing.setText(none)
        self._nothing.setVisible(not self.rows.items)

    def _choose(self, position: int) -> None:
        if self.rows.items:
            self.accept()
            self._chosen(self.rows.items[position])


class _Painter(QStyledItemDelegate):
    def __init__(self, rows: Rows[Document]) -> None:
        super().__init__()
        self._rows = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, 2 * QFontMetrics(theme().font()).height() + 14)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        document, box = self._rows.items[index.row()], option.rect.adjusted(10, 7, -10, -7)
        upper, middle = QRect(box.topLeft(), QSize(box.width(), box.height() // 2)), Qt.TextElideMode.ElideMiddle
        painter.save()
        paint_ground(painter, option)
        paint_line(painter, upper, version_name(document), elide=middle)
        paint_line(painter, upper.translated(0, upper.height()), _origin(document), "muted", "small", elide=middle)
        painter.restore()
