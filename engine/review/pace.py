"""How long a job of many like steps still has to run, from how fast it has gone."""

import statistics
import time
from collections.abc import Callable


class Pace:
    """Starts from a guess at one step's seconds."""

    def __init__(self, guess: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._guess, self._clock, self._last = guess, clock, clock()
        self._times: list[float] = []

    @property
    def done(self) -> int:
        return len(self._times)

    def note_step(self) -> None:
        self._times.append((now := self._clock()) - self._last)
        self._last = now

    @property
    def seconds_a_step(self) -> float:
        """The first step also loads the models, so it counts only until there is a second."""
        return statistics.fmean(self._times[1:] or [self._guess, *self._times])

    def seconds_left(self, steps: int) -> float:
        """It counts down through a step, but never past half of it."""
        step, waited = self.seconds_a_step, self._clock() - self._last
        return steps * step - min(waited, step / 2) if steps else 0.0
