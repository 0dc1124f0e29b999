"""The provisions that a statement is judged against."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.check.lexicon import MODALS
from engine.evidence.provision import line_of, outline_of, provision
from engine.evidence.qualifiers import is_rule
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, sentences_in, whole_sentence
from engine.parsing.outline import Line
from engine.search.tools import Tools

_LONGEST = 900  # Characters. The entailer's time grows faster than the length, and its judgement falls.
_NEVER_LAST = MODALS | {"not", "to"}  # After these a colon would part the entailer's verb from its subject.


@dataclass(frozen=True)
class Premise:
    matched: Evidence
    quotes: tuple[Evidence, ...]  # In reading order.

    @property
    def cited(self) -> tuple[Evidence, ...]:
        """Best first."""
        return (self.matched, *(quote for quote in self.quotes if quote.place != self.matched.place))

    @property
    def text(self) -> str:
        first, *rest = (quote.words for quote in self.quotes)
        runs_on = bool(rest) and rest[0][:1].islower() and first.rstrip(":").rpartition(" ")[2] in _NEVER_LAST
        return " ".join([first.removesuffix(":") if runs_on else first, *rest])


def premise(tools: Tools, matched: Evidence) -> Premise:
    """The whole sentence. An item comes after its lead-in, and a lead-in before its items."""
    line = line_of(tools, matched)
    if line is None:
        return Premise(matched, (matched,))
    found = provision(tools, matched, qualified=False)
    own, after = list(found.core), list(found.items)
    if any(item.place == matched.place for item in found.items):
        lines = outline_of(tools, matched).paragraph(line)
        own = whole_sentence([item for one in lines for item in sentences_in(matched.document, one)], matched)
        after = [item for item in found.items if item.place > own[-1].place] if own[-1].text.endswith(":") else []
    own = own or [matched]
    first = sentences_in(matched.document, line)[:1]
    if first and own[0].place == first[0].place and not _stands_alone(own[0].words):
        own = [*_lead_in(matched, line), *own]
    return Premise(matched, _trimmed(screened([*own, *after], tools.runtimes)[0], matched))


def _stands_alone(sentence: str) -> bool:
    """A rule with a subject of its own gains nothing from "The parties agree as follows:"."""
    return sentence[:1].isupper() and is_rule(sentence)


def _lead_in(matched: Evidence, line: Line) -> list[Evidence]:
    parent = line.parent
    if not parent or not (parent.text.endswith((":", "：")) or (line.lead_in and not parent.text.endswith("."))):
        return []
    sentences = sentences_in(matched.document, parent)
    alone = len(sentences) > 1 or _stands_alone(parent.words)
    return [*(() if alone else _lead_in(matched, parent)), *sentences[-1:]]


def _trimmed(quotes: Sequence[Evidence], matched: Evidence) -> tuple[Evidence, ...]:
    """The matched part and the opening come first, then what follows the matched part."""
    kept = {matched.place: matched}
    for quote in (*quotes[:1], *(q for q in quotes if q.place > matched.place), *reversed(quotes)):
        if sum(len(one.text) for one in kept.values()) + len(quote.text) <= _LONGEST:
            kept[quote.place] = quote
    return tuple(kept[place] for place in sorted(kept))
