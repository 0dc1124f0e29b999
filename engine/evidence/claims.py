"""A sentence with the evidence that it rests on, checked and cited."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.check.sources import Source
from engine.evidence.cite import Citations
from engine.evidence.units import Evidence
from engine.records import Role, Sentence
from engine.search.directory import subjects_of

_EXTREME = re.compile(r"\bthe (most(?! recent)|least|(?:few|high|low|larg|small|bigg|great|long|short)est)\b")
FEW_ROWS = "A few rows of a table cannot show which comes first. Open the table."


@dataclass(frozen=True)
class Claim:
    """A sentence of the answer, with the evidence it rests on."""

    text: str
    supported: bool
    evidence: tuple[Evidence, ...]
    problem: str = ""
    role: Role = "answer"
    contradicted: bool = False


def ranks_rows(sentence: str, cited: Sequence[Evidence]) -> bool:
    said = " ".join(item.full_text for item in cited).casefold()
    return any(item.row for item in cited) and any(word not in said for word in _EXTREME.findall(sentence.casefold()))


def quoted(evidence: Sequence[Evidence], role: Role = "answer") -> list[Claim]:
    return [Claim(" ".join(item.text.split()), True, (item,), role=role) for item in evidence]


def distinct(claims: Sequence[Claim]) -> list[Claim]:
    """The first of those that say the same."""
    first: dict[str, Claim] = {}
    for claim in claims:
        first.setdefault(claim.text, claim)
    return list(first.values())


def source(evidence: Evidence) -> Source:
    context = (*subjects_of(evidence.document), evidence.heading, evidence.context)
    background = "\n".join(dict.fromkeys(part for part in context if part))
    return Source(evidence.text, background, evidence.document.card.parties)


def with_citations(claims: Sequence[Claim]) -> tuple[tuple[Sentence, ...], Citations]:
    citations = Citations()
    sentences = tuple(
        Sentence(
            claim.text,
            "supported" if claim.supported else "unsupported",
            tuple(citations.add(item) for item in claim.evidence),
            claim.problem,
            claim.role,
            claim.contradicted,
        )
        for claim in claims
    )
    return sentences, citations
