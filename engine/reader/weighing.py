"""Is it so? One statement against the provisions that are most like it: for a question, a cell and a draft alike.

The exact check and the entailer weigh each provision. The chat model then reads the one that they find decisive,
without knowing what they found, and a verdict takes both.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from engine.check.comparison import WELL_ALIGNED, Comparison, compare
from engine.check.names import names_in
from engine.check.sources import Source, Witness, choose, claimed, witnesses
from engine.check.words import Text, read
from engine.check.written import LEAST_ALIGNED, SURE, SURELY_ENTAILED, claim_in, entailment, pair_for
from engine.evidence.claims import source
from engine.evidence.premises import Premise, premise
from engine.evidence.terms import terms_in
from engine.evidence.units import Evidence
from engine.reader.read import Reader, Reading, Stance
from engine.search.tools import Tools

_LIKELY = 0.5
_MOST_READ = 2  # For each side.
_OTHERWISE, _SILENT = "The source says otherwise.", "The nearest lines do not say this."
_FAINT = "The cited lines seem to say otherwise, but that is not certain. Read them yourself."
_DISPUTED = "Another document seems to say the opposite, so read both."
_DIVIDED = "The two checks disagree about this, so read the cited lines yourself."


@dataclass(frozen=True)
class Weight:
    """Of one provision, or of the few that cover the statement together."""

    lines: tuple[Evidence, ...]  # The best first.
    found: Comparison
    pair: tuple[str, str]  # The provision and the statement, as the models get them.
    entails: float = 0.0
    contradicts: float = 0.0

    @property
    def exact(self) -> bool:
        """The statement repeats the source."""
        return self.found.settled or self.found.copies_rows

    @property
    def turned(self) -> bool:
        """It has all the statement's words, but for a negation or an opposite. The small entailer can miss that."""
        return bool(self.found.doubt) and not self.found.missing and len(self.found.chosen) == 1

    @property
    def support(self) -> float:
        """Words gathered from several provisions can say anything, so no doubt is cleared for them."""
        cleared = self.entails >= SURELY_ENTAILED and len(self.found.chosen) == 1 and not self.turned
        return 0.0 if self.found.fault or (self.found.doubt and not cleared) else self.entails

    @property
    def denial(self) -> float:
        """Entailers call a sentence about something else a contradiction too."""
        return max(self.contradicts * (self.found.aligned >= LEAST_ALIGNED), SURE * self.turned)


@dataclass(frozen=True)
class Weighed:
    stance: Stance
    lines: tuple[Evidence, ...]  # Those that decide it, or else the nearest.
    why: str = ""  # It is not a plain yes.
    sureness: float = 0.0  # Of the less sure judge.
    close: bool = False  # The two judges disagree, or the other side has a provision too.
    opposed: bool = False  # The entailer finds a provision against it.


