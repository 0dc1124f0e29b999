"""The files that a PDF holds: a portfolio's members, attachments, and files pinned to a page."""

from collections.abc import Callable, Iterator
from functools import partial
from hashlib import sha256
from pathlib import PureWindowsPath

import pymupdf

from engine.parsing.characters import clean
from engine.parsing.limits import MAX_UNPACKED_BYTES, MB
from engine.parsing.pages import Page
from engine.parsing.pdf.opening import PDF_ERRORS
from engine.parsing.source import Source

Held = tuple[str, Callable[[], bytes]]  # A name, and how to get the content.
_DAMAGED = "It is damaged. Download or export the file again."
_TOO_MUCH = f"The attachments come to more than {MAX_UNPACKED_BYTES // MB:,} MB. Save it and add it by itself."


def pinned_files(page: pymupdf.Page) -> list[Held]:
    notes = page.annots([pymupdf.PDF_ANNOT_FILE_ATTACHMENT]) if page.first_annot else ()
    return [(_pinned_name(note), partial(_pinned, page.parent, page.number, note.xref)) for note in notes]


def _pinned_name(note: pymupdf.Annot) -> str:
    try:
        return str(note.file_info["filename"])
    except (*PDF_ERRORS, TypeError):  # It points to a file outside the PDF.
        return ""


def _pinned(document: pymupdf.Document, index: int, xref: int) -> bytes:
    page = document[index]
    return bytes(page.load_annot(xref).get_file())


def attachments(document: pymupdf.Document, pinned: list[Held], password: str | None) -> Iterator[Page | Source]:
    listed: list[Held] = [
        (_name(document, i), partial(document.embfile_get, i)) for i in range(document.embfile_count())
    ]
    seen: set[bytes] = set()
    total = 0
    for stored, get in (*listed, *pinned):
        name = clean(PureWindowsPath(stored).name) or "unnamed"
        place = f"Attachment {name}"
        try:
            content = get() if total < MAX_UNPACKED_BYTES else None
        except (*PDF_ERRORS, TypeError):
            yield Page(0, state="unread", reason=f"{place}: {_DAMAGED}", place=place)
            continue
        if content is None:
            yield Page(0, state="unread", reason=f"{place}: {_TOO_MUCH}", place=place)
        elif (digest := sha256(content).digest()) not in seen:
            seen.add(digest)
            total += len(content)
            yield Source(content, name, password, place)


def _name(document: pymupdf.Document, index: int) -> str:
    try:
        entry = document.embfile_info(index)
    except PDF_ERRORS:
        return ""
    return str(entry["ufilename"] or entry["filename"] or entry["name"])
