"""A document as it was read. Every format ends in these shapes; offsets index `Page.text`."""

import re
import struct
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from models.trouble import Trouble

Box = tuple[float, float, float, float]
# A header or footer; a watermark or Bates number; the small kana that say how a character is pronounced.
Aside = Literal["", "running", "stamp", "ruby"]
WORD = struct.Struct("<IIffff")  # start, end, x0, y0, x1, y1
OTHER_SCRIPT = (
    "Lines of this scan are in a script that no installed model could read. For Cyrillic, Arabic or Korean, "
    "install Tesseract's model of the language with `stackroom models add` (rus.traineddata for Russian), "
    "and add the file with --retry."
)
MERGED = "merged"  # In place of a formula: the cell only repeats the figure of one above, with which it is merged.
PICTURES = "photographs and logos"
_FIGURE = re.compile(r"(?<!\S)(?!(?:19|20)\d\d\b)[^\s\w]*[\d.,]*[^\s\w]*(?!\S)")


class Unreadable(Trouble):
    """The file cannot be read; the message says why and what to do."""


class Locked(Trouble):
    """The file needs a password, or another one."""


@dataclass(frozen=True)
class Cell:
    start: int
    end: int
    heading: str = ""  # The column's heading, stacked lines joined: "Year ended 30 June 2024".
    estimate: bool = False  # The value is not printed on its chart, and was measured against the axis: "about 42".
    colour: str = ""  # Of the bar, curve or slice that shows the value: "dark blue".
    column: int | None = None  # From 0, where the format has a grid.
    value: float | None = None  # The number that a workbook stores, which its text may round. A date has none.
    formula: str = ""  # In a workbook, as Excel writes it: "=SUM(C2:C9)".


class Spot(NamedTuple):
    """Where a numbered line or a caption begins."""

    offset: int  # From the start of its block.
    line: int = 0
    time: str = ""  # In the recording: "00:12:05".


@dataclass(frozen=True)
class Block:
    """A heading, a paragraph or list item, or one row of a table. Blocks are in reading order."""

    kind: Literal["heading", "paragraph", "columns", "row"]  # "columns" is a table's line of column headings.
    start: int
    end: int
    cells: tuple[Cell, ...] = ()  # A row's filled cells, its label first.
    level: int = 0  # A heading's rank, 1 for the most prominent.
    place: str = ""  # Where a page number does not say enough: "Sheet Budget, row 4".
    ocr: bool = False
    depth: int = 0  # A clause's or list item's nesting, from 1, where the format says. Its text opens with its mark.
    figure: bool = False  # Read from a chart: its caption, or a row of a label and its value in each series.
    aside: Aside = ""  # It is on the page, but no part of its content.
    speaker: str = ""  # Whose turn it opens, as its text begins: "Q", "A", "THE COURT", "Ada Quill".
    spots: tuple[Spot, ...] = ()


@dataclass(frozen=True)
class Figure:
    """A chart or a picture whose content is not in the page's text."""

    caption: str = ""
    box: Box = (0, 0, 0, 0)  # Empty where the format has no geometry.
    pending: bool = False  # It has yet to be tried.


@dataclass(frozen=True)
class Envelope:
    """Of a mail message."""

    people: tuple[tuple[str, str], ...] = ()  # "From", "To", "Cc" or "Bcc", with a name and address.
    id: str = ""
    answers: str = ""  # The id of the message that it replies to.


