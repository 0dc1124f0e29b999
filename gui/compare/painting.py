"""Measures and paints one side of a row. Its text is laid out from plain text, never from markup."""

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextOption

from gui.compare.cells import OLD, Cell
from gui.look.icons import paint_chip
from gui.look.richtext import FILLS
from gui.look.rows import paint_line
from gui.look.theme import theme
from gui.look.wording import qt_length

_ACROSS, _DOWN, _LEADING, _UNDER_TITLE = 12, 9, 2, 5


def height_of(cell: Cell, version: int, width: int) -> int:
    text = round(_laid_out(cell, version, width).boundingRect().height()) if cell.text else -_UNDER_TITLE
    return 2 * _DOWN + _title_height(cell, width) + text


def paint_cell(painter: QPainter, rect: QRect, cell: Cell, version: int) -> None:
    corner = rect.adjusted(_ACROSS, _DOWN, 0, 0).topLeft()
    *chips, place = (box.translated(corner) for box in _title(cell, rect.width()))
    for (words, tone), box in zip(cell.chips, chips, strict=True):
        paint_chip(painter, QRectF(box), words, tone, FILLS[tone])
    paint_line(painter, place, cell.place, "muted", "small")
    painter.setPen(theme().colour("text"))
    top = QPointF(corner.x(), corner.y() + _title_height(cell, rect.width()))
    _laid_out(cell, version, rect.width()).draw(painter, top)


def _title(cell: Cell, width: int) -> list[QRect]:
    """Where each chip stands, and last the place. Chips that do not fit go on to another line."""
    metrics, room = QFontMetrics(theme().font("small", strong=True)), width - 2 * _ACROSS
    boxes, x, y, height = [], 0, 0, metrics.height() + 2
    for words, _ in cell.chips:
        across = metrics.horizontalAdvance(words) + 12
        if x and x + across > room:
            x, y = 0, y + height + 3
        boxes.append(QRect(x, y, across, height))
        x += across + 5
    return [*boxes, QRect(x, y, max(0, room - x), height)]


def _title_height(cell: Cell, width: int) -> int:
    return _title(cell, width)[-1].bottom() + 1 + _UNDER_TITLE if cell.place else 0


def _laid_out(cell: Cell, version: int, width: int) -> QTextLayout:
    layout = QTextLayout(cell.text.replace("\t", " ").replace("\n", "\u2028"), theme().font("body", cell.heading))
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    marks, at = [], 0
    for text, kind in cell.stretches:
        if kind != "same" and text.strip():
            mark = QTextLayout.FormatRange()
            mark.start, mark.length = at + len(text) - len(text.lstrip()), qt_length(text.strip())
            mark.format = _marking(kind, version, alone=len(cell.stretches) == 1)
            marks.append(mark)
        at += qt_length(text)
    layout.setFormats(marks)
    layout.beginLayout()
    y = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(max(1, width - 2 * _ACROSS))
        line.setPosition(QPointF(0, y))
        y += line.height() + _LEADING
    layout.endLayout()
    return layout


def _marking(kind: str, version: int, alone: bool) -> QTextCharFormat:
    """A line goes with each colour, for those who cannot see it. A whole clause has its chip, and stays readable."""
    style, tone = QTextCharFormat(), "danger" if version == OLD else "accent"
    if kind == "renumbered":
        style.setBackground(theme().colour("hover"))
        return style
    style.setForeground(theme().colour(tone))
    if not alone:
        style.setBackground(theme().colour(FILLS[tone]))
        style.setFontStrikeOut(version == OLD)
        style.setFontUnderline(version != OLD)
    return style
