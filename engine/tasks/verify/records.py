"""A draft, and the events by which its check arrives."""

from dataclasses import dataclass

from engine.records import Citation, Done, Sentence
from engine.text.sentences import Span


@dataclass(frozen=True)
class Draft:
    """Someone's text, to be checked. It never joins the library."""

    text: str  # A paragraph on each line. Every span counts its characters.
    name: str = ""  # The file's name; empty for pasted text.
    checksum: str = ""  # The file's SHA-256, by which a copy in the library is known.
    headings: tuple[Span, ...] = ()  # Where the file's format marks them.
    notes: tuple[str, ...] = ()  # What of the file could not be read.
    path: str = ""


@dataclass(frozen=True)
class Planned:
    """The first event: the sentences that will be checked, in order. The rest of the text is passed over."""

    spans: tuple[Span, ...]


@dataclass(frozen=True)
class Checked:
    """One sentence's verdict. The citations keep their ids in the final answer."""

    span: Span
    sentence: Sentence
    citations: tuple[Citation, ...]


DraftEvent = Planned | Checked | Done
