"""The phrases that the terminal and every export share, and the cleaning that all their text passes through."""

import re

from engine.library.records import FactName
from engine.records import Citation, Entry, Fact, Operation, Plan, Record, Role, TableCell, Verdict
from engine.review.cells import NOT_STATED, said, standing
from engine.text.counts import counted

SUPPORTED = "matches the source"
UNSUPPORTED = "NOT SUPPORTED"
UNCONFIRMED = "NOT CONFIRMED"
CONTRADICTED = "CONTRADICTED"
ASIDE, ASIDES = "†", "† Not from your documents: a courtesy, a suggestion or the model's own view."
NO_ANSWER = "No answer could be confirmed."
NEAREST = "Nearest passages, which are not an answer"
FROM_OCR = "read by OCR; compare it with the page"
FROM_FIGURE = "read from a chart or picture; compare it with the page"
WORKING = "Working"  # In place of "Steps", under a calculated answer.
BODY_HEADINGS: dict[Role, str] = {"condition": "Conditions", "step": "Steps", "definition": "Definitions"}
VERDICTS: dict[Verdict, str] = {"supported": "Supported", "contradicted": "Contradicted", "not_stated": "Not stated"}
TINTS: dict[Verdict, str] = {"supported": "DFEEEA", "contradicted": "FBD5D0", "not_stated": "FDEBC8"}
# The ways in which a user can have a request taken.
WAYS: dict[Operation, str] = {
    "answer": "Answer from the best passages",
    "each": "Ask each document",
    "calculate": "Calculate",
    "changes": "List what changed",
    "mentions": "Count the very words",
    "summary": "Summarise",
    "write": "Write a draft",
    "chronology": "Make a chronology",
    "library": "List the files",
}
_TAKEN: dict[Operation, str] = {
    "answer": "Answered from the best passages",
    "calculate": "Taken as a calculation",
    "changes": "Taken as a question of what changed",
    "mentions": "Counted the very words",
    "summary": "Taken as a request for a summary",
    "write": "Taken as a request for a draft",
    "reword": "Reworded the last answer",
    "library": "Taken as a question about your files",
    "chronology": "Taken as a request for a chronology",
    "review": "Taken as a request for a review",
    "other": "Not taken as a question about your documents",
}
FACT_TITLES: dict[FactName, str] = {
    "kind": "Kind",
    "title": "Title",
    "date": "Date",
    "parties": "Parties",
    "amends": "Amends",
    "replies_to": "Replies to",
    "version_of": "Version of",
}
_ORIGINS = {"format": "From its format", "path": "From its file or folder name", "person": "Corrected by you"}

# Control characters but tab and line feed, line separators, direction overrides (which disguise a file's name),
# and what UTF-8 or XML cannot hold.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LINE_BREAK = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", _LINE_BREAK.sub("\n", text))


def one_line(text: str) -> str:
    """Text that cannot start a line of its own, and so cannot pose as one of ours."""
    return " ".join(printable(text).split())


def how_taken(plan: Plan, typed: str) -> str:
    """In plain words, with the question as it was understood if that is not how it was typed."""
    files = [one.name for one in plan.documents]
    if plan.operation in ("each", "compare"):
        return f"Asked each of {counted(len(files), 'document')}: “{one_line(plan.question)}”"
    named = f" ({one_line(', '.join(files)) if len(files) < 3 else counted(len(files), 'document')})" * bool(files)
    same = plan.operation == "reword" or one_line(plan.question) in one_line(typed)
    return f"{_TAKEN[plan.operation]}{named}" + f": “{one_line(plan.question)}”" * (not same)


def where(place: str, page: int) -> str:
    return one_line(place) or f"page {page}"


def caution(citation: Citation) -> str:
    return FROM_FIGURE if citation.figure else FROM_OCR if citation.ocr else ""


def cited_place(citation: Citation) -> str:
    place = where(citation.place, citation.page)
    return f"{place} ({caution(citation)})" if caution(citation) else place


def source_name(citation: Citation) -> str:
    return f"{citation.name}, {cited_place(citation)}"


def fact_text(fact: Fact) -> str:
    return f"{fact.role}: {fact.value}" if fact.role else fact.value


def fact_origin(fact: Fact) -> str:
    """Nothing where its line says it."""
    return _ORIGINS.get(fact.origin, "")


def cell_text(cell: TableCell | None) -> str:
    if cell is None:
        return "not asked yet"
    return said(cell) or NOT_STATED


def cell_tint(cell: TableCell | Entry) -> str:
    """A colour for paper, or none."""
    return "DCE6F7" if cell.corrected else "DFEEEA" if cell.checked else "FDEBC8" if cell.doubtful else ""


def review_text(cell: TableCell | None) -> str:
    """Whose value it is, how far it has been reviewed, and what a correction replaced."""
    if cell is None:
        return ""
    return standing(cell) + (f"; automatic value: {cell.machine_value}" if cell.machine_value else "")


def record_fields(record: Record) -> list[tuple[str, str]]:
    """An auditor's record as labels and values, checksums aside."""
    return [
        ("Time", record.time),
        ("Scope", record.scope),
        ("Models", "; ".join(f"{role}: {name}" for role, name in record.models)),
        ("Stackroom version", record.version),
    ]
