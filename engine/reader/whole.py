"""Documents that are read through, and not searched."""

from collections.abc import Iterable
from dataclasses import replace

from engine.evidence.units import Evidence, sentences_in
from engine.library.records import Document
from engine.parsing.turns import name_in
from engine.reader.extracts import size
from engine.search.places import Place
from engine.search.tools import Tools

AT_ONCE = 5  # Times an answer's extracts. Given less at a time, a model cannot tell what matters from what does not.


def text_of(tools: Tools, document: Document, place: Place | None = None) -> list[Evidence]:
    """A speaker takes the heading's place, so that a stretch which begins inside a speech says whose it is."""
    outline, found = tools.open_documents.get(tools.library, document).outline, list[Evidence]()
    for line in place.lines(outline) if place else outline.lines:
        speaker = (first := outline.paragraph(line)[0]).block.speaker or name_in(first.text)
        found += [replace(one, heading=speaker or one.heading) for one in sentences_in(document, line)]
    return [one for one in found if one.row or any(map(str.isalpha, one.words))]


def author_of(document: Document) -> str:
    return next((name for role, name in document.parties if role == "From"), "").partition(" <")[0]


def described(document: Document) -> str:
    """From its name or its header, and not from what it says."""
    if not document.card.mail:
        return document.name
    people = " ".join(f"{role.lower()} {name.partition(' <')[0]}" for role, name in document.parties[:2])
    return f"Message {people}" + f", “{document.card.title}”" * bool(document.card.title)


def if_short(tools: Tools, documents: Iterable[Document], room: float) -> list[Evidence]:
    """All their text, or none if it has more letters than that."""
    found = list[Evidence]()
    for document in documents:
        if size(found := found + text_of(tools, document)) > room:
            return []
    return found
