"""The list of a chronology's or a review's entries: a date or a verdict, and beside it the words and their source."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QMenu, QStyledItemDelegate, QStyleOptionViewItem

from engine.export.phrases import cited_place
from engine.records import Entry
from engine.review.entries import KINDS, label_of
from engine.text.counts import counted
from gui.look.icons import paint_icon
from gui.look.rows import Index, RowList, Rows, paint_ground, paint_line
from gui.look.theme import theme
from gui.table.painting import paint_lines, wrapped

_ACROSS, _DOWN, _GAP = 10, 9, 3
_TONES = {"met": "accent", "not_met": "danger", "missing": "warning", "unclear": "warning", "left_out": "muted"}
_MOST_LINES = 8
_MEASURED = 60  # Rows that are laid out before the window draws again.


def described(entry: Entry) -> str:
    return "\n".join(filter(None, (", ".join((label_of(entry), *_marks(entry))), entry.rule, entry.text, entry.note)))


def _marks(entry: Entry) -> list[str]:
    return [KINDS[entry.kind]] * (entry.kind in ("due", "left_out")) + ["Inferred"] * entry.inferred


class EntryList(RowList):
    pressed = Signal(int)  # Space or F2.

    def __init__(self, name: str, menu: Callable[[QMenu], object]) -> None:
        self.rows, self.names = Rows[Entry](described), dict[str, str]()
        painter = _Painter(self.rows, self.names, lambda: self.viewport().width())
        super().__init__(name, self.rows, painter, menu)
        self.setUniformItemSizes(False)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setWordWrap(True)  # Only then are the rows measured again when the width changes.
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(_MEASURED)

    @property
    def entry(self) -> Entry | None:
        return self.rows.items[at.row()] if (at := self.currentIndex()).isValid() else None

    def show_entries(self, entries: list[Entry]) -> None:
        """What was selected stays so, and where it was on the screen."""
        key, scrolled = self.entry and self.entry.key, self.verticalScrollBar().value()
        self.rows.replace(entries)
        for at in (at for at, one in enumerate(entries) if one.key == key):
            self.setCurrentIndex(self.rows.index(at))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_F2) and self.entry:
            self.pressed.emit(event.key())
        else:
            super().keyPressEvent(event)


class _Painter(QStyledItemDelegate):
    def __init__(self, rows: Rows[Entry], names: Mapping[str, str], width: Callable[[], int]) -> None:
        super().__init__()
        self._rows, self._names, self._width = rows, names, width

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        entry = self._rows.items[index.row()]
        body = sum(len(lines) * _height(size) + _GAP for lines, size, *_ in self._parts(entry)) + _height("small")
        left = _height("body") + (len(_marks(entry)) + (entry.checked or entry.doubtful)) * _height("small")
        return QSize(1, max(body, left) + 2 * _DOWN)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, box = self._rows.items[index.row()], option.rect.adjusted(_ACROSS, _DOWN, -_ACROSS, 0)
        painter.save()
        paint_ground(painter, option)
        line = QRect(box.left(), box.top(), _margin(entry) - _ACROSS, _height("body"))
        paint_line(painter, line, label_of(entry), _TONES.get(entry.kind, "text"), strong=True)
        line = QRect(line.left(), line.bottom() + 1, line.width(), _height("small"))
        for mark in _marks(entry):
            paint_line(painter, line, mark, "accent" if mark == KINDS["due"] else "muted", "small")
            line.translate(0, line.height())
        if entry.checked or entry.doubtful:
            glyph, tone, side = *(("check", "accent") if entry.checked else ("warning", "warning")), theme().px(12)
            paint_icon(painter, glyph, QRect(line.left(), line.center().y() - side // 2, side, side), tone)
            word = "Corrected" if entry.corrected else "Checked" if entry.checked else "Doubtful"
            paint_line(painter, line.adjusted(side + 3, 0, 0, 0), word, tone, "small")
        box.setLeft(box.left() + _margin(entry))
        for lines, size, strong, tone in self._parts(entry):
            paint_lines(painter, box, lines, theme().font(size, strong), tone)
            box.setTop(box.top() + len(lines) * _height(size) + _GAP)
        box.setHeight(_height("small"))
        paint_line(painter, box, self._source(entry), "muted", "small", elide=Qt.TextElideMode.ElideMiddle)
        painter.restore()

    def _parts(self, entry: Entry) -> list[tuple[list[str], str, bool, str]]:
        """The lines of each, with its size, whether it is strong, and its tone."""
        width = self._width() - _margin(entry) - 2 * _ACROSS
        parts = (entry.rule, "body", True, "text"), (entry.text, "body", False, "text")
        return [
            (wrapped(text, theme().font(size, strong), width, _MOST_LINES), size, strong, tone)
            for text, size, strong, tone in (
                *parts,
                (entry.note, "small", False, "warning" if entry.doubtful else "muted"),
            )
            if text
        ]

    def _source(self, entry: Entry) -> str:
        others = {one.document_id for one in entry.citations} - {entry.document_id}
        place = [cited_place(one) for one in entry.citations[:1]]
        name = entry.citations[0].name if entry.citations else self._names.get(entry.document_id, "")
        return ", ".join((name, *place)) + f", and {counted(len(others), 'other document')}" * bool(
            others and not entry.rule
        )


def _height(size: str) -> int:
    return QFontMetrics(theme().font(size)).height()


def _margin(entry: Entry) -> int:
    widest = "Corrected  " if entry.rule else "30 September 2000"
    return QFontMetrics(theme().font(strong=True)).horizontalAdvance(widest) + 2 * _ACROSS
