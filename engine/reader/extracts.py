"""What the model is given to read: whole provisions in their documents' order, under each document's name."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath

from engine.evidence.amendments import Amendments, amends
from engine.evidence.cite import cite
from engine.evidence.provision import line_of, outline_of, provision
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, sentences_in
from engine.library.records import Document
from engine.reading.outline import mark_of
from engine.search.rank import relevance
from engine.search.tools import Tools
from engine.search.understand import Query
from engine.text.language import width
from engine.text.terms import content_terms

_WIDTH_OF_A_TOKEN = 4.5  # Letters. Estimating spares the wait for the model to load.
_READ_WHOLE = 2  # Passages. Of the later ones, the provision around the best sentence comes first.
_LINES_AROUND = 5
_FAR_BEHIND = 9.0  # Of the sentences' scores. A passage whose best is this far behind only distracts.
_TERM = 30  # Characters at the start of a definition, where its term stands.
_LONGEST_SHARE = 0.7  # Of the room. A longer list gives its lead-in and the item that matched, and the rest if it fits.
_CAPTION_CHARACTERS = 100  # A longer one, repeated for every row, costs more time than it gives sense.
_MOST_PARTIES = 4


@dataclass(frozen=True)
class Extracts:
    lines: tuple[Evidence, ...]  # Sentences and rows, as they are read.
    text: str

    @property
    def documents(self) -> list[Document]:
        return list({line.document.id: line.document for line in self.lines}.values())


def extracts_for(
    tools: Tools, query: Query, passages: Sequence[Sequence[Evidence]], tokens: int, first: Sequence[Evidence] = ()
) -> Extracts:
    """`passages` come best first. `first` is read whatever else is."""
    room, chosen = tokens * _WIDTH_OF_A_TOKEN, list[Evidence]()
    for group in (*([line] for line in first), *_by_worth(tools, query, passages, room)):
        new = [line for at, line in enumerate(group) if not any(_overlap(line, one) for one in (*chosen, *group[:at]))]
        new = [line for line in new if not chosen or _says_something(line)]
        if new and (not chosen or size(new) <= room):
            chosen += new
            room -= size(new)
    return laid_out(chosen)


def laid_out(lines: Iterable[Evidence]) -> Extracts:
    """Documents keep the order in which they first come, but an amendment follows what it amends."""
    lines = list(lines)
    documents = list({line.document.id: line.document for line in lines}.values())
    amended = {one.id: [other for other in documents if amends(one, other)] for one in documents}
    documents.sort(key=lambda one: len(amended[one.id]))
    ordered, parts = [], []
    for document in documents:
        own = sorted((line for line in lines if line.document.id == document.id), key=lambda line: line.place)
        ordered += own
        parts.append("\n".join((_introduction(document, amended[document.id]), *_paragraphs(own))))
    return Extracts(tuple(ordered), "\n\n".join(parts))


def size(lines: Iterable[Evidence]) -> int:
    """In letters, of which a digit costs two."""
    return sum(width(line.text) + sum(map(str.isdigit, line.text)) + 1 for line in lines)


def _by_worth(
    tools: Tools, query: Query, passages: Sequence[Sequence[Evidence]], room: float
) -> Iterator[Sequence[Evidence]]:
    """Stretches that are read whole or not at all, the most needed first."""
    amendments, asked = Amendments(tools), set(content_terms(query.focus, query.language))
    scored = _best_of_each(tools, query, passages)
    floor = max(score for _, score in scored) - _FAR_BEHIND
    near = [
        (one, lines)
        for at, ((one, score), lines) in enumerate(zip(scored, passages, strict=True))
        if score >= floor or not at
    ]
    for at, (anchor, passage) in enumerate(near):
        found = provision(tools, anchor, qualified=at < _READ_WHOLE)
        listed = [*found.core, *found.items]
        yield listed if size(listed) <= _LONGEST_SHARE * room else [*found.core, anchor]
        yield found.conditions
        if at < _READ_WHOLE:
            changes = amendments.of(cite(anchor, 0))
            yield from (one.quotes for one in changes if query.scope is None or one.document.id in query.scope)
            yield from ([line] for line in passage)
        if not at:
            yield from _around(tools, anchor, 0)
            yield [one for one in found.definitions if asked & set(content_terms(one.words[:_TERM], query.language))]
    yield from ([line] for _, passage in near for line in passage)
    yield from _around(tools, near[0][0], _LINES_AROUND)


def _best_of_each(tools: Tools, query: Query, passages: Sequence[Sequence[Evidence]]) -> list[tuple[Evidence, float]]:
    lines = [line for passage in passages for line in passage]
    multilingual = query.language != "en" or lines[0].document.card.language != "en"
    logits = relevance(tools, query, [line.full_text for line in lines], [e.document for e in lines], multilingual)
    scores = {line.place: line.score + logit for line, logit in zip(lines, logits or [0.0] * len(lines), strict=True)}
    best = [max(passage, key=lambda line: scores[line.place]) for passage in passages]
    return [(line, scores[line.place]) for line in best]


def _around(tools: Tools, anchor: Evidence, reach: int) -> Iterator[list[Evidence]]:
    """Its own paragraph, and so many lines of its section on either side. The nearest come first."""
    if not (line := line_of(tools, anchor)):
        return
    outline = outline_of(tools, anchor)
    section = next((one for one in (line, *line.ancestors) if one.is_heading), None)
    near = [one for one in (outline.under(section) if section else outline.lines) if abs(one.at - line.at) <= reach]
    lines = sorted({*near, *outline.paragraph(line)}, key=lambda one: one.at)
    found = [item for one in lines if not one.is_heading for item in sentences_in(anchor.document, one)]
    middle = sum(item.place <= anchor.place for item in found) - 1
    nearest = sorted(enumerate(found), key=lambda pair: abs(pair[0] - middle - 0.25))[: 3 * _LINES_AROUND]
    yield from ([item] for item in screened([item for _, item in nearest], tools.runtimes)[0])


def _says_something(line: Evidence) -> bool:
    """A heading is shown with the lines under it, and a page's number is not shown."""
    return bool(line.row) or (any(map(str.isalpha, line.words)) and not line.is_heading)


