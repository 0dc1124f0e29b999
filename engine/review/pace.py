"""How long a fill still has to run, from how fast it has gone."""

import time
from collections.abc import Callable


class Pace:
    """Starts from a guess. Cells can arrive a row at a time, so a wait shorter than one row proves nothing."""

    def __init__(self, guess: float, cells_a_row: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._guess, self._row, self._clock = guess, max(1, cells_a_row), clock
        self._start = self._last = clock()
        self.done = 0

    def note_cell(self) -> None:
        self.done, self._last = self.done + 1, self._clock()

    @property
    def seconds_a_cell(self) -> float:
        measured = (self._last - self._start) / self.done if self.done else self._guess
        return max(measured, (self._clock() - self._start) / (self.done + self._row))

    def seconds_left(self, cells: int) -> float:
        return self.seconds_a_cell * cells
