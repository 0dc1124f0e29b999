"""What the Timeline and Review views ask of the engine process. No Qt here."""

from engine.records import Entry, EntryKind
from engine.review.corrections import period_of
from engine.review.entries import corrected
from gui.link.host import Service


class EntryService(Service):
    def correct(self, entry: Entry, kind: EntryKind, typed_date: str, text: str) -> Entry | None:
        date = period_of(typed_date) if typed_date.strip() else ""
        return self.engine.library.entries.review(corrected(entry, kind, date, text))

    def playbooks(self) -> tuple[dict[str, tuple[str, ...]], list[str]]:
        """All of them, and the names of those that are the user's own."""
        return self.engine.library.playbooks.all(), list(self.engine.library.playbooks.kept())
