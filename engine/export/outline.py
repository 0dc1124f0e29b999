"""What is said about an answer, line by line. Plain text, the terminal, Markdown, PDF and Word differ only in dress."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from engine.export.phrases import (
    ASIDE,
    ASIDES,
    BODY_HEADINGS,
    CONTRADICTED,
    NEAREST,
    NO_ANSWER,
    SUPPORTED,
    UNCONFIRMED,
    UNSUPPORTED,
    WORKING,
    one_line,
    record_fields,
    source_name,
)
from engine.records import Answer, Citation, Record, Role, Sentence, Verdict

Kind = Literal[
    "title", "question", "heading", "label", "text", "warning", "note", "source", "context", "quote", "record", "cell"
]

_OWN_MARK = re.compile(r"(\(?(\d{1,3}|[^\W\d]|[ivxl]{2,5})[.)]|\d+(\.\d+)+\.?|[-–•◦▪*])\s")
BULLET = "-"


@dataclass(frozen=True)
class Line:
    """Printable text without line breaks. Whatever a format takes for markup in it is still to be escaped."""

    kind: Kind
    text: str
    bullet: str | None = None  # Of a list's item: "-", "2.", or "" where the text opens with the document's own mark.
    cited: tuple[Citation, ...] = ()  # For a format with footnotes, in place of marks in the text.
    parts: tuple[tuple[str, Verdict | None], ...] = ()  # The text in stretches, for a format that can tint them.
    runs_on: bool = False  # It goes on with the paragraph before, after that one's footnotes.

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", one_line(self.text))

    @property
    def shown(self) -> str:
        """For a format that has no lists of its own."""
        return self.text if self.bullet is None else f"  {self.bullet} {self.text}" if self.bullet else f"  {self.text}"


def report_lines(answers: Sequence[Answer], title: str, footnotes: bool = False) -> Iterator[Line]:
    """Whole answers, each with its question and its record."""
    yield Line("title", title)
    for answer in answers:
        if [one.question for one in answers] != [title]:
            yield Line("question", answer.question)
        yield from answer_lines(answer, footnotes)
        yield from record_lines(answer.record)


def answer_lines(answer: Answer, footnotes: bool = False) -> Iterator[Line]:
    """With `footnotes`, only the sources that no line cites are listed."""
    said = list(_said(answer, footnotes))
    yield from said
    if answer.stopped:
        yield Line("warning", "Stopped before the end.")
    for note in answer.notes:
        if note != answer.text:
            yield Line("note", note)
    noted = {citation for line in said for citation in line.cited}
    if rest := [citation for citation in answer.citations if citation not in noted]:
        yield Line("heading", NEAREST if answer.basis == "none" else "Other sources" if noted else "Sources")
        yield from source_lines(rest, numbered=not footnotes)


def _said(answer: Answer, footnotes: bool) -> Iterator[Line]:
    if answer.sentences and answer.kind == "draft":
        yield from _draft_lines(answer, footnotes)
    elif answer.sentences:
        yield from _sentence_lines(answer, footnotes)
    elif answer.reason == "unsure" and answer.citations:
        yield Line("warning", NO_ANSWER)
    elif answer.status == "quotes" and answer.citations:
        for quote in quotations(answer):
            marks, cited = _marked(answer, quote, footnotes)
            yield Line("text", f"{quote.text} {marks}", cited=cited)
    elif answer.status == "not_found":
        yield Line("text", answer.text or "Not found in the documents.")
    elif answer.text:
        yield Line("warning", f"{answer.text} (NOT CHECKED against the sources)")


def quotations(answer: Answer) -> tuple[Sentence, ...]:
    """An answer that only quotes: each quote with its own citation, where they make up the whole text."""
    whole = one_line(answer.text)
    quoted = [one for one in answer.citations if one_line(one.quote) in whole]
    if one_line(" ".join(one.quote for one in quoted)) == whole:
        return tuple(Sentence(f"“{one.quote}”", "supported", (one.id,)) for one in quoted)
    return (Sentence(f"“{answer.text}”", "supported", tuple(one.id for one in quoted or answer.citations[:1])),)


def _marked(answer: Answer, sentence: Sentence, footnotes: bool) -> tuple[str, tuple[Citation, ...]]:
    """Its citations: as marks for the text, or as they are for footnotes."""
    if not footnotes:
        return "".join(f"[{number}]" for number in sentence.citations), ()
    return "", tuple(one for number in sentence.citations for one in answer.citations if one.id == number)


def _sentence_lines(answer: Answer, footnotes: bool) -> Iterator[Line]:
    """In the order given: where two things were asked, each head keeps its own conditions."""
    opening, found, _ = answer.text.partition(answer.sentences[0].text)
    if found and answer.kind != "verification":  # A heading, which has no verdict.
        yield from (Line("text", line) for line in opening.splitlines())
    headed = False
    for role, group in groupby(answer.sentences, key=lambda sentence: sentence.role):
        sentences = list(group)
        under = answer.kind == "summary" and role != "answer"  # It stands under its point, and needs no heading.
        headed = role != "answer" and not under and (headed or role in BODY_HEADINGS)
        if headed:  # Items need a heading only to end the one before.
            working = answer.calculated and role == "step"
            yield Line("label", WORKING if working else BODY_HEADINGS.get(role, "Items"))
        for sentence, bullet in zip(sentences, _bullets(role, sentences), strict=True):
            marks, cited = _marked(answer, sentence, footnotes)
            text = sentence.text.removeprefix(f"{BULLET} ") if bullet == BULLET else sentence.text
            if under:
                yield Line("context", f"“{text}” {marks}", "", cited)
            else:
                yield replace(_judged(answer, sentence, text, footnotes), bullet=bullet)
    if answer.calculated:
        yield Line("note", "Calculated by code from the sources.")
    elif all(sentence.verdict == "supported" for sentence in answer.sentences):
        yield Line("note", f"{'This' if len(answer.sentences) == 1 else 'Each sentence'} {SUPPORTED}.")


def _judged(answer: Answer, sentence: Sentence, text: str, footnotes: bool) -> Line:
    marks, cited = _marked(answer, sentence, footnotes)
    if sentence.aside:
        return Line("text", text + ASIDE) if answer.kind == "draft" else Line("warning", text)
    if sentence.verdict == "supported":
        return Line("text", f"{text} {marks}", cited=cited)
    flag = UNSUPPORTED if answer.kind == "verification" or sentence.contradicted else UNCONFIRMED
    flag = "CHECK THE WORKING" if answer.calculated else flag
    return Line("warning", f"{text} ({flag}: {objection(sentence)}{f' See {marks}.' if marks else ''})", cited=cited)


def _draft_lines(answer: Answer, footnotes: bool) -> Iterator[Line]:
    """A draft keeps its paragraphs."""
    paragraphs: list[list[Line]] = []
    rest = answer.text
    for sentence in answer.sentences:
        between, _, rest = rest.partition(sentence.text)
        if "\n" in between or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(_judged(answer, sentence, sentence.text, footnotes))
    for lines in paragraphs:
        if footnotes:
            yield from (replace(line, kind="text", runs_on=bool(at)) for at, line in enumerate(lines))
        else:
            yield Line("text", " ".join(line.text for line in lines))
    if any(sentence.aside for sentence in answer.sentences):
        yield Line("note", ASIDES)


def _bullets(role: Role, sentences: Sequence[Sentence]) -> list[str | None]:
    marked = [bool(_OWN_MARK.match(sentence.text)) for sentence in sentences]
    if role == "answer":
        return [BULLET if sentence.text.startswith(f"{BULLET} ") else None for sentence in sentences]
    if role == "step" and not any(marked):  # Numbers of ours beside the document's would disagree with them.
        return [f"{number}." for number in range(1, len(sentences) + 1)]
    return ["" if own else BULLET for own in marked]


def objection(sentence: Sentence) -> str:
    """What stands against a sentence that is not supported."""
    if sentence.verdict == "contradicted":
        return f"{CONTRADICTED}. {sentence.problem or 'The documents say otherwise.'}"
    return sentence.problem or "The documents do not say this."


def source_lines(citations: Sequence[Citation], numbered: bool = True) -> Iterator[Line]:
    for citation in citations:
        yield Line("source", f"[{citation.id}] " * numbered + source_name(citation))
        yield from (Line("context", part) for part in citation.context.splitlines() if part)
        yield Line("quote", f"“{citation.quote}”")


def record_lines(record: Record) -> Iterator[Line]:
    yield Line("heading", "Record")
    for label, value in record_fields(record):
        yield Line("record", f"{label}: {value}")
    for name, checksum in record.checksums:
        yield Line("record", f"SHA-256 of {name}: {checksum}")
