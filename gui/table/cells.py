"""A table as the grid sees it: its rows in the chosen order, less those that the filter hides."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt

from engine.export.phrases import cell_text, review_text, source_name
from engine.records import TableCell
from engine.review.cells import NOTHING_FOUND, needs_a_look, nothing_found, said
from engine.review.names import Shortener
from gui.look.rows import ROOT, Index
from gui.look.wording import tip
from gui.table.records import NO_TABLE, OpenTable, Place

Role = Qt.ItemDataRole
ALL = "All rows"
STATES: dict[str, Callable[[TableCell], bool]] = {
    "Unchecked": lambda cell: not cell.checked,
    "Doubtful": needs_a_look,
    "Corrected": lambda cell: cell.corrected,
    "Not stated": lambda cell: not said(cell) or nothing_found(cell),
}


@dataclass(frozen=True)
class Filter:
    words: str = ""  # Each must stand in the row's name or in one of its values.
    state: str = ALL  # A cell of the row must be in it.
    value: tuple[str, str] | None = None  # A column, and what it must say.

    def fits(self, cell: TableCell) -> bool:
        return self.state == ALL or STATES[self.state](cell)


class Cells(QAbstractTableModel):
    """Rows are sorted and filtered when that is asked for, and do not jump or vanish as cells change."""

    def __init__(self) -> None:
        super().__init__()
        self.table = NO_TABLE
        self.cells: dict[Place, TableCell] = {}
        self.names: dict[str, str] = {}
        self.shortener = Shortener({})
        self.order: list[str] = []  # Of all the documents.
        self.rows: list[str] = []  # Those in view.
        self.sorted_by: tuple[str | None, bool] | None = None  # A column or None for names, and whether descending.
        self.filter = Filter()

    def load(self, loaded: OpenTable) -> None:
        table = loaded.table
        if table.id != self.table.id:
            self.order, self.sorted_by, self.filter = [], None, Filter()
        if self.filter.value and self.filter.value[0] not in table.columns:
            self.filter = Filter(self.filter.words, self.filter.state)
        self.beginResetModel()
        self.table, self.names, self.shortener = table, loaded.names, Shortener(loaded.names)
        self.cells = {(cell.document_id, cell.column): cell for cell in table.cells}
        self._arrange(self.order)
        self.endResetModel()

    def sort_rows(self, order: Sequence[str], column: str | None, descending: bool) -> None:
        self.beginResetModel()
        self.sorted_by = column, descending
        self._arrange(order)
        self.endResetModel()

    def set_filter(self, chosen: Filter) -> None:
        self.beginResetModel()
        self.filter = chosen
        self._arrange(self.order)
        self.endResetModel()

    def put(self, place: Place, cell: TableCell | None) -> None:
        if not self.holds(place):
            return
        if cell:
            self.cells[place] = cell
        else:
            self.cells.pop(place, None)
        if (index := self.index_of(place)).isValid():
            self.dataChanged.emit(index, index)

    @property
    def total(self) -> int:
        return len(self.table.documents) * len(self.table.columns)

    def holds(self, place: Place) -> bool:
        return place[0] in self.names and place[1] in self.table.columns

    def place(self, index: Index) -> Place:
        return self.rows[index.row()], self.table.columns[index.column()]

    def index_of(self, place: Place) -> QModelIndex:
        if not self.holds(place) or place[0] not in self.rows:
            return QModelIndex()
        return self.index(self.rows.index(place[0]), self.table.columns.index(place[1]))

    def cell(self, index: Index) -> TableCell | None:
        return self.cells.get(self.place(index)) if index.isValid() else None

    def unchecked_after(self, index: Index) -> Iterator[Place]:
        """Of the cells that the filter asks for, a document at a time and round to the start."""
        places = [(row, column) for row in self.rows for column in self.table.columns]
        start = index.row() * len(self.table.columns) + index.column() + 1 if index.isValid() else 0
        for place in places[start:] + places[:start]:
            if (cell := self.cells.get(place)) and not cell.checked and self.filter.fits(cell):
                yield place

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if not 0 <= section < len(self.table.columns if across else self.rows):
            return None
        text = self.table.columns[section] if across else self.names[self.rows[section]]
        return text if role == Role.DisplayRole else tip(text)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = self.cell(index)
        if role == Role.DisplayRole:
            return cell_text(cell) + f", {NOTHING_FOUND}" * nothing_found(cell) if cell else ""
        if role == Role.AccessibleTextRole:
            return f"{cell_text(cell)}. {review_text(cell)}"
        if role == Role.ToolTipRole:
            quotes = (f"“{one.quote}”\n{source_name(one)}" for one in (cell.citations if cell else ()))
            return tip("\n\n".join([f"{cell_text(cell)}\n({review_text(cell)})" if cell else "Not asked yet", *quotes]))
        return None

    def _arrange(self, order: Sequence[str]) -> None:
        self.order = [key for key in dict.fromkeys([*order, *self.table.documents]) if key in self.names]
        self.rows = list(filter(self._passes, self.order))

    def _passes(self, row: str) -> bool:
        chosen = self.filter
        cells = [cell for column in self.table.columns if (cell := self.cells.get((row, column)))]
        text = " ".join([self.names[row], *map(cell_text, cells)]).casefold()
        return (
            all(word in text for word in chosen.words.casefold().split())
            and (chosen.state == ALL or any(map(chosen.fits, cells)))
            and (not chosen.value or chosen.value in [(cell.column, cell_text(cell)) for cell in cells])
        )
