"""Pages and passages as they are stored, and the reading report that sums a document's pages up."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec

from engine.parsing.pages import WORD, Card, Page

# Raise it when a release reads files differently: libraries then offer to read their documents again.
READING_VERSION = 4
ORDINAL_BITS = 32  # A passage's key is its edition and its ordinal in one number.
_QUICK = 1  # Higher zlib levels take longer than reading the page did, and save little.
_UNSTORABLE = dict.fromkeys(range(0xD800, 0xE000), "\ufffd") | {0: " "}
_LAYOUT = msgspec.json.Decoder(Page)


class PageRow(NamedTuple):
    number: int
    text: str
    layout: bytes
    words: bytes = b""


class PassageRow(NamedTuple):
    digest: int  # Of what the embedder reads: passages with the same digest share a vector.
    page: int
    start: int
    end: int
    text: str
    heading: str
    context: str
    table: bool
    terms: str
    meaning: str


@dataclass(frozen=True)
class Report:
    ocr: tuple[int, ...] = ()
    pending: tuple[int, ...] = ()
    unread: tuple[tuple[int, str], ...] = ()
    hidden: tuple[int, ...] = ()
    struck: tuple[int, ...] = ()
    figures: tuple[int, ...] = ()
    figures_pending: tuple[int, ...] = ()
    figures_unread: tuple[int, ...] = ()
    left_out: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cutting:
    """The outcome of reading a whole document."""

    pages: int
    card: Card
    report: Report
    passages: list[PassageRow]
    bare: Sequence[PageRow] = ()  # Scanned pages as they were read, where earlier OCR stands in for them.


def report_on(pages: Sequence[Page]) -> Report:
    return Report(
        ocr=tuple(page.number for page in pages if page.state == "ocr"),
        pending=tuple(page.number for page in pages if page.state == "pending"),
        unread=tuple((page.number, page.reason) for page in pages if page.state == "unread"),
        hidden=tuple(page.number for page in pages if page.hidden),
        struck=tuple(page.number for page in pages if page.struck),
        figures=tuple(page.number for page in pages if any(block.figure for block in page.blocks)),
        figures_pending=tuple(page.number for page in pages if page.figures_pending),
        figures_unread=tuple(page.number for page in pages if page.unread_figures and not page.figures_pending),
        left_out=tuple(sorted({kind for page in pages for kind in page.left_out})),
    )


def pack(page: Page) -> tuple[Page, PageRow]:
    """The page as it will read back, less its words, and its row."""
    try:
        page.text.encode()
        layout = msgspec.json.encode(replace(page, text="", words=b""))
    except UnicodeEncodeError:
        page = replace(msgspec.convert(_mended(replace(page, words=b"")), Page), words=page.words)
        layout = msgspec.json.encode(replace(page, text="", words=b""))
    page = replace(page, text=page.text.replace("\0", " "))
    # The same byte of neighbouring words is often equal, so planes compress far better than records.
    planes = b"".join(page.words[offset :: WORD.size] for offset in range(WORD.size))
    row = PageRow(page.number, page.text, zlib.compress(layout, _QUICK), planes and zlib.compress(planes, _QUICK))
    return replace(page, words=b""), row


def unpack(row: PageRow) -> Page:
    planes = row.words and zlib.decompress(row.words)
    words, count = bytearray(len(planes)), len(planes) // WORD.size
    for offset in range(WORD.size if count else 0):
        words[offset :: WORD.size] = planes[offset * count : (offset + 1) * count]
    return replace(_LAYOUT.decode(zlib.decompress(row.layout)), text=row.text, words=bytes(words))


def _mended(value: object) -> object:
    """Plain data with each character that cannot be stored replaced by one other, so that offsets hold."""
    if isinstance(value, str):
        return value.translate(_UNSTORABLE)
    if isinstance(value, tuple):
        return tuple(_mended(item) for item in value)
    if hasattr(value, "__dataclass_fields__"):
        return {name: _mended(item) for name, item in vars(value).items()}
    return value
