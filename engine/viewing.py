"""Page images and highlighted copies, made in a worker from the library's own copy of each file."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from engine.library.destinations import check_destination
from engine.library.library import Library
from engine.library.store.originals import Original
from engine.library.store.sealed import Opener
from engine.parsing.views import Layout, PageImage
from engine.processes.workers import Worker
from engine.records import Citation
from models.trouble import Trouble


class Viewer:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._worker = Worker("page viewer", f"{__name__}:_Drawing")
        self.passwords: dict[str, str] = {}  # Held until the app closes, and never written anywhere.

    def layout(self, document_id: str) -> Layout | None:
        return self._worker.call("run", "layout", *self._file(document_id), self.passwords.get(document_id))

    def image(self, document_id: str, page: int, scale: float) -> PageImage:
        password = self.passwords.get(document_id)
        return self._worker.call("run", "image", *self._file(document_id), page, scale, password, deadline=30)

    def save_highlighted(self, document_id: str, citations: Sequence[Citation], out: Path) -> None:
        marks = [(citation.page, citation.boxes) for citation in citations if citation.document_id == document_id]
        check_destination(out, self._library)
        original, _ = self._file(document_id)
        self._worker.call("run", "highlighted_copy", original, out, marks, self.passwords.get(document_id))

    def commented(self, document_id: str, top: str, comments: Sequence[tuple[Citation, str]]) -> bytes:
        """A copy of a PDF, with a note on its first page and a comment on each quote."""
        marks, (original, _) = [(one.page, one.boxes, words) for one, words in comments], self._file(document_id)
        return self._worker.call("run", "commented_copy", original, top, marks, self.passwords.get(document_id))

    def close(self) -> None:
        """Also lets go of every open file and cached page."""
        self._worker.close()

    def _file(self, document_id: str) -> tuple[Original, str]:
        document = self._library.document(document_id)
        if document is None:
            raise Trouble("That document has been removed from the library. Add it again to open it.")
        return self._library.original(document_id), document.file


def try_password(library: Library, document_id: str, password: str) -> None:
    """Raises Locked unless it opens the document. Nothing is read into the library."""
    with contextlib.closing(Viewer(library)) as trial:
        trial.passwords[document_id] = password
        trial.layout(document_id)


class _Drawing:
    """In the worker: a renderer that is given the library's copies, encrypted or not."""

    def __init__(self) -> None:
        from engine.parsing.render import Renderer

        self._renderer, self._opener = Renderer(), Opener()

    def run(self, method: str, original: Original, *args: object) -> Any:
        return getattr(self._renderer, method)(self._opener.content(original), *args)
