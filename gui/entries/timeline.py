"""The Timeline view: a chronology of the documents in scope, or of one subject in them."""

from engine.records import Job
from engine.review.entries import EVENTS
from gui.entries.view import EntriesView
from gui.exports import Exports
from gui.library.scope import ScopeButton
from gui.library.shelf import Shelf
from gui.look.controls import Field, Placeholder, row

_INVITATION = (
    "Every dated statement in your documents becomes an entry, in order, and each opens the lines it came from."
)


class TimelineView(EntriesView):
    STEP, SHOWN = "dated statement", tuple(EVENTS)
    FORMATS = {  # noqa: RUF012
        ".docx": "Export as a Word document…",
        ".xlsx": "Export as an Excel workbook…",
        ".ics": "Export the deadlines to a calendar…",
    }

    def __init__(self, shelf: Shelf, exports: Exports) -> None:
        self.subject = Field("Subject of the chronology", "Everything, or type a subject or a person", large=True)
        head = row(self.subject, ScopeButton(shelf), gap=4, grow=self.subject)
        super().__init__(
            shelf, exports, head, self.subject, Placeholder("route", "Put the matter in order", _INVITATION)
        )
        self.subject.returnPressed.connect(lambda: None if self.busy else self.reload(start=True))

    def job(self) -> Job:
        return Job(self._shelf.scope(), self._typed)

    def keep_to(self, subject: str) -> None:
        self.subject.setText(subject)
        self._retyped()
