"""Page images and highlighted copies, made in a worker from the library's own copy of each file."""

from collections.abc import Sequence
from pathlib import Path

from engine.library.destinations import check_destination
from engine.library.library import Library
from engine.processes.workers import Worker
from engine.reading.views import Layout, PageImage
from engine.records import Citation
from models.trouble import Trouble


class Viewer:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._worker = Worker("page viewer", "engine.reading.render:Renderer")
        self.passwords: dict[str, str] = {}  # Held until the app closes, and never written anywhere.

    def layout(self, document_id: str) -> Layout | None:
        return self._worker.call("layout", *self._file(document_id), self.passwords.get(document_id))

    def image(self, document_id: str, page: int, scale: float) -> PageImage:
        password = self.passwords.get(document_id)
        return self._worker.call("image", *self._file(document_id), page, scale, password, deadline=30)

    def save_highlighted(self, document_id: str, citations: Sequence[Citation], out: Path) -> None:
        marks = [(citation.page, citation.boxes) for citation in citations if citation.document_id == document_id]
        check_destination(out, self._library)
        self._worker.call("highlighted_copy", self._file(document_id)[0], out, marks, self.passwords.get(document_id))

    def close(self) -> None:
        """Also lets go of every open file and cached page."""
        self._worker.close()

    def _file(self, document_id: str) -> tuple[Path, str]:
        document = self._library.document(document_id)
        if document is None:
            raise Trouble("That document has been removed from the library. Add it again to open it.")
        return self._library.original(document_id), document.file
