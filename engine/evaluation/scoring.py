"""Scores search and answers against questions that someone has labelled for their own documents."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path, PurePath
from typing import Literal

import msgspec
import regex

from engine.engine import Engine
from engine.evaluation.question_lines import QuestionLine, file_lines, numbered, parse_line
from engine.records import Answer, Citation, Done
from engine.search.records import Found, Request
from engine.text.language import detect
from engine.text.plain import plain
from engine.text.terms import content_terms
from models.trouble import Trouble

Mode = Literal["search", "quotes", "ask"]

TOP = 5  # As many passages as a person reads without scrolling.
_MOST = 0.65
MEASURES = {
    "found": f"the evidence is among the first {TOP} passages",
    "first": "the evidence is the first passage",
    "answered": "an answerable question gets an answer, not unsure or not found",
    "right": "the answer holds an expected one",
    "cited": "a right answer quotes the evidence",
    "refused": "an unanswerable question gets unsure or not found",
}

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_PIECE = regex.compile(rf"\d+(?:[.,]\d+)*|[{_UNSPACED}]|(?:(?![{_UNSPACED}])[\p{{L}}\p{{M}}])+")
_ARTICLE = regex.compile(r"^(?:an?|the) ", regex.IGNORECASE)  # Labels often have one that a right answer lacks.
_ENGLISH_NUMBER = regex.compile(r"(?:\d{1,3}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?")


class Place(msgspec.Struct, frozen=True):
    file: str
    page: int | None = None


class Labelled(QuestionLine, frozen=True):
    answers: tuple[str | int | float, ...] = ()
    evidence: tuple[Place, ...] = ()
    unanswerable: str | bool | None = None  # "off-topic" where the documents are not even about it.
    opens: tuple[str, ...] = ()  # A right answer begins with one of these: "yes", "no", "it depends".
    items: tuple[str, ...] = ()  # It has all of these,
    explanations: tuple[str, ...] = ()  # or most of the words of one of these.
    conditions: tuple[str, ...] = ()
    verdicts: tuple[str, ...] = ()  # For a statement: "supported", "contradicted" or "not_stated".
    present: bool | None = None  # For a yes-or-no column.


@dataclass(frozen=True)
class Outcome:
    """`marks` holds the measures that the question's labels allow."""

    line: int
    labelled: Labelled
    marks: dict[str, bool] = field(default_factory=dict)
    passages: tuple[Found, ...] = ()
    answer: Answer | None = None

    @property
    def missed(self) -> list[str]:
        """Evidence in second place is no miss."""
        return [name for name, passed in self.marks.items() if not passed and name != "first"]


def read_questions(folder: Path) -> list[tuple[int, Labelled]]:
    """Each with its line number. Every line is checked now, before minutes are spent on indexing."""
    file = folder / "questions.jsonl"
    if not (file.is_file() and (folder / "docs").is_dir()):
        raise Trouble(f"{folder} must hold a folder docs/ with the documents, and questions.jsonl with the questions.")
    present = {_base(path.name) for path in (folder / "docs").rglob("*")}
    questions = []
    for number, content in numbered(file_lines(file)):
        try:
            labelled = parse_line(content, Labelled)
            gold = labelled.answers or labelled.opens or labelled.items or labelled.explanations or labelled.verdicts
            if not (gold or labelled.evidence or labelled.unanswerable or labelled.present is not None):
                raise Trouble('Nothing says what is right. Add "answers", "evidence" or "unanswerable".')
            for name in (*(labelled.names or ()), *(place.file for place in labelled.evidence)):
                if _base(name) not in present:
                    raise Trouble(f"There is no {name} in docs/. Correct the name, or add the file.")
        except Trouble as trouble:
            raise Trouble(f"{file}, line {number}: {trouble}") from None
        questions.append((number, labelled))
    if not questions:
        raise Trouble(f"{file} is empty. Write one question on each line.")
    return questions


def score(engine: Engine, line: int, labelled: Labelled, scope: tuple[str, ...] | None, mode: Mode) -> Outcome:
    request = Request(labelled.question, scope, labelled.history or ())
    expected = [str(answer) for answer in labelled.answers]

    def is_evidence(hit: Found | Citation, text: str) -> bool:
        document = engine.library.document(hit.document_id)
        names = {_base(name) for name in (hit.file, *(document.paths if document else ()))}  # Copies are held once.
        placed = any(_base(place.file) in names and place.page in (None, hit.page) for place in labelled.evidence)
        return (placed or not labelled.evidence) and (holds(text, expected) or not expected)

    marks: dict[str, bool] = {}
    passages: tuple[Found, ...] = ()
    if not labelled.unanswerable:
        passages = engine.search(request, TOP).passages
        hits = [is_evidence(found, found.text) for found in passages]
        marks |= {"found": any(hits), "first": any(hits[:1])}
    if mode == "search":
        return Outcome(line, labelled, marks, passages)

    (answer,) = (event.answer for event in engine.ask(request, quotes_only=mode == "quotes") if isinstance(event, Done))
    refused = answer.status == "not_found" or answer.reason == "unsure"
    if labelled.unanswerable:
        marks["refused"] = refused
    else:
        marks["answered"] = not refused
        if (right := is_right(labelled, answer.text)) is not None:
            marks["right"] = not refused and right
        if marks.get("right"):
            marks["cited"] = any(is_evidence(citation, citation.quote) for citation in answer.citations)
    return Outcome(line, labelled, marks, passages, answer)


def totals(outcomes: Sequence[Outcome]) -> dict[str, tuple[int, int]]:
    """For each measure that applied: how many passed, and of how many."""
    marks = {name: [outcome.marks[name] for outcome in outcomes if name in outcome.marks] for name in MEASURES}
    return {name: (sum(values), len(values)) for name, values in marks.items() if values}


def is_right(labelled: Labelled, text: str) -> bool | None:
    """None where the question has nothing to compare with."""
    if labelled.answers:
        return holds(text, [str(answer) for answer in labelled.answers])
    if labelled.opens:
        return any(_pieces(text).startswith(_pieces(opening)) for opening in labelled.opens)
    if labelled.items:
        return all(holds(text, [item]) for item in labelled.items)
    return any(covers(text, gold) for gold in labelled.explanations) if labelled.explanations else None


def covers(text: str, other: str) -> bool:
    """Whether the text has most of the other's terms."""
    language = detect(other, ["en"])
    wanted = set(content_terms(other, language))
    return len(wanted & set(content_terms(text, language))) >= _MOST * len(wanted) > 0


def holds(text: str, answers: Sequence[str]) -> bool:
    """Whether the text has one of the answers as whole words and numbers, whatever the case and punctuation."""
    haystack = _pieces(text)
    needles = (_pieces(_ARTICLE.sub("", answer)) for answer in answers)
    return any(needle.strip() and needle in haystack for needle in needles)


def _pieces(text: str) -> str:
    pieces = _PIECE.findall(plain(text).casefold())
    spelled = (f"{Decimal(p.replace(',', '')).normalize():f}" if _ENGLISH_NUMBER.fullmatch(p) else p for p in pieces)
    return f" {' '.join(spelled)} "


def _base(name: str) -> str:
    return unicodedata.normalize("NFC", PurePath(name).name)  # macOS stores accents apart from their letters.
