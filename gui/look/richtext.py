"""Text with chips in it. It is built with a cursor, never from markup, so text stays text."""

import re
from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QMimeData, QRectF, QSize, Qt, QUrl
from PySide6.QtGui import (
    QFontMetrics,
    QImage,
    QMouseEvent,
    QPainter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextImageFormat,
    QTextTableFormat,
)
from PySide6.QtWidgets import QTextBrowser

from gui.look.icons import paint_chip
from gui.look.theme import theme

FILLS = {"accent": "tint", "warning": "warning_tint", "danger": "danger_tint", "muted": "hover"}
_IMAGE, _JOINER = "\ufffc", "\u2060"


def table_format() -> QTextTableFormat:
    style = QTextTableFormat()
    style.setBorder(1)
    style.setBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
    style.setBorderCollapse(True)
    style.setBorderBrush(theme().colour("line"))
    style.setCellPadding(5)
    style.setCellSpacing(0)
    style.setBottomMargin(8)
    return style


def paragraph_format(above: int = 6, leading: int = 3) -> QTextBlockFormat:
    style = QTextBlockFormat()
    style.setLineHeight(leading, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
    style.setTopMargin(above)
    return style


def text_format(size: str, strong: bool = False, tone: str = "text", zoom: float = 1.0) -> QTextCharFormat:
    font, style = theme().font(size, strong), QTextCharFormat()
    style.setFontPointSize(font.pointSizeF() * zoom)
    style.setFontWeight(font.weight().value)
    style.setForeground(theme().colour(tone))
    return style


def link(style: QTextCharFormat, number: int | None) -> QTextCharFormat:
    """Have a click on text of this format report the number."""
    if number is not None:
        style.setAnchor(True)
        style.setAnchorHref(f"open:{number}")
    return style


def insert_chip(cursor: QTextCursor, text: str, tone: str = "accent", opens: int | None = None) -> None:
    chip, size = QTextImageFormat(), _chip_size(text)
    chip.setName(f"{tone}:{text}")
    chip.setWidth(size.width())
    chip.setHeight(size.height())
    chip.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
    link(chip, opens)
    cursor.insertText(_JOINER, link(QTextCharFormat(), opens))  # Keeps the chip on the line of the last word.
    cursor.insertImage(chip)


class ChipText(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.setAcceptDrops(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def chip_rect(self, text: object) -> QRectF:
        """Where the first chip that says this is, in the viewport."""
        for position, name in self._chips():
            if name == str(text):
                cursor = QTextCursor(self.document())
                cursor.setPosition(position)
                before = self.cursorRect(cursor)
                return QRectF(before.left(), before.top(), _chip_size(name).width(), before.height())
        return QRectF()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged = self.textCursor().hasSelection()
        super().mouseReleaseEvent(event)
        if not dragged:  # Qt selects a link that was clicked, for the keyboard's ring.
            cursor = self.textCursor()
            cursor.setPosition(self.cursorForPosition(event.position().toPoint()).position())
            self.setTextCursor(cursor)

    def loadResource(self, kind: int, url: QUrl | str) -> Any:
        """Only chips are images here. Nothing is ever read from the disk."""
        tone, text, density = QUrl(url).scheme(), QUrl(url).path(), self.devicePixelRatioF()
        size = _chip_size(text)
        image = QImage(size * density, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(density)
        image.fill(Qt.GlobalColor.transparent)
        if tone in FILLS:
            with QPainter(image) as painter:
                paint_chip(painter, QRectF(4, 0, size.width() - 4, size.height()), text, tone, FILLS[tone])
        return image

    def createMimeDataFromSelection(self) -> QMimeData:
        cursor = self.textCursor()
        names = iter([name for at, name in self._chips() if cursor.selectionStart() <= at < cursor.selectionEnd()])
        text = cursor.selection().toPlainText().replace(_JOINER, "")
        data = QMimeData()
        data.setText(re.sub(_IMAGE, lambda _: f" [{next(names, '')}]", text))
        return data

    def _chips(self) -> Iterator[tuple[int, str]]:
        cursor = self.document().find(_IMAGE)
        while not cursor.isNull():
            yield cursor.selectionStart(), QUrl(cursor.charFormat().toImageFormat().name()).path()
            cursor = self.document().find(_IMAGE, cursor)


def _chip_size(text: str) -> QSize:
    metrics = QFontMetrics(theme().font("small", strong=True))
    return QSize(max(metrics.height(), metrics.horizontalAdvance(text) + 10) + 4, metrics.height())
