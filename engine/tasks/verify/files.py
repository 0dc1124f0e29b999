"""A draft's file, read as documents are but kept out of the library."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from engine.evidence.units import row_text as row_text
from engine.parsing.pages import Block, Locked, Page
from engine.processes.workers import Worker, WorkerLost
from engine.tasks.verify.records import Draft
from engine.text.counts import page_ranges
from models.trouble import Trouble

MAX_CHARACTERS = 100_000  # About 40 pages, which take a processor a quarter of an hour.
MAX_PAGES = 200
_PAGE_DEADLINE = 180.0


def read_draft(path: Path) -> Draft:
    if not path.is_file():
        raise Trouble(f"There is no file {path}. Check its name and folder.")
    worker = Worker("draft reader", "engine.tasks.verify.files:DraftReader")
    try:
        *_, draft = worker.stream("read", path.resolve(), deadline=_PAGE_DEADLINE)
    except Locked:
        raise Trouble(f"{path.name} needs a password. Save a copy without one, or paste its text.") from None
    except WorkerLost as lost:
        raise Trouble(f"{path.name} could not be read. {lost} Save a new copy of it, or paste its text.") from None
    except Trouble as trouble:
        raise Trouble(f"{path.name} cannot be checked. {trouble}") from None
    finally:
        worker.close()
    return draft


def require_checkable(text: str) -> None:
    _require_short(len(text))
    if not any(map(str.isalnum, text)):
        raise Trouble("The draft has no text that can be read. Paste its text, or choose another file.")


class DraftReader:
    """Lives in a worker, since parsers can crash or hang on a bad file."""

    def read(self, path: Path) -> Iterator[Draft | None]:
        """None for each page, so that the deadline watches progress, and last the draft."""
        from engine.parsing.formats import read_pages

        text, headings, unread = "", [], []
        for page in read_pages(path, path.name):
            if page.number > MAX_PAGES:
                raise Trouble(f"It has more than {MAX_PAGES} pages, which is the limit. Check it in parts.")
            if page.state == "pending":
                from engine.parsing.ocr import recognise

                page = recognise(path, path.name, page)
            if page.state == "unread":
                unread.append(page.number)
            for block in page.blocks:
                line = _line(page, block)
                if block.kind in ("heading", "columns"):
                    headings.append((len(text), len(text) + len(line)))
                text += f"{line}\n"
                _require_short(len(text) - 1)
            yield None
        require_checkable(text := text.removesuffix("\n"))
        with path.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
        notes = (f"Pages of the draft that could not be read, and were not checked: {page_ranges(unread)}.",)
        yield Draft(text, path.name, checksum, tuple(headings), notes if unread else (), str(path))


def _require_short(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Trouble(f"The draft has more than {MAX_CHARACTERS:,} characters, which is the limit. Check it in parts.")


def _line(page: Page, block: Block) -> str:
    return row_text(page, block) if block.kind == "row" and block.cells else page.text[block.start : block.end]
