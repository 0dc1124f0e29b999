"""A statement held against the provisions that are most like it, by the exact check and the entailer.

The chat model has no part in this, so that their agreement with it means something.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.check.comparison import Comparison, compare, not_said
from engine.check.names import names_in
from engine.check.sources import Source, Witness, choose, claimed, witnesses
from engine.check.words import Text, read
from engine.check.written import LEAST_ALIGNED, SURE, SURELY_ENTAILED, claim_in, entailment, pair_for
from engine.evidence.claims import source
from engine.evidence.premises import Premise, premise
from engine.evidence.terms import terms_in
from engine.evidence.units import Evidence
from engine.search.tools import Tools


@dataclass(frozen=True)
class Weight:
    """Of one provision, or of the few that cover the statement together."""

    lines: tuple[Evidence, ...]  # The best first.
    found: Comparison
    entails: float = 0.0
    contradicts: float = 0.0

    @property
    def exact(self) -> bool:
        """The statement repeats the source."""
        return self.found.settled or self.found.copies_rows

    @property
    def support(self) -> float:
        if self.exact or self.found.fault or self.found.aligned < LEAST_ALIGNED:
            return float(self.exact)
        return min(self.entails, 0.5) if self.found.doubt and self.entails < SURELY_ENTAILED else self.entails

    @property
    def denial(self) -> float:
        """Entailers call a sentence about something else a contradiction too."""
        return 1.0 if self.found.refutes else self.contradicts * (self.found.aligned >= LEAST_ALIGNED)

    @property
    def gap(self) -> str:
        """Why it does not support the statement."""
        fault = self.found.fault if self.found.refutes or not self.found.opposed else ""
        return fault or (not_said(self.found.missing) if self.found.missing else self.found.doubt or not_said(()))


@dataclass(frozen=True)
class Balance:
    weights: tuple[Weight, ...]

    @property
    def pro(self) -> Weight:
        """One provision is preferred to several that do little better."""
        return max(self.weights, key=lambda one: one.support - (1 - SURE) / 2 * len(one.found.chosen))

    @property
    def contra(self) -> Weight:
        return max(self.weights, key=lambda one: (one.denial, one.found.aligned))

    @property
    def nearest(self) -> Weight:
        return max(self.weights, key=lambda one: one.found.aligned)

    @property
    def slip(self) -> bool:
        """The nearest source says the same but for one value, direction or party. No model overrules that."""
        rival = self.pro.found.aligned if self.pro.support >= SURE else 0.0
        return self.contra.found.refutes and not self.pro.exact and self.contra.found.aligned > rival


def weighed(tools: Tools, statement: str, lines: Sequence[Evidence], language: str) -> Balance:
    """There must be at least one line."""
    premises: list[Premise] = []
    for line in lines:
        if not any(line.place == quote.place for one in premises for quote in one.quotes):
            premises.append(premise(tools, line))
    everyone, nothing = witnesses([_source(one) for one in premises], language, statement), read("", language)
    groups = [[witness] for witness in everyone]
    if len(together := choose(claim_in(statement, language), nothing, everyone, thrifty=False)) > 1:
        groups.append(together)
    terms = terms_in(tools, statement, lines[0].document)
    claims = [claim_in(_in_plain_words(statement, terms, group), language) for group in groups]
    weights = [
        Weight(tuple(one for w in group for one in premises[w.index].cited), compare(claim, nothing, group, everyone))
        for claim, group in zip(claims, groups, strict=True)
    ]
    if any(one.exact for one in weights):
        return Balance(tuple(weights))
    chances = entailment([_pair(*pair) for pair in zip(claims, weights, strict=True)], tools.runtimes, language)
    chances = chances or [(float(one.found.copied and len(one.found.chosen) == 1), 0.0) for one in weights]
    return Balance(tuple(Weight(one.lines, one.found, *two) for one, two in zip(weights, chances, strict=True)))


def _source(one: Premise) -> Source:
    # Prose with a colon and no full stop would be taken for a table's row.
    unstopped = len(one.quotes) > 1 and not one.matched.row and not one.text.endswith((".", "!", "?", "。"))
    return replace(source(one.matched), text=one.text + "." * unstopped)


def _pair(claim: Text, weight: Weight) -> tuple[str, str]:
    """Under its clause's title. The document's own title comes only where it supplies a name or a period."""
    chosen, title = weight.found.chosen, weight.lines[0].heading.rpartition(" › ")[2]
    known = (word for word in claimed(claim) if word.kind != "word" and chosen[0].knows(word))
    context = any(not any(witness.quotes(word) for witness in chosen) for word in known)
    text, hypothesis = pair_for(claim, chosen, context)
    return (text if context or not title else f"{title}. {text}"), hypothesis


def _in_plain_words(statement: str, terms: Sequence[str], chosen: Sequence[Witness]) -> str:
    """A term that the sources do not use loses its capitals, so that it is read as a description and not a name."""
    for term in terms:
        if not any(term in witness.quote.text or _has_rival(term, witness) for witness in chosen):
            statement = statement.replace(term, term.lower())
    return statement[:1].upper() + statement[1:]


def _has_rival(term: str, witness: Witness) -> bool:
    """Whether the term is one party's, and the source speaks of another."""
    own = read(f", {term}", witness.quote.language).keys
    return own <= witness.parties and any({t.key for t in name} <= witness.parties for name in names_in(witness.quote))