def _overlap(a: Evidence, b: Evidence) -> bool:
    return a.place[:2] == b.place[:2] and a.start < b.end and b.start < a.end


def _introduction(document: Document, amended: Sequence[Document]) -> str:
    card = document.card
    facts = [f"dated {card.date}"] * bool(card.date) + [f"amends {_name(one)}" for one in amended[:1]]
    facts += [f"“{term}” is {name}" for term, name in card.parties[:_MOST_PARTIES] if term.lower() not in name.lower()]
    return f"Document: {_name(document)}" + (f" ({'; '.join(facts)})" if facts else "")


def _name(document: Document) -> str:
    return " ".join(PurePath(document.file).stem.replace("_", " ").split())[:_CAPTION_CHARACTERS]


def _paragraphs(lines: Sequence[Evidence]) -> list[str]:
    """One line of text for each paragraph or row, under its heading. A list is one with its lead-in, so that a model
    which copies out the line that decides does not take one condition for all."""
    found: list[str] = []
    shown, listing = "", False
    for _, group in groupby(lines, lambda line: (line.page.number, line.page.block_at(line.start))):
        first, *rest = group
        heading = first.heading.rpartition(" › ")[2][-_CAPTION_CHARACTERS:]
        heading = "" if heading.casefold() == _name(first.document).casefold() else heading
        listing = bool(found and mark_of(first.text)) and heading == shown and (listing or found[-1].endswith(":"))
        if heading and heading != shown and not first.text.startswith(heading):
            found.append(f"[{heading}]")
        shown = heading
        known = any(first.context and first.context in line.text for line in lines)
        context = "" if known or (first.row and len(first.context) > _CAPTION_CHARACTERS) else first.context
        parts = [context, first.text]
        for before, line in zip((first, *rest), rest, strict=False):
            parts += ["…"] * (line.start > before.end + 2) + [line.text]
        found.append(" ".join(" ".join([found.pop(), *parts] if listing else parts).split()))
    return found
