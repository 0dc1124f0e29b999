"""Runs the model download. It outlasts a window, so locking or changing the library does not stop it."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from gui.link import log
from gui.link.bridge import UNEXPECTED
from models.trouble import Trouble

if TYPE_CHECKING:
    from engine.processes.download import Step

_MOST_PAUSE_SECONDS = 300  # No library may be open, and then nothing tests the chat model.


class Downloader(QObject):
    changed = Signal()
    arrived = Signal(str)  # The role of a model that has been installed.
    ended = Signal(bool)  # Whether all that was asked for is there.
    _stepped = Signal(object)
    _finished = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.running = False
        self.defaults = False  # It is getting the recommended models, and not one by name.
        self.step: Step | None = None
        self.failure = ""
        self.fetched_mark: Path | None = None  # A file to make once the recommended models are there.
        self._stop, self._free = threading.Event(), threading.Event()
        self._stepped.connect(self._take)
        self._finished.connect(self._finish)

    @property
    def stopping(self) -> bool:
        return self.running and self._stop.is_set()

    def start(self, names: Sequence[str] = ()) -> None:
        if not self.running:
            self.running, self.defaults, self.step, self.failure = True, not names, None, ""
            self._stop.clear()
            # Here and not in the engine process, which has given up the network for good.
            threading.Thread(target=self._fetch, args=(names,), daemon=True).start()
            self.changed.emit()

    def cancel(self) -> None:
        if self.running:
            self._stop.set()
            self.go_on()
            self.changed.emit()

    def go_on(self) -> None:
        """It pauses after the chat model: converting the next model meanwhile would double the time of its test."""
        self._free.set()

    def _fetch(self, names: Sequence[str]) -> None:
        from engine.processes.download import fetch

        failure = ""
        with contextlib.suppress(RuntimeError):  # Stackroom is closing.
            try:
                for step in fetch(names, self._stop):
                    self._free.clear()
                    self._stepped.emit(step)
                    if step.installed and step.role == "chat" and not (names or self._stop.is_set()):
                        self._free.wait(_MOST_PAUSE_SECONDS)
            except Trouble as trouble:
                failure = str(trouble)
            except Exception as error:
                log.write(log.describe(error))
                failure = UNEXPECTED
            self._finished.emit(failure)

    def _take(self, step: Step) -> None:
        self.step = step
        self.changed.emit()
        if step.installed:
            self.arrived.emit(step.role)

    def _finish(self, failure: str) -> None:
        complete = not failure and not self._stop.is_set()
        if complete and self.defaults and self.fetched_mark:
            with contextlib.suppress(OSError):  # Then the next start looks again, and finds nothing missing.
                self.fetched_mark.touch()
        self.running, self.failure = False, failure
        self.ended.emit(complete)
