"""The way in to reading: picks the reader for a file, numbers its pages, and follows its attachments."""

import importlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from engine.parsing.archive import ARCHIVE_SUFFIXES, Member, members
from engine.parsing.flow import unread_page
from engine.parsing.limits import (
    MAX_DATA_BYTES,
    MAX_FILE_BYTES,
    MAX_NESTING,
    MAX_TEXT_BYTES,
    MAX_WHOLE_BYTES,
    check_characters,
    check_pages,
    check_size,
)
from engine.parsing.pages import Locked, Page, Unreadable
from engine.parsing.source import Source
from engine.parsing.turns import with_speakers

__all__ = [
    "ARCHIVE_SUFFIXES",
    "IMAGE_SUFFIXES",
    "MAX_FILE_BYTES",
    "SUFFIXES",
    "Member",
    "count_pages",
    "format_of",
    "locate",
    "read_pages",
    "refusal",
    "unpack",
]


@dataclass(frozen=True)
class _Format:
    module: str  # Under engine.parsing. Its `read(source)` yields pages, and sources for the files it holds.
    title: str
    limit: int


IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".heic", ".heif")
_FORMATS = {
    suffix: _Format(module, title, limit)
    for suffixes, module, title, limit in (
        ((".pdf",), "pdf.reader", "PDF", MAX_FILE_BYTES),
        (IMAGE_SUFFIXES, "kinds.image", "picture", MAX_FILE_BYTES),
        ((".docx", ".docm", ".dotx", ".doc"), "kinds.office", "Word document", MAX_WHOLE_BYTES),
        ((".pptx", ".pptm", ".ppsx", ".ppt", ".odp"), "kinds.office", "presentation", MAX_WHOLE_BYTES),
        ((".xlsx", ".xlsm", ".xls", ".ods"), "kinds.office", "workbook", MAX_WHOLE_BYTES),
        ((".odt",), "kinds.office", "document", MAX_WHOLE_BYTES),
        ((".rtf",), "kinds.rich_text", "document", MAX_TEXT_BYTES),
        ((".epub",), "kinds.book", "book", MAX_WHOLE_BYTES),
        ((".eml",), "kinds.mail", "message", MAX_WHOLE_BYTES),
        ((".msg",), "kinds.outlook", "Outlook message", MAX_WHOLE_BYTES),
        ((".ics",), "kinds.calendar", "calendar", MAX_DATA_BYTES),
        ((".csv", ".tsv"), "kinds.delimited", "table", MAX_TEXT_BYTES),
        ((".json", ".jsonl"), "kinds.json_data", "JSON file", MAX_DATA_BYTES),
        ((".xml",), "kinds.xml_data", "XML file", MAX_DATA_BYTES),
        (tuple(ARCHIVE_SUFFIXES), "archive", "archive", MAX_FILE_BYTES),
        ((".txt", ".text", ".log"), "kinds.text", "text file", MAX_TEXT_BYTES),
        ((".vtt", ".srt"), "kinds.captions", "caption file", MAX_TEXT_BYTES),
        ((".md", ".markdown"), "kinds.markdown", "Markdown file", MAX_TEXT_BYTES),
        ((".html", ".htm", ".xhtml"), "kinds.html", "web page", MAX_TEXT_BYTES),
    )
    for suffix in suffixes
}
SUFFIXES = frozenset(_FORMATS) - ARCHIVE_SUFFIXES  # An archive is a document only as an attachment.


def read_pages(path: Path | bytes, name: str, password: str | None = None) -> Iterator[Page]:
    """The pages of the file at `path`, whose format `name` gives. Raises Unreadable or Locked."""
    number = characters = 0
    dialogue = False
    for number, (page, _, _) in enumerate(_pages(Source(path, name, password), 0), 1):
        characters += len(page.text)
        check_pages(number)
        check_characters(characters)
        page = with_speakers(replace(page, number=number), dialogue)
        dialogue = any(block.speaker for block in page.blocks)
        yield page
    if not number:
        yield Page(1)


