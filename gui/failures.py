"""What the user sees when something fails: one plain dialog at a time."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from gui.link import log
from gui.link.bridge import UNEXPECTED
from gui.look.controls import label
from gui.look.dialogs import Dialog, show_folder


class Failures(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._showing: set[str] = set()

    def trouble(self, message: str) -> None:
        if dialog := self._dialog("That did not work", message):
            dialog.open()

    def bug(self) -> None:
        text = (
            f"{UNEXPECTED}\n\nThe details are in {log.log_file()}. "
            "That file holds no document text or questions, and is sent nowhere."
        )
        if dialog := self._dialog("An unexpected error", text):
            dialog.offer("Show the log", lambda: show_folder(log.log_file().parent))
            dialog.open()

    def _dialog(self, title: str, text: str) -> Dialog | None:
        """None if it is already on screen: one fault can fail many calls."""
        if text in self._showing:
            return None
        self._showing.add(text)
        dialog = Dialog(self._window, title, label(text, select=True))
        dialog.offer("OK", kind="primary", default=True)
        dialog.finished.connect(lambda: self._showing.discard(text))
        return dialog
