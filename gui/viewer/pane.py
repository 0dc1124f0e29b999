"""The viewer pane: its toolbar, and the choice between original pages and text."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QListWidget, QMenu, QSpinBox, QStackedWidget, QWidget

from engine.library.records import Document
from engine.parsing.views import Layout
from engine.records import Citation
from gui.exports import Exports
from gui.library.actions import DocumentActions
from gui.library.shelf import Shelf
from gui.link.bridge import Call
from gui.link.records import Opened, Selection, Spot
from gui.link.remote import VIEWER
from gui.look.controls import STRETCH, Button, Line, Placeholder, column, empty, entry, label, panel, row, rule
from gui.look.notices import callout
from gui.look.wording import shortened, tip
from gui.viewer.amended import AmendedBar
from gui.viewer.find import FindBar
from gui.viewer.pages import PageView
from gui.viewer.sheets import Sheets
from gui.viewer.text import TextView

_RETIRED = {
    "superseded": "Superseded: the file has changed since. This is the version that was cited.",
    "deleted": "The file has been deleted from its folder. This is the version that was cited.",
}


class ViewerPane(QWidget):
    showing = Signal(object)  # The citation that is open, or None.
    opened = Signal()
    loaded = Signal(str)  # A document's id.
    closed = Signal()
    emptied = Signal()  # The document that was open no longer is.
    menu_opening = Signal(QMenu)  # The context menu of the pages or the text.

    def __init__(self, shelf: Shelf, actions: DocumentActions, exports: Exports) -> None:
        super().__init__()
        self._shelf, self._bridge, self._actions, self._exports = shelf, shelf.bridge, actions, exports
        self.document: Document | None = None
        self.document_id = ""
        self._layout: Layout | None = None
        self._problem = ""  # Why the original pages cannot be shown.
        self._as_text = self._locked = False
        self._spot = Spot(1)
        self.citations: tuple[Citation, ...] = ()
        self._position = 0
        self._loading: Call | None = None
        self.pages, self.text = PageView(), TextView(self._bridge)
        self._waiting = Placeholder("document")
        self._body = QStackedWidget()
        for view in (self._waiting, self.pages, self.text):
            self._body.addWidget(view)
        self.outline = QListWidget()
        self.outline.setAccessibleName("Outline")
        self.outline.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.outline.setUniformItemSizes(True)
        self.outline.setMaximumHeight(200)
        self.outline.hide()
        self.finder = FindBar(self._bridge, lambda: (self.document_id, self.view.page))
        self._remarks, self._panels = column(), column()
        self.amended = AmendedBar(self._bridge)
        parts = (self._header(), self._toolbar(), self.finder, self.outline, self._remarks, self._panels, self.amended)
        self.setLayout(column(*parts, rule(), self._body, gap=0, grow=self._body))
        self.amended.sought.connect(lambda spot: self.view.go(spot))
        self.amended.opening.connect(lambda sources: self.cite(sources, 0))
        for view in (self.pages, self.text):
            self.amended.marked.connect(view.show_changes)
            view.pointed.connect(self.amended.point)
            view.turned.connect(self._turned)
            view.selected.connect(self._select)
            shelf.selection_used.connect(view.deselect)
            view.menu_opening.connect(self.menu_opening)
        self.pages.zoomed.connect(lambda: self._fit.setChecked(self.pages.scale is None))
        self.pages.copied.connect(self._copy)
        self.text.failed.connect(self._fail)
        self.finder.found.connect(lambda matches, current: self.view.show_matches(matches, current))
        self.finder.closed.connect(lambda: self.view.setFocus())
        self.outline.currentRowChanged.connect(self._go_to_section)

    @property
    def view(self) -> PageView | TextView:
        return self.pages if self._layout and not self._as_text else self.text

    def cite(self, citations: tuple[Citation, ...], position: int) -> None:
        one = citations[position]
        self.open(one.document_id, Spot(one.page, one.start, one.end, one.boxes))
        self._count(citations, position)

    def revise(self, old: tuple[Citation, ...], new: tuple[Citation, ...]) -> None:
        """An answer settled on its sources, or left the screen. The page stays, and the stepper follows."""
        if old and self.citations == old:
            shown = old[self._position]
            places = [(one.document_id, one.page, one.start) for one in new]
            place = (shown.document_id, shown.page, shown.start)
            self._count(*((new, places.index(place)) if place in places else ((), 0)))

    def step(self, by: int) -> None:
        if self.citations:
            self.cite(self.citations, (self._position + by) % len(self.citations))

    def open(self, document_id: str, spot: Spot | None = None, as_text: bool = False) -> None:
        self._spot, self.citations = spot or Spot(1), ()
        self._stepper.hide()
        self.showing.emit(None)
        self.opened.emit()
        if document_id == self.document_id and self.document and document_id in self._shelf.documents:
            self._as_text = as_text or (self._as_text and spot is not None)
            self._present()
            return
        self._forget()
        self.document_id, self._as_text = document_id, as_text
        known = self._shelf.documents.get(document_id)
        self._name.setText(known.name if known else "")
        self._loading = self._bridge.call(VIEWER.open, document_id, then=self._load, failed=self._fail)

    def dismiss(self) -> None:
        self._forget()
        self.citations = ()
        self.showing.emit(None)
        self.closed.emit()

    def show_marks(self, marks: Sequence[Spot]) -> None:
        """The user's own highlights in the open document."""
        self.pages.show_marks(marks)
        self.text.show_marks(marks)

    def add_tool(self, button: Button) -> None:
        self._added_tools.addWidget(button)

    def add_panel(self, widget: QWidget, button: Button) -> None:
        self._panels.addWidget(widget)
        self._panel_buttons.addWidget(button)

    def zoom(self, steps: float | None) -> None:
        self.view.zoom(steps)
        self._fit.setChecked(self.view is self.pages and self.pages.scale is None)

    def _count(self, citations: tuple[Citation, ...], position: int) -> None:
        self.citations, self._position = citations, position
        self._stepper.setVisible(len(citations) > 1)
        self._which.setText(f"Source {position + 1} of {len(citations)}")
        self.showing.emit(citations[position] if citations else None)

    def go_to_page(self) -> None:
        self.number.setFocus()
        self.number.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)

    def _header(self) -> QWidget:
        self._name, self._which = Line(kind="strong"), label(kind="small", wrap=False)
        back = Button("Previous citation", partial(self.step, -1), "icon", "left")
        on = Button("Next citation", partial(self.step, 1), "icon", "right")
        self._stepper = panel(row(back, self._which, on, gap=2))
        more = Button("More for this document", kind="icon", glyph="more").opens(self.fill_menu)
        close = Button("Close the document", self.dismiss, "icon", "close")
        self._panel_buttons = row(gap=2)
        parts = self._name, self._stepper, self._panel_buttons, more, close
        return panel(row(*parts, gap=2, margins=(16, 12, 8, 2), grow=self._name))

    def _toolbar(self) -> QWidget:
        self._contents = Button("Outline", kind="icon", glyph="outline")
        self._contents.setCheckable(True)
        self._contents.toggled.connect(self.outline.setVisible)
        self.number = QSpinBox(minimum=1)
        self.number.setKeyboardTracking(False)
        self.number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.number.setAccessibleName("Go to page")
        self.number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.number.setMinimumWidth(44)
        self.number.valueChanged.connect(lambda page: self.view.go(Spot(page)))
        self._total = label(kind="small", wrap=False)
        self._fit = Button("Fit to width", partial(self.zoom, None), "icon", "fit")
        self._fit.setCheckable(True)
        self._fit.setChecked(True)
        self._added_tools = row(gap=2)
        self._tools = panel(
            row(
                self._contents,
                self.number,
                4,
                self._total,
                STRETCH,
                Button("Summarise", lambda: self._actions.summarise.emit(self.document_id), "quiet", "summary"),
                self._added_tools,
                Button("Zoom out", partial(self.zoom, -1), "icon", "minus"),
                Button("Zoom in", partial(self.zoom, 1), "icon", "add"),
                self._fit,
                Button("Find in this document", self.finder.summon, "icon", "search"),
                gap=2,
                margins=(10, 2, 8, 6),
            )
        )
        return self._tools

    def fill_menu(self, menu: QMenu) -> None:
        if not (document := self._shelf.documents.get(self.document_id, self.document)):
            return
        entry(menu, "Show the text as it was read", self._toggle_text, self.view is self.text, bool(self._layout))
        entry(menu, "Reading report…", partial(self._actions.report, document))
        quotes = [one for one in self.citations if one.document_id == document.id and one.boxes]
        possible = bool(quotes and self._layout) and document.file.lower().endswith(".pdf")
        entry(
            menu,
            "Save a copy with the quotes highlighted…",
            partial(self._exports.highlighted, document, quotes),
            enabled=possible,
        )
        if document.retired:
            entry(menu, "Remove from library…", partial(self._actions.remove, [document]))

    def _forget(self) -> None:
        if self._loading:
            self._loading.cancel()
        self.finder.dismiss()
        self.document, self.document_id, self._layout = None, "", None
        self.pages.load(None)
        self.text.load("")
        self.amended.load("")
        self.outline.clear()
        self._contents.setChecked(False)
        self._tools.setEnabled(False)
        empty(self._remarks)
        self._waiting.say("Opening…", "")
        self._body.setCurrentWidget(self._waiting)
        self.emptied.emit()

    def _load(self, opened: Opened) -> None:
        document, layout, self._problem, self._locked = opened.document, opened.layout, opened.problem, opened.locked
        self.document, self._layout = document, layout
        self._name.setText(document.name)
        self._name.setToolTip(tip(document.path))
        self.text.load(document.id)
        self.amended.load(document.id)
        if layout:
            self.pages.load(Sheets(self._bridge, document.id, layout, opened.written))
            self.outline.addItems(["    " * (level - 1) + shortened(title, 120) for level, title, _ in layout.outline])
        self._contents.setVisible(self.outline.count() > 0)
        self.number.setMaximum(max(1, document.pages))
        self._total.setText(f"of {document.pages:,}")
        self._tools.setEnabled(True)
        self._present()
        self.loaded.emit(document.id)

    def _present(self) -> None:
        assert self.document
        (self.text if self.view is self.pages else self.pages).deselect()
        self._body.setCurrentWidget(self.view)
        self.view.show_quote(self._spot)
        self.amended.point(self._spot)
        self._fit.setChecked(self.view is self.pages and self.pages.scale is None)
        empty(self._remarks)
        if retired := self.document.retired:
            self._remark(callout(_RETIRED[retired], warning=True))
        if self._problem:
            self._remark(callout(f"Showing the text as it was read. {self._problem}", *self._unlock_button()))
        elif self._layout and self._as_text:
            self._remark(callout("The text as it was read.", Button("Show the pages", self._toggle_text, "link")))

    def _unlock_button(self) -> list[Button]:
        document = self.document

        def reopen(_: object) -> None:
            if self.document is document:
                self._loading = self._bridge.call(VIEWER.open, self.document_id, then=self._load, failed=self._fail)

        if document and self._locked:
            return [Button("Enter password…", lambda: self._actions.unlock(document, then=reopen), "link")]
        return []

    def _remark(self, remark: QWidget) -> None:
        self._remarks.addLayout(row(remark, margins=(10, 0, 10, 8)))

    def _fail(self, message: str) -> None:
        self._waiting.say("This document cannot be shown", message)
        self._body.setCurrentWidget(self._waiting)

    def _toggle_text(self) -> None:
        page = self.number.value()
        self.finder.dismiss()
        self._as_text = not self._as_text
        self._present()
        if page != self._spot.page:
            self.view.go(Spot(page))

    def _turned(self, page: int) -> None:
        self.number.blockSignals(True)
        self.number.setValue(page)
        self.number.blockSignals(False)

    def _go_to_section(self, index: int) -> None:
        if self._layout and index >= 0:
            self.view.go(Spot(max(1, self._layout.outline[index][2])))

    def _select(self, ends: tuple[Spot, Spot] | None) -> None:
        self._shelf.select(Selection(self.document_id, *ends) if ends else None)

    def _copy(self, first: Spot, last: Spot) -> None:
        self._bridge.call(VIEWER.text_between, self.document_id, first, last, then=QGuiApplication.clipboard().setText)
