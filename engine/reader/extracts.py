"""What the model is given to read: whole provisions, under the name, date and parties of their document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import PurePath

from engine.evidence.provision import line_of, outline_of, provision
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, sentences_in
from engine.library.records import Document
from engine.matter.amendments import Amendments, amends
from engine.parsing.outline import mark_of
from engine.parsing.preamble import dated_line
from engine.search.rank import relevance
from engine.search.tools import Tools
from engine.search.understand import Query
from engine.text.language import width
from engine.text.terms import WORD, content_terms

Stretch = tuple[Evidence, ...]

WIDTH_OF_A_TOKEN = 4.5  # Letters. Estimating spares the wait for the model to load.
_READ_WHOLE = 2  # Passages. Of the later ones, only the provision around the best sentence is read.
_LINES_AROUND = 5
_GAP = 60  # Characters left out, such as a title or a page's number, across which a stretch goes on.
_FAR_BEHIND = 9.0  # Of the sentences' scores. A passage whose best is this far behind only distracts.
_TERM = 30  # Characters at the start of a definition, where its term stands.
_LONGEST_SHARE = 0.5  # Of the room. Of a longer list, the lead-in and the item that matched come first.
_CAPTION_CHARACTERS = 100  # A longer one, repeated for every row, costs more time than it gives sense.
_MOST_PARTIES, _OPENING_LINES = 4, 20


@dataclass(frozen=True)
class Extracts:
    lines: tuple[Evidence, ...]  # Sentences and rows, as they are read.
    text: str
    stretches: tuple[Stretch, ...] = ()  # The same lines, in runs that are unbroken in their document.

    @property
    def documents(self) -> list[Document]:
        return list({line.document.id: line.document for line in self.lines}.values())


def extracts_for(
    tools: Tools,
    query: Query,
    passages: Sequence[Sequence[Evidence]],
    tokens: int,
    first: Sequence[Evidence] = (),
    linked: Sequence[Evidence] = (),
) -> Extracts:
    """`passages` come best first. `first` is read whatever else is, and `linked` is what another search has found."""
    room, chosen, ranks = tokens * WIDTH_OF_A_TOKEN, list[Evidence](), list[float]()
    worthy, amendments = _by_worth(tools, query, passages, linked, room), Amendments(tools)
    for rank, stretch in (*((0, [line]) for line in first), *worthy):
        group = amendments.in_force(stretch, query.scope)
        new = [line for at, line in enumerate(group) if not any(_overlap(line, one) for one in (*chosen, *group[:at]))]
        new = [line for line in new if not chosen or _says_something(line)]
        if new and (not chosen or size(new) <= room):
            chosen, ranks, room = chosen + new, ranks + [rank] * len(new), room - size(new)
    return laid_out(chosen, ranks)


def laid_out(lines: Sequence[Evidence], ranks: Sequence[float] = ()) -> Extracts:
    """Each stretch keeps its order. The best comes last, since a small model heeds most what it has just read."""
    rank = {line.place: one for line, one in zip(lines, ranks, strict=False)}
    stretches: list[list[Evidence]] = []
    for line in sorted(lines, key=lambda line: line.place):
        if stretches and _goes_on(stretches[-1][-1], line):
            stretches[-1].append(line)
        else:
            stretches.append([line])
    stretches.sort(key=lambda stretch: -min(rank.get(line.place, 0) for line in stretch))
    extracts = in_this_order([line for stretch in stretches for line in stretch])
    return replace(extracts, stretches=tuple(map(tuple, stretches)))


def in_this_order(ordered: Sequence[Evidence]) -> Extracts:
    parts = []
    documents = list({line.document.id: line.document for line in ordered}.values())
    introductions = {
        one.id: _introduction(one, [other for other in documents if amends(one, other)]) for one in documents
    }
    for key, group in groupby(ordered, lambda line: line.document.id):
        own = list(group)
        parts.append("\n".join((introductions.pop(key, f"Document: {_name(own[0].document)}"), *_paragraphs(own))))
    return Extracts(tuple({line.place: line for line in ordered}.values()), "\n\n".join(parts))


def with_openings(tools: Tools, extracts: Extracts) -> Extracts:
    """The model also reads each document's date and parties, so the lines that give those can be cited."""
    found = []
    for one in extracts.documents:
        outline = tools.open_documents.get(tools.library, one).outline
        dated = dated_line(list(tools.library.pages(one.id)), one.card)
        lines = [*outline.lines[:_OPENING_LINES], dated and outline.line_at(dated.page.number, dated.start)]
        found += [item for line in filter(None, lines) for item in sentences_in(one, line)]
    return replace(extracts, lines=(*extracts.lines, *screened(found, tools.runtimes)[0]))


def _goes_on(before: Evidence, line: Evidence) -> bool:
    pages = line.page.number - before.page.number
    gap = line.start - before.end + (len(before.page.text) if pages else 0)
    return line.document.id == before.document.id and pages <= 1 and gap <= _GAP


def size(lines: Iterable[Evidence]) -> int:
    """In letters, of which a digit costs two."""
    return sum(width(line.text) + sum(map(str.isdigit, line.text)) + 1 for line in lines)


