"""What is asked of search, and what it returns."""

from dataclasses import dataclass

from engine.parsing.pages import Box


@dataclass(frozen=True)
class Turn:
    question: str
    answer: str


@dataclass(frozen=True)
class Request:
    question: str
    scope: tuple[str, ...] | None = None  # Document ids; None is the whole library, and () is nothing.
    history: tuple[Turn, ...] = ()


@dataclass(frozen=True)
class Candidate:
    """A passage as one stage ranked it. It holds no text, so erasing a document leaves only this line to drop."""

    document_id: str
    file: str
    page: int
    score: float
    shown_as: str = ""

    @property
    def name(self) -> str:
        return self.shown_as or self.file


@dataclass(frozen=True)
class Stage:
    name: str
    seconds: float
    candidates: tuple[Candidate, ...] = ()


@dataclass(frozen=True)
class Explanation:
    """How this was found."""

    understood: tuple[str, ...] = ()  # What was searched for, one entry for each thing asked.
    preferred: tuple[Candidate, ...] = ()  # Documents that the question points to; `page` is 0.
    stages: tuple[Stage, ...] = ()
    prompt: str = ""


@dataclass(frozen=True)
class Found:
    """A passage, or for "all matches" one page, ready to show and to open."""

    document_id: str
    file: str
    path: str
    page: int
    place: str
    text: str
    score: float
    context: str = ""  # Its section and column headings.
    marks: tuple[tuple[int, int], ...] = ()  # The matches within `text`.
    start: int = 0  # What to highlight in the page's text, and its boxes.
    end: int = 0
    boxes: tuple[Box, ...] = ()
    count: int = 0  # For "all matches": how often the page holds the phrase.
    shown_as: str = ""

    @property
    def name(self) -> str:
        return self.shown_as or self.file


@dataclass(frozen=True)
class Results:
    question: str
    passages: tuple[Found, ...]
    seconds: float
    unread_pages: int = 0  # In scope, and not searched because they could not be read or wait for OCR.
    notes: tuple[str, ...] = ()
    explanation: Explanation | None = None
