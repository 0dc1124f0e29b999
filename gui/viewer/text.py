"""A document's text as it was read: for formats without page images, and for checking what was read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QMenu, QTextEdit, QWidget

from gui.link.bridge import Bridge, Call
from gui.link.records import Amended, Excerpt, Piece, Spot
from gui.link.remote import VIEWER
from gui.look.controls import Button, column, entry
from gui.look.richtext import paragraph_format, table_format, text_format
from gui.look.theme import theme
from gui.look.wording import qt_length
from gui.viewer.columns import Ruled, tables_in

_WHOLE_CELL = 16  # Characters. A figure, a date or a code that breaks across lines reads as two.
_MOST_COLUMNS = 12  # A wider table is unreadable in a pane, and is shown as lines.


@dataclass(frozen=True)
class _Run:
    """Where some of a page's text stands in the widget."""

    page: int
    start: int
    text: str
    position: int

    @property
    def end_position(self) -> int:
        return self.position + qt_length(self.text)

    def spot(self, position: int) -> Spot:
        """The place in the page of a position in the widget, or the nearer end of the run."""
        units = self.text.encode("utf-16-le", "surrogatepass")[: 2 * max(0, position - self.position)]
        offset = self.start + len(units.decode("utf-16-le", "surrogatepass"))
        return Spot(self.page, offset, offset)


class _Sheet(QTextEdit):
    resized = Signal()
    clicked = Signal()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.textCursor().hasSelection():
            self.clicked.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()


