"""What the engine process sends that only the window needs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.library.records import Document, Progress
from engine.parsing.pages import Block, Box
from engine.parsing.views import Across, Layout
from engine.records import Citation

MOST_MATCHES = 2000  # Of Find in the viewer; "All matches" in Search has no limit.

if TYPE_CHECKING:
    from models.llama_setup import Pending
    from models.store.installed import Offer


@dataclass(frozen=True)
class Changes:
    documents: tuple[Document, ...]  # New or changed.
    gone: tuple[str, ...] = ()


@dataclass(frozen=True)
class Status:
    progress: Progress
    collections: dict[str, tuple[str, ...]]
    watched: tuple[str, ...]
    skipped: int
    stale: str | None  # Why a rebuild is offered.
    suggestion: str | None  # Why a multilingual model is offered.
    read_only: str  # Why documents cannot be added just now.
    erasing: bool  # An erasure has not finished.
    outdated: str | None = None  # Why reading documents again is offered.
    deleted: int = 0  # Files that are gone, and whose copies the library keeps.


@dataclass(frozen=True)
class Models:
    offers: tuple[Offer, ...]
    download_allowed: bool
    llama: Pending | None = None  # While a checkout lacks llama.cpp, without which no chat model runs.

    def has(self, role: str) -> bool:
        return any(offer.chosen and offer.installed and offer.role == role for offer in self.offers)

    @property
    def writes(self) -> bool:
        return self.has("chat") and not self.llama

    @property
    def missing(self) -> tuple[Offer, ...]:
        """The recommended model of each role that has none."""
        return tuple(offer for offer in self.offers if offer.recommended and not self.has(offer.role))


@dataclass(frozen=True)
class Opened:
    document: Document
    layout: Layout | None
    problem: str = ""  # Why the original pages cannot be shown.
    locked: bool = False
    written: Across | None = None  # How far its words reach on a sample of its pages.


@dataclass(frozen=True)
class Piece:
    """A block of a page with its text, or one part of a very long block."""

    page: int
    title: str  # Of the page, on its first piece only.
    block: Block
    text: str


@dataclass(frozen=True)
class Excerpt:
    """As much of a document's text as the window can lay out without a stall."""

    pieces: tuple[Piece, ...]
    earlier: bool
    later: bool


@dataclass(frozen=True)
class Spot:
    """Words of a page: `Page.text[start:end]`, and their boxes where they are known."""

    page: int
    start: int = 0
    end: int = 0
    boxes: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Amended:
    """An amendment's instruction, as it bears on the open document."""

    text: str
    does: str  # The same, without the amendment's name.
    spots: tuple[Spot, ...]  # What it changes there. None, if it adds a clause or could not be placed.
    sources: tuple[Citation, ...]  # The instruction, the start of its wording, and the way back to the clause.
    placed: bool
    gone: bool  # Those lines are no longer in force.


@dataclass(frozen=True)
class Selection:
    """Text chosen in the viewer, from the start of `first` to the end of `last`, which may lie past its page's end."""

    document_id: str
    first: Spot
    last: Spot
