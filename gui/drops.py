"""Files dropped anywhere on the window."""

from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtWidgets import QFrame, QWidget

from gui.look.controls import Placeholder, column


def dropped_paths(data: QMimeData) -> list[Path]:
    """Local files and folders only: a dropped link is never fetched."""
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class Veil(QFrame):
    """Covers the window while files are dragged over it."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("veil")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(
            column(Placeholder("drop", "Drop to add", "Files are copied into your library, on this computer."))
        )
        self.hide()

    def cover(self, area: QWidget) -> None:
        self.setGeometry(area.geometry().adjusted(12, 12, -12, -12))
        self.raise_()
        self.show()
