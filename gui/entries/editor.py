"""Correcting one entry."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.records import Entry, EntryKind
from engine.review.entries import EVENTS, VERDICTS
from engine.review.records import LONGEST_VALUE
from gui.look.controls import STRETCH, Button, Field, Segments, label, row
from gui.look.dialogs import Dialog, text_box
from gui.look.theme import theme
from gui.look.wording import shortened


class Editor(Dialog):
    """It stays open until what was typed has been stored, so that a refused date loses nothing."""

    def __init__(self, parent: QWidget, entry: Entry, save: Callable[[EntryKind, str, str], object]) -> None:
        kinds = VERDICTS if entry.rule else EVENTS
        self.kind, self.date = Segments(*kinds.values()), Field("Date", "2024-03-05, March 2024 or 2024")
        self.text, self.problem = text_box("Reason" if entry.rule else "Event", entry.text, 90), label(kind="danger")
        source = entry.rule or f"“{' '.join(one.quote for one in entry.citations)}”"
        parts = label(shortened(source, 400), "muted"), row(self.kind, STRETCH if entry.rule else self.date), self.text
        super().__init__(
            parent, "Correct this verdict" if entry.rule else "Correct this entry", *parts, self.problem, width=540
        )
        self.kind.choose([*kinds].index(entry.kind))
        self.date.setText(entry.date)
        self.text.setMaximumHeight(theme().px(110))
        self.problem.hide()
        self.offer("Cancel")
        self.save = Button("Save", lambda: save([*kinds][self.kind.current], self.date.text(), self._typed), "primary")
        self.add_button(self.save)

    @property
    def _typed(self) -> str:
        return self.text.toPlainText()[:LONGEST_VALUE]

    def refuse(self, message: str) -> None:
        self.problem.setText(message)
        self.problem.show()