class TextView(QWidget):
    turned = Signal(int)
    failed = Signal(str)
    selected = Signal(object)  # Where the selection starts and ends, or None.
    pointed = Signal(Spot)  # The letter that was clicked.
    menu_opening = Signal(QMenu)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._document_id = ""
        self._excerpt = Excerpt((), False, False)
        self._runs: list[_Run] = []
        self._loading: Call | None = None
        self._zoom = 1.0
        self.quote: Spot | None = None
        self._marks: Sequence[Spot] = ()
        self._changes: Sequence[Amended] = ()
        self._matches: Sequence[Spot] = ()
        self._match: Spot | None = None
        self._sought: Spot | None = None  # Kept in view until the user scrolls.
        self.sheet = _Sheet(readOnly=True, undoRedoEnabled=False)
        self.sheet.setAccessibleName("Text as it was read")
        self.earlier = Button("Show earlier text", lambda: self._turn(self._runs[0]), "link", "up")
        self.later = Button("Show more", lambda: self._turn(self._runs[-1]), "link", "down")
        self.setLayout(column(self.earlier, self.sheet, self.later, gap=0, grow=self.sheet))
        self.setFocusProxy(self.sheet)
        bar = self.sheet.verticalScrollBar()
        bar.valueChanged.connect(lambda: self.turned.emit(self._sought.page if self._sought else self.page))
        bar.actionTriggered.connect(self._let_go)
        self.sheet.resized.connect(self._seek)
        self.sheet.clicked.connect(self._point)
        self.sheet.selectionChanged.connect(lambda: self.selected.emit(self._selection()))
        self.sheet.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.sheet.customContextMenuRequested.connect(self._show_menu)
        theme().changed.connect(self._write)

    def load(self, document_id: str) -> None:
        if self._loading:
            self._loading.cancel()
        self._document_id, self.quote, self._sought, self._matches, self._marks = document_id, None, None, (), ()
        self._show(Excerpt((), False, False))

    @property
    def page(self) -> int:
        position = self.sheet.cursorForPosition(QPoint(20, round(self.sheet.height() * 0.3))).position()
        return next((run.page for run in self._runs if run.end_position >= position), 1)

    def show_quote(self, spot: Spot) -> None:
        self.quote = spot
        self.go(spot)

    def show_marks(self, marks: Sequence[Spot]) -> None:
        self._marks = marks
        self._mark()

    def show_changes(self, changes: Sequence[Amended]) -> None:
        self._changes = changes
        self._mark()

    def deselect(self) -> None:
        cursor = self.sheet.textCursor()
        if cursor.hasSelection():
            cursor.clearSelection()
            self.sheet.setTextCursor(cursor)

    def show_matches(self, matches: Sequence[Spot], current: Spot | None) -> None:
        self._matches, self._match = matches, current
        self._mark()
        if current:
            self.go(current)

    def go(self, spot: Spot, fetch: bool = False) -> None:
        self._sought = spot
        if self._loading:
            self._loading.cancel()
        if not fetch and self._holds(spot):
            self._mark()
            self._seek()
        else:
            self._loading = self._bridge.call(
                VIEWER.excerpt, self._document_id, spot, then=self._show, failed=self.failed.emit
            )

    def highlighted(self) -> str:
        return " ".join(cursor.selectedText() for cursor in self._cursors(self.quote)) if self.quote else ""

    def zoom(self, steps: float | None) -> None:
        self._zoom = 1.0 if steps is None else min(3.0, max(0.7, self._zoom * 1.1**steps))
        self._write()

    def _selection(self) -> tuple[Spot, Spot] | None:
        cursor = self.sheet.textCursor()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        runs = [run for run in self._runs if start < end and run.position < end and start < run.end_position]
        return (runs[0].spot(start), runs[-1].spot(end)) if runs else None

    def _point(self) -> None:
        position = self.sheet.textCursor().position()
        if run := next((run for run in self._runs if run.end_position >= position), None):
            spot = run.spot(position)
            self.pointed.emit(Spot(spot.page, spot.start - 1, spot.start + 1))

    def _show_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        entry(menu, "Copy", self.sheet.copy, enabled=self.sheet.textCursor().hasSelection())
        entry(menu, "Select all", self.sheet.selectAll)
        self.menu_opening.emit(menu)
        menu.popup(self.sheet.viewport().mapToGlobal(point))

    def _turn(self, run: _Run) -> None:
        self.go(Spot(run.page, run.start, run.start), fetch=True)

    def _holds(self, spot: Spot) -> bool:
        if not self._runs:
            return False
        first, last = self._runs[0], self._runs[-1]
        begun = not self._excerpt.earlier or (first.page, first.start) <= (spot.page, spot.start)
        return begun and (not self._excerpt.later or (spot.page, spot.end) <= (last.page, last.start))

    def _show(self, excerpt: Excerpt) -> None:
        self._excerpt = excerpt
        self.earlier.setVisible(excerpt.earlier)
        self.later.setVisible(excerpt.later)
        self._write()

    def _write(self) -> None:
        self.sheet.setExtraSelections([])
        self._runs = []
        self.sheet.clear()
        self.sheet.document().setDocumentMargin(24)
        cursor = QTextCursor(self.sheet.document())
        cursor.beginEditBlock()
        for (_, tabular), group in groupby(self._excerpt.pieces, key=lambda one: (one.page, bool(one.block.cells))):
            pieces = list(group)
            if pieces[0].title:
                self._paragraph(cursor, 18)
                cursor.insertText(pieces[0].title, self._style("small", True, "muted"))
            if tabular:
                for ruled in tables_in(pieces):
                    self._table(cursor, ruled)
            else:
                self._lines(cursor, pieces)
        cursor.endEditBlock()
        self._mark()
        self._seek()

    def _paragraph(self, cursor: QTextCursor, margin: int) -> None:
        style = paragraph_format(margin, leading=2)
        if cursor.block().length() > 1:
            cursor.insertBlock(style)
        else:
            cursor.setBlockFormat(style)

    def _lines(self, cursor: QTextCursor, pieces: list[Piece]) -> None:
        for piece in pieces:
            heading = piece.block.kind == "heading"
            self._paragraph(cursor, 16 if heading else 8)
            style = self._style("heading" if heading else "reading", heading or piece.block.kind == "columns")
            self._insert(cursor, piece, piece.block.start, piece.block.end, style)

    def _table(self, cursor: QTextCursor, ruled: Ruled) -> None:
        self._lines(cursor, ruled.above)
        if not 0 < ruled.width <= _MOST_COLUMNS:
            self._lines(cursor, [piece for piece, _ in ruled.rows])
            return
        frame, titled = table_format(), int(bool(ruled.titles))
        frame.setTopMargin(8)
        table = cursor.insertTable(titled + len(ruled.rows), ruled.width, frame)
        plain, strong = self._style("body", False), self._style("body", True)
        unbroken = QTextBlockFormat()
        unbroken.setNonBreakableLines(True)
        for across, title in enumerate(ruled.titles):
            table.cellAt(0, across).firstCursorPosition().insertText(title, strong)
        for down, (piece, places) in enumerate(ruled.rows, titled):
            for cell, across in zip(piece.block.cells, places, strict=True):
                inside = table.cellAt(down, across).firstCursorPosition()
                if cell.end - cell.start <= _WHOLE_CELL:
                    inside.mergeBlockFormat(unbroken)
                self._insert(inside, piece, cell.start, cell.end, strong if piece.block.kind == "columns" else plain)
        cursor.movePosition(QTextCursor.MoveOperation.End)

    def _insert(self, cursor: QTextCursor, piece: Piece, start: int, end: int, style: QTextCharFormat) -> None:
        text = piece.text[start - piece.block.start : end - piece.block.start]
        self._runs.append(_Run(piece.page, start, text, cursor.position()))
        cursor.insertText(text, style)

    def _style(self, size: str, strong: bool, tone: str = "text") -> QTextCharFormat:
        return text_format(size, strong, tone, self._zoom)

    def _cursors(self, spot: Spot) -> list[QTextCursor]:
        cursors = []
        for run in self._runs:
            if run.page == spot.page and run.start < spot.end and spot.start < run.start + len(run.text):
                cursor = QTextCursor(self.sheet.document())
                cursor.setPosition(run.position + qt_length(run.text[: max(0, spot.start - run.start)]))
                end = run.position + qt_length(run.text[: spot.end - run.start])
                cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
                cursors.append(cursor)
        return cursors

    def _mark(self) -> None:
        near = [spot for spot in self._matches if spot != self._match and self._holds(spot)][:300]
        inks = [(spot, "saved_mark") for spot in self._marks] + [(spot, "tint") for spot in near]
        marks = [mark for one in self._changes for spot in one.spots for mark in self._amended(spot, one.gone)]
        for spot, fill in (*inks, (self.quote, "mark"), (self._match, "accent")):
            for cursor in self._cursors(spot) if spot else ():
                style = QTextCharFormat()
                style.setBackground(theme().colour(fill))
                style.setForeground(theme().colour("on_accent" if fill == "accent" else "text"))
                mark = QTextEdit.ExtraSelection()
                mark.cursor, mark.format = cursor, style
                marks.append(mark)
        self.sheet.setExtraSelections(marks)

    def _amended(self, spot: Spot, gone: bool) -> Iterator[QTextEdit.ExtraSelection]:
        for cursor in self._cursors(spot):
            mark, style = QTextEdit.ExtraSelection(), QTextCharFormat()
            style.setBackground(theme().colour("warning_tint"))
            style.setFontStrikeOut(gone)
            mark.cursor, mark.format = cursor, style
            yield mark

    def _seek(self) -> None:
        if not (spot := self._sought):
            return
        later = (run for run in self._runs if (run.page, run.start + len(run.text)) >= (spot.page, spot.start))
        if run := next(later, None):
            cursor = QTextCursor(self.sheet.document())
            cursor.setPosition(run.position + qt_length(run.text[: max(0, spot.start - run.start)]))
            self.sheet.document().size()  # Finishes the layout, which Qt does lazily, so that the scroll bar reaches.
            bar, above = self.sheet.verticalScrollBar(), self.sheet.height() * 0.3 if spot.end else 64
            bar.setValue(round(bar.value() + self.sheet.cursorRect(cursor).top() - above))
            self.turned.emit(spot.page)

    def _let_go(self) -> None:
        self._sought = None
