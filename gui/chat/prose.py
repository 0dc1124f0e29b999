"""An answer's text with its citation chips. It is built with a cursor, never from markup, so text stays text."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from PySide6.QtCore import QEvent, QMimeData, QRectF, QSize, Qt, QUrl, Signal
from PySide6.QtGui import (
    QFontMetrics,
    QHelpEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextImageFormat,
    QTextListFormat,
    QTextTableFormat,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QTextBrowser, QToolTip

from engine.export.wording import where
from engine.records import Answer, Citation, Sentence
from gui.look.icons import paint_chip
from gui.look.theme import theme
from gui.look.wording import tip

UNSUPPORTED = "not in the source"
_LIST_ITEM = re.compile(r"\s*(?:(?P<bullet>[-*•])|(?P<number>\d{1,3})[.)])\s+")
_TABLE_ROW = re.compile(r"\s*\|.*\|\s*")
_TABLE_RULE = re.compile(r"[\s|:-]+")


@dataclass(frozen=True)
class _Placed:
    start: int
    end: int
    sentence: Sentence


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


def source_name(citation: Citation) -> str:
    return f"{citation.file}, {where(citation.place, citation.page)}"


class Prose(QTextBrowser):
    """As tall as its text, so that the conversation scrolls as one."""

    cited = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._answer: Answer | None = None
        self._height = 0
        self.setAccessibleName("Answer")
        self.setOpenLinks(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(0)
        self.document().setIndentWidth(theme().px(22))
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.anchorClicked.connect(lambda url: self.cited.emit(int(url.path())))
        theme().changed.connect(self._rebuild)

    def draft(self, words: str) -> None:
        """Add words that are not checked yet."""
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        if self.document().isEmpty():
            words = words.lstrip()
            cursor.setBlockFormat(_paragraph())
        style = QTextCharFormat()
        style.setForeground(theme().colour("muted"))
        cursor.insertText(re.sub(r"(?m)^- ", "•  ", words), style)

    def show_answer(self, answer: Answer) -> None:
        self._answer = answer
        self._rebuild()

    def chip_rect(self, number: int) -> QRectF:
        """Where a citation's first chip is, in the viewport."""
        for position, name in self._chips():
            if name == str(number):
                cursor = QTextCursor(self.document())
                cursor.setPosition(position)
                before = self.cursorRect(cursor)
                return QRectF(before.left(), before.top(), _chip_size(name).width(), before.height())
        return QRectF()

    def sizeHint(self) -> QSize:
        return QSize(1, self._height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self.textCursor().selectedText() == "\ufffc":  # The keyboard's ring has no place after a click.
            self.moveCursor(QTextCursor.MoveOperation.Right)

    def loadResource(self, kind: int, url: QUrl | str) -> Any:
        """Only chips are images here. Nothing is ever read from the disk."""
        text, density = QUrl(url).path(), self.devicePixelRatioF()
        size = _chip_size(text)
        image = QImage(size * density, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(density)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            colours = ("warning", "warning_tint") if text == UNSUPPORTED else ("accent", "tint")
            paint_chip(painter, QRectF(4, 0, size.width() - 4, size.height()), text, *colours)
        return image

    def createMimeDataFromSelection(self) -> QMimeData:
        cursor = self.textCursor()
        names = iter([name for at, name in self._chips() if cursor.selectionStart() <= at < cursor.selectionEnd()])
        data = QMimeData()
        data.setText(
            re.sub("\ufffc", lambda _: f" [{next(names, '')}]", cursor.selection().toPlainText().replace("\u2060", ""))
        )
        return data

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent) and self._answer:
            number = QUrl(self.anchorAt(event.pos())).path()
            if citation := next((one for one in self._answer.citations if str(one.id) == number), None):
                QToolTip.showText(event.globalPos(), tip(f"“{citation.quote}”\n\n{source_name(citation)}"), self)
            else:
                QToolTip.hideText()
            return True
        return super().viewportEvent(event)

    def _chips(self) -> Iterator[tuple[int, str]]:
        cursor = self.document().find("\ufffc")
        while not cursor.isNull():
            yield cursor.selectionStart(), QUrl(cursor.charFormat().toImageFormat().name()).path()
            cursor = self.document().find("\ufffc", cursor)

    def _fit(self) -> None:
        height = math.ceil(self.document().size().height())
        if height != self._height:
            self._height = height
            self.updateGeometry()

    def _rebuild(self) -> None:
        if self._answer:
            self.document().clear()
            _Writer(QTextCursor(self.document()), self._answer).write()
            marked = (f"{one.text} ({UNSUPPORTED})" for one in self._answer.sentences if one.support == "unsupported")
            self.setAccessibleDescription(" ".join(marked))


class _Writer:
    """Lays out the lines of an answer as paragraphs, lists and tables, and each sentence's marks after it."""

    def __init__(self, cursor: QTextCursor, answer: Answer) -> None:
        self._cursor, self._text = cursor, answer.text
        self._placed: list[_Placed] = []
        self._fresh = True  # The cursor stands in an unused block.
        sentences = answer.sentences
        if answer.status == "quotes" and not sentences:
            quoted = tuple(one.id for one in answer.citations if one.quote in answer.text)[:1]
            self._text = f"“{answer.text}”"
            sentences = (Sentence(self._text, "supported", quoted or tuple(one.id for one in answer.citations[:1])),)
        at = 0
        for sentence in sentences:
            start = self._text.find(sentence.text, at)
            if start < 0:  # A verdict must never go missing.
                start, self._text = len(self._text) + 1, f"{self._text}\n{sentence.text}"
            at = start + len(sentence.text.rstrip())
            self._placed.append(_Placed(start, at, sentence))

    def write(self) -> None:
        lines = list(re.finditer(r"[^\n]*\S[^\n]*", self._text))
        writers: dict[str, Callable[[list[re.Match[str]]], None]] = {"table": self._table, "text": self._paragraphs}
        for kind, group in groupby(lines, key=_kind):
            writers.get(kind, self._list)(list(group))

    def _block(self) -> None:
        if self._fresh:
            self._cursor.setBlockFormat(_paragraph())
        else:
            self._cursor.insertBlock(_paragraph(), QTextCharFormat())
        self._fresh = False

    def _paragraphs(self, lines: list[re.Match[str]]) -> None:
        for line in lines:
            self._block()
            self._span(*line.span())

    def _list(self, lines: list[re.Match[str]]) -> None:
        items = None
        for line in lines:
            marker = _LIST_ITEM.match(line[0])
            assert marker
            self._block()
            if items is None:
                style = QTextListFormat()
                style.setStyle(style.Style.ListDisc if marker["bullet"] else style.Style.ListDecimal)
                style.setStart(int(marker["number"] or 1))
                items = self._cursor.createList(style)
            else:
                items.add(self._cursor.block())
            self._span(line.start() + marker.end(), line.end())

    def _table(self, lines: list[re.Match[str]]) -> None:
        rows = [list(re.finditer(r"(?<=\|)[^|]*(?=\|)", line[0])) for line in lines]
        filled = [(line, cells) for line, cells in zip(lines, rows, strict=True) if not _TABLE_RULE.fullmatch(line[0])]
        if not filled:
            return
        table = self._cursor.insertTable(len(filled), max(len(cells) for _, cells in filled), table_format())
        for down, (line, cells) in enumerate(filled):
            for across, cell in enumerate(cells):
                self._cursor = table.cellAt(down, across).firstCursorPosition()
                start, end = line.start() + cell.start(), line.start() + cell.end()
                self._span(start, end, marks_until=line.end() if cell is cells[-1] else end + 1)
        self._cursor.movePosition(QTextCursor.MoveOperation.End)
        self._fresh = True

    def _span(self, start: int, end: int, marks_until: int = 0) -> None:
        at = start
        for placed in self._placed:
            if placed.end <= start or placed.start >= end:
                continue
            self._cursor.insertText(self._text[at : max(at, placed.start)], QTextCharFormat())
            style, unsupported = QTextCharFormat(), placed.sentence.support == "unsupported"
            if unsupported:
                style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
                style.setUnderlineColor(theme().colour("warning"))
            at, begin = min(end, placed.end), max(at, placed.start)
            self._cursor.insertText(self._text[begin:at], style)
            if placed.end <= max(end, marks_until):
                for name in [UNSUPPORTED] * unsupported + [str(number) for number in placed.sentence.citations]:
                    self._chip(name)
        self._cursor.insertText(self._text[at:end], QTextCharFormat())

    def _chip(self, name: str) -> None:
        chip, size = QTextImageFormat(), _chip_size(name)
        chip.setName(f"chip:{name}")
        chip.setWidth(size.width())
        chip.setHeight(size.height())
        chip.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        if name != UNSUPPORTED:
            chip.setAnchor(True)
            chip.setAnchorHref(f"cite:{name}")
        self._cursor.insertText("\u2060", QTextCharFormat())  # Keeps the chip on the line of its sentence's last word.
        self._cursor.insertImage(chip)


def _kind(line: re.Match[str]) -> str:
    if marker := _LIST_ITEM.match(line[0]):
        return "bullets" if marker["bullet"] else "numbers"
    return "table" if _TABLE_ROW.fullmatch(line[0]) else "text"


def _paragraph() -> QTextBlockFormat:
    style = QTextBlockFormat()
    style.setLineHeight(3, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
    style.setTopMargin(6)
    return style


def _chip_size(text: str) -> QSize:
    metrics = QFontMetrics(theme().font("small", strong=True))
    return QSize(max(metrics.height(), metrics.horizontalAdvance(text) + 10) + 4, metrics.height())
