"""What the first passage names is looked up, for the part of the question that it leaves open."""

import math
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

_STARTS, _NAMES_SEARCHED = 2, 10
_SAME_TEMPLATE = 0.6  # The share of the shorter passage's words that the other has too.
_COMMON_NAME = 8  # A name in more passages than this joins nothing in particular, unless a passage is headed by it.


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


@dataclass(frozen=True)
class Link:
    name: str  # What both passages speak of.
    first: Place
    second: Place
    gain: float  # The share of the question that only the second holds,
    held: float  # and that which either does.
    rivals: int  # Other passages that the name could as well lead to.

    @property
    def headed(self) -> bool:
        return self.first.is_about(self.name) or self.second.is_about(self.name)

    @property
    def promise(self) -> float:
        ranked = 0 if self.second.rank is None else 0.4 / (1 + self.second.rank)
        return self.held + ranked + (0.25 if self.headed else -0.1 * math.log1p(self.rivals))


def links(tools: Tools, gathered: Gathered, ranked: Sequence[Ranked], trace: Trace) -> list[Link]:
    """The likeliest pairs of passages. It takes no model, and no search if one passage has all the question's terms."""
    query = gathered.query
    asked = set(content_terms(query.text, "en"))
    if query.language != "en" or query.story or gathered.located or gathered.multilingual or not ranked:
        return []
    places = {(item.hit.document_id, item.hit.ordinal): _place(item.hit, trace, at) for at, item in enumerate(ranked)}
    best = list(places.values())
    if any(asked <= place.terms for place in best[:_STARTS]):
        return []
    found: dict[frozenset[tuple[str, int]], Link] = {}
    for first in (place for place in best[:_STARTS] if not place.hit.passage.table):
        still_open = asked - first.terms
        for at, name in enumerate(_names(first, asked)):
            wanted = [*content_terms(name, "en"), *still_open]
            hits = tools.library.index.keyword(wanted, 2 * _COMMON_NAME, query.scope) if at < _NAMES_SEARCHED else []
            for hit in (hit for hit in hits if hit.document_id in trace.documents):
                places.setdefault((hit.document_id, hit.ordinal), _place(hit, trace))
            holders = [place for place in places.values() if place.mentions(name) and _apart(first.hit, place.hit)]
            for second in holders:
                gain, held = len(still_open & second.terms), len(asked & (first.terms | second.terms))
                link = Link(name, first, second, gain / len(asked), held / len(asked), len(holders) - 1)
                pair = frozenset({first.key, second.key})
                usable = (link.headed or len(holders) < _COMMON_NAME) and (gain or second.is_about(name))
                # What the question names itself was not learned from the first passage, and joins only by chance.
                usable = usable and (link.headed or not asked.issuperset(content_terms(name, "en")))
                usable = usable and not (second.hit.passage.table or _same_template(link))
                if usable and (pair not in found or link.headed > found[pair].headed):
                    found[pair] = link
    return sorted(found.values(), key=lambda link: -link.promise)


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


def _same_template(link: Link) -> bool:
    """Records of one form share their headings and labels, and say nothing of each other unless one names the other."""
    first, second = link.first, link.second
    ours, theirs = ({term for term in place.terms if term.isalpha()} for place in (first, second))
    alike = len(ours & theirs) >= _SAME_TEMPLATE * min(len(ours), len(theirs))
    alike = alike and first.is_about(link.name) == second.is_about(link.name)
    return alike or (first.title == second.title != "" and first.hit.document_id != second.hit.document_id)
