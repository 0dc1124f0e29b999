"""The grid's headings, and its Document column, which is a header so that it never scrolls out of view."""

import re

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QHeaderView, QWidget

from gui.look.icons import paint_icon
from gui.look.theme import theme
from gui.table.cells import Cells
from gui.table.painting import ACROSS, DOWN, paint_lines, paint_section, wrapped

_HEADING_LINES, _NAME_LINES = 2, 4
_JOINT = re.compile(r"(?<=_)|(?<=[a-z])(?=[A-Z])")  # Where a file's name may wrap, beside what Qt allows.
_ARROW = 14


def _heading_lines(cells: Cells, column: str | None, width: int) -> list[str]:
    arrow = theme().px(_ARROW) if cells.sorted_by and cells.sorted_by[0] == column else 0
    return wrapped(column or "Document", theme().font(strong=True), width - 2 * ACROSS - arrow, _HEADING_LINES)


def _wrapped_name(name: str, width: int, most: int) -> list[str]:
    lines = wrapped(_JOINT.sub("\u200b", name), theme().font(), width, most)
    return [line.replace("\u200b", "") for line in lines]


def _paint_heading(painter: QPainter, rect: QRect, cells: Cells, column: str | None) -> None:
    paint_section(painter, rect, "side")
    area = rect.adjusted(ACROSS, DOWN + 1, -ACROSS, 0)
    paint_lines(painter, area, _heading_lines(cells, column, rect.width()), theme().font(strong=True), "text")
    if cells.sorted_by and cells.sorted_by[0] == column:
        side = theme().px(_ARROW)
        mark = QRect(rect.right() - side - 5, area.top() + 1, side, side)
        paint_icon(painter, "down" if cells.sorted_by[1] else "up", mark, "accent")


class Headings(QHeaderView):
    def __init__(self, cells: Cells) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._cells = cells
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def lines(self, section: int) -> list[str]:
        return _heading_lines(self._cells, self._cells.table.columns[section], self.sectionSize(section))

    def fit(self) -> None:
        lines = max((len(self.lines(section)) for section in range(self.count())), default=1)
        self.setFixedHeight(lines * QFontMetrics(theme().font(strong=True)).height() + 2 * DOWN + 3)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        _paint_heading(painter, rect, self._cells, self._cells.table.columns[logicalIndex])


class Names(QHeaderView):
    def __init__(self, cells: Cells) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._cells = cells
        self.setAccessibleName("Documents")
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def lines(self, section: int) -> list[str]:
        font, width = theme().font(), self.width() - 2 * ACROSS
        most = min(_NAME_LINES, max(1, (self.sectionSize(section) - 2 * DOWN) // QFontMetrics(font).height()))
        name = self._cells.shortener.shortened(
            self._cells.rows[section], lambda text: len(_wrapped_name(text, width, most + 1)) <= most
        )
        return _wrapped_name(name, width, most)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        paint_section(painter, rect, "tint" if logicalIndex == self.currentIndex().row() else "side")
        paint_lines(painter, rect.adjusted(ACROSS, DOWN, -ACROSS, 0), self.lines(logicalIndex), theme().font(), "text")


class Corner(QAbstractButton):
    """The heading of the Document column."""

    def __init__(self, cells: Cells, parent: QWidget) -> None:
        super().__init__(parent)
        self._cells = cells
        self.setAccessibleName("Sort by document")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            _paint_heading(painter, self.rect(), self._cells, None)
