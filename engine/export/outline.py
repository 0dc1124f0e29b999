"""What is said about an answer, line by line. Plain text, the terminal, Markdown and PDF differ only in dress."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from engine.export.wording import FROM_OCR, SUPPORTED, UNSUPPORTED, one_line, record_fields, where
from engine.records import Answer, Citation, Record

Kind = Literal["title", "question", "heading", "text", "warning", "note", "source", "context", "quote", "record"]


@dataclass(frozen=True)
class Line:
    """Printable text without line breaks. Whatever a format takes for markup in it is still to be escaped."""

    kind: Kind
    text: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", one_line(self.text))


def report_lines(answers: Sequence[Answer], title: str) -> Iterator[Line]:
    """Whole answers, each with its question and its record."""
    yield Line("title", title)
    for answer in answers:
        yield Line("question", answer.question)
        yield from answer_lines(answer)
        yield from _record_lines(answer.record)


def answer_lines(answer: Answer) -> Iterator[Line]:
    if answer.sentences:
        yield from _sentence_lines(answer)
    elif answer.status == "quotes" and answer.citations:
        if answer.reason == "unsure":
            yield Line("warning", "Unsure. This is the nearest quote, and it may not answer the question:")
        yield Line("text", f"“{answer.text}” [{answer.citations[0].id}]")
    elif answer.status == "not_found":
        yield Line("text", answer.text or "Not found in the documents.")
    elif answer.text:
        yield Line("warning", f"{answer.text} (NOT CHECKED against the sources)")
    if answer.stopped:
        yield Line("warning", "Stopped before the end.")
    for note in answer.notes:
        if note != answer.text:
            yield Line("note", note)
    if answer.citations:
        yield Line("heading", "Sources")
        yield from source_lines(answer.citations)


def _sentence_lines(answer: Answer) -> Iterator[Line]:
    for sentence in answer.sentences:
        marks = "".join(f"[{number}]" for number in sentence.citations)
        if sentence.support == "supported":
            yield Line("text", f"{sentence.text} {marks}")
        else:
            problem = sentence.problem or "The documents do not say this."
            yield Line("warning", f"{sentence.text} ({UNSUPPORTED}: {problem}{f' See {marks}.' if marks else ''})")
    if all(sentence.support == "supported" for sentence in answer.sentences):
        yield Line("note", f"{'This' if len(answer.sentences) == 1 else 'Each sentence'} {SUPPORTED}.")


def source_lines(citations: Sequence[Citation]) -> Iterator[Line]:
    for citation in citations:
        ocr = f" ({FROM_OCR})" if citation.ocr else ""
        yield Line("source", f"[{citation.id}] {citation.file}, {where(citation.place, citation.page)}{ocr}")
        yield from (Line("context", part) for part in citation.context.splitlines() if part)
        yield Line("quote", f"“{citation.quote}”")


def _record_lines(record: Record) -> Iterator[Line]:
    yield Line("heading", "Record")
    for label, value in record_fields(record):
        yield Line("record", f"{label}: {value}")
    for name, checksum in record.checksums:
        yield Line("record", f"SHA-256 of {name}: {checksum}")
