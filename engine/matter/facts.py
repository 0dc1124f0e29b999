"""A document's facts, each with the line that it comes from. They are worked out by code, when asked for."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from engine.citing import LONGEST_QUOTE, citation_of
from engine.library.library import Library
from engine.library.records import RELATIONS, Document, FactName, Relation
from engine.matter.amendments import amends
from engine.parsing.pages import Page
from engine.parsing.preamble import dated_line, own_kind
from engine.records import Citation, Fact, Origin
from engine.text.sentences import sentence_spans

_OPENING_PAGES = 6
_ALIKE = 0.8  # Share of their opening words that two versions have in common.


def facts_of(library: Library, document: Document) -> list[Fact]:
    """In the order of `FACTS`. One that is not known is absent."""
    card, pages = document.card, [page for page in library.pages(document.id) if page.text]

    def fact(name: FactName, value: str, line: Citation | None, otherwise: Origin = "text", **more: str) -> Fact:
        origin = "person" if name in document.corrected else "text" if line else otherwise
        return Fact(name, value, origin, line, **more)

    def line_with(*texts: str) -> Citation | None:
        return next(filter(None, (_line_with(document, pages, text) for text in texts if text)), None)

    called, dated = own_kind(pages, card.language), dated_line(pages, card)
    heading = _line_at(document, *called[1:]) if called and called.word == card.kind else None
    facts = [
        fact("kind", document.kind, heading, "text" if card.kind else "format"),
        fact("title", card.title, line_with(card.title)),
    ]
    facts.append(fact("date", document.date, dated and _line_at(document, *dated[1:]), "text" if card.date else "path"))
    facts += [fact("parties", name, line_with(name), role=role) for name, role in _with_roles(document.parties).items()]
    for relation in RELATIONS:
        for other in related(library, document, relation):
            naming = (other.card.title, *(name for _, name in other.parties)) if relation == "amends" else ()
            line = None if relation in document.corrected else line_with(*naming, card.title)
            facts.append(fact(relation, other.name, line, document_id=other.id))
    return [one for one in facts if one.value]


def related(library: Library, document: Document, relation: Relation) -> Iterator[Document]:
    if (said := getattr(document, relation)) is not None:
        others = [one for key in said if (one := library.document(key))]
        return (
            one for one in others if not one.retired or not any(o.path == one.path for o in others if not o.retired)
        )
    test = {"amends": amends, "replies_to": _replies_to, "version_of": _is_version_of}[relation]
    return (one for one in library.searchable().values() if one.id != document.id and test(document, one))


def _replies_to(message: Document, other: Document) -> bool:
    ours, theirs = message.card.mail, other.card.mail
    return bool(ours and theirs and ours.answers and ours.answers == theirs.id)


def _is_version_of(document: Document, other: Document) -> bool:
    """Forms filled in for other people or on other days open alike too, so neither may differ."""
    ours, theirs = ((one.card.title.casefold(), {n.casefold() for _, n in one.parties}) for one in (document, other))
    dates = [one.card.date for one in (document, other) if one.card.date]
    if ours != theirs or len(set(dates)) > 1 or not (ours[1] or (ours[0] and len(dates) == 2)) or document.card.mail:
        return False
    return SequenceMatcher(None, document.card.opening.split(), other.card.opening.split(), False).ratio() >= _ALIKE


def _with_roles(parties: Sequence[tuple[str, str]]) -> dict[str, str]:
    return {name: ", ".join(role for role, its in parties if its == name and role != name) for _, name in parties}


def _line_with(document: Document, pages: Sequence[Page], text: str) -> Citation | None:
    for page in pages[:_OPENING_PAGES]:
        flat = page.text.replace("\n", " ")
        start = max(flat.find(text), 0) or (flat.lower().find(text.lower()) if len(flat.lower()) == len(flat) else -1)
        if start >= 0:
            return _line_at(document, page, start, start + len(text))
    return None


def _line_at(document: Document, page: Page, start: int, end: int) -> Citation:
    """The sentence around the words, or as much of it as a quote holds."""
    offset = page.text.rfind("\n", 0, start) + 1
    line = page.text[offset : end + len(page.text[end:].partition("\n")[0])]
    spans = [(offset + a, offset + b) for a, b in sentence_spans(line) if offset + a < end and offset + b > start]
    first, last = (spans[0][0], spans[-1][1]) if spans else (start, end)
    if last - first > LONGEST_QUOTE:
        first = max(first, page.text.rfind(" ", 0, max(0, start - LONGEST_QUOTE // 4)) + 1, start - LONGEST_QUOTE // 2)
        last = min(last, max(page.text.rfind(" ", first, first + LONGEST_QUOTE), min(end, first + LONGEST_QUOTE)))
    return citation_of(1, document, page, first, last)
