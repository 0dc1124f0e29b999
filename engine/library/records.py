"""What the library tells the rest of the program."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from engine.parsing.pages import Card, Passage

State = Literal["queued", "reading", "searchable", "complete", "locked", "failed"]
Relation = Literal["amends", "replies_to", "version_of"]
FactName = Literal["kind", "title", "date", "parties", Relation]
FACTS: tuple[FactName, ...] = get_args(FactName)
RELATIONS: tuple[Relation, ...] = get_args(Relation)
NO_SEARCH_MODEL = (
    "No search model is installed, so documents are found by their exact words only. "
    "Get the models in the window, or run `stackroom models fetch`."
)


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
    struck_pages: tuple[int, ...] = ()  # Pages with text that is struck out, or deleted with tracking.
    outdated: bool = False  # An earlier release read it, and this one may read it better.
    rereading: bool = False  # It is being read again. Its present text serves meanwhile.
    needs_password: bool = False  # To be read, or to be read again.
    figure_pages: tuple[int, ...] = ()  # Pages with a chart that was read.
    pending_figure_pages: tuple[int, ...] = ()  # Pages with a figure that has yet to be tried.
    unread_figure_pages: tuple[int, ...] = ()  # Pages with one that could not be read, or only in part.
    left_out: tuple[str, ...] = ()  # What it holds that is not text, and is not read: "photographs and logos".
    archive: str | None = None  # The ZIP or mailbox file that `path` leads into.
    shown_as: str = ""  # Where another file has its name: "2023/renewal.txt".
    folders: tuple[str, ...] = ()  # The nearest ones, outermost first, less those that hold the whole library.
    filed: str = ""  # The day, month or year in its file's or folder's name, or as it was corrected.
    format: str = ""  # "PDF", "message", "workbook".
    tags: tuple[str, ...] = ()
    corrected: tuple[FactName, ...] = ()  # The facts that a person gave. `card` has them in place of those found.
    # The ids of the documents that a person says it stands to in this way. None if that was not corrected.
    amends: tuple[str, ...] | None = None
    replies_to: tuple[str, ...] | None = None
    version_of: tuple[str, ...] | None = None

    @property
    def name(self) -> str:
        """What people are shown."""
        return self.shown_as or self.file

    @property
    def kind(self) -> str:
        return self.card.kind or self.format

    @property
    def date(self) -> str:
        return self.card.date or self.filed

    @property
    def parties(self) -> tuple[tuple[str, str], ...]:
        """Roles and names. A message's are its sender and recipients."""
        return self.card.mail.people if self.card.mail else self.card.parties


def folders_in(path: str) -> list[str]:
    """Outermost first. A library may have been made on a system with the other separator."""
    return [part for part in path.replace("\\", "/").split("/")[:-1] if part]


@dataclass(frozen=True)
class Hit:
    """A passage that a search returned. A higher score is better."""

    document_id: str
    ordinal: int  # The passage's position in its document, from 0.
    passage: Passage
    score: float


@dataclass(frozen=True)
class Added:
    """What came of adding files and folders."""

    ids: tuple[str, ...] = ()  # Every document named, in order, those already known included.
    known: tuple[str, ...] = ()  # The ids among them whose content the library already had.
    skipped: tuple[tuple[str, str], ...] = ()  # Each path that was not taken, with the reason.


@dataclass(frozen=True)
class Progress:
    total: int = 0
    searchable: int = 0  # Complete documents count here too.
    complete: int = 0
    failed: int = 0
    locked: int = 0
    fraction: float = 1.0  # Of the step that `message` names.
    seconds_left: float | None = None
    paused: bool = False
    message: str = ""  # Empty when there is nothing to do.
    trouble: str | None = None  # Why indexing cannot go on, and the remedy.
    changes: int = 0  # Rises whenever `Library.documents()` changed.


@dataclass(frozen=True)
class Removal:
    """What removing some documents erases."""

    documents: int = 0
    versions: int = 0  # Their earlier versions.
    pages: int = 0
    answers: int = 0
    conversations: int = 0  # Those that lose an answer.
    cells: int = 0
    notes: int = 0  # Highlights, notes and pinned answers.
    reviews: int = 0  # Cells that a person corrected or checked.


@dataclass(frozen=True)
class Conversation:
    id: int
    title: str
    updated: float
