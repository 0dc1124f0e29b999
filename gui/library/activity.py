"""How far reading has come, at the foot of the library pane."""

from PySide6.QtWidgets import QWidget

from engine.library.records import NO_SEARCH_MODEL
from engine.text.counts import duration
from gui.library.shelf import Shelf
from gui.link.remote import ENGINE
from gui.look.controls import Button, column, label, progress_bar, row


class Activity(QWidget):
    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self._shelf = shelf
        self.headline, self.detail = label(), label(kind="small")
        self._bar = progress_bar("Progress of reading")
        self.pause = Button("Pause", self._toggle, "icon", "pause")
        top = row(self.headline, self.pause, grow=self.headline)
        self.setLayout(column(top, self._bar, self.detail, gap=4, margins=(8, 4, 4, 4)))
        shelf.status_changed.connect(self._refresh)
        self.hide()

    def _toggle(self) -> None:
        if status := self._shelf.status:
            self._shelf.bridge.call(ENGINE.indexer.pause, not status.progress.paused)

    def _refresh(self) -> None:
        if not self._shelf.status:
            self.hide()
            return
        progress = self._shelf.status.progress
        readable = progress.total - progress.failed - progress.locked
        unread = readable - progress.searchable
        stalled = progress.trouble == NO_SEARCH_MODEL and unread <= 0  # Its bar would stand still beside the models'.
        self.setVisible(progress.paused or (bool(progress.message) and not stalled))
        left = f"{duration(progress.seconds_left).capitalize()} left. " if progress.seconds_left else ""
        ready = readable - unread
        advice = "" if ready <= 0 else f"You can ask about {ready:,} already." if unread else "You can ask now."
        self.headline.setText("Paused" if progress.paused else progress.message)
        self.detail.setText(left + advice)
        self.detail.setVisible(bool(left + advice))
        self._bar.setValue(round(progress.fraction * 1000))
        self.pause.say(*(("Resume", "play") if progress.paused else ("Pause", "pause")))
