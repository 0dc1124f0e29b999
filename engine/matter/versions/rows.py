"""From two versions' paragraphs to the rows that show them side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from engine.library.records import Document
from engine.matter.versions.align import Alignment
from engine.matter.versions.concerns import Numbers, concerns_of
from engine.matter.versions.paragraphs import Paragraph
from engine.matter.versions.places import cited, place_of
from engine.matter.versions.records import CHANGES, Kind, Part, Row, Side
from engine.matter.versions.words import joined, parts_of

_LONGEST_CHANGE = 4_000  # Characters, about a page. A longer section that came, went or moved is several changes.


@dataclass(eq=False)
class _Entry:
    old: list[Paragraph]
    new: list[Paragraph]
    parts: tuple[Part, ...]
    moved: bool = False
    absorbed: bool = field(default=False, init=False)  # Into the entry before it.

    @property
    def kind(self) -> Kind:
        if not (self.old and self.new):
            return "added" if self.new else "removed"
        kinds = {part.kind for part in self.parts}
        in_place: Kind = "changed" if "changed" in kinds else "renumbered" if "renumbered" in kinds else "same"
        return "moved" if self.moved else in_place

    @property
    def edited(self) -> bool:
        return any(part.kind == "changed" for part in self.parts)


def rows_of(documents: tuple[Document, Document], old: list[Paragraph], new: list[Paragraph]) -> tuple[Row, ...]:
    order = list(_in_order(old, new))
    _join_sections(order, dict(pairwise(old)))
    entries = [entry for entry, left in order if not (left or entry.absorbed)]
    numbers = _numbers(entries)
    moves = {entry: at for at, entry in enumerate((entry for entry in entries if entry.moved), 1)}
    rows = {entry: _row(entry, documents, numbers, moves.get(entry, 0)) for entry in entries}
    return tuple(_trace(rows[entry]) if left else rows[entry] for entry, left in order if not entry.absorbed)


def _in_order(old: list[Paragraph], new: list[Paragraph]) -> Iterator[tuple[_Entry, bool]]:
    """A moved entry comes twice: at its new place, and, with True, at the place that it left."""
    alignment, columns = Alignment(old, new), _columns(old) & _columns(new)
    paired: dict[Paragraph, _Entry] = {}
    for before, after in alignment.pairs:
        entry = _Entry(list(before), list(after), parts_of(before, after, columns))
        paired.update(dict.fromkeys((*before, *after), entry))
    for (gone, come), kept in alignment.stretches():
        for paragraph in gone:
            if paragraph not in paired:
                yield _Entry([paragraph], [], (Part("changed", paragraph.text, ""),)), False
            elif (entry := paired[paragraph]).old[0] is paragraph and not (paragraph.running or entry.new[0].running):
                entry.moved = True
                yield entry, True
        for paragraph in come:
            if paragraph not in paired:
                yield _Entry([], [paragraph], (Part("changed", "", paragraph.text),)), False
            elif paired[paragraph].new[0] is paragraph:
                yield paired[paragraph], False
        if kept:
            yield paired[kept[0][0]], False


def _join_sections(order: Sequence[tuple[_Entry, bool]], following: dict[Paragraph, Paragraph]) -> None:
    """A clause that was added, removed or moved with all that stands under it is one change."""
    first: _Entry | None = None
    for entry, left in order:
        if left:
            first = None
        elif first and _belongs(entry, first, following):
            joint = Part("same" if entry.moved else "changed", "\n" if entry.old else "", "\n" if entry.new else "")
            first.parts = joined((*first.parts, joint, *entry.parts))
            first.old, first.new, entry.absorbed = first.old + entry.old, first.new + entry.new, True
        else:
            first = entry


def _belongs(entry: _Entry, first: _Entry, following: dict[Paragraph, Paragraph]) -> bool:
    if entry.kind != first.kind or entry.kind not in ("added", "removed", "moved"):
        return False
    head, more = first.new or first.old, entry.new or entry.old
    if sum(len(paragraph.text) for paragraph in (*head, *more)) > _LONGEST_CHANGE:
        return False
    if entry.moved and following.get(first.old[-1]) is not entry.old[0]:
        return False
    return head[0].lines[0] in more[0].lines[0].ancestors


def _columns(paragraphs: Sequence[Paragraph]) -> set[str]:
    return {cell.heading for paragraph in paragraphs for cell in paragraph.lines[0].block.cells if cell.heading}


def _numbers(entries: Sequence[_Entry]) -> Numbers:
    return {(part.old, part.new) for entry in entries for part in entry.parts if part.kind == "renumbered"}


def _row(entry: _Entry, documents: tuple[Document, Document], numbers: Numbers, move: int) -> Row:
    kind, parts = entry.kind, entry.parts
    old = _side(documents[0], entry.old, [part.old for part in parts], entry, 1)
    new = _side(documents[1], entry.new, [part.new for part in parts], entry, 1 + len(old.citations if old else ()))
    concerns = concerns_of(parts, numbers, documents[1].card.language) if old and new and entry.edited else ()
    return Row(kind, old, new, parts, concerns, move)


def _side(document: Document, paragraphs: list[Paragraph], texts: list[str], entry: _Entry, first: int) -> Side | None:
    if not paragraphs:
        return None
    spans = pairwise(accumulate(map(len, texts), initial=0))
    differing = [span for span, part in zip(spans, entry.parts, strict=True) if entry.moved or part.kind == "changed"]
    citations = cited(document, paragraphs, differing, first) if entry.kind in CHANGES else []
    heading = len(paragraphs) == 1 and paragraphs[0].lines[0].is_heading
    page = citations[0].place if citations else ""
    pageless = document.pages == 1 and page == "page 1"
    return Side(place_of(paragraphs[0]), heading, tuple(citations), "" if pageless else page)


def _trace(moved: Row) -> Row:
    return Row("left", moved.old, moved.new, moved.parts, (), moved.move)
