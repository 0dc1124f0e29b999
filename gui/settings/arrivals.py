"""The one display of models on their way, above the conversation: what is being set up, and what works already."""

from PySide6.QtWidgets import QWidget

from gui.library.shelf import Shelf
from gui.look.controls import Button, column, label, panel, progress_bar, row, show_fraction
from gui.look.notices import announce
from gui.settings.installer import Installer
from models.store.stages import ANSWERS, SEARCH, stage_of


class Arrivals(QWidget):
    def __init__(self, shelf: Shelf, installer: Installer) -> None:
        super().__init__()
        self._shelf, self._installer = shelf, installer
        self.headline, self.usable, self.detail = label(kind="strong"), label(), label(kind="small")
        self._bar = progress_bar("Progress of the models")
        self._stop = Button("Stop", installer.cancel, "link")
        self._stop.setAccessibleName("Stop getting the models")
        top = row(self.headline, self._stop, grow=self.headline)
        card = panel(column(top, self.usable, 6, self._bar, 4, self.detail, gap=2, margins=(14, 8, 14, 10)), "notice")
        self.setLayout(column(card, margins=(16, 0, 16, 8)))
        installer.changed.connect(self._refresh)
        shelf.models_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        installer, models = self._installer, self._shelf.models
        llama = models.llama if models and models.has("chat") else None
        if installer.doing:
            step = installer.downloader.step if installer.downloading_defaults else None
            stage = step and stage_of(step.role)
            headline = f"Setting up {stage.title}" if stage else "Getting the models"
            self._show(headline, installer.doing, installer.fraction)
        elif llama and not llama.failure:
            self._show(f"Setting up {ANSWERS.title}", "llama.cpp: Compiling for this computer", llama.fraction or -1)
        else:
            self.hide()

    def _show(self, headline: str, detail: str, fraction: float) -> None:
        if headline != self.headline.text():
            announce(self, headline)
        self.headline.setText(headline)
        self.usable.setText(self._what_works())
        self.detail.setText(detail)
        show_fraction(self._bar, fraction)
        self._stop.setVisible(self._installer.stoppable)
        self._stop.setEnabled(not self._installer.downloader.stopping)
        self.show()

    def _what_works(self) -> str:
        models = self._shelf.models
        if models and models.writes:
            return "You can ask questions and get written answers."
        if models and all(map(models.has, SEARCH.roles)):
            return "You can ask now, and get quotes from your documents."
        return "You can add documents now, and search them by keyword."
