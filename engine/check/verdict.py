"""The check of one sentence: exact comparisons first, then whether the sources say this at all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import regex

from engine.check.comparison import WELL_ALIGNED, Comparison, compare, not_said
from engine.check.sources import Source, Witness, choose, witnesses
from engine.check.words import Text, Token, read, unspaced

__all__ = ["Entailer", "Source", "Verdict", "check_sentence", "entailment"]

LONGEST_SENTENCE = 2000  # Characters. The comparisons are quadratic, and the entailer reads no more than this.
# Chosen on the tuning half of tests/benchmarks/checking.
ENTAILED = 0.5
SURELY_ENTAILED = 0.9  # Enough to clear a doubt.
CONTRADICTED = 0.5
LEAST_ALIGNED = 0.25  # Below this share of its words, the entailer is agreeing from its own knowledge.

_LEAD_IN = regex.compile(
    r"(?i)^\W*(?:(?:(?P<yes>yes)|(?P<no>no)|it depends)[,.:] +)?(?:(?:according to|based on) the [\w ]{1,30}, *"
    r"|(?:the )?answer(?: is:?|:) +|the (?:document|text|passage|source)s? (?:says?|states?|mentions?) that )?(?=\S)"
)


class Entailer(Protocol):
    """What the check needs of `Runtimes`."""

    def has(self, role: str) -> bool: ...

    def entail(
        self, pairs: Sequence[tuple[str, str]], multilingual: bool = ...
    ) -> list[tuple[float, float, float]]: ...


@dataclass(frozen=True)
class Verdict:
    supported: bool
    sources: tuple[int, ...] = ()  # The fewest that support it, best first; when unsupported, the nearest one.
    problem: str = ""
    working: str = ""  # How a figure follows from the sources' figures.
    contradicted: bool = False  # The source says otherwise, and is not merely silent.


def check_sentence(
    sentence: str, sources: Sequence[Source], runtimes: Entailer | None, question: str = "", language: str = "en"
) -> Verdict:
    """`sentence` was written from `sources`, and may be a bare phrase that answers `question`."""
    asked = read(question[:LONGEST_SENTENCE], language)
    if problem := uncheckable(sentence, sources, asked):
        return Verdict(False, (0,) if sources else (), problem)
    claim = claim_in(sentence, language)
    everyone = witnesses(sources, language, f"{sentence} {question}")
    entailer = runtimes if runtimes and runtimes.has(entailer_role(language)) else None
    chosen = choose(claim, asked, everyone)
    verdict = decide(claim, compare(claim, asked, chosen, everyone), entailer)
    if not verdict.supported and (more := choose(claim, asked, everyone, thrifty=False)) != chosen:
        second = decide(claim, compare(claim, asked, more, everyone), entailer)
        return second if second.supported else verdict
    return verdict


def entailer_role(language: str) -> str:
    return "entailer" if language == "en" else "multilingual-entailer"


def claim_in(sentence: str, language: str) -> Text:
    lead = _LEAD_IN.match(sentence)
    return read(sentence[lead.end() :] if lead and any(map(str.isalpha, lead[0])) else sentence, language)


def uncheckable(sentence: str, sources: Sequence[Source], question: Text) -> str:
    if not sources:
        return "No passage was found to compare it with."
    if len(sentence) > LONGEST_SENTENCE:
        return "The sentence is too long to check. Split it into shorter ones."
    claim, lead = claim_in(sentence, question.language), _LEAD_IN.match(sentence)
    if not claim.content:
        return "It states nothing that can be compared with the source."
    # "Yes, dogs are not allowed": the question's own words, turned the other way than it says.
    echoes = {token.key for token in claim.content} == {token.key for token in question.content}
    if lead and echoes and lead["yes" if any(token.kind == "negator" for token in claim.tokens) else "no"]:
        return "Its “yes” or “no” does not agree with the rest of it."
    return ""


def decide(claim: Text, found: Comparison, entailer: Entailer | None) -> Verdict:
    if found.fault:
        return refused(found, found.fault, found.refutes)
    if found.settled:
        return accepted(found)
    # The same words in another order are common where word order is free, and the roles have been compared.
    if entailer is None or (claim.language != "en" and not found.missing and not found.doubt):
        if found.doubt:
            return refused(found, found.doubt, not found.missing)
        sparse = found.aligned < WELL_ALIGNED or _new_word(found.invented)
        return refused(found, not_said(found.missing)) if sparse else accepted(found)
    if found.aligned < LEAST_ALIGNED:
        return refused(found, found.doubt or not_said(found.missing))
    entails, contradicts = entailment(claim, found.chosen, entailer)
    if entails >= (SURELY_ENTAILED if found.doubt else ENTAILED) and (found.missing or not found.doubt):
        return accepted(found)
    if found.copies_rows:
        return accepted(found)
    if contradicts >= CONTRADICTED:
        return refused(
            found, found.doubt or "The source seems to say something different.", found.aligned >= WELL_ALIGNED
        )
    if found.copied and len(found.chosen) == 1:  # Words gathered from several sources can say anything.
        return accepted(found)
    return refused(found, found.doubt or not_said(found.missing))


def accepted(found: Comparison) -> Verdict:
    return Verdict(True, tuple(witness.index for witness in found.chosen), working=found.working)


def refused(found: Comparison, problem: str, contradicted: bool = False) -> Verdict:
    return Verdict(False, (found.chosen[0].index,), problem, contradicted=contradicted)


def entailment(claim: Text, chosen: Sequence[Witness], entailer: Entailer) -> tuple[float, float]:
    """How likely the sources entail and contradict the claim. Context is read only if the quotes alone do not do."""
    [(entails, contradicts)] = entailments([pair_for(claim, chosen)], entailer, claim.language)
    if entails < ENTAILED and chosen[0].context.text:
        [(with_context, against)] = entailments([pair_for(claim, chosen, context=True)], entailer, claim.language)
        return max(entails, with_context), min(contradicts, against)
    return entails, contradicts


def entailments(pairs: Sequence[tuple[str, str]], entailer: Entailer, language: str) -> list[tuple[float, float]]:
    chances = entailer.entail(pairs) if language == "en" else entailer.entail(pairs, multilingual=True)
    return [(entails, contradicts) for entails, _, contradicts in chances]


def pair_for(claim: Text, chosen: Sequence[Witness], context: bool = False) -> tuple[str, str]:
    """The premise, and the claim with figures as the sources write them: 14,500,000 would contradict 14.5 million."""
    texts = [chosen[0].context] * context + [w.quote for w in sorted(chosen, key=lambda witness: witness.index)]
    premise = " ".join(text.text if text.text.endswith((".", "!", "?", "。")) else f"{text.text}." for text in texts)
    hypothesis = claim.text
    for token in reversed(claim.figure_tokens):
        if same := [match for witness in chosen for match in witness.find(token, witness.quote)]:
            hypothesis = hypothesis[: token.start] + same[0].text + hypothesis[token.end :]
    return premise, hypothesis


def _new_word(invented: Sequence[Token]) -> bool:
    """Scripts without capitals do not show their names, so there two new characters in a row are one too many."""
    places = {token.at for token in invented if unspaced(token.text)}
    return any(place + 1 in places for place in places)
