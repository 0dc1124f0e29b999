"""What the library tells the rest of the program."""

from dataclasses import dataclass, field
from typing import Literal

from engine.reading.pages import Card, Passage

State = Literal["queued", "reading", "searchable", "complete", "locked", "failed"]


@dataclass(frozen=True)
class Document:
    id: str
    file: str  # The file's name.
    path: str  # Where it was added from.
    state: State
    paths: tuple[str, ...] = ()  # Every place that holds this content.
    checksum: str = ""  # SHA-256 of the content.
    size: int = 0
    added: float = 0.0
    pages: int = 0
    progress: float = 0.0  # Of the current state, from 0 to 1.
    ocr_pages: tuple[int, ...] = ()
    pending_pages: tuple[int, ...] = ()  # Waiting for OCR.
    unread_pages: tuple[tuple[int, str], ...] = ()  # Each with its reason.
    hidden_pages: tuple[int, ...] = ()  # Pages with text that a person cannot see.
    error: str | None = None
    retired: Literal["superseded", "deleted"] | None = None  # Out of search and lists; old answers still open it.
    revision: int = 0  # Rises whenever its passages or vectors change.
    card: Card = field(default_factory=Card)


@dataclass(frozen=True)
class Hit:
    """A passage that a search returned. A higher score is better."""

    document_id: str
    ordinal: int  # The passage's position in its document, from 0.
    passage: Passage
    score: float
