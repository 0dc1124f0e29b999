"""What a later document says in place of a quoted clause."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.evidence.provision import provision
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, evidence_in
from engine.library.records import Document
from engine.parsing.outline import references_in
from engine.records import Citation
from engine.search.tools import Tools
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.figures import figures_in
from engine.text.terms import content_terms, terms

_AMENDING = re.compile(r"(?i)\b(?:amendment|addendum|variation|modification|supplement|codicil|side letter)\b")
_QUOTED = re.compile(r'(?<!\S)["“]([^"”]*[a-z\d] [a-z\d][^"”]*)["”]')  # Not a defined term.
_HEAD_CHARACTERS = 300  # Of its opening, where a document says what it is.
_PASSAGES = 6
_SHARED, _FEWEST_SHARED = 0.4, 3  # Of the shorter sentence's own words, by which two are on one matter.


@dataclass(frozen=True)
class Change:
    quotes: tuple[Evidence, ...]  # The later provision.
    sure: bool  # It names the clause, quotes from it or has a figure in place of its own, and not only its words.

    @property
    def document(self) -> Document:
        return self.quotes[0].document

    @property
    def text(self) -> str:
        document = self.document
        dated = f" ({document.card.date})" if document.card.date else ""
        return f"{document.file}{dated} later says: “{' '.join(' '.join(one.words for one in self.quotes).split())}”"


class Amendments:
    """For one answer or table."""

    def __init__(self, tools: Tools) -> None:
        self._tools, self._documents = tools, tools.library.searchable()
        self._later: dict[str, list[str]] = {}

    def of(self, citation: Citation) -> list[Change]:
        """The latest first."""
        key = citation.document_id
        if (document := self._documents.get(key)) is None:
            return []
        if key not in self._later:
            self._later[key] = [other.id for other in self._documents.values() if amends(other, document)]
        if not self._later[key]:
            return []
        about = sorted(self._about(document, citation), key=lambda pair: pair[1])
        changes = (Change(provision(self._tools, item, qualified=False).quotes, sure) for item, sure in about)
        found = {change.quotes[0].place: change for change in changes if change.quotes}
        return sorted(found.values(), key=lambda change: change.document.card.date, reverse=True)

    def _about(self, document: Document, citation: Citation) -> Iterator[tuple[Evidence, bool]]:
        """Sentences that name the clause by its number, quote from it, or have its words."""
        tools, language = self._tools, document.card.language
        line = tools.open_documents.get(tools.library, document).outline.line_at(citation.page, citation.start)
        numbers = {one.number for one in (line, *line.ancestors) if one.number} if line else set()
        own, wording = _own_words(citation.quote, document), " ".join(citation.quote.split())
        kinds = _kinds_of_figure(citation.quote, language)
        wanted = [*terms(" ".join(numbers), language), *own]
        for hit in tools.library.index.keyword(wanted, _PASSAGES, self._later[document.id]) if wanted else ():
            page = tools.library.page(hit.document_id, hit.passage.page)
            for item in evidence_in(self._documents[hit.document_id], page, hit.passage):
                named = {number.partition("(")[0] for number in references_in(item.text)}
                theirs = _own_words(item.text, document)
                alike = len(own & theirs) >= max(_FEWEST_SHARED, _SHARED * min(len(own), len(theirs)))
                quotes_it = any(phrase in wording for phrase in _QUOTED.findall(item.text)) and not (named and numbers)
                if (named & numbers or alike or quotes_it) and not is_preamble(item):
                    sure = bool(named & numbers or quotes_it or kinds & _kinds_of_figure(item.words, language))
                    yield from ((one, sure) for one in screened([item], tools.runtimes)[0])


def _kinds_of_figure(text: str, language: str) -> set[str]:
    return {figure.kind for figure in figures_in(text, language) if (figure.unit or figure.dates) and not figure.weak}


def is_amendment(document: Document) -> bool:
    return bool(_AMENDING.search(f"{document.card.title} {document.card.opening[:_HEAD_CHARACTERS]}"))


def amends(other: Document, document: Document) -> bool:
    """Whether the other calls itself an amendment or is dated later, and names this one's parties or its title."""
    card, theirs = document.card, other.card
    if other.id == document.id or not (theirs.date > card.date if card.date and theirs.date else is_amendment(other)):
        return False
    if not (card.date and theirs.date) and is_amendment(document):
        return False  # Nothing says which of two amendments is the later.
    if len({name for _, name in card.parties}) > 1:
        wanted = content_terms(" ".join(name for _, name in card.parties[:2]), card.language)
        same_kind = theirs.title == card.title and not is_amendment(other)  # Another deal of the same parties.
        return not same_kind and set(wanted) <= set(terms(theirs.opening, card.language))
    return bool(card.title) and card.title.casefold() in theirs.opening.casefold() and is_amendment(other)


def _own_words(text: str, document: Document) -> set[str]:
    """Without figures, which are what changes, and without what every clause has."""
    card = document.card
    idle = " ".join((card.title, *DOCUMENT_NOUNS, "party", *(word for party in card.parties for word in party)))
    found = set(content_terms(text, card.language)) - set(content_terms(idle, card.language))
    return {term for term in found if term.isalpha()}


def is_preamble(item: Evidence) -> bool:
    """It repeats the parties and their addresses, and changes nothing."""
    names = {name for _, name in item.document.card.parties[:2]}
    return item.is_heading or (len(names) > 1 and all(name in " ".join(item.text.split()) for name in names))
