"""What the chat model has read while a question was being typed, and how the question's extracts go on from there.

A model can only go back to a point and read on. So what it has read keeps its place, and what it lacks comes after.
"""

from dataclasses import dataclass

from engine.evidence.provision import paragraph_of, provision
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

    def going_on(self, tools: Tools, wanted: Extracts, room: float, always: float = 0) -> "Ahead":
        """With the most needed of what it lacks: so many letters, and whatever lies in the first `always` of all."""
        known, used = {line.place for one in self.paragraphs for line in one}, 0
        order = {line.place: at for at, line in enumerate(wanted.lines)}
        added = dict[tuple[str, int, int], dict[tuple[str, int, int], Evidence]]()
        for line in wanted.by_need:
            if line.place not in known and (room > 0 or used < always):
                # What a sentence leans on is read with it, even if that is for the second time.
                leaned_on = (one for one in provision(tools, line, False).core if one.place in order)
                added.setdefault(paragraph_of(tools, line), {}).update({one.place: one for one in (*leaned_on, line)})
                room -= size([line])
            used += size([line])
        paragraphs = (tuple(line for _, line in sorted(one.items())) for one in added.values())
        return Ahead((*self.paragraphs, *sorted(paragraphs, key=lambda one: order[one[0].place])), self.closed)

    def completed(self, tools: Tools, wanted: Extracts, closed: bool) -> Extracts:
        """For the question as it was sent. Someone is waiting, so what has been read stands in for the less needed."""
        if not (kept := self.kept_for(wanted, closed)).paragraphs:
            return wanted
        whole = size(wanted.lines)
        return kept.going_on(tools, wanted, _FILL * whole - sum(map(size, kept.paragraphs)), _ALWAYS * whole).extracts
