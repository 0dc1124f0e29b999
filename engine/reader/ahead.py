"""What the chat model has read while a question was being typed, and how the question's extracts go on from there.

A model can only go back to a point and read on. So what it has read keeps its place, and what it lacks comes after.
It still gets all of the question's own extracts, each stretch in one piece: with less, it answers less well.
"""

from dataclasses import dataclass

from engine.reader.extracts import Extracts, Stretch, in_this_order, size

_ASTRAY = 0.3  # What may stay although the question no longer calls for it, as a share of the extracts' size.


@dataclass(frozen=True)
class Ahead:
    """It holds no word of the question."""

    stretches: tuple[Stretch, ...] = ()
    closed: bool = False  # They were read under the instructions for a yes or a no.

    @property
    def extracts(self) -> Extracts:
        return in_this_order([line for one in self.stretches for line in one])

    def kept_for(self, wanted: Extracts, closed: bool) -> "Ahead":
        """As far as it serves these extracts. Nothing stays of a document that they do not draw on."""
        documents, astray, useful = wanted.documents, 0, 0
        for count, one in enumerate(self.stretches if closed == self.closed else (), 1):
            served = {line.place for other in wanted.stretches if _holds(one, other) for line in other}
            astray += size(line for line in one if line.place not in served)
            if one[0].document not in documents or astray > _ASTRAY * size(wanted.lines):
                break
            useful = count if served else useful
        return Ahead(self.stretches[:useful], closed)

    def going_on(self, wanted: Extracts) -> "Ahead":
        """With the best stretch that it lacks, which is the likeliest to be wanted still when the question is whole."""
        return Ahead((*self.stretches, *self._lacking(wanted)[-1:]), self.closed)

    def completed(self, wanted: Extracts, closed: bool) -> Extracts:
        """For the question as it was sent."""
        if not (kept := self.kept_for(wanted, closed)).stretches:
            return wanted
        return Ahead((*kept.stretches, *kept._lacking(wanted))).extracts

    def _lacking(self, wanted: Extracts) -> list[Stretch]:
        return [one for one in wanted.stretches if not any(_holds(read, one) for read in self.stretches)]


def _holds(read: Stretch, wanted: Stretch) -> bool:
    return {line.place for line in read} >= {line.place for line in wanted}
