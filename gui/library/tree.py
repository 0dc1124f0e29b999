"""The folders that the documents came from. Choosing one filters the library."""

from collections import Counter, defaultdict
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem

from engine.export.phrases import one_line
from engine.library.records import folders_in
from gui.library.shelf import Shelf
from gui.look.icons import icon
from gui.look.theme import theme
from gui.look.wording import tip

Folder = tuple[str, ...]
_MOST_ROWS = 7
_PATH = Qt.ItemDataRole.UserRole


def places(shelf: Shelf) -> Counter[tuple[str, ...]]:
    """How many documents stand in each folder, or in each set of folders."""
    return Counter(
        tuple(path[: max(path.rfind("/"), path.rfind("\\")) + 1] for path in one.paths or (one.path,))
        for one in shelf.collected()
    )


class FolderTree(QTreeWidget):
    """A folder's rows are made when it is opened, so that thousands of folders cost nothing."""

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self._shelf = shelf
        self._places, self._counts = Counter[tuple[str, ...]](), Counter[Folder]()
        self._inner: dict[Folder, list[Folder]] = {}
        self._items: dict[str, QTreeWidgetItem] = {}
        self._open = {""}
        self.setAccessibleName("Folders")
        self.setObjectName("folders")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(theme().px(14))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.itemExpanded.connect(self._opened)
        self.itemCollapsed.connect(self._closed)
        self.itemSelectionChanged.connect(self._choose)
        theme().changed.connect(self._build)

    def sizeHint(self) -> QSize:
        rows, item = 0, self.topLevelItem(0)
        while item and rows < _MOST_ROWS:
            rows, item = rows + 1, self.itemBelow(item)
        return QSize(1, rows * self.sizeHintForRow(0) + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def follow(self, found: Counter[tuple[str, ...]]) -> None:
        if found != self._places:
            self._places, self._counts = found, Counter()
            for paths, count in found.items():
                parts = [tuple(folders_in(path)) for path in paths]
                self._counts.update({own[:depth]: count for own in parts for depth in range(len(own) + 1)})
            self._inner = defaultdict(list)
            for folder in filter(None, self._counts):
                self._inner[folder[:-1]].append(folder)
            self._build()
        self._select()

    def _build(self) -> None:
        position = self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        self._items = {}
        self._add(self.invisibleRootItem(), self._passed_through(()), "All folders", "")
        self.blockSignals(False)
        self._select()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)
        self.updateGeometry()

    def _passed_through(self, folder: Folder) -> Folder:
        """A folder that holds nothing but one other shares its row."""
        while len(inner := self._inner[folder]) == 1 and self._counts[inner[0]] == self._counts[folder]:
            folder = inner[0]
        return folder

    def _add(self, parent: QTreeWidgetItem, folder: Folder, name: str, path: str) -> None:
        item = self._items[path] = QTreeWidgetItem(parent, [one_line(name), f"{self._counts[folder]:,}"])
        item.setData(0, _PATH, path)
        item.setData(1, _PATH, "/".join(folder))
        item.setIcon(0, icon("folder"))
        item.setToolTip(0, tip("/".join(folder) or name))
        item.setForeground(1, theme().colour("muted"))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if self._inner[folder]:
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            if path in self._open:
                self._fill(item)
                item.setExpanded(True)

    def _fill(self, item: QTreeWidgetItem) -> None:
        folder = tuple(folders_in(f"{item.data(1, _PATH)}/"))
        for inner in () if item.childCount() else sorted(self._inner[folder], key=lambda one: one[-1].casefold()):
            inner = self._passed_through(inner)
            self._add(item, inner, "/".join(inner[len(folder) :]), "/" + "/".join(inner))

    def _opened(self, item: QTreeWidgetItem) -> None:
        self._open.add(item.data(0, _PATH))
        self._fill(item)
        self.updateGeometry()

    def _closed(self, item: QTreeWidgetItem) -> None:
        self._open.discard(item.data(0, _PATH))
        self.updateGeometry()

    def _select(self) -> None:
        item = self._items.get(next(iter(self._shelf.filter.folders), ""))
        if item and not item.isSelected():
            self.blockSignals(True)
            self.setCurrentItem(item)
            self.blockSignals(False)

    def _choose(self) -> None:
        for item in self.selectedItems():
            path = item.data(0, _PATH)
            self._shelf.set_filter(replace(self._shelf.filter, folders=(path,) if path else ()))
