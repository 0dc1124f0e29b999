"""An answer, and the events by which it arrives. Conversations store these, so a new field needs a default."""

from dataclasses import dataclass, field
from typing import Literal

from engine.library.records import FactName
from engine.parsing.pages import Box
from engine.search.records import Explanation


@dataclass(frozen=True)
class Citation:
    id: int  # From 1 within an answer or a cell, best first.
    document_id: str
    file: str
    path: str
    page: int
    quote: str
    context: str = ""
    boxes: tuple[Box, ...] = ()
    start: int = 0  # The quote's place in the page's text.
    end: int = 0
    place: str = ""  # For people: "page 4", "Slide 3", "Sheet Budget, row 4".
    ocr: bool = False
    figure: bool = False  # The quote was read from a chart or a picture.
    shown_as: str = ""

    @property
    def name(self) -> str:
        """The file's name, with the folders that tell it from others of that name."""
        return self.shown_as or self.file


Origin = Literal["text", "format", "path", "person"]


@dataclass(frozen=True)
class Fact:
    """Something known of a whole document. Each party and each related document is a fact of its own."""

    name: FactName
    value: str
    origin: Origin
    citation: Citation | None = None
    role: str = ""  # Of a party.
    document_id: str = ""  # Of a related document.


Role = Literal["answer", "condition", "item", "step", "definition"]
Basis = Literal["checked", "calculated", "unchecked", "quoted", "listed", "none"]
Operation = Literal[
    "answer",  # From the best passages.
    "each",  # Every document in scope is asked alone.
    "compare",  # So are a few, which are set side by side.
    "calculate",
    "changes",  # What an amendment or a new version changed.
    "mentions",  # Where, or how often, some very words stand.
    "summary",
    "write",
    "reword",  # The last answer.
    "library",  # About the files, and not what they say.
    "chronology",
    "review",
    "other",  # Something that no reading of documents does.
]
Verdict = Literal["supported", "contradicted", "not_stated"]


@dataclass(frozen=True)
class Sentence:
    text: str
    support: Literal["supported", "unsupported"]
    citations: tuple[int, ...] = ()
    problem: str = ""  # Why it is unsupported: "The source says 5 mcg, not 5 mg."
    role: Role = "answer"  # "answer" is the head, which the model writes. The rest is the body, which code quotes.
    contradicted: bool = False  # Of an unsupported sentence: its citations say otherwise.
    start: int = 0  # Its place in the text of a checked draft.
    end: int = 0
    aside: bool = False  # Not from the documents, and so unsupported: a draft's courtesy, or what a summary left out.

    @property
    def verdict(self) -> Verdict:
        return "supported" if self.support == "supported" else "contradicted" if self.contradicted else "not_stated"


@dataclass(frozen=True)
class Seconds:
    first_quote: float | None = None
    first_word: float | None = None
    total: float | None = None


@dataclass(frozen=True)
class Record:
    """How a result came about, for an auditor."""

    time: str = ""  # ISO 8601 with the offset.
    scope: str = ""
    checksums: tuple[tuple[str, str], ...] = ()  # File name and SHA-256 of each document cited.
    models: tuple[tuple[str, str], ...] = ()  # Role and name.
    version: str = ""


@dataclass(frozen=True)
class Meant:
    document_id: str
    file: str
    path: str
    name: str  # As people are shown it.


@dataclass(frozen=True)
class Plan:
    """How a request was taken."""

    operation: Operation = "answer"
    question: str = ""  # Made to stand alone.
    documents: tuple[Meant, ...] = ()  # Those that it names, or that were each asked.
    sure: bool = True  # Otherwise the answer has no tick.
    instead: Operation | None = None  # The likeliest other way to take it.