def _by_worth(
    tools: Tools, query: Query, passages: Sequence[Sequence[Evidence]], linked: Sequence[Evidence], room: float
) -> Iterator[tuple[float, Sequence[Evidence]]]:
    """Stretches that are read whole or not at all, the most needed first, each with the rank of its passage."""
    asked, scored = set(content_terms(query.focus, query.language)), _best_of_each(tools, query, passages)
    floor = max(score for _, score in scored) - _FAR_BEHIND
    ranked = sorted(zip(scored, passages, strict=True), key=lambda pair: -pair[0][1])
    near = [(anchor, passage) for (anchor, score), passage in ranked if score >= floor or passage is passages[0]]
    provisions = [provision(tools, anchor, qualified=at < _READ_WHOLE) for at, (anchor, _) in enumerate(near)]
    # Breadth comes before depth: no care around the best passage helps if the answer stands in the fifth.
    for at, found in enumerate(provisions):
        listed = [*found.core, *found.items]
        yield at, listed if size(listed) <= _LONGEST_SHARE * room / (1 + at) else [*found.core, found.matched]
        if not at:
            yield from ((at, [line]) for line in (*found.limits, *near[0][1]))
        if at == min(1, len(near) - 1):
            yield from ((at + 0.5, [line]) for line in linked)
    for at, (found, (anchor, passage)) in enumerate(zip(provisions[:_READ_WHOLE], near, strict=False)):
        yield from ((at, [line]) for line in (*found.limits, *passage, *_around(tools, anchor, 0)))
    defined = provisions[0].definitions
    yield len(near), [one for one in defined if asked & set(content_terms(one.words[:_TERM], query.language))]
    yield from ((0, [line]) for line in _around(tools, near[0][0], _LINES_AROUND))


def _best_of_each(tools: Tools, query: Query, passages: Sequence[Sequence[Evidence]]) -> list[tuple[Evidence, float]]:
    lines = [line for passage in passages for line in passage]
    multilingual = query.language != "en" or lines[0].document.card.language != "en"
    logits = relevance(tools, query, [line.full_text for line in lines], [e.document for e in lines], multilingual)
    scores = {line.place: line.score + logit for line, logit in zip(lines, logits or [0.0] * len(lines), strict=True)}
    best = [max(passage, key=lambda line: scores[line.place]) for passage in passages]
    return [(line, scores[line.place]) for line in best]


def _around(tools: Tools, anchor: Evidence, reach: int) -> list[Evidence]:
    """Its own paragraph, and so many lines of its section on either side. The nearest come first."""
    if not (line := line_of(tools, anchor)):
        return []
    outline = outline_of(tools, anchor)
    section = next(
        (one for one in (line, *line.ancestors) if one.is_heading or one.title or one.style == "clause"), None
    )
    near = [one for one in (outline.under(section) if section else outline.lines) if abs(one.at - line.at) <= reach]
    lines = sorted({*near, *outline.paragraph(line)}, key=lambda one: one.at)
    found = [item for one in lines if not one.is_heading for item in sentences_in(anchor.document, one)]
    middle = sum(item.place <= anchor.place for item in found) - 1
    nearest = sorted(enumerate(found), key=lambda pair: abs(pair[0] - middle - 0.25))[: 2 * _LINES_AROUND]
    return screened([item for _, item in nearest], tools.runtimes)[0]


def _says_something(line: Evidence) -> bool:
    """A heading is shown with the lines under it, and a page's number is not shown."""
    worded = any(map(str.isalpha, line.words))
    return (worded or len(WORD.findall(line.text)) > 1) if line.row else worded and not line.is_heading


def _overlap(a: Evidence, b: Evidence) -> bool:
    return a.place[:2] == b.place[:2] and a.start < b.end and b.start < a.end


def _introduction(document: Document, amended: Sequence[Document]) -> str:
    card = document.card
    facts = [f"dated {card.date}"] * bool(card.date) + [f"amends {_name(one)}" for one in amended[:1]]
    facts += [f"“{term}” is {name}" for term, name in card.parties[:_MOST_PARTIES] if term.lower() not in name.lower()]
    return f"Document: {_name(document)}" + (f" ({'; '.join(facts)})" if facts else "")


def _name(document: Document) -> str:
    return " ".join(document.name.removesuffix(PurePath(document.file).suffix).replace("_", " ").split())[
        :_CAPTION_CHARACTERS
    ]


def _paragraphs(lines: Sequence[Evidence]) -> list[str]:
    """One line of text for each paragraph or row, under its heading. A list is one with its lead-in, so that a model
    which copies out the line that decides does not take one condition for all."""
    found: list[str] = []
    shown, listing = "", False
    for _, group in groupby(lines, lambda line: (line.page.number, line.page.block_at(line.start))):
        first, *rest = group
        heading = first.heading.rpartition(" › ")[2][-_CAPTION_CHARACTERS:]
        heading = "" if heading.casefold() in _name(first.document).casefold() else heading
        listing = bool(found and mark_of(first.text)) and heading == shown and (listing or found[-1].endswith(":"))
        if heading and heading != shown and not first.text.startswith(heading):
            found.append(f"[{heading}]")
        shown = heading
        known = any(first.context and first.context in line.text for line in lines)
        context = "" if known or (first.row and len(first.context) > _CAPTION_CHARACTERS) else first.context
        parts = [context, first.text]
        for before, line in zip((first, *rest), rest, strict=False):
            parts += ["…"] * (line.start > before.end + 2 or line.start < before.start) + [line.text]
        found.append(" ".join(" ".join([found.pop(), *parts] if listing else parts).split()))
    return found
