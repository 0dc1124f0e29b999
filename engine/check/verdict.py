"""The check of one sentence: exact comparisons first, then whether the sources say this at all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import regex

from engine.check.arithmetic import derive, operation_word
from engine.check.names import wrong_name
from engine.check.numbers import absent_figures, describe_absent, misplaced_figure, wrong_direction
from engine.check.polarity import changed_negation, opposite_word
from engine.check.roles import swapped_roles
from engine.check.sources import Source, Witness, choose, claimed, witnesses
from engine.check.words import Text, Token, read, unspaced

__all__ = ["Entailer", "Source", "Verdict", "check_sentence", "entailment"]

LONGEST_SENTENCE = 2000  # Characters. The comparisons are quadratic, and the entailer reads no more than this.
LONGEST_PHRASE = 6  # Content words; a longer answer has a structure of its own to get wrong.
# Chosen on the tuning half of tests/benchmarks/checking.
ENTAILED = 0.5
SURELY_ENTAILED = 0.9  # Enough to clear a doubt about negation or an opposite: "not late" for "on time".
CONTRADICTED = 0.5
LEAST_ALIGNED = 0.25  # Below this share of its words, the entailer is agreeing from its own knowledge.
WELL_ALIGNED = 0.75  # With no entailer, the share of words that has to be in the sources.

_LEAD_IN = regex.compile(
    r"(?i)^\W*(?:(?:yes|no)[,.:] +)?(?:(?:according to|based on) the [\w ]{1,30}, *|(?:the )?answer(?: is:?|:) +"
    r"|the (?:document|text|passage|source)s? (?:says?|states?|mentions?) that )?(?=\S)"
)


class Entailer(Protocol):
    """What the check needs of `Runtimes`."""

    def has(self, role: str) -> bool: ...

    def entail(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float, float]]: ...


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
    """`sentence` may be a bare phrase that answers `question`."""
    if not sources:
        return Verdict(False, (), "No passage was found to compare it with.")
    if len(sentence) > LONGEST_SENTENCE:
        return Verdict(False, (0,), "The sentence is too long to check. Split it into shorter ones.")
    everyone = witnesses(sources, language)
    asked = read(question[:LONGEST_SENTENCE], language)
    claim = read(_without_lead_in(sentence), language)
    if not claim.content:
        return Verdict(False, (0,), "It states nothing that can be compared with the source.")
    if _belies_its_opening(sentence, claim, asked):
        return Verdict(False, (0,), "Its “yes” or “no” does not agree with the rest of it.")
    entailer = runtimes if language == "en" and runtimes and runtimes.has("entailer") else None
    chosen = choose(claim, asked, everyone)
    verdict = _check(claim, asked, chosen, everyone, entailer)
    if not verdict.supported and (more := choose(claim, asked, everyone, thrifty=False)) != chosen:
        second = _check(claim, asked, more, everyone, entailer)
        return second if second.supported else verdict
    return verdict


def entailment(claim: str, chosen: Sequence[Witness], entailer: Entailer) -> tuple[float, float]:
    """How likely the sources entail and contradict the claim. Context is read only if the quotes alone do not do."""
    quotes = " ".join(_as_prose(witness.quote) for witness in sorted(chosen, key=lambda witness: witness.index))
    entails, _, contradicts = entailer.entail([(quotes, claim)])[0]
    context = chosen[0].context.text
    if entails < ENTAILED and context:
        with_context, _, against = entailer.entail([(f"{context.rstrip('.')}. {quotes}", claim)])[0]
        return max(entails, with_context), min(contradicts, against)
    return entails, contradicts


def _check(
    claim: Text, question: Text, chosen: Sequence[Witness], everyone: Sequence[Witness], entailer: Entailer | None
) -> Verdict:
    if absent := absent_figures(claim, question, chosen):
        workings = [derive(figure, claim, question, everyone) for figure in absent]
        if not all(workings):
            return _refused(chosen, describe_absent(absent[workings.index(None)], claim, chosen))
        inputs = dict.fromkeys(index for working in workings if working for index in working.sources)
        verdict = _check_result(claim, question, [everyone[index] for index in inputs])
        return replace(verdict, working="; ".join(w.text for w in workings if w)) if verdict.supported else verdict
    problem = (
        wrong_name(claim, question, chosen)
        or wrong_direction(claim, chosen)
        or misplaced_figure(claim, question, chosen, everyone)
        or _check_meaning(claim, question, chosen, entailer)
    )
    return _refused(chosen, problem) if problem else Verdict(True, tuple(witness.index for witness in chosen))


def _without_lead_in(sentence: str) -> str:
    lead = _LEAD_IN.match(sentence)
    return sentence[lead.end() :] if lead and regex.search(r"\w", lead[0]) else sentence


def _belies_its_opening(sentence: str, claim: Text, question: Text) -> bool:
    """Whether it is like "Yes, dogs are not allowed": the question's own words, turned the other way than it says."""
    opening = regex.match(r"(?i)(?:(yes)|no)[,.] ", sentence)
    if not opening or {token.key for token in claim.content} != {token.key for token in question.content}:
        return False
    return bool(opening[1]) == any(token.kind == "negator" for token in claim.tokens)