def count_pages(path: Path | bytes, name: str, password: str | None = None) -> int:
    """For showing progress: 1 where only reading would tell."""
    return _count(Source(path, name, password))


def _count(source: Source) -> int:
    reader = importlib.import_module(f"engine.parsing.{_format(source).module}")
    return int(reader.count(source)) if hasattr(reader, "count") else 1


def format_of(name: str) -> str:
    """As people call it: "PDF", "message", "workbook"."""
    found = _FORMATS.get(os.path.splitext(name)[1].lower())
    return found.title if found else ""


def unpack(path: Path | bytes, name: str) -> Iterator[Member]:
    """The files in a ZIP archive or the messages in a mailbox, one at a time. Raises Unreadable or Locked."""
    source = Source(path, name)
    _format(source)
    return members(source, refusal)


def refusal(name: str, size: int) -> str:
    """Why a file of this name and size would not be read, or "". Known before it is unpacked or copied."""
    source = Source(b"", name)
    if problem := _problem(source):
        return problem
    try:
        check_size(size, _FORMATS[source.suffix].limit)
    except Unreadable as trouble:
        return str(trouble)
    return ""


def _problem(source: Source) -> str:
    if source.suffix in _FORMATS:
        return ""
    kind = f"{source.suffix} files" if source.suffix else "files without an ending such as .pdf"
    return f"Stackroom does not read {kind}. Save it as a PDF and add that."


def locate(source: Source, number: int) -> tuple[Source, int]:
    """The PDF or picture that a document's page comes from, and the page's index in it."""
    if source.suffix in IMAGE_SUFFIXES or (source.suffix == ".pdf" and number <= _count(source)):
        return source, number - 1
    for position, (_, holder, index) in enumerate(_pages(source, 0), 1):
        if position == number:
            return holder, index
    raise Unreadable(f"This file has no page {number}. Remove it and add it again.")


def _format(source: Source) -> _Format:
    if problem := _problem(source):
        raise Unreadable(problem)
    try:
        size = source.size
    except OSError as error:
        raise Unreadable(f"This file cannot be opened ({error.strerror}). Add it again.") from None
    if not size:
        raise Unreadable("This file is empty. If it was still being saved or copied, add it again.")
    check_size(size, _FORMATS[source.suffix].limit)
    return _FORMATS[source.suffix]


def _pages(source: Source, depth: int) -> Iterator[tuple[Page, Source, int]]:
    for index, item in enumerate(_items(source)):
        if isinstance(item, Page):
            yield item, source, index
            continue
        try:
            if depth >= MAX_NESTING:
                raise Unreadable(f"It lies more than {MAX_NESTING} attachments deep. Save it and add it by itself.")
            for page, holder, inner in _pages(item, depth + 1):
                yield _placed(page, item), holder, inner
        except Locked:
            yield unread_page(item.place, "It needs a password. Save it and add it by itself."), item, 0
        except Unreadable as trouble:
            yield unread_page(item.place, str(trouble)), item, 0


def _items(source: Source) -> Iterator[Page | Source]:
    kind = _format(source)
    reader = importlib.import_module(f"engine.parsing.{kind.module}")
    try:
        yield from reader.read(source)
    except (Unreadable, Locked):
        raise
    except MemoryError:
        raise Unreadable("There is not enough memory to read this file. Split it into smaller files.") from None
    except Exception as error:  # Each parser has its own ways to fail on a damaged file.
        raise Unreadable(
            f"This {kind.title} is damaged or incomplete, or is another kind of file. Open it and save it again."
        ) from error


def _placed(page: Page, inside: Source) -> Page:
    """A page of an attachment is shown as text, so it has no boxes."""

    def within(place: str) -> str:
        return f"{inside.place}, {place[0].lower()}{place[1:]}" if place else inside.place

    own = page.place or (f"Page {page.number}" if inside.suffix == ".pdf" else "")
    blocks = tuple(replace(block, place=within(block.place)) if block.place else block for block in page.blocks)
    return replace(page, place=within(own), blocks=blocks, words=b"", label="", mail=None)
