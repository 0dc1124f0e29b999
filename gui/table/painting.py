"""How the grid's cells and headings are drawn. Text wraps, and ends in an ellipsis where it must be cut."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen, QTextLayout, QTextOption
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.export.phrases import one_line
from engine.records import TableCell
from engine.review.cells import needs_a_look
from gui.look.icons import paint_chip, paint_icon
from gui.look.rows import Index, paint_line
from gui.look.theme import theme
from gui.table.cells import Cells

ACROSS, DOWN = 10, 6  # Padding.
_GAP = 3  # Between a value and the line of marks under it.


def wrapped(text: str, font: QFont, width: int, most: int | None = None) -> list[str]:
    units = one_line(text).encode("utf-16-le")  # Qt counts in these.
    layout, option, starts = QTextLayout(one_line(text), font), QTextOption(), list[int]()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    while len(starts) != most and (line := layout.createLine()).isValid():
        line.setLineWidth(max(1, width))
        starts.append(2 * line.textStart())
    layout.endLayout()
    lines = [units[a:b].decode("utf-16-le").strip() for a, b in zip(starts, [*starts[1:], None], strict=False)]
    if len(lines) == most:
        lines[-1] = QFontMetrics(font).elidedText(lines[-1], Qt.TextElideMode.ElideRight, width + 1)
    return lines


def paint_lines(painter: QPainter, area: QRect, lines: list[str], font: QFont, tone: str) -> None:
    painter.setFont(font)
    painter.setPen(theme().colour(tone))
    step = QFontMetrics(font).height()
    for at, line in enumerate(lines):
        flags = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip
        painter.drawText(QRect(area.left(), area.top() + at * step, area.width(), step), flags, line)


def paint_section(painter: QPainter, rect: QRect, fill: str) -> None:
    painter.fillRect(rect, theme().colour(fill))
    painter.setPen(theme().colour("line"))
    painter.drawLine(rect.topRight(), rect.bottomRight())
    painter.drawLine(rect.bottomLeft(), rect.bottomRight())


def value_font(cell: TableCell | None) -> QFont:
    font = theme().font()
    font.setItalic(bool(cell and cell.value is None))
    return font


def cell_height(lines: int) -> int:
    marks = QFontMetrics(theme().font("small", strong=True)).height()
    return lines * QFontMetrics(theme().font()).height() + _GAP + marks + 2 * DOWN + 1


class CellPainter(QStyledItemDelegate):
    """The value, and under it its page and how it stands."""

    def __init__(self, cells: Cells) -> None:
        super().__init__(cells)
        self._cells = cells

    def lines(self, index: Index, rect: QRect) -> list[str]:
        cell = self._cells.cell(index)
        most = 1 + (rect.height() + 1 - cell_height(1)) // QFontMetrics(theme().font()).height()
        return wrapped(index.data() or "–", value_font(cell), rect.width() - 2 * ACROSS, max(1, most))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, area = self._cells.cell(index), option.rect.adjusted(ACROSS, DOWN, -ACROSS, -DOWN)
        painter.save()
        painter.setClipRect(option.rect)
        painter.fillRect(option.rect, theme().colour("warning_tint" if cell and needs_a_look(cell) else "page"))
        lines = self.lines(index, option.rect)
        paint_lines(painter, area, lines, value_font(cell), "text" if cell and cell.value else "muted")
        if cell:
            area.setTop(area.top() + len(lines) * QFontMetrics(theme().font()).height() + _GAP)
            area.setHeight(QFontMetrics(theme().font("small", strong=True)).height())
            _paint_marks(painter, area, cell)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(theme().colour("accent"), 2))
            painter.drawRect(option.rect.adjusted(1, 1, -1, -1))
        painter.restore()


def _paint_marks(painter: QPainter, area: QRect, cell: TableCell) -> None:
    if cell.citations:
        first = cell.citations[0]
        text = "near " * (not cell.value) + f"p. {first.page}" + (" chart" if first.figure else " OCR" * first.ocr)
        width = QFontMetrics(theme().font("small", strong=True)).horizontalAdvance(text) + 12
        paint_chip(painter, QRectF(area.left(), area.top(), width, area.height()), text)
        area.setLeft(area.left() + width + 6)
    if needs_a_look(cell):
        glyph, word, tone = "warning", "Corrected" if cell.corrected else "Doubtful", "warning"
    elif cell.checked:
        glyph, word, tone = "check", "Corrected" if cell.corrected else "Checked", "accent"
    elif cell.corrected:
        glyph, word, tone = "edit", "Corrected", "muted"
    else:
        return
    side = theme().px(13)
    paint_icon(painter, glyph, QRect(area.left(), area.center().y() - side // 2, side, side), tone)
    paint_line(painter, area.adjusted(side + 3, 0, ACROSS - 2, 0), word, tone, "small")
