"""The window of a locked library. No engine runs behind it, and it knows nothing but the library's folder."""

import contextlib
import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu

from engine.library.store import keys
from engine.library.store.folder import default_folder, is_library
from gui.library.libraries import library_name, recent_libraries
from gui.lock.forms import secret_field
from gui.look import dialogs
from gui.look.controls import STRETCH, Button, Placeholder, entry, label, row
from gui.look.notices import announce
from gui.look.theme import preferences, theme
from gui.look.wording import shortened
from models.trouble import Trouble


class LockScreen(QMainWindow):
    unlocked = Signal(object)  # The key.
    chosen = Signal(Path)  # Another library.
    _refused = Signal(str)

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.setWindowTitle(f"{library_name(folder)} (locked) – Stackroom")
        self.field, self._problem = secret_field("Passphrase", large=True), label(kind="danger", centre=True)
        self._go = Button("Unlock", self.unlock, "primary")
        other = Button("Other libraries").opens(self._fill_menu, arrow=True)
        title = f"{shortened(library_name(folder), 40)} is locked"
        below = self.field, self._problem, row(STRETCH, self._go, other, STRETCH)
        self.setCentralWidget(Placeholder("lock", title, "Enter its passphrase, or its recovery key.", *below))
        self.field.returnPressed.connect(self.unlock)
        self._refused.connect(self._refuse)
        QShortcut(QKeySequence("Ctrl+Q"), self, self.close)
        theme().install()
        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.screen().availableSize() * 0.6)
        self.field.setFocus()

    def unlock(self) -> None:
        if self.field.text() and self._go.isEnabled():
            self._set_trying(True)
            self._problem.clear()
            threading.Thread(target=self._try, args=[self.field.text()], daemon=True).start()

    def _try(self, passphrase: str) -> None:
        with contextlib.suppress(RuntimeError):  # The window was closed meanwhile.
            try:
                self.unlocked.emit(keys.unlock(self.folder, passphrase))
            except Trouble as refusal:
                self._refused.emit(str(refusal))

    def _refuse(self, reason: str) -> None:
        self._set_trying(False)
        self._problem.setText(reason)
        announce(self, reason)
        self.field.selectAll()
        self.field.setFocus()

    def _set_trying(self, trying: bool) -> None:
        self.field.setReadOnly(trying)
        self._go.setEnabled(not trying)
        self._go.say("Unlocking…" if trying else "Unlock")

    def _fill_menu(self, menu: QMenu) -> None:
        for folder in dict.fromkeys((*recent_libraries(), default_folder().resolve())):
            if folder != self.folder:
                entry(menu, shortened(library_name(folder), 50), partial(self.chosen.emit, folder))
        menu.addSeparator()
        entry(menu, "Open or make a library…", self._choose)

    def _choose(self) -> None:
        if not (folder := dialogs.choose_folder(self, "Choose a library, or an empty folder for a new one")):
            return
        if is_library(folder) or all(file.name.startswith(".") for file in folder.iterdir()):
            self.chosen.emit(folder)
        else:
            dialogs.tell(self, "That folder is not a library", "Choose one that Stackroom made, or an empty one.")
