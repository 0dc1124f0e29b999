"""The dialog in which one fact is corrected."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from engine.export.phrases import one_line
from engine.library.records import RELATIONS, Document, FactName
from gui.library.shelf import Shelf
from gui.link.remote import MATTER
from gui.look.controls import Field, column, label
from gui.look.dialogs import Dialog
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
_MOST_LISTED = 200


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


class _Ticks(QWidget):
    def __init__(self, documents: Sequence[Document], ids: Sequence[str]) -> None:
        super().__init__()
        self._ticked = dict.fromkeys(ids, True)
        self._documents = sorted(documents, key=lambda one: (one.id not in ids, one.file.casefold(), one.name))
        self._filter, self._list = Field("Filter documents", "Filter by name", "search"), QListWidget()
        self._list.setAccessibleName("Documents")
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._list.setFixedHeight(theme().px(200))
        self.setLayout(column(self._filter, self._list))
        self.setFocusProxy(self._filter)
        self._filter.textChanged.connect(self._refresh)
        self._list.itemChanged.connect(self._note)
        self._refresh()

    def values(self) -> list[str]:
        return [id for id, on in self._ticked.items() if on]

    def _refresh(self) -> None:
        self._list.clear()
        wanted = self._filter.text().casefold()
        for one in [one for one in self._documents if wanted in one.name.casefold()][:_MOST_LISTED]:
            item = QListWidgetItem(one_line(one.name))
            item.setData(Qt.ItemDataRole.UserRole, one.id)
            item.setCheckState(Qt.CheckState.Checked if self._ticked.get(one.id) else Qt.CheckState.Unchecked)
            self._list.addItem(item)

    def _note(self, item: QListWidgetItem) -> None:
        self._ticked[item.data(Qt.ItemDataRole.UserRole)] = item.checkState() == Qt.CheckState.Checked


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
