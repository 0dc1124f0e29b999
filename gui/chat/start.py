"""What the middle of the window shows before the first question."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from engine.sample import SAMPLE, SAMPLE_QUESTIONS
from engine.text.counts import counted
from gui.library.actions import DocumentActions
from gui.library.shelf import Shelf
from gui.look.controls import STRETCH, Button, Glyph, centred, column, empty, label, panel, row
from gui.look.wording import shortened

_FORMATS = "PDFs, scans, Office files, email, web pages, or whole folders."


class Start(QStackedWidget):
    asked = Signal(str)
    draft = Signal()

    def __init__(self, shelf: Shelf, actions: DocumentActions) -> None:
        super().__init__()
        self._shelf, self._actions = shelf, actions
        self._offered: object = None
        self.sample = Button("Try the sample", lambda: actions.add([SAMPLE]))
        buttons = row(STRETCH, Button("Choose files…", actions.choose_files, "primary"), self.sample, STRETCH)
        invitation = column(
            row(STRETCH, Glyph("drop", "accent", 44), STRETCH),
            label("Drop your documents here", "title", centre=True),
            label(_FORMATS, "lead", centre=True),
            10,
            buttons,
            gap=10,
            margins=(28, 44, 28, 44),
        )
        promise = label("They are read on this computer, and never leave it.", "muted", centre=True)
        self._drop = panel(column(STRETCH, centred(panel(invitation, "drop"), 640), 4, promise, STRETCH))
        self._title, self._lead = label("", "title", centre=True), label("", "lead", centre=True)
        self._ideas = column(gap=6)
        ideas = centred(panel(self._ideas), 520)
        self._ready = panel(column(STRETCH, self._title, self._lead, 16, ideas, STRETCH, margins=(16, 0, 16, 0)))
        self.addWidget(self._ready)
        self.addWidget(self._drop)
        shelf.status_changed.connect(self._refresh)
        shelf.documents_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        shelf = self._shelf
        self.setCurrentWidget(self._drop if shelf.status and not shelf.documents else self._ready)
        ready = [one for one in shelf.documents.values() if one.state in ("searchable", "complete")]
        self._title.setText("What would you like to know?")
        if ready:
            whom = "document" if len(ready) == 1 else counted(len(ready), "document")
            self._lead.setText(f"Ask about your {whom}. Every answer opens its source.")
        elif not shelf.status:
            self._lead.setText("Opening your library. You can start typing.")
        elif all(one.state in ("failed", "locked") for one in shelf.documents.values()):
            self._lead.setText("No document could be read yet. Click one in the list to see what to do.")
        else:
            self._lead.setText("Reading your documents. You can ask in a moment.")
        newest = max(ready, key=lambda document: document.added, default=None)
        offered = newest and (newest.id, newest.file)
        if offered == self._offered:
            return
        self._offered = offered
        empty(self._ideas)
        if newest and newest.file == SAMPLE.name:
            for question in SAMPLE_QUESTIONS[:3]:
                self._ideas.addWidget(Button(question, partial(self.asked.emit, question), "suggestion", "chat"))
        if newest:
            summarise = partial(self._actions.summarise.emit, newest.id)
            self._ideas.addWidget(Button(f"Summarise {shortened(newest.name, 36)}", summarise, "suggestion", "summary"))
        if newest and newest.file != SAMPLE.name:
            self._ideas.addWidget(Button("Check a draft against the documents", self.draft.emit, "suggestion", "check"))
            self._ideas.addWidget(
                Button("Ask every document the same questions", self._actions.tabulate.emit, "suggestion", "table")
            )