@dataclass(frozen=True)
class Answer:
    question: str
    status: Literal["answered", "quotes", "not_found"]
    reason: Literal["requested", "failed_check", "unsure"] | None = None
    text: str = ""  # What is shown, without citation marks.
    sentences: tuple[Sentence, ...] = ()
    citations: tuple[Citation, ...] = ()
    notes: tuple[str, ...] = ()  # Shown with the answer: why it is a quote, what was searched, what to try.
    kind: Literal["answer", "summary", "verification", "draft"] = "answer"
    stopped: bool = False
    table_column: str = ""  # When the question is one for every document: the column to offer.
    documents: tuple[str, ...] = ()  # Every document whose text it holds anywhere, so that erasure finds it.
    seconds: Seconds = field(default_factory=Seconds)
    explanation: Explanation | None = None
    record: Record = field(default_factory=Record)
    estimate_seconds: float | None = None  # Set when it would take so long that it waits to be confirmed.
    calculated: bool = False  # Code worked the head out, and the steps are its working.
    plan: Plan | None = None
    declined: bool = False  # Of "not_found": it was not looked for, and the text says why.
    subject: str = ""  # Of a chronology.
    whole_seconds: float | None = None  # Set when only a part was read: how long all would take, once confirmed.

    @property
    def basis(self) -> Basis:
        if self.status != "answered":
            return "quoted" if self.status == "quotes" and self.reason != "unsure" else "none"
        if not self.sentences or any(sentence.support == "unsupported" for sentence in self.sentences):
            return "unchecked"
        if self.kind == "draft":  # Nothing can check that it says all that it should.
            return "unchecked"
        return "calculated" if self.calculated else "checked" if self.citations else "listed"


@dataclass(frozen=True)
class Quotes:
    """The evidence, before anything is written."""

    citations: tuple[Citation, ...]


@dataclass(frozen=True)
class Words:
    """More of the draft, not checked yet."""

    text: str


@dataclass(frozen=True)
class Step:
    """What is being done now, for people: "Reading 3 of 12…". Only those who ask for steps get them."""

    text: str


@dataclass(frozen=True)
class Done:
    """The last event. Its answer, with a verdict on each sentence, replaces the draft."""

    answer: Answer


Event = Quotes | Words | Step | Done


@dataclass(frozen=True)
class TableCell:
    document_id: str
    column: str
    value: str | None  # None: not stated.
    citations: tuple[Citation, ...] = ()
    yes_no: Literal["yes", "no"] | None = None
    doubtful: bool = False  # The decision on it was close, so a person should look.
    corrected: bool = False  # A person gave the value.
    checked: bool = False  # A person has confirmed it.
    machine_value: str | None = None  # Of a corrected cell: the value that had been filled in.


@dataclass(frozen=True)
class Table:
    """One question for each column, asked of each document. A cell not asked yet is absent."""

    id: int
    title: str
    columns: tuple[str, ...]
    documents: tuple[str, ...]
    cells: tuple[TableCell, ...] = ()


EntryKind = Literal["happened", "due", "left_out", "met", "not_met", "missing", "unclear"]


@dataclass(frozen=True)
class Entry:
    """A line of a chronology, or what a document makes of one rule of a playbook."""

    document_id: str
    key: str  # Stands for all that it was made from.
    kind: EntryKind
    text: str  # The event, or the reason for the verdict.
    citations: tuple[Citation, ...] = ()
    date: str = ""  # In ISO 8601, to the day, the month or the year.
    rule: str = ""
    inferred: bool = False  # Its source does not spell the date out.
    note: str = ""  # How the date was inferred, or why a person should look.
    doubtful: bool = False
    corrected: bool = False
    checked: bool = False
    machine_value: str | None = None  # Of a corrected entry: what it had said.


@dataclass(frozen=True)
class Job:
    """A chronology, perhaps of one subject, or else a review against rules for one side."""

    scope: tuple[str, ...] | None = None
    subject: str = ""
    rules: tuple[str, ...] = ()
    side: str = ""


@dataclass(frozen=True)
class Entries:
    """As far as a job has come."""

    job: Job
    entries: tuple[Entry, ...]
    left: int = 0  # Statements or rules that are still to be read,
    seconds: float = 0.0  # and a guess at how long that takes.
    notes: tuple[str, ...] = ()
    names: dict[str, str] = field(default_factory=dict)  # Of the documents, by id.