def weighed(tools: Tools, reader: Reader | None, statement: str, lines: Sequence[Evidence], language: str) -> Weighed:
    """Without a reader, the check decides alone. There must be at least one line."""
    weights = _weights(tools, statement, lines, language)
    if exact := next((one for one in weights if one.exact), None):
        return Weighed("yes", exact.lines, sureness=1.0)
    pros = sorted((one for one in weights if one.support >= _LIKELY), key=lambda one: _order(one, one.support))
    cons = sorted((one for one in weights if one.denial >= _LIKELY), key=lambda one: _order(one, one.denial))
    slips = (one for one in weights if one.found.refutes and (len(one.found.chosen) == 1 or one in cons))
    slip = max(slips, key=lambda one: one.found.aligned, default=None)
    if slip and slip.entails < SURE and all(slip.found.aligned > one.found.aligned for one in pros):
        return Weighed("no", slip.lines, slip.found.fault, 1.0)
    holds = cache(reader.holds) if reader else None
    cons = [one for one in cons if reader or one.found.aligned >= WELL_ALIGNED]  # Alone, it errs off the subject.

    def agreed(side: Sequence[Weight], stance: Stance) -> Weighed | None:
        """Both find it likelier than not, and one is sure."""
        for one in side[:_MOST_READ]:
            alone = Reading("not said" if stance == "no" and one.entails >= _LIKELY else stance, 0.0)
            reading = holds(*one.pair) if holds else alone
            chances = (reading.sureness, one.support if stance == "yes" else one.denial)
            if reading.stance == stance and max(chances) >= SURE:
                return Weighed(stance, one.lines, _OTHERWISE * (stance == "no"), min(chances))
        return None

    if yes := agreed(pros, "yes"):
        elsewhere = agreed([one for one in cons if one.lines[0].document != yes.lines[0].document], "no")
        return replace(yes, why=_DISPUTED, close=True) if elsewhere else yes
    likest = [one for one in weights if not one.found.fault and one.contradicts < SURE][:_MOST_READ]
    leaning = []
    for one in likest:
        if holds and (reading := holds(*one.pair)).stance == "yes":
            if reading.sureness >= SURE:  # The entailer misses much that is put freely.
                return Weighed("yes", one.lines, _DIVIDED, close=True)
            leaning.append(one)
    if no := agreed(cons, "no"):
        # Both judges take a rule for the denial of whatever it does not allow, so a firm no needs both to be sure.
        faint = _DIVIDED if pros else _FAINT * bool(reader and no.sureness < SURE)
        return replace(no, why=faint, close=True) if faint else no
    if decisive := (*pros, *cons, *leaning):
        return Weighed("not said", decisive[0].lines, _DIVIDED, close=True, opposed=bool(cons))
    nearest = max(weights, key=lambda one: (max(one.entails, one.denial) >= 1 - SURE, -len(one.found.chosen)))
    telling = nearest.found.aligned >= WELL_ALIGNED or len({one.found.fault for one in weights}) == 1 < len(weights)
    fault = nearest.found.fault * telling  # One that is only true of some other line would be beside the point.
    return Weighed("not said", nearest.lines, fault or _SILENT)


def _order(weight: Weight, chance: float) -> tuple[int, float]:
    """One provision comes before several. Of those that are about as sure, the likest stays first."""
    return len(weight.found.chosen), -round(chance, 1) - weight.turned


def _weights(tools: Tools, statement: str, lines: Sequence[Evidence], language: str) -> list[Weight]:
    premises: list[Premise] = []
    for line in lines:
        if not any(line.place == quote.place for one in premises for quote in one.quotes):
            premises.append(premise(tools, line))
    everyone, nothing = witnesses([_source(one) for one in premises], language, statement), read("", language)
    groups = [[witness] for witness in everyone]
    if len(together := choose(claim_in(statement, language), nothing, everyone, thrifty=False)) > 1:
        groups.append(together)
    statement = statement[:1].upper() + statement[1:]
    terms, weights = terms_in(tools, statement, lines[0].document), []
    for group in groups:
        claim = claim_in(_in_plain_words(statement, terms, group), language)
        cited = tuple(one for witness in group for one in premises[witness.index].cited)
        weights.append(Weight(cited, compare(claim, nothing, group, everyone), _pair(claim, group, cited[0])))
    if any(one.exact for one in weights):
        return weights
    chances = entailment([one.pair for one in weights], tools.runtimes, language)
    chances = chances or [(float(one.found.copied and len(one.found.chosen) == 1), 0.0) for one in weights]
    return [replace(one, entails=yes, contradicts=no) for one, (yes, no) in zip(weights, chances, strict=True)]


def _source(one: Premise) -> Source:
    # Prose with a colon and no full stop would be taken for a table's row.
    unstopped = len(one.quotes) > 1 and not one.matched.row and not one.text.endswith((".", "!", "?", "。"))
    return replace(source(one.matched), text=one.text + "." * unstopped)


def _pair(claim: Text, chosen: Sequence[Witness], line: Evidence) -> tuple[str, str]:
    """Under its clause's title. The document's own title comes only where it supplies a name or a period."""
    title = line.heading.rpartition(" › ")[2]
    known = (word for word in claimed(claim) if word.kind != "word" and chosen[0].knows(word))
    context = any(not any(witness.quotes(word) for witness in chosen) for word in known)
    text, hypothesis = pair_for(claim, chosen, context)
    return (text if context or title in ("", line.document.card.title) else f"{title.rstrip('.')}. {text}"), hypothesis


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
