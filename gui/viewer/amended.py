"""The bar that says what amendments do to the open document, lists their instructions and opens one."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from engine.text.counts import counted
from gui.link.bridge import Bridge, Call
from gui.link.records import Amended, Spot
from gui.link.remote import VIEWER
from gui.look.controls import STRETCH, Button, Glyph, column, label, panel, row
from gui.look.wording import shortened, tip


class AmendedBar(QWidget):
    marked = Signal(list)  # Every `Amended` of the document.
    sought = Signal(Spot)
    opening = Signal(tuple)  # The citations of one change.

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.changes: list[Amended] = []
        self._call: Call | None = None
        self._spot = Spot(1)
        self._words = label()
        self._words.setContentsMargins(8, 0, 0, 0)  # In line with the links' own padding.
        self._open = Button("Open the change", self._open_current, "link")
        self._all = Button("All changes", lambda: self._unfold(self.list.isHidden()), "link")
        self.list = QListWidget()
        self.list.setAccessibleName("Changes by amendments")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setMaximumHeight(170)
        self.list.currentRowChanged.connect(self._chosen)
        self.list.itemActivated.connect(self._open_current)
        words = column(self._words, row(self._open, self._all, STRETCH, gap=4), gap=0)
        bar = panel(row(Glyph("warning", "warning"), words, gap=2, margins=(12, 8, 8, 4), grow=words), "warning")
        self.setLayout(column(bar, self.list, gap=4, margins=(10, 0, 10, 8)))
        self.load("")

    def load(self, document_id: str) -> None:
        if self._call:
            self._call.cancel()
        self._show([])
        self._unfold(False)
        if document_id:
            self._call = self._bridge.call(VIEWER.amended, document_id, then=self._show)

    def point(self, spot: Spot) -> None:
        """Say what changed these words last, if anything did."""
        self._spot = spot
        rows = [at for at, one in enumerate(self.changes) if any(_meet(spot, own) for own in one.spots)]
        self.list.blockSignals(True)
        self.list.setCurrentRow(rows[-1] if rows else -1)
        self.list.blockSignals(False)
        self._say()

    def _show(self, changes: Sequence[Amended]) -> None:
        self.list.setCurrentRow(-1)  # Or the choice would move to another row as each goes.
        self.list.clear()
        self.changes = sorted(changes, key=lambda one: one.placed)
        for one in self.changes:
            words = one.does[0].upper() + one.does[1:] if one.placed else f"Not placed: “{one.sources[0].quote}”"
            item = QListWidgetItem(shortened(f"{words}  ·  {one.sources[0].file}", 200), self.list)
            item.setToolTip(tip(f"{one.text}:\n{one.sources[0].quote}"))
        self.setVisible(bool(changes))
        self.marked.emit(self.changes)
        self.point(self._spot)

    def _say(self) -> None:
        at, unplaced = self.list.currentRow(), sum(not one.placed for one in self.changes)
        lost = f" {unplaced:,} could not be tied to a clause." if unplaced else ""
        summary = f"Amendments make {counted(len(self.changes), 'change')} to this.{lost}"
        hint = " Click a marked clause to see what changed it." * any(one.spots for one in self.changes)
        self._words.setText(f"{self.changes[at].text}." if at >= 0 else summary + hint)
        self._open.setVisible(at >= 0)

    def _unfold(self, shown: bool) -> None:
        self.list.setVisible(shown)
        self._all.say("Hide the list" if shown else "All changes")

    def _chosen(self, at: int) -> None:
        self._say()
        if at >= 0 and self.changes[at].spots:
            self.sought.emit(self.changes[at].spots[0])

    def _open_current(self) -> None:
        self.opening.emit(self.changes[self.list.currentRow()].sources)


def _meet(a: Spot, b: Spot) -> bool:
    return a.page == b.page and a.start < b.end and b.start < a.end
