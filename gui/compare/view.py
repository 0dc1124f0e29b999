"""The Compare view: two versions are chosen, and what differs is shown. It is kept nowhere."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from engine.export.changes import summary
from engine.library.records import Document
from engine.matter.versions.records import Comparison
from gui.compare.choice import VersionButton, VersionDialog
from gui.compare.grid import SideBySide
from gui.exports import Exports
from gui.library.shelf import Shelf
from gui.link.bridge import Call
from gui.link.remote import ENGINE
from gui.look.controls import STRETCH, Button, Placeholder, Segments, column, empty, entry, label, panel, row
from gui.look.notices import announce, callout

_INVITATION = (
    "Compare two versions",
    "Choose the old version and the new one above, in any format. You will see what was added, removed, changed "
    "and moved, word by word.",
)
_CHANGES, _WHOLE = range(2)


class CompareView(QWidget):
    cited = Signal(tuple, int)

    def __init__(self, shelf: Shelf, exports: Exports) -> None:
        super().__init__()
        self._shelf, self._exports = shelf, exports
        self.comparison: Comparison | None = None
        self._call: Call | None = None
        self.old = VersionButton("Old", lambda: self._choose(self.old))
        self.new = VersionButton("New", lambda: self._choose(self.new))
        self._swap = Button("Swap old and new", lambda: self.show_versions(*self._versions[::-1]), "icon", "swap")
        self.grid, self._waiting = SideBySide(), Placeholder("compare")
        self._summary, self._remarks = label(), column(gap=6)
        self._extent = Segments("Changes", "Whole text")
        self._steps = [
            Button("Previous change", partial(self.grid.step, -1), "icon", "up"),
            Button("Next change", partial(self.grid.step, 1), "icon", "down"),
        ]
        export = Button("Export", self._save, glyph="export")
        export.setToolTip("Save as a Word document with tracked changes")
        tools = row(self._extent, 6, *self._steps, STRETCH, export, gap=2)
        self._results = panel(column(self._summary, self._remarks, tools, self.grid, grow=self.grid))
        self._pages = QStackedWidget()
        self._pages.addWidget(self._waiting)
        self._pages.addWidget(self._results)
        versions = row(self.old, self._swap, self.new, gap=4)
        for button in (self.old, self.new):
            versions.setStretchFactor(button, 1)
        self.setLayout(column(versions, self._pages, gap=10, margins=(16, 4, 16, 16), grow=self._pages))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.grid.cited.connect(self.cited)
        self._extent.chosen.connect(self._fill)
        shelf.documents_changed.connect(self._follow)
        self.show_versions(None, None)

    def start(self, documents: Sequence[Document]) -> None:
        """Of two, the one that was added first is taken for the old version. For one, the other is asked for."""
        old, *later = sorted(documents, key=lambda document: document.added)
        self.show_versions(old, later[0] if later else None)
        if not later:
            self._choose(self.new)

    def show_versions(self, old: Document | None, new: Document | None) -> None:
        if self._call:
            self._call.cancel()
        self._call = self.comparison = None
        self.old.set_document(old)
        self.new.set_document(new)
        self._swap.setEnabled(bool(old or new))
        self._summary.clear()
        empty(self._remarks)
        self.grid.load((), False)
        self._waiting.say(*(("Comparing…", "") if old and new else _INVITATION))
        self._pages.setCurrentWidget(self._waiting)
        self.setFocusProxy(self.new if old else self.old)
        if old and new:
            self._call = self._shelf.bridge.call(ENGINE.compare, old.id, new.id, then=self._receive, failed=self._fail)

    def forget(self, ids: list[str]) -> None:
        """Nothing of a document that is being erased stays on screen, nor of its earlier versions."""
        kept = [
            one if one and one.id not in ids and one.id in self._shelf.documents else None for one in self._versions
        ]
        if kept != self._versions:
            self.show_versions(*kept)

    def fill_exports(self, menu: QMenu) -> None:
        entry(menu, "Export as a Word document with tracked changes…", self._save, enabled=bool(self.comparison))

    @property
    def _versions(self) -> list[Document | None]:
        return [self.old.document, self.new.document]

    def _choose(self, button: VersionButton) -> None:
        def chosen(document: Document) -> None:
            button.set_document(document)
            self.show_versions(*self._versions)

        def offer(kept: list[Document]) -> None:
            read = [one for one in (*self._shelf.documents.values(), *kept) if one.state in ("searchable", "complete")]
            VersionDialog(self, button.role, read, chosen).open()

        self._shelf.bridge.call(ENGINE.library.retired, then=offer)

    def _follow(self) -> None:
        """Compares again once the scanned pages that were missing have been read."""
        now = [self._shelf.documents.get(one.id, one) if one else None for one in self._versions]
        if any(a and b and a.pending_pages and not b.pending_pages for a, b in zip(self._versions, now, strict=True)):
            self.show_versions(*now)

    def _receive(self, comparison: Comparison) -> None:
        self._call, self.comparison = None, comparison
        self._summary.setText(summary(comparison))
        if comparison.notes:
            self._remarks.addWidget(callout("\n".join(comparison.notes), warning=True))
        changed = bool(comparison.changes)
        for button in (*self._steps, self._extent.buttons[_CHANGES]):
            button.setEnabled(changed)
        self._pages.setCurrentWidget(self._results)
        self._extent.choose(_CHANGES if changed else _WHOLE)
        self._fill()
        self.setFocusProxy(self.grid)
        announce(self, self._summary.text())

    def _fail(self, message: str) -> None:
        self._call = None
        self._waiting.say("These cannot be compared", message)
        announce(self, message)

    def _fill(self) -> None:
        if self.comparison:
            whole = self._extent.current == _WHOLE
            self.grid.load(self.comparison.rows if whole else self.comparison.changes, whole)

    def _save(self) -> None:
        if self.comparison:
            self._exports.comparison(self.comparison)
