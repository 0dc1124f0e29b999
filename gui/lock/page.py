"""The Passphrase page of Settings."""

from PySide6.QtWidgets import QFrame, QWidget

from engine.library.store import keys
from gui.lock.idle import MINUTES, idle_minutes, set_idle_minutes
from gui.lock.lock import PURPOSE, Lock
from gui.look.controls import STRETCH, Button, Segments, column, empty, label, panel, row, rule
from gui.look.notices import callout

_LIMITS = (
    "It covers the library's copies of your documents, their names and text, conversations, tables, notes and backups. "
    "It does not cover your own files or what you export."
)


class PassphrasePage(QWidget):
    def __init__(self, lock: Lock) -> None:
        super().__init__()
        self._lock, self._lines = lock, column(gap=12)
        self.setLayout(self._lines)
        lock.changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        lock, lines = self._lock, self._lines
        empty(lines)
        title = "This library is encrypted" if lock.encrypted else "This library has no passphrase"
        lines.addLayout(column(label(title, "heading"), label(f"{PURPOSE} {_LIMITS}", "muted"), gap=4))
        if not lock.encrypted:
            lines.addLayout(row(Button("Set a passphrase…", lock.encrypt, "primary"), STRETCH))
            lines.addStretch(1)
            return
        idle, choices = Segments(*MINUTES), list(MINUTES.values())
        idle.choose(min(range(len(choices)), key=lambda index: abs(choices[index] - idle_minutes())))
        idle.chosen.connect(lambda index: set_idle_minutes(choices[index]))
        settings = [
            _setting("Lock", "Closes the library until the passphrase is entered.", Button("Lock now", lock.lock_now)),
            _setting("Lock when idle", "Indexing and answers finish first.", idle),
            _setting("Passphrase", "Changing it takes a moment only.", Button("Change…", lock.change_passphrase)),
            _setting("Recovery key", "To print and put away.", Button("Make a new one…", lock.change_recovery_key)),
            _setting("Encryption", "Turns it back into a plain library.", Button("Remove…", lock.decrypt)),
        ]
        ruled = [item for setting in settings for item in (rule(), setting)][1:]
        lines.addWidget(panel(column(*ruled, gap=0), "card"))
        lines.addWidget(callout(keys.NO_WAY_BACK, warning=True))
        lines.addStretch(1)


def _setting(name: str, detail: str, control: QWidget) -> QFrame:
    words = column(label(name, "strong"), label(detail, "muted"), gap=1)
    return panel(row(words, control, margins=(14, 9, 14, 9), grow=words))
