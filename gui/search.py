"""The Search view: the best passages, or every page that holds a phrase. It needs no writing model."""

from PySide6.QtCore import QPointF, QSize, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QMenu, QStackedWidget, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.export.phrases import where
from engine.search.records import Found, Request, Results
from engine.text.counts import counted
from gui.chat.explanation import show_explanation
from gui.exports import Exports
from gui.library.scope import ScopeButton
from gui.library.shelf import Shelf
from gui.link.bridge import Call
from gui.link.records import Spot
from gui.link.remote import ENGINE
from gui.look.controls import STRETCH, Button, Field, Placeholder, Segments, centred, column, entry, label, panel, row
from gui.look.rows import Index, RowList, Rows, paint_ground, paint_line
from gui.look.theme import theme
from gui.look.wording import qt_length

_PASSAGES = 20
_LINES = 3
_LEAD_CHARACTERS = 70  # Shown before the first match, so that it falls within those lines.
_INVITATIONS = (
    ("Find passages", "Type what you are looking for, in your own words. Put a phrase in quotes to find it exactly."),
    ("Find every mention", "Type a word or phrase to list every page that holds it, with counts."),
)


def _place(found: Found) -> str:
    times = f" · {counted(found.count, 'match', 'matches')}" if found.count else ""
    return where(found.place, found.page) + times


class _Painter(QStyledItemDelegate):
    def __init__(self, rows: Rows[Found]) -> None:
        super().__init__()
        self._rows = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, QFontMetrics(theme().font()).height() * (_LINES + 1) + 24)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        found, metrics = self._rows.items[index.row()], QFontMetrics(theme().font())
        painter.save()
        paint_ground(painter, option)
        area = option.rect.adjusted(12, 10, -12, -10)
        top = area.adjusted(0, 0, 0, metrics.height() - area.height())
        room = top.width() - min(top.width() // 2, metrics.horizontalAdvance(_place(found)) + 12)
        taken = min(room, QFontMetrics(theme().font(strong=True)).horizontalAdvance(found.name) + 2)
        paint_line(painter, top.adjusted(0, 0, taken - top.width(), 0), found.name, strong=True)
        paint_line(painter, top.adjusted(taken + 8, 0, 0, 0), _place(found), "muted")
        layout = _snippet(found)
        layout.beginLayout()
        for number in range(_LINES):
            if (line := layout.createLine()).isValid():
                line.setLineWidth(area.width())
                line.setPosition(QPointF(0, number * metrics.height()))
        layout.endLayout()
        painter.setClipRect(option.rect)
        painter.setPen(theme().colour("text"))
        layout.draw(painter, QPointF(area.left(), top.bottom() + 4))
        painter.restore()


def _snippet(found: Found) -> QTextLayout:
    first = found.marks[0][0] if found.marks else 0
    skip = found.text.rfind(" ", 0, first - _LEAD_CHARACTERS) + 1 if first > _LEAD_CHARACTERS else 0
    skip = max(skip, first - 2 * _LEAD_CHARACTERS)  # Text without spaces.
    lead = "… " if skip else ""
    text = lead + found.text[skip : skip + 600].replace("\n", " ").replace("\t", " ")
    layout = QTextLayout(text, theme().font())
    wrapping = QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(wrapping)
    style = QTextCharFormat()
    style.setBackground(theme().colour("mark"))
    style.setFontWeight(theme().font(strong=True).weight().value)
    ranges = []
    for start, end in found.marks:
        mark = QTextLayout.FormatRange()
        mark.start = qt_length(text[: start - skip + len(lead)])
        mark.length, mark.format = qt_length(found.text[start:end]), style
        ranges.append(mark)
    layout.setFormats(ranges)
    return layout


class SearchView(QWidget):
    opened = Signal(str, object)

    def __init__(self, shelf: Shelf, exports: Exports) -> None:
        super().__init__()
        self._shelf = shelf
        self.results: Results | None = None
        self._call: Call | None = None
        self._scope: tuple[str, ...] | None = None
        self.field = Field("Search your documents", glyph="search", large=True)
        self.modes = Segments("Best passages", "All matches")
        self.summary = label(kind="muted")
        self.export = Button(
            "Export CSV", lambda: exports.matches(self.results) if self.results else None, "quiet", "export"
        )
        self._explain = Button("How this was found", self._show_explanation, "quiet", "route")
        self.rows = Rows[Found](lambda found: f"{found.name}, {_place(found)}\n{found.text}")
        self.list = RowList("Results", self.rows, _Painter(self.rows))
        self._nothing = Placeholder("search")
        self._body = QStackedWidget()
        self._body.addWidget(self._nothing)
        self._body.addWidget(self.list)
        found = row(self.summary, self._explain, self.export, gap=0, margins=(12, 0, 0, 0), grow=self.summary)
        body = column(
            self.field, row(self.modes, STRETCH, ScopeButton(shelf)), found, self._body, gap=10, grow=self._body
        )
        self.setLayout(centred(panel(body), 800, (16, 8, 16, 8)))
        self.setFocusProxy(self.field)
        self.field.returnPressed.connect(self.search)
        self.field.textEdited.connect(lambda: shelf.warm(chat=False))
        self.modes.chosen.connect(self.search)
        self.list.opened.connect(self._open)
        shelf.scope_changed.connect(
            lambda: self.results and self.isVisible() and self._scope != shelf.scope() and self.search()
        )
        self.search()

    def search(self) -> None:
        self.clear()
        if text := self.field.text().strip():
            self._nothing.say("Searching…", "")
            self._scope = self._shelf.scope()
            request = Request(text, self._scope)
            bridge = self._shelf.bridge
            if self.modes.current:
                self._call = bridge.call(ENGINE.all_matches, request, then=self._show, failed=self._fail)
            else:
                self._call = bridge.call(ENGINE.search, request, _PASSAGES, then=self._show, failed=self._fail)

    def fill_exports(self, menu: QMenu) -> None:
        entry(menu, "Export all matches as CSV…", self.export.click, enabled=not self.export.isHidden())

    def clear(self) -> None:
        if self._call:
            self._call.cancel()
        self.results = None
        self.rows.replace(())
        self._nothing.say(*_INVITATIONS[self.modes.current])
        self._body.setCurrentWidget(self._nothing)
        for widget in (self.summary, self.export, self._explain):
            widget.hide()

    def _show(self, results: Results) -> None:
        self.results, found = results, results.passages
        notes = list(results.notes)
        if results.unread_pages and not notes:
            notes.append(f"{counted(results.unread_pages, 'page')} could not be searched.")
        if not found:
            self._nothing.say("Nothing found", " ".join([*notes, "Try other words, or search more documents."]))
            return
        among = counted(len({one.document_id for one in found}), "document")
        if self.modes.current:
            total = counted(sum(one.count for one in found), "match", "matches")
            headline = f"{total} on {counted(len(found), 'page')} in {among}."
        else:
            headline = f"{counted(len(found), 'passage')} from {among}."
        self.summary.setText(" ".join([headline, *notes]))
        self.summary.show()
        self.export.setVisible(bool(self.modes.current))
        self._explain.setVisible(results.explanation is not None)
        self.rows.replace(found)
        self._body.setCurrentWidget(self.list)

    def _fail(self, message: str) -> None:
        self._nothing.say("The search did not finish", message)

    def _open(self, index: int) -> None:
        found = self.rows.items[index]
        self.opened.emit(found.document_id, Spot(found.page, found.start, found.end, found.boxes))

    def _show_explanation(self) -> None:
        if self.results and self.results.explanation:
            show_explanation(self, self.results.explanation)
