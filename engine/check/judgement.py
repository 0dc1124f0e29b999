"""Someone else's statement, which was not written from the sources and may put their sense in quite other words.

Code compares first, as for any sentence. The small entailer then reads each source, and the large one is asked only
where that leaves doubt. Fitted decisions turn their chances into a verdict.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.calibration.decisions import Decision
from engine.check.comparison import Comparison, compare, not_said
from engine.check.names import names_in
from engine.check.sources import Source, Witness, choose, claimed, witnesses
from engine.check.verdict import SURELY_ENTAILED, Verdict, accepted, claim_in, pair_for, refused, uncheckable
from engine.check.words import Text, read
from engine.processes.runtimes import Runtimes

JUDGE = "large-entailer"
SUPPORTED = Decision("supported", ("reranker", "entailer"))
CONTRADICTED = Decision("contradicted", ("reranker", "entailer"))
SUPPORTED_IN_DOUBT = Decision("supported:in doubt", ("reranker", "entailer", JUDGE))
CONTRADICTED_IN_DOUBT = Decision("contradicted:in doubt", ("reranker", "entailer", JUDGE))
DECISIONS = (SUPPORTED, CONTRADICTED, SUPPORTED_IN_DOUBT, CONTRADICTED_IN_DOUBT)

_IN_DOUBT = (0.06, 0.92)  # Outside these chances, the small entailer's word is taken.
_WORTH_CLOSE_READING = 0.67  # Of the best source's share of the words. It spares the large model a quarter of its work.
_LIKELY = 0.5
_HARDLY_ENTAILED = 0.1
_SAME_MATTER = 0.5  # Share of its words. Entailers call a sentence about something else a contradiction too.
_LEAST_CHANCE = 1e-3  # Beyond it, a model's sureness tells nothing more.
_OF_SUPPORT = {"relevance", "entails", "contradicts", "aligned", "doubt", "small: entails"}
_OF_CONTRADICTION = {
    "relevance",
    "entails",
    "contradicts",
    "against: aligned",
    "against: opposed",
    "small: contradicts",
}


@dataclass(frozen=True)
class Reading:
    """The statement beside one source, or beside the few that cover it together."""

    claim: Text
    found: Comparison
    entails: float = 0.0
    contradicts: float = 0.0

    @property
    def pair(self) -> tuple[str, str]:
        """With the heading and title only where they supply a name or a period."""
        chosen = self.found.chosen
        known = (word for word in claimed(self.claim) if word.kind != "word" and chosen[0].knows(word))
        return pair_for(self.claim, chosen, context=any(not any(w.quotes(word) for w in chosen) for word in known))


def judge(
    statement: str, sources: Sequence[Source], runtimes: Runtimes, terms: Sequence[str], relevance: float
) -> Verdict:
    """For English. `terms` are its capitalised words that are no names; `relevance` is the reranker's best logit."""
    if problem := uncheckable(statement, sources, read("", "en")):
        return Verdict(False, (0,) if sources else (), problem)
    readings = _readings(statement, witnesses(sources, "en", statement), terms)
    if settled := next((one.found for one in readings if one.found.settled or one.found.copies_rows), None):
        return accepted(settled)
    readings = _with_chances(readings, runtimes.entail([one.pair for one in readings]))
    signals = {"relevance": relevance, **_signals(readings)}
    supported, contradicted = _chances(runtimes, readings, signals, SUPPORTED, CONTRADICTED)
    if _IN_DOUBT[0] < max(supported, contradicted) < _IN_DOUBT[1] and runtimes.has(JUDGE):
        least = _WORTH_CLOSE_READING * max(one.found.aligned for one in readings)
        readings = [one for one in readings if one.found.aligned >= least]
        readings = _with_chances(readings, runtimes.entail_closely([one.pair for one in readings]))
        first = {f"small: {name}": signals[name] for name in ("entails", "contradicts")}
        signals |= first | _signals(readings)
        supported, contradicted = _chances(runtimes, readings, signals, SUPPORTED_IN_DOUBT, CONTRADICTED_IN_DOUBT)
    best, against = _most_for(readings), _most_against(readings)
    if best and supported >= _LIKELY and _may_support(best, against):
        return accepted(best.found)
    if (found := against.found).refutes or (contradicted >= _LIKELY and found.aligned >= _SAME_MATTER):
        return refused(found, found.fault if found.opposed else found.doubt or "The source says otherwise.", True)
    nearest = max(readings, key=lambda one: one.found.aligned).found
    problem = nearest.fault if not nearest.opposed or nearest.aligned >= _SAME_MATTER else ""
    return refused(
        nearest, problem or (not_said(nearest.missing) if nearest.missing else nearest.doubt or not_said(()))
    )


