"""Getting models: the download, which only ever starts from a button, and installing from a file."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui.library.shelf import Shelf
from gui.link import log
from gui.link.bridge import UNEXPECTED
from gui.link.remote import HOST, MODELS
from gui.look import dialogs
from gui.look.controls import Button, column, label, progress_bar, row
from gui.look.notices import callout
from gui.look.wording import size
from models.trouble import Trouble


class Installer(QObject):
    changed = Signal()
    installed = Signal(str)
    _stepped = Signal(str, float)
    _ended = Signal(str)

    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf)
        self._shelf = shelf
        self.doing = ""  # Empty when idle.
        self.fraction = -1.0  # Negative when it cannot be known.
        self.failure = ""
        self.stop: threading.Event | None = None  # Of the download under way.
        self.measuring = False
        self._measured = False
        self._then: Callable[[], object] | None = None
        self._waiting: list[Path] = []
        self._stepped.connect(self._step)
        self._ended.connect(self._end_download)
        # Once the library is open, because starting the engine would hold the measurement up.
        shelf.status_changed.connect(self._measure_once)

    def download(self, names: Sequence[str] = (), then: Callable[[], object] | None = None) -> None:
        """With no names, the recommended models that are missing."""
        if not self.doing:
            self.stop, self._then = threading.Event(), then
            self._begin("Starting the download…")
            # Here and not in the engine process, which has given up the network for good.
            threading.Thread(target=self._fetch, args=(names, self.stop), daemon=True).start()

    def cancel(self) -> None:
        if self.stop:
            self.stop.set()
            self._step("Stopping. What was downloaded is kept for next time.", -1)

    def install(self, paths: Sequence[Path]) -> None:
        if len(paths) > 1:
            self._shelf.bridge.call(MODELS.one_of_each, list(paths), then=self._queue)
        else:
            self._queue(paths)

    def _queue(self, paths: Sequence[Path]) -> None:
        self._waiting += paths
        if self._waiting and not self.doing:
            path = self._waiting.pop(0)
            self._begin(f"Checking and installing {path.name}…")
            self._shelf.bridge.call(MODELS.install, path, then=self._end_install, failed=self._end)

    def choose_file(self, parent: QWidget) -> None:
        if path := dialogs.choose_file(parent, "Choose a model bundle or a GGUF file"):
            self.install([path])

    def use(self, name: str) -> None:
        self._shelf.bridge.call(HOST.store.use, name, then=lambda _: self._shelf.load_models())

    def measure(self, insist: bool = False, afresh: bool = False) -> None:
        """Time this computer unless that has been done, and list the models again with their waits."""

        def finish(failure: str | None) -> None:
            self.measuring = False
            if failure and afresh:
                self.failure = failure
                self.changed.emit()
            self._shelf.load_models()

        if not self.measuring:
            self.measuring = self._measured = True
            self._shelf.bridge.call(MODELS.measure, insist, afresh, then=finish, failed=finish)

    def _measure_once(self) -> None:
        if self._shelf.status and not self._measured:
            self.measure()

    def _fetch(self, names: Sequence[str], stop: threading.Event) -> None:
        from engine.processes.download import fetch

        failure = ""
        with contextlib.suppress(RuntimeError):  # The window has closed.
            try:
                for step in fetch(names, stop):
                    amount = f" ({size(step.done)} of {size(step.total)})" if step.total else ""
                    self._stepped.emit(
                        f"{step.model}: {step.message}{amount}", step.done / step.total if step.total else -1
                    )
            except Trouble as trouble:
                failure = str(trouble)
            except Exception as error:
                log.write(log.describe(error))
                failure = UNEXPECTED
            self._ended.emit(failure)

    def _begin(self, doing: str) -> None:
        self.failure = ""
        self._step(doing, -1)

    def _step(self, doing: str, fraction: float) -> None:
        self.doing, self.fraction = doing, fraction
        self.changed.emit()

    def _end_download(self, failure: str) -> None:
        if not failure and self.stop and not self.stop.is_set():
            self.installed.emit("The download is complete.")
            if self._then:
                self._then()
        self._end(failure)

    def _end_install(self, message: str) -> None:
        self.installed.emit(message)
        self._end("")

    def _end(self, failure: str) -> None:
        self.stop, self.failure = None, failure
        self._step("", -1)
        self._shelf.load_models()
        if failure:
            self._waiting = []
        self._queue([])


class InstallProgress(QWidget):
    """What the installer is doing, or why it failed."""

    def __init__(self, installer: Installer) -> None:
        super().__init__()
        self._installer = installer
        self._text, self._bar = label(), progress_bar("Progress of the installation")
        self._stop = Button("Stop", installer.cancel)
        self._failure: QWidget = QWidget()
        self._layout = column(row(self._text, self._stop, grow=self._text), self._bar, self._failure)
        self.setLayout(self._layout)
        installer.changed.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        installer = self._installer
        self._text.setText(installer.doing)
        self._text.setVisible(bool(installer.doing))
        self._bar.setVisible(bool(installer.doing))
        self._bar.setMaximum(0 if installer.fraction < 0 else 1000)
        self._bar.setValue(round(installer.fraction * 1000))
        self._stop.setVisible(installer.stop is not None)
        self._failure.hide()
        if installer.failure:
            self._failure.deleteLater()
            self._failure = callout(installer.failure, warning=True)
            self._layout.addWidget(self._failure)
        self.setHidden(not (installer.doing or installer.failure))
