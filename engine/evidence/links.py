"""What the first passage names is looked up, for the part of the question that it leaves open."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.evidence.gather import Gathered
from engine.library.records import Hit
from engine.search.rank import Ranked
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.text.names import names_in
from engine.text.terms import content_terms

_STARTS, _NAMES_SEARCHED, _HITS = 2, 10, 16
_SAME_TEMPLATE = 0.6  # The share of the shorter passage's words that the other has too.
_RANKED = 0.4  # For the first of the first search, against the share of the question that both passages hold.


@dataclass(frozen=True)
class Place:
    hit: Hit
    title: str  # Its heading, or else its document's.
    rank: int | None  # In the first search.

    @property
    def key(self) -> tuple[str, int]:
        return self.hit.document_id, self.hit.ordinal

    @cached_property
    def subject(self) -> str:
        return re.sub(r"\(.*?\)", "", self.title.rpartition(" › ")[2]).strip()

    @cached_property
    def text(self) -> str:
        return f"{self.title}\n{self.hit.passage.text}"

    @cached_property
    def terms(self) -> set[str]:
        return set(content_terms(self.text, "en"))

    def mentions(self, name: str) -> bool:
        """A title of several words loses its capital in the middle of a sentence."""
        return name in self.text or (" " in name and name.casefold() in self.text.casefold())

    def is_about(self, name: str) -> bool:
        """Whether the name makes up much of its title. "Works" is not what "Works on the north road" is about."""
        ours, theirs = (len(content_terms(words, "en")) for words in (self.subject, name))
        return name in self.subject and 2 * theirs > ours - (" " in name)


def links(tools: Tools, gathered: Gathered, ranked: Sequence[Ranked], trace: Trace) -> list[Hit]:
    """The likeliest second passages. It takes no model, and no search if one passage has all the question's terms."""
    query = gathered.query
    asked = set(content_terms(query.text, "en"))
    if query.language != "en" or query.story or gathered.located or gathered.multilingual or not ranked:
        return []
    places = {(item.hit.document_id, item.hit.ordinal): _place(item.hit, trace, at) for at, item in enumerate(ranked)}
    best = list(places.values())
    if any(asked <= place.terms for place in best[:_STARTS]):
        return []
    found: dict[tuple[str, int], float] = {}
    for first in (place for place in best[:_STARTS] if not place.hit.passage.table):
        still_open = asked - first.terms
        for at, name in enumerate(_names(first, asked)):
            wanted = [*content_terms(name, "en"), *still_open]
            hits = tools.library.index.keyword(wanted, _HITS, query.scope) if at < _NAMES_SEARCHED else []
            for hit in (hit for hit in hits if hit.document_id in trace.documents):
                places.setdefault((hit.document_id, hit.ordinal), _place(hit, trace))
            for second in (one for one in places.values() if one.mentions(name) and _apart(first.hit, one.hit)):
                headed = second.is_about(name) or (first.is_about(name) and still_open & second.terms)
                if headed and not (second.hit.passage.table or _same_template(name, first, second)):
                    held = len(asked & (first.terms | second.terms)) / len(asked)
                    found.setdefault(second.key, held + (0 if second.rank is None else _RANKED / (1 + second.rank)))
    return [places[key].hit for key in sorted(found, key=found.__getitem__, reverse=True)]


def _place(hit: Hit, trace: Trace, rank: int | None = None) -> Place:
    return Place(hit, hit.passage.heading or trace.documents[hit.document_id].card.title, rank)


def _names(place: Place, asked: set[str]) -> list[str]:
    """The passage's own subject, and then its names: first those on the lines that have most of the question."""
    lines = place.hit.passage.text.split(". ")
    lines.sort(key=lambda line: -len(asked.intersection(content_terms(line, "en"))))
    own = [place.subject] * (" " in place.subject) + names_in(f"- a {place.title}", "en")[:1]
    return list(dict.fromkeys([*own, *(name for line in lines for name in names_in(line, "en", opening=True))]))


def _apart(first: Hit, second: Hit) -> bool:
    return first.document_id != second.document_id or abs(first.ordinal - second.ordinal) > 1


def _same_template(name: str, first: Place, second: Place) -> bool:
    """Records of one form share their headings and labels, and say nothing of each other unless one names the other."""
    ours, theirs = ({term for term in place.terms if term.isalpha()} for place in (first, second))
    alike = len(ours & theirs) >= _SAME_TEMPLATE * min(len(ours), len(theirs))
    alike = alike and first.is_about(name) == second.is_about(name)
    return alike or (first.title == second.title != "" and first.hit.document_id != second.hit.document_id)
