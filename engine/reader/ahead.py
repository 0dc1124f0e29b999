"""What the chat model has read while a question was being typed, and how the question's extracts go on from there.

A model can only go back to a point and read on. So what it has read keeps its place, and what it lacks comes after.
"""

from dataclasses import dataclass

from engine.evidence.provision import paragraph_of
from engine.evidence.units import Evidence
from engine.reader.extracts import Extracts, in_this_order, size
from engine.search.tools import Tools

Paragraph = tuple[Evidence, ...]

# Shares of the extracts' size.
_ALWAYS = 0.3  # The most needed, which is read however much else has been.
_FILL = 0.6  # What is read in all, at least.
_ASTRAY = 1.0  # What may stay although the question no longer calls for it.


@dataclass(frozen=True)
class Ahead:
    """It holds no word of the question."""

    paragraphs: tuple[Paragraph, ...] = ()
    closed: bool = False  # They were read under the instructions for a yes or a no.

    @property
    def extracts(self) -> Extracts:
        return in_this_order([line for one in self.paragraphs for line in one])

    def kept_for(self, wanted: Extracts, closed: bool) -> "Ahead":
        """As far as it serves these extracts. Nothing stays of a document that they do not draw on."""
        places, documents, astray = {line.place for line in wanted.lines}, wanted.documents, 0
        kept = list[Paragraph]()
        for one in self.paragraphs if closed == self.closed else ():
            astray += size(line for line in one if line.place not in places)
            if one[0].document not in documents or astray > _ASTRAY * size(wanted.lines):
                break
            kept.append(one)
        while kept and places.isdisjoint(line.place for line in kept[-1]):
            kept.pop()
        return Ahead(tuple(kept), closed)

    def lacks(self, tools: Tools, wanted: Extracts, at_once: bool = False) -> list[Paragraph]:
        """The most needed first. `at_once`: someone is waiting, so what has been read stands in for the less needed."""
        known, whole = {line.place for one in self.paragraphs for line in one}, size(wanted.lines)
        paragraphs, needed, used = dict[tuple[str, int, int], list[Evidence]](), set(), 0
        room = _FILL * whole - sum(map(size, self.paragraphs))
        for line in wanted.by_need:
            key = paragraph_of(tools, line)
            if not at_once or used < _ALWAYS * whole or line.place in known or room > 0:
                paragraphs.setdefault(key, []).append(line)
                if line.place not in known:
                    needed.add(key)
                    room -= size([line])
            used += size([line])
        # A sentence is never read apart from its paragraph, even if some of that has to be read twice.
        return [tuple(sorted(lines, key=lambda one: one.place)) for key, lines in paragraphs.items() if key in needed]

    def then(self, paragraphs: list[Paragraph]) -> "Ahead":
        return Ahead((*self.paragraphs, *paragraphs), self.closed)

    def completed(self, tools: Tools, wanted: Extracts, closed: bool) -> Extracts:
        """What is read for the question as it was sent."""
        if not (kept := self.kept_for(wanted, closed)).paragraphs:
            return wanted
        order = {line.place: at for at, line in enumerate(wanted.lines)}
        return kept.then(sorted(kept.lacks(tools, wanted, True), key=lambda one: order[one[0].place])).extracts
