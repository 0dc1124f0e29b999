"""Long jobs give way to questions, and reading ahead gives way to both."""

import contextlib
import threading
from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T")
_LOOK_SECONDS = 0.1


class Turns:
    def __init__(self) -> None:
        self._questions: list[int] = []  # The thread of each that is being answered.
        self._jobs: list[object] = []

    @property
    def busy(self) -> bool:
        return bool(self._questions or self._jobs)

    @contextlib.contextmanager
    def question(self) -> Iterator[None]:
        self._questions.append(thread := threading.get_ident())
        try:
            yield
        finally:
            self._questions.remove(thread)

    def giving_way(self, steps: Iterator[T], stop: threading.Event | None) -> Iterator[T]:
        """After each step, waits for as long as another thread answers a question."""
        self._jobs.append(steps)
        try:
            for step in steps:
                yield step
                while set(self._questions) - {threading.get_ident()}:
                    if (stop or threading.Event()).wait(_LOOK_SECONDS):
                        return
        finally:
            self._jobs.remove(steps)
