"""What notes ask of the engine process. No Qt here."""

from engine.records import Citation
from engine.review.notes import Notes
from engine.review.passages import Position, selected
from engine.review.records import Note
from gui.link.host import Service
from gui.link.records import Selection


class NotesService(Service):
    @property
    def notes(self) -> Notes:
        return Notes(self.engine.library)

    def listed(self) -> tuple[list[Note], dict[str, str]]:
        """With the documents that have left the library's list, and how each did."""
        return self.notes.all(), {one.id: str(one.retired) for one in self.engine.library.retired()}

    def quote(self, selection: Selection) -> tuple[Citation, ...]:
        return selected(self.engine.library, *_span(selection))

    def highlight(self, selection: Selection, text: str) -> Note:
        return self.notes.highlight(*_span(selection), text)


def _span(selection: Selection) -> tuple[str, Position, Position]:
    first, last = selection.first, selection.last
    return selection.document_id, (first.page, first.start), (last.page, last.end)
