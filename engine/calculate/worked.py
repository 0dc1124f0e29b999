"""A result with its working, ready to become an answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.calculate.question import Places, Question
from engine.calculate.tables import name_terms
from engine.library.records import Document
from engine.parsing.outline import mark_of
from engine.records import Citation, Role

_ROOT = 4  # Letters that "receive" and "receipt" share.


@dataclass(frozen=True)
class Line:
    text: str
    citations: tuple[Citation, ...]
    role: Role = "step"


@dataclass(frozen=True)
class Worked:
    head: str
    citations: tuple[Citation, ...]
    body: Sequence[Line]
    doubts: Sequence[str]  # With any, the head gets no tick.
    notes: Sequence[str] = ()
    documents: Sequence[Document] = ()  # Named without being cited.


def quoted(citation: Citation) -> Line:
    return Line(f"“{citation.quote.removeprefix(mark_of(citation.quote)).strip()}”", (citation,))


def roots(text: str) -> set[str]:
    return {term[:_ROOT] for term in name_terms(text)}


def unaccounted(question: Question, texts: Iterable[str], taken: Places) -> list[str]:
    """The doubt, if the question has words that are in none of the texts."""
    known = roots(" ".join(texts))
    left = [at for at in question.needed - taken if not roots(question.words[at].text) <= known]
    return [f"The quoted terms do not mention {question.quoted(left)}."] if left else []


def surroundings(document: Document, citations: Iterable[Citation]) -> list[str]:
    """What a question about these quotes may name."""
    parties = [word for party in document.card.parties for word in party]
    return [document.file, document.card.title, *parties, *(f"{one.context} {one.quote}" for one in citations)]
