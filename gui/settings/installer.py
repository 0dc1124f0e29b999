"""Getting models: the download, which a button or the first scripts/run starts, and installing from a file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui.library.shelf import Shelf
from gui.link.bridge import Call
from gui.link.remote import ENGINE, HOST, MODELS
from gui.look import dialogs
from gui.look.controls import Button, column, label, progress_bar, row, show_fraction
from gui.look.notices import callout
from gui.look.wording import size
from gui.settings.downloader import Downloader


class Installer(QObject):
    changed = Signal()
    installed = Signal(str)

    def __init__(self, shelf: Shelf, downloader: Downloader) -> None:
        super().__init__(shelf)
        self._shelf, self.downloader = shelf, downloader
        self.doing = ""  # Empty when idle.
        self.fraction = -1.0  # Negative when it cannot be known.
        self.failure = downloader.failure
        self.measuring = False
        self.importing = False  # A bundle has been found whole, and is being unpacked.
        self._installing: Call | None = None
        self._measured = self._closed = False
        self._then: Callable[[], object] | None = None
        self._waiting: list[Path] = []
        downloader.changed.connect(self._follow)
        downloader.arrived.connect(self._welcome)
        downloader.ended.connect(self._end_download)
        # Once the library is open, because starting the engine would hold the measurement up.
        shelf.status_changed.connect(self._measure_once)
        if downloader.running:
            self._follow()

    @property
    def downloading_defaults(self) -> bool:
        return self.downloader.running and self.downloader.defaults

    @property
    def stoppable(self) -> bool:
        return self.downloader.running or self.importing

    def download(self, names: Sequence[str] = (), then: Callable[[], object] | None = None) -> None:
        """With no names, the recommended models that are missing."""
        if not self.doing:
            self._then, self.failure = then, ""
            self.downloader.start(names)

    def cancel(self) -> None:
        self.downloader.cancel()
        if self._installing:
            self._waiting = []
            self._installing.stop()

    def close(self) -> None:
        """The download may go on for another window."""
        if not self._closed:
            self._closed = True
            self.downloader.disconnect(self)
            self.downloader.go_on()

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
            self._installing = self._shelf.bridge.stream(
                MODELS.install, path, each=self._follow_install, then=lambda _: self._end(""), failed=self._end
            )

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
        # A download of the defaults times the computer itself, at a quieter moment.
        if self._shelf.status and not self._measured and not self.downloading_defaults:
            self.measure()

    def _follow(self) -> None:
        step = self.downloader.step
        if self.downloader.stopping:
            self._step("Stopping. What was downloaded is kept for next time.", -1)
        elif step is None:
            self._step("Starting the download…", -1)
        else:
            amount = f" ({size(step.done)} of {size(step.total)})" if step.total else ""
            self._step(f"{step.model}: {step.message}{amount}", step.fraction)

    def _welcome(self, role: str) -> None:
        self._take_up()
        if role == "chat" and self.downloading_defaults:
            self._step("Testing how well the chat model reads. This is done once.", self.fraction)
            go_on = self.downloader.go_on
            self._shelf.bridge.call(ENGINE.warm, True, then=lambda _: go_on(), failed=lambda _: go_on())

    def _take_up(self) -> None:
        self._shelf.load_models()
        self._shelf.bridge.call(ENGINE.indexer.try_again, failed=lambda _: None)  # The library's own screen says why.

    def _begin(self, doing: str) -> None:
        self.failure = ""
        self._step(doing, -1)

    def _step(self, doing: str, fraction: float) -> None:
        self.doing, self.fraction = doing, fraction
        self.changed.emit()

    def _end_download(self, complete: bool) -> None:
        if complete and self.downloader.step:
            self.installed.emit("The models are installed.")
        if complete and self._then:
            self._then()
        self._end(self.downloader.failure)

    def _follow_install(self, news: tuple[int, int] | str) -> None:
        if isinstance(news, str):
            self.installed.emit(news)
        else:
            done, total = news
            self.importing = True
            self._step(f"Checking and installing the bundle ({size(done)} of {size(total)})", done / total)

    def _end(self, failure: str) -> None:
        self.failure, self.importing, self._installing = failure, False, None
        self._step("", -1)
        self._take_up()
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
        show_fraction(self._bar, installer.fraction)
        self._stop.setVisible(installer.stoppable)
        self._failure.hide()
        if installer.failure:
            self._failure.deleteLater()
            self._failure = callout(installer.failure, warning=True)
            self._layout.addWidget(self._failure)
        self.setHidden(not (installer.doing or installer.failure))
