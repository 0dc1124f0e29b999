"""What a person keeps. The library stores these, so a new field needs a default."""

from dataclasses import dataclass

from engine.records import Answer, Citation

LONGEST_NOTE = 10_000  # Characters, like the next.
LONGEST_VALUE = 2_000


@dataclass(frozen=True)
class Note:
    """A highlighted passage or a pinned answer, with what the person wrote on it."""

    id: int
    time: str  # ISO 8601 with the offset.
    text: str = ""  # The person's own words. They are never indexed, so they cannot become evidence.
    passage: tuple[Citation, ...] = ()  # What is highlighted, in order.
    answer: Answer | None = None

    @property
    def quote(self) -> str:
        return " ".join(citation.quote for citation in self.passage)

    @property
    def citations(self) -> tuple[Citation, ...]:
        return self.answer.citations if self.answer else self.passage
