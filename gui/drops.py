"""Files dropped anywhere on the window."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, QRect, Qt
from PySide6.QtWidgets import QFrame, QWidget

from gui.look.controls import Placeholder, column


def dropped_paths(data: QMimeData) -> list[Path]:
    """Local files and folders only: a dropped link is never fetched."""
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class Veil(QFrame):
    """Covers the place that would take the files being dragged, and says what would become of them."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("veil")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._words = Placeholder("drop")
        self.setLayout(column(self._words))
        self.hide()

    def cover(self, area: QWidget, title: str, text: str) -> None:
        self._words.say(title, text)
        corner = area.mapTo(self.window(), QPoint())
        self.setGeometry(QRect(corner, area.size()).adjusted(12, 12, -12, -12))
        self.raise_()
        self.show()