@dataclass(frozen=True)
class Page:
    """`text` has one line for each block. Words, and the cells of a row, are separated by white space only."""

    number: int  # From 1; a slide, a sheet, or 1 where the format has no pages.
    text: str = ""
    blocks: tuple[Block, ...] = ()
    words: bytes = b""  # Packed WORD records in text order; empty where the format has no geometry.
    state: Literal["text", "ocr", "pending", "unread"] = "text"  # "pending" waits for OCR and may have text already.
    reason: str = ""  # Why the page is unread.
    label: str = ""  # The printed page number, where the file gives one: "iv".
    place: str = ""  # "Slide 3", "Attachment plan.pdf, page 2".
    hidden: str = ""  # Text that a person cannot see. It is reported, and is never part of `text`.
    struck: str = ""  # Text that is struck out or deleted with tracking. Likewise reported, and never part of `text`.
    unread_figures: tuple[Figure, ...] = ()
    left_out: tuple[str, ...] = ()  # Kinds of thing in the document that are not text, and seldom matter: `PICTURES`.
    bates: str = ""  # The number stamped on it when it was produced in a lawsuit: "OVO-000117".
    mail: Envelope | None = None  # On a message's first page.

    @property
    def figures_pending(self) -> bool:
        return any(figure.pending for figure in self.unread_figures)

    def block_at(self, offset: int) -> Block | None:
        return next((block for block in self.blocks if block.end > offset), None)

    def place_of(self, offset: int, end: int = 0) -> str:
        """Where the text at `offset` stands, for people. With `end`, all its lines are named: "page 3, lines 5–7"."""
        block = self.block_at(offset)
        printed = f" (printed {self.label})" if self.label and self.label != str(self.number) else ""
        place = (block and block.place) or self.place
        first, last = self._spot_at(offset), self._spot_at(max(offset, end - 1))
        if not place and (first.line or not first.time):  # A recording has no pages.
            place = f"page {self.number}{printed}"
        lines = f"lines {first.line}–{last.line}" if last.line > first.line else f"line {first.line}"
        return ", ".join(filter(None, (place, lines if first.line else "", first.time, self.bates)))

    def _spot_at(self, offset: int) -> Spot:
        block = self.block_at(offset)
        if not (block and block.spots):
            return Spot(0)
        return next((spot for spot in reversed(block.spots) if block.start + spot.offset <= offset), block.spots[0])

    def boxes(self, start: int, end: int) -> tuple[Box, ...]:
        """One box for each printed line of the words in `text[start:end]`."""
        lines: list[Box] = []
        for first, last, x0, y0, x1, y1 in WORD.iter_unpack(self.words):
            if last <= start or first >= end:
                continue
            if lines and lines[-1][1] < (y0 + y1) / 2 < lines[-1][3] and not _is_next_column(lines[-1], x1, y1 - y0):
                left, top, right, bottom = lines[-1]
                lines[-1] = (min(left, x0), min(top, y0), max(right, x1), max(bottom, y1))
            else:
                lines.append((x0, y0, x1, y1))
        return tuple((round(a, 2), round(b, 2), round(c, 2), round(d, 2)) for a, b, c, d in lines)


def _is_next_column(line: Box, right: float, height: float) -> bool:
    """Vertical writing goes on to the left, in a box that need not be as tall."""
    return right <= line[0] + 1 and max(height, line[3] - line[1]) > 1.5 * min(height, line[3] - line[1])


def given_up(page: Page, reason: str) -> Page:
    """The page with all that waited for OCR counted as unread."""
    page = replace(page, unread_figures=tuple(replace(figure, pending=False) for figure in page.unread_figures))
    return replace(page, state="unread", reason=reason) if page.state == "pending" else page


@dataclass(frozen=True)
class Passage:
    """The unit of search: whole sentences or table rows, `text == page.text[start:end]`."""

    page: int
    start: int
    end: int
    text: str
    heading: str  # The section it stands in.
    context: str  # What else is needed to read it: a table's column headings, a sentence's start on the page before.
    table: bool
    terms: str  # What the keyword index holds: analysed terms, separated by spaces.

    @property
    def full_text(self) -> str:
        return "\n".join(part for part in (self.heading, self.context, self.text) if part)

    @property
    def meaning(self) -> str:
        """What the embedder reads. A table's figures mean nothing to it and cost most of its time."""
        return " ".join(_FIGURE.sub("", self.full_text).split()) if self.table else self.full_text


@dataclass(frozen=True)
class Card:
    """What a document is, from its own content."""

    title: str = ""
    language: str = "en"
    opening: str = ""  # Its first words.
    names: tuple[str, ...] = ()  # Whom or what it is about, most prominent first.
    years: tuple[int, ...] = ()  # Most prominent first.
    abbreviations: tuple[tuple[str, str], ...] = ()  # Short and long forms that it defines.
    parties: tuple[tuple[str, str], ...] = ()  # Each defined term that stands for someone, with their name.
    date: str = ""  # The document's own date, as ISO 8601, to the day or the month.
    kind: str = ""  # What it calls itself: "lease", "amendment".
    mail: Envelope | None = None
