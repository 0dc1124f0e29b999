"""The Settings dialog."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from gui.drops import dropped_paths
from gui.library.shelf import Shelf
from gui.lock.lock import Lock
from gui.lock.page import PassphrasePage
from gui.look.controls import STRETCH, Segments, row, scrolling
from gui.look.dialogs import Dialog
from gui.settings.installer import Installer, InstallProgress
from gui.settings.models import ModelsPage
from gui.settings.privacy import PrivacyPage


class Settings(Dialog):
    """Kept after it closes, because answers from the engine may still be on their way to it."""

    def __init__(self, parent: QWidget, shelf: Shelf, installer: Installer, lock: Lock) -> None:
        self.models, self.privacy = ModelsPage(shelf, installer), PrivacyPage(shelf.bridge)
        self.tabs, pages = Segments("Models", "Privacy", "Passphrase"), QStackedWidget()
        for page in (self.models, self.privacy, PassphrasePage(lock)):
            pages.addWidget(scrolling(row(page, margins=(0, 0, 8, 0))))
        pages.setMinimumHeight(min(480, parent.screen().availableSize().height() - 240))
        progress = InstallProgress(installer)
        super().__init__(parent, "Settings", row(self.tabs, STRETCH), pages, progress, width=700, grow=pages)
        self._shelf, self._installer = shelf, installer
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        self.setAcceptDrops(True)
        self.offer("Close", default=True)
        self.tabs.chosen.connect(pages.setCurrentIndex)
        lock.changed.connect(self.privacy.refresh)
        progress.refresh()

    def show_page(self, index: int) -> None:
        self.tabs.choose(index)
        self._shelf.load_models()
        self._installer.measure(insist=True)
        self.privacy.refresh()
        self.open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._installer.install(dropped_paths(event.mimeData()))