def _refused(chosen: Sequence[Witness], problem: str) -> Verdict:
    return Verdict(False, (chosen[0].index,), problem)


def _check_result(claim: Text, question: Text, inputs: Sequence[Witness]) -> Verdict:
    """The words around a calculated figure. The entailer cannot count, so they rest on alignment."""
    words = [token for token in claimed(claim) if not token.figure and not operation_word(token)]
    problem = wrong_name(claim, question, inputs) or changed_negation(claim, inputs)
    missing = [word for word in words if word.key not in question.keys and not any(w.knows(word) for w in inputs)]
    if not problem and 2 * len(missing) > len(words):
        problem = _not_said(missing)
    return _refused(inputs, problem) if problem else Verdict(True, tuple(witness.index for witness in inputs))


def _check_meaning(claim: Text, question: Text, chosen: Sequence[Witness], entailer: Entailer | None) -> str:
    words = claimed(claim) or list(claim.content)
    missing = [word for word in words if not any(witness.knows(word) for witness in chosen)]
    invented = [word for word in missing if word.key not in question.keys]
    added = [word for word in words if word.key not in question.keys]
    if question.tokens and added and not any(witness.quotes(word) for witness in chosen for word in added):
        return _not_said(added)
    label = [token for token in chosen[0].quote.tokens[: chosen[0].quote.label_end] if token.content]
    if invented and label and not any(text.matches(token) for token in label for text in (claim, question)):
        return _not_said(invented)  # The figure is there, but in the row of something else.
    opposite = opposite_word(claim, chosen)
    swapped = next(filter(None, (swapped_roles(claim, witness.quote) for witness in chosen)), "")
    if swapped and not (opposite and "than" in claim.lowers):  # "A is more than B" is "B is less than A".
        return swapped
    if opposite and opposite.in_place and not swapped:
        return opposite.problem
    doubt = changed_negation(claim, chosen) or (opposite.problem if opposite and not swapped else "")
    phrase = bool(question.tokens) and len(added) == len(words) <= LONGEST_PHRASE and len(chosen) == 1
    if not doubt and (_verbatim(claim, chosen[0].quote) or (phrase and not missing)):
        return ""
    aligned = 1 - len(missing) / len(words)
    if entailer is None:
        return doubt or (_not_said(missing) if aligned < WELL_ALIGNED or _new_word(invented) else "")
    if aligned < LEAST_ALIGNED:
        return doubt or _not_said(missing)
    entails, contradicts = entailment(_in_source_figures(claim, chosen), chosen, entailer)
    if doubt:
        return "" if entails >= SURELY_ENTAILED and missing else doubt
    if entails >= ENTAILED:
        return ""
    if chosen[0].quote.label_end and not invented and aligned >= WELL_ALIGNED:
        return ""  # The entailer learnt from prose, and misreads rows.
    if contradicts >= CONTRADICTED:
        return "The source seems to say something different."
    return _not_said(missing) if invented or aligned < WELL_ALIGNED else ""


def _verbatim(claim: Text, quote: Text) -> bool:
    """Whether the claim is a stretch of the quote with no negation before it."""
    ours, theirs = ([token for token in text.tokens if token.kind != "mark"] for text in (claim, quote))
    for start in range(len(theirs) - len(ours) + 1):
        if all(a.key == b.key for a, b in zip(ours, theirs[start:], strict=False)):
            return not any(token.kind == "negator" for token in theirs[:start])
    return False


def _new_word(invented: Sequence[Token]) -> bool:
    """Scripts without capitals do not show their names, so there two new characters in a row are one too many."""
    places = {token.at for token in invented if unspaced(token.text)}
    return any(place + 1 in places for place in places)


def _not_said(missing: Sequence[Token]) -> str:
    if not missing:
        return "The source does not seem to say this."
    words = (
        "".join(t.text for t in missing[:8]) if unspaced(missing[0].text) else "”, “".join(t.text for t in missing[:3])
    )
    return f"The source does not seem to say this: it has nothing on “{words}”."


def _in_source_figures(claim: Text, chosen: Sequence[Witness]) -> str:
    """The figures are known to agree by now, but the entailer would take 14,500,000 to contradict 14.5 million."""
    text = claim.text
    for token in reversed(claim.tokens):
        if token.figure and (same := [match for w in chosen for match in w.find(token, w.quote)]):
            text = text[: token.figure.end - len(token.text)] + same[0].text + text[token.figure.end :]
    return text


def _as_prose(quote: Text) -> str:
    return quote.text if quote.text.endswith((".", "!", "?")) else quote.text + "."
