"""A contract as amended: which documents change it, and what they have made of some lines of it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from weakref import WeakKeyDictionary

import regex

from engine.evidence.screening import screened
from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.matter.instructions import Change
from engine.matter.placing import applied, located
from engine.parsing.outline import Outline
from engine.parsing.pages import Card
from engine.records import Citation
from engine.search.tools import Tools
from engine.text.dates import dates_in
from engine.text.figures import figures_in
from engine.text.terms import WORD, content_terms

Cited = Evidence | Citation
_AMENDING = regex.compile(
    r"(?i)(?:(?<=^.{0,300})|(?<=\bthis (?:\w+ )?))\b(?:amendment|addendum|variation|modification|supplement|codicil"
    r"|side letter)\b|\b(?:to|hereby) (?:amend(?:ed)?|vary)\b(?! and restate)"
)
_DELETED = "Deleted by an amendment, and no longer applies:"
_IN_PART = "As it stood before an amendment took part of it out:"
_NEAREST = 3  # Sentences of the new wording that are read for one of the old.
# Kept by the contract's outline, so that it is dropped when the contract is closed or anything is erased.
_WORKED_OUT: WeakKeyDictionary[Outline, tuple[list[Document], list[Change]]] = WeakKeyDictionary()
_DECLARED: WeakKeyDictionary[Card, bool] = WeakKeyDictionary()


class Amendments:
    """For one answer or table."""

    def __init__(self, tools: Tools) -> None:
        self._tools, self._documents = tools, tools.library.searchable()
        self._later, self.around = list(filter(is_amendment, self._documents.values())), cache(self._around)

    def of(self, line: Cited, scope: Collection[str] | None = None) -> list[Change]:
        """What changes the line or may touch it, and what changes those changes. The earliest first."""
        found = list[Change]()
        for change in self.around(_span(line)[0]):
            if overlap(change.old, [line, *(quote for one in found if one.placed for quote in one.quotes)]):
                found.append(change)
        return [one for one in found if scope is None or one.quotes[0].document.id in scope]

    def gone(self, line: Cited, scope: Collection[str] | None = None) -> Change | None:
        return next((one for one in self.of(line, scope) if one.place.itself and overlap(one.old, [line])), None)

    def doubt(self, evidence: Sequence[Cited], scope: Collection[str] | None) -> str:
        """Why the lines may not be in force. Empty if they are, or if all that changes them is among them."""
        for change in (one for line in evidence for one in self.of(line)[::-1] if not overlap(one.quotes, evidence)):
            if scope is not None and change.quotes[0].document.id not in scope:
                return "A document that is not among those chosen may change this. Ask again in the whole library."
            return f"{change.text}, {'on which this rests' if change.placed else 'and which may change this'}."
        return ""

    def in_force(self, lines: Sequence[Evidence], scope: Collection[str] | None) -> list[Evidence]:
        """The lines as they now read, with what changed them. A deleted one is kept, and says that it is deleted."""
        found = []
        for line in lines:
            changes, gone = self.of(line, scope), self.gone(line, scope)
            for old, new in (one.words for one in changes if one.words):
                line = replace(line, text=line.text.replace(old, new))
            if any(one.placed and one.kind in ("replace", "delete") and not one.words for one in changes):
                line = replace(line, context=_DELETED if gone else _IN_PART)
            found += [line] * (not gone or gone.kind == "delete")
            found += [quote for one in changes for quote in self.wording(one, line.text)]
        return found

    def wording(self, change: Change, about: str) -> list[Evidence]:
        """The instruction, and those sentences of its wording that are nearest to some text and still stand."""
        wanted = set(content_terms(about, "en"))
        said, new = ([one.quote for one in part if not self.gone(one.quote)] for part in (change.said, change.new))
        new.sort(key=lambda one: -len(wanted & set(content_terms(one.text, "en"))))
        quotes = [*said, *new[:_NEAREST]] if new or not change.new else []
        return screened(sorted(quotes, key=lambda one: one.place), self._tools.runtimes)[0]

    def _around(self, key: str) -> list[Change]:
        """Every instruction in the families of this document, in the order in which they were given."""
        everyone, found = self._documents.values(), []
        for root in _roots(self._documents[key], everyone) if key in self._documents else ():
            later = [one for one in self._later if amends(one, root) and root in _roots(one, everyone)]
            if not (later or is_amendment(root)):
                continue
            family = [root, *sorted(later, key=_turn)]
            if (known := _WORKED_OUT.get(outline := self._outline(root))) is None or known[0] != family:
                texts = [located(one, self._outline(one)) for one in family]
                known = _WORKED_OUT[outline] = family, applied(texts, is_amendment(root))
            found += known[1]
        return found

    def _outline(self, document: Document) -> Outline:
        return self._tools.open_documents.get(self._tools.library, document).outline


def overlap(ours: Sequence[Cited], theirs: Sequence[Cited]) -> bool:
    return any(a[:2] == b[:2] and a[2] < b[3] and b[2] < a[3] for b in map(_span, theirs) for a in map(_span, ours))


def _span(one: Cited) -> tuple[str, int, int, int]:
    return (*one.place, one.end) if isinstance(one, Evidence) else (one.document_id, one.page, one.start, one.end)


def is_amendment(document: Document) -> bool:
    if document.amends is not None:  # A person has said.
        return bool(document.amends)
    if (card := document.card) not in _DECLARED:
        _DECLARED[card] = bool(_AMENDING.search(card.title) or _AMENDING.search(card.opening))
    return _DECLARED[card]


def amends(other: Document, document: Document) -> bool:
    return _ties(other, document) > 0


def _roots(document: Document, everyone: Collection[Document]) -> list[Document]:
    """The contracts that it is most closely tied to, or else the first of its chain, which may be itself."""
    ties = {one: count for one in everyone if (count := _ties(document, one))} if is_amendment(document) else {}
    contracts = {one: count for one, count in ties.items() if not is_amendment(one)}
    return [one for one in contracts if ties[one] == max(contracts.values())] or [min((document, *ties), key=_turn)]


def _ties(other: Document, document: Document) -> int:
    """How much of the document's parties, title and date the other gives. None, unless it is a later amendment."""
    if other.id == document.id or not is_amendment(other):
        return 0
    if other.amends is not None:
        return int(document.id in other.amends)
    card, opening = document.card, other.card.opening.casefold()
    ours, theirs = (
        {first for _, name in one.card.parties for first in WORD.findall(name.casefold())[:1]}
        for one in (document, other)
    )
    ours |= {name.casefold().split()[0] for name in card.names[:2] if len(ours) < 2}  # Its preamble was not understood.
    shared = max(sum(name in opening for name in ours), sum(name in card.opening.casefold() for name in theirs))
    days = ("-".join(f"{part:02}" for part in day if part) for one in dates_in(opening, "en") for day in one.readings)
    titled, dated = len(card.title) > 8 and card.title.casefold() in opening, shared > 0 and card.date in days
    later = _turn(other) > _turn(document) if is_amendment(document) else not "" < other.card.date < card.date
    return later * ((shared > 1) + dated + (titled and (shared > 1 or dated or shared >= len(ours))))


def _turn(document: Document) -> tuple[float, str]:
    """An amendment's number comes before its date, which is easily taken from the contract that it names."""
    return number_in(document.card.opening) or 1, document.card.date


def number_in(text: str) -> float | None:
    """Of "the second amendment" or "Amendment No. 2"."""
    near = text[max(0, found.start() - 9) : found.end() + 10] if (found := _AMENDING.search(text)) else ""
    return next((one.number for one in figures_in(near, "en") if one.number in range(1, 40) and not one.dates), None)
