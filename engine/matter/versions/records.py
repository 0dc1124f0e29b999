"""Two versions side by side. Every word of each stands in exactly one row, apart from the trace that a move leaves."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from engine.library.records import Document
from engine.records import Citation

# A "left" row stands where a moved clause used to be. It repeats the "moved" row, and is no change of its own.
Kind = Literal["same", "renumbered", "left", "changed", "added", "removed", "moved"]
Concern = Literal["figure", "date", "negation"]
CHANGES: tuple[Kind, ...] = ("changed", "added", "removed", "moved")


@dataclass(frozen=True)
class Part:
    """A stretch of a row. Where it is the same, the two texts can still differ in spacing and typography."""

    kind: Literal["same", "renumbered", "changed"]
    old: str
    new: str


@dataclass(frozen=True)
class Side:
    """Where a row stands in one version."""

    place: str  # For people: "7.2 Payment", or "page 4" where nothing has a number or a heading.
    heading: bool = False
    citations: tuple[Citation, ...] = ()  # Of the lines that differ.
    page: str = ""  # Of the first of those, for people. Empty in a format without pages, where all is "page 1".


@dataclass(frozen=True)
class Row:
    """One or more paragraphs, with a line feed between them, beside what became of them."""

    kind: Kind
    old: Side | None
    new: Side | None
    parts: tuple[Part, ...]
    concerns: tuple[Concern, ...] = ()
    move: int = 0  # From 1. A "moved" row shares it with its "left" row.

    @property
    def old_text(self) -> str:
        return "".join(part.old for part in self.parts)

    @property
    def new_text(self) -> str:
        return "".join(part.new for part in self.parts)

    @property
    def edited(self) -> bool:
        return any(part.kind == "changed" for part in self.parts)

    @property
    def place(self) -> str:
        return next(side.place for side in (self.new, self.old) if side)

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(citation for side in (self.old, self.new) if side for citation in side.citations)


@dataclass(frozen=True)
class Comparison:
    old: Document
    new: Document
    rows: tuple[Row, ...]  # In the documents' order.
    notes: tuple[str, ...] = ()  # What could not be compared, and other reasons for care.

    @property
    def changes(self) -> list[Row]:
        """Changed figures, dates and negations, and then the rest. Each group is in the documents' order."""
        return sorted((row for row in self.rows if row.kind in CHANGES), key=lambda row: not row.concerns)

    @property
    def counts(self) -> Counter[Kind]:
        return Counter(row.kind for row in self.rows)

    @property
    def renumbered(self) -> list[Part]:
        """Every clause number or letter that differs, also of clauses that changed in other ways."""
        return [part for row in self.rows if row.kind != "left" for part in row.parts if part.kind == "renumbered"]