def _readings(statement: str, everyone: Sequence[Witness], terms: Sequence[str]) -> list[Reading]:
    question = read("", "en")
    groups = [[witness] for witness in everyone]
    if len(together := choose(claim_in(statement, "en"), question, everyone, thrifty=False)) > 1:
        groups.append(together)
    claims = [claim_in(_in_plain_words(statement, terms, group), "en") for group in groups]
    return [Reading(c, compare(c, question, group, everyone)) for c, group in zip(claims, groups, strict=True)]


def _in_plain_words(statement: str, terms: Sequence[str], chosen: Sequence[Witness]) -> str:
    """A term that the sources do not use loses its capitals, so that it is read as a description and not a name."""
    for term in terms:
        if not any(term in witness.quote.text or _has_rival(term, witness) for witness in chosen):
            statement = statement.replace(term, term.lower())
    return statement[:1].upper() + statement[1:]


def _has_rival(term: str, witness: Witness) -> bool:
    """Whether the term is one party's, and the source speaks of another."""
    own = read(f", {term}", "en").keys
    return own <= witness.parties and any({t.key for t in name} <= witness.parties for name in names_in(witness.quote))


def _with_chances(readings: Sequence[Reading], chances: Sequence[tuple[float, float, float]]) -> list[Reading]:
    return [replace(one, entails=yes, contradicts=no) for one, (yes, _, no) in zip(readings, chances, strict=True)]


def _most_for(readings: Sequence[Reading]) -> Reading | None:
    """One source is preferred to several that do little better."""
    sound = (one for one in readings if not one.found.fault)
    return max(sound, key=lambda one: one.entails - 0.1 * len(one.found.chosen), default=None)


def _may_support(best: Reading, against: Reading) -> bool:
    """Whatever the fit says. Few of its false examples are near copies of their source, which people's slips are."""
    if against.found.refutes and against.found.aligned > best.found.aligned:
        return False
    copied = best.found.copied and len(best.found.chosen) == 1
    least = SURELY_ENTAILED if best.found.doubt else 0.0 if copied else _HARDLY_ENTAILED
    return best.entails >= least and best.contradicts < max(best.entails, _HARDLY_ENTAILED)


def _most_against(readings: Sequence[Reading]) -> Reading:
    return max(readings, key=lambda one: (one.found.refutes, one.contradicts))


def _signals(readings: Sequence[Reading]) -> dict[str, float]:
    best, against = _most_for(readings), _most_against(readings)
    return {
        "entails": _logit(best.entails if best else 0.0),
        "aligned": best.found.aligned if best else 0.0,
        "doubt": float(bool(best and best.found.doubt)),
        "contradicts": _logit(against.contradicts),
        "against: aligned": against.found.aligned,
        "against: opposed": float(against.found.opposed),
    }


def _chances(
    runtimes: Runtimes, readings: Sequence[Reading], signals: dict[str, float], yes: Decision, no: Decision
) -> tuple[float, float]:
    pro, contra = ({k: v for k, v in signals.items() if k in names} for names in (_OF_SUPPORT, _OF_CONTRADICTION))
    supported = yes.chance(runtimes.store, pro) if _most_for(readings) else 0.0
    return supported, no.chance(runtimes.store, contra)


def _logit(chance: float) -> float:
    chance = min(1 - _LEAST_CHANCE, max(_LEAST_CHANCE, chance))
    return math.log(chance / (1 - chance))
