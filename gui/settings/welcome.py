"""The first start: the models recommended for this computer, and two ways to get them."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QWidget

from gui.library.shelf import Shelf
from gui.look.controls import STRETCH, Button, Line, centred, column, empty, label, panel, row, scrolling
from gui.look.icons import APP_ICON
from gui.look.wording import size
from gui.settings.installer import Installer, InstallProgress
from models.store.stages import ROLES

PURPOSES = {
    "chat": "Writes answers",
    "embedder": "Searches by meaning",
    "reranker": "Ranks passages",
    "multilingual-reranker": "Ranks other languages",
    "entailer": "Checks answers",
    "large-entailer": "Checks drafts and clauses closely",
    "multilingual-entailer": "Checks other languages",
    "extractor": "Finds the exact words",
    "cyrillic-scans": "Reads scans in Cyrillic",
    "arabic-scans": "Reads scans in Arabic",
    "korean-scans": "Reads scans in Korean",
}
_LEAD = (
    "Ask your documents, and open the lines each answer came from. "
    "It all happens on this computer, so Stackroom needs these models once."
)
_NO_DOWNLOAD = "Downloading is switched off on this computer. Ask for a model bundle, and drop it on this window."


class Welcome(QWidget):
    skipped = Signal()

    def __init__(self, shelf: Shelf, installer: Installer) -> None:
        super().__init__()
        self._shelf, self._installer = shelf, installer
        logo = label(centre=True)
        logo.setPixmap(QIcon(str(APP_ICON)).pixmap(56, 56))
        self._models = QGridLayout()
        self._models.setContentsMargins(18, 14, 18, 14)
        self._models.setHorizontalSpacing(20)
        self._models.setColumnStretch(1, 1)
        self.download = Button("Download once", installer.download, "primary", "export")
        self.pick = Button("Import from a file…", partial(installer.choose_file, self))
        self._note = label(kind="muted", centre=True)
        self.skip = Button("Look around first", self.skipped.emit, "link")
        progress = InstallProgress(installer)
        body = column(
            logo,
            label("Welcome to Stackroom", "title", centre=True),
            label(_LEAD, "lead", centre=True),
            6,
            panel(self._models, "card"),
            progress,
            6,
            row(STRETCH, self.download, self.pick, STRETCH),
            self._note,
            row(STRETCH, self.skip, STRETCH),
            gap=10,
        )
        self.setLayout(column(scrolling(column(STRETCH, centred(panel(body), 640, (24, 16, 24, 16)), STRETCH))))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        shelf.models_changed.connect(self._list)
        installer.changed.connect(self._enable)
        self._list()
        self._enable()
        progress.refresh()

    def _list(self) -> None:
        if not (models := self._shelf.models):
            return
        empty(self._models)
        for down, offer in enumerate(sorted(models.missing, key=lambda offer: ROLES.index(offer.role))):
            amount = label(size(offer.download_bytes), wrap=False)
            amount.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            cells = (
                label(PURPOSES[offer.role], wrap=False),
                Line(offer.name, "muted"),
                label(offer.licence, "muted", False),
                amount,
            )
            for across, cell in enumerate(cells):
                self._models.addWidget(cell, down, across)
        self.download.say(f"Download once ({size(sum(offer.download_bytes for offer in models.missing))})")
        self.download.setVisible(models.download_allowed)
        only = "You can start while they arrive. This download is the only time Stackroom uses the network."
        self._note.setText(only if models.download_allowed else _NO_DOWNLOAD)

    def _enable(self) -> None:
        for button in (self.download, self.pick):
            button.setEnabled(not self._installer.doing)
