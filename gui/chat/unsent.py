"""Tells the engine what is being typed, so that the chat model can read ahead."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from gui.library.shelf import Shelf
from gui.link.bridge import Call
from gui.link.remote import CHAT

_PAUSE_MILLISECONDS = 600  # After which the last word is taken to be whole.
_FEWEST_WORDS = 3


class Unsent(QObject):
    def __init__(self, shelf: Shelf, conversation: Callable[[], int | None], parent: QObject) -> None:
        super().__init__(parent)
        self._shelf, self._conversation = shelf, conversation
        self._typed = self._words = self._told = ""
        self._call: Call | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(lambda: self._follow(self._typed))

    def typed(self, text: str) -> None:
        """Words that are added wait for the step under way, which is short. Any other change stops it."""
        self._typed = text
        self._pause.start()
        if not text.startswith(self._told):
            self._stop()
        if not text[-1:].isalnum() and text.strip():
            self._follow(text)
        elif not text.startswith(self._words):
            self._words = ""

    def sent(self) -> None:
        """What has been read is now the question's."""
        self._pause.stop()
        self._stop()
        self._typed = self._words = self._told = ""

    def _follow(self, text: str) -> None:
        self._words = text.rstrip() if len(text.split()) >= _FEWEST_WORDS else ""
        if not self._call and self._words != self._told:
            self._step()

    def _step(self) -> None:
        self._told, more = self._words, list[bool]()

        def ended(_: object) -> None:
            self._call = None
            if self._words and (any(more) or self._words != self._told):
                self._step()

        # The question itself will report whatever goes wrong.
        asked = self._conversation(), self._told, self._shelf.scope()
        self._call = self._shelf.bridge.stream(CHAT.read_ahead, *asked, each=more.append, then=ended, failed=ended)

    def _stop(self) -> None:
        if self._call:
            self._call.cancel()
        self._call = None
