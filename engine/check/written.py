"""The check of one sentence. Code ties a sentence to its lines and compares; then an entailer reads both."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import regex

from engine.check.comparison import WELL_ALIGNED, compare, not_said
from engine.check.numbers import absent_figures
from engine.check.sources import Source, Witness, choose, witnesses
from engine.check.words import Text, read
from engine.processes.runtimes import Runtimes

Standing = Literal["confirmed", "unconfirmed", "faulty"]

SURE = 0.8  # Of any model's own chance: four to one. It is fitted to none of them.
SURELY_ENTAILED = 0.9  # Enough to clear a doubt of the exact check.
LEAST_ALIGNED = 0.25  # Below this share of its words, the entailer is agreeing from its own knowledge.
LONGEST_SENTENCE = 2000  # Characters. The comparisons are quadratic, and the entailer reads no more than this.
_LEAD_IN = regex.compile(
    r"(?i)^\W*(?:(?:(?P<yes>yes)|(?P<no>no)|it depends)[,.:] +)?(?:(?:according to|based on) the [\w ]{1,30}, *"
    r"|(?:the )?answer(?: is:?|:) +|the (?:document|text|passage|source)s? (?:says?|states?|mentions?) that )?(?=\S)"
)
_ABSENCE = "It denies something in words of its own, and extracts cannot show what a document lacks."
_DIFFERENT = "The source seems to say something different."
_DIVIDED = "The two checks disagree about this sentence, so read the cited lines yourself."
_LARGE = "large-entailer"  # The small one overlooks a figure or a party in another's place.
_MOST_LINES = 6  # One sentence may give a whole list.


@dataclass(frozen=True)
class Tie:
    standing: Standing
    sources: tuple[int, ...] = ()  # Best first.
    problem: str = ""
    entails: float = 0.0
    refuted: bool = False  # By the entailer: the lines mean something else.
    opposed: bool = False  # By the exact check: they say the same, but for one value, direction or party.


def tie(sentence: str, sources: Sequence[Source], runtimes: Runtimes, question: str, language: str) -> Tie:
    """Confirmed takes both the exact check and the entailer. Where only one of them objects, it is left open."""
    asked = read(question, language)
    if problem := uncheckable(sentence, sources, asked):
        return Tie("faulty", (), problem)
    claim, everyone = claim_in(sentence, language), witnesses(sources, language, sentence)
    found = compare(claim, asked, choose(claim, asked, everyone, most=_MOST_LINES), everyone)
    if found.fault or found.missing:
        found = compare(claim, asked, choose(claim, asked, everyone, False, _MOST_LINES), everyone)
    lines = tuple(witness.index for witness in found.chosen)
    pair = pair_for(claim, found.chosen, context=True)

    def tied(standing: Standing, problem: str = "", entails: float = 0.0) -> Tie:
        return Tie(standing, lines, problem, entails, opposed=found.refutes)

    # Having learnt from prose, an entailer misreads rows.
    if not found.fault and (found.copies_rows or (found.settled and len(claim.content) > 3)):
        return tied("confirmed", entails=1.0)
    denies = claim.negations > 0
    if denies and len(found.invented) > (1 - WELL_ALIGNED) * len(claim.content):
        return tied("faulty", _ABSENCE)
    doubt = found.fault or found.doubt or not_said(found.missing)
    if found.aligned < LEAST_ALIGNED or (found.fault and absent_figures(claim, asked, found.chosen)):
        return tied("faulty", doubt)
    if not (chances := entailment([pair], runtimes, language)):
        sound = not (found.fault or found.doubt) and found.aligned >= WELL_ALIGNED
        copied = found.copied and len(found.chosen) == 1
        return tied("confirmed", entails=1.0) if copied else tied("unconfirmed" if sound else "faulty", doubt, 0.5)
    [(entails, contradicts)] = chances
    if contradicts >= SURE:
        return replace(tied("faulty", found.fault or found.doubt or _DIFFERENT), refuted=True)
    if found.fault:
        overruled = entails >= SURELY_ENTAILED and (not found.opposed or runtimes.has(_LARGE))
        return tied("unconfirmed", _DIVIDED, entails) if overruled else tied("faulty", doubt, entails)
    if entails >= (SURELY_ENTAILED if found.doubt else SURE):
        return tied("confirmed", entails=entails)
    return tied("faulty", _ABSENCE) if denies and entails < 1 - SURE else tied("unconfirmed", doubt, entails)


def nearest(words: str, sources: Sequence[Source], language: str) -> list[int]:
    """The sources that the words are taken from, best first. None, unless they have most of them."""
    claim, nothing = claim_in(words, language), read("", language)
    if uncheckable(words, sources, nothing):
        return []
    everyone = witnesses(sources, language, words)
    found = compare(claim, nothing, choose(claim, nothing, everyone, most=_MOST_LINES), everyone)
    return [witness.index for witness in found.chosen] if found.aligned > 0.5 else []


def entailment(pairs: Sequence[tuple[str, str]], runtimes: Runtimes, language: str) -> list[tuple[float, float]]:
    """The chances that each premise entails and contradicts its claim, by the best entailer. None, if there is none."""
    if language == "en" and runtimes.has(_LARGE):
        chances = runtimes.entail_closely(pairs)
    else:
        chances = runtimes.entail(pairs, language != "en") if runtimes.has(entailer_role(language)) else []
    return [(entails, contradicts) for entails, _, contradicts in chances]


def entailer_role(language: str) -> str:
    return "entailer" if language == "en" else "multilingual-entailer"


def claim_in(sentence: str, language: str) -> Text:
    lead = _LEAD_IN.match(sentence)
    return read(sentence[lead.end() :] if lead and any(map(str.isalpha, lead[0])) else sentence, language)


def keeps(new: str, old: str, language: str) -> bool:
    """Whether a rewording has every name and figure."""
    own = (token for token in read(old, language).content if token.kind != "word")
    return bool(new) and all(
        read(new, language).matches(token) for token in own if not (token.figure and token.figure.weak)
    )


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
    if lead and echoes and lead["yes" if claim.negations else "no"]:
        return "Its “yes” or “no” does not agree with the rest of it."
    return ""


def pair_for(claim: Text, chosen: Sequence[Witness], context: bool = False) -> tuple[str, str]:
    """The premise, and the claim with figures as the sources write them: 14,500,000 would contradict 14.5 million."""
    texts = [chosen[0].context] * context + [w.quote for w in sorted(chosen, key=lambda witness: witness.index)]
    premise = " ".join(text.text if text.text.endswith((".", "!", "?", "。")) else f"{text.text}." for text in texts)
    hypothesis = claim.text
    for token in reversed(claim.figure_tokens):
        if same := [match for witness in chosen for match in witness.find(token, witness.quote)]:
            hypothesis = hypothesis[: token.start] + same[0].text + hypothesis[token.end :]
    return premise, hypothesis
