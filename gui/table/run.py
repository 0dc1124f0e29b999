"""The run that fills a table, and how long it will take."""

from PySide6.QtCore import QObject, QTimer, Signal

from engine.records import TableCell
from engine.review.cells import progress_text
from engine.review.pace import Pace
from engine.text.counts import counted, duration
from gui.library.shelf import Shelf
from gui.link.bridge import Call
from gui.look.theme import preferences
from gui.table.cells import Cells
from gui.table.records import TABLES

_SLOWNESS = "table_slowness"  # How much longer than guessed the last run took on this computer.
_ENOUGH_CELLS = 6  # With fewer, loading the models is most of what was measured.
_TICK_MILLISECONDS = 2000
_HINT = "A value can be wrong or missed: click one to see its source. Space checks it, and N goes to the next."


class Run(QObject):
    changed = Signal()
    ended = Signal()
    failed = Signal(str)

    def __init__(self, shelf: Shelf, cells: Cells) -> None:
        super().__init__(cells)
        self._shelf, self._cells = shelf, cells
        self._call: Call | None = None
        self._pace = Pace(0)
        self.guess = 0.0  # The engine's, in seconds a cell.
        self._ticks = QTimer(self, interval=_TICK_MILLISECONDS)
        self._ticks.timeout.connect(self.changed)

    @property
    def busy(self) -> bool:
        return self._call is not None

    @property
    def missing(self) -> int:
        return self._cells.total - len(self._cells.cells)

    def start(self) -> None:
        table = self._cells.table
        self._pace = Pace(self._expected)
        self._call = self._shelf.bridge.stream(
            TABLES.fill, table.id, each=self._put, then=lambda _: self.ended.emit(), failed=self.failed.emit
        )
        self._ticks.start()
        self.changed.emit()

    def stop(self) -> None:
        if self._call:
            self._call.stop()

    def cancel(self) -> None:
        if self._call:
            self._call.cancel()
        self._call = None
        self._ticks.stop()

    def status(self) -> str:
        cells, total = self._cells.cells, self._cells.total
        if self.busy and self.missing:
            left = duration(self._pace.seconds_left(self.missing))
            text = f"{len(cells):,} of {counted(total, 'cell')} filled, {left} left."
            if unread := sum(one.state in ("queued", "reading") for one in self._shelf.documents.values()):
                text += f" {counted(unread, 'new document waits', 'new documents wait')} to be read between rows."
            return text
        if self.missing:
            return f"{counted(self.missing, 'cell')} to fill, {duration(self.missing * self._expected)}."
        if any(cell.checked or cell.corrected for cell in cells.values()):
            return progress_text(cells.values(), total)
        return f"{progress_text(cells.values(), total)} {_HINT}"

    @property
    def _expected(self) -> float:
        return self.guess * float(str(preferences().value(_SLOWNESS, 1.0)))

    def _put(self, cell: TableCell) -> None:
        self._pace.note_step()
        if self._pace.done >= _ENOUGH_CELLS and self.guess:
            preferences().setValue(_SLOWNESS, self._pace.seconds_a_step / self.guess)
        place = cell.document_id, cell.column
        if place not in self._cells.cells:  # Otherwise a person was quicker.
            self._cells.put(place, cell)
        self.changed.emit()
