"""All that code can tell about a sentence beside some sources, before any model reads them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.check.names import wrong_name
from engine.check.numbers import absent_figures, misplaced_figure, rival_figure, wrong_direction
from engine.check.polarity import changed_negation, opposite_word
from engine.check.roles import swapped_roles, wrong_label
from engine.check.sources import Witness, claimed
from engine.check.words import Text, Token, unspaced

LONGEST_PHRASE = 6  # Content words; a longer answer has a structure of its own to get wrong.
WELL_ALIGNED = 0.75  # The share of its words from which a sentence is taken to be about what the sources are about.


@dataclass(frozen=True)
class Comparison:
    chosen: Sequence[Witness]
    missing: Sequence[Token]  # The sentence's words that the sources lack,
    invented: Sequence[Token]  # and those of them that the question lacks too.
    aligned: float  # The share of its words that they have.
    fault: str = ""  # No model overrules this.
    opposed: bool = False  # The fault is another value, direction or party, and not a gap.
    doubt: str = ""  # A negation or an opposite, which may be a rewording: "not late" for "on time".
    settled: bool = False  # It repeats the source.

    @property
    def copied(self) -> bool:
        """Whether its words are the sources' own, with nothing turned round."""
        return not (self.fault or self.doubt or self.invented) and self.aligned >= WELL_ALIGNED

    @property
    def copies_rows(self) -> bool:
        """That is enough for rows, which an entailer, having learnt from prose, misreads."""
        return self.copied and all(witness.quote.is_row for witness in self.chosen)

    @property
    def refutes(self) -> bool:
        """Whether the sources say the same, but for the one thing that they say otherwise."""
        return self.opposed and self.aligned >= WELL_ALIGNED


def compare(claim: Text, question: Text, chosen: Sequence[Witness], everyone: Sequence[Witness]) -> Comparison:
    absent = absent_figures(claim, question, chosen)
    words = [word for word in claimed(claim) or claim.content if word.figure not in absent]
    missing = [word for word in words if not any(witness.knows(word) for witness in chosen)]
    invented = [word for word in missing if word.key not in question.keys]
    found = Comparison(chosen, missing, invented, 1 - len(missing) / len(words) if words else 0.0)
    if absent:
        figure = absent[0]
        if not (rival := rival_figure(figure, claim, chosen)):
            return replace(found, fault=f"The source does not give {figure.text}.")
        alone = len(absent) == 1 and not wrong_name(claim, question, chosen)
        return replace(found, fault=f"The source says {rival}, not {figure.text}.", opposed=alone)
    if fault := wrong_name(claim, question, chosen) or _unquoted(claim, question, found):
        return replace(found, fault=fault)
    opposite = opposite_word(claim, chosen)
    swapped = next(filter(None, (swapped_roles(claim, witness) for witness in chosen)), "")
    turned = opposite and swapped and "than" in claim.lowers  # "A is more than B" is "B is less than A".
    if fault := (
        wrong_direction(claim, chosen)
        or misplaced_figure(claim, question, chosen, everyone)
        or wrong_label(claim, question, [witness.quote for witness in everyone])
        or ("" if turned else swapped)
        or (opposite.problem if opposite and opposite.in_place and not swapped else "")
    ):
        return replace(found, fault=fault, opposed=True)
    doubt = changed_negation(claim, chosen) or (opposite.problem if opposite and not swapped else "")
    phrase = question.tokens and len(words) <= LONGEST_PHRASE and not any(w.key in question.keys for w in words)
    repeats = _verbatim(claim, chosen[0].quote) or bool(phrase and len(chosen) == 1 and not missing)
    return replace(found, doubt=doubt, settled=repeats and not doubt)


def not_said(missing: Sequence[Token]) -> str:
    if not missing:
        return "The source does not seem to say this."
    words = (
        "".join(t.text for t in missing[:8]) if unspaced(missing[0].text) else "”, “".join(t.text for t in missing[:3])
    )
    return f"The source does not seem to say this: it has nothing on “{words}”."


def _unquoted(claim: Text, question: Text, found: Comparison) -> str:
    """What the sentence adds to the question has to stand in a quote, and not in the row of something else."""
    added = [word for word in claimed(claim) or claim.content if word.key not in question.keys]
    if question.tokens and added and not any(witness.quotes(word) for witness in found.chosen for word in added):
        return not_said(added)
    quote = found.chosen[0].quote
    label = [token for token in quote.tokens[: quote.label_end] if token.content and quote.is_row]
    if found.invented and label and not any(text.matches(token) for token in label for text in (claim, question)):
        return not_said(found.invented)
    return ""


def _verbatim(claim: Text, quote: Text) -> bool:
    """Whether the claim is a stretch of the quote with no negation before it."""
    ours, theirs = ([token for token in text.tokens if token.kind != "mark"] for text in (claim, quote))
    for start in range(len(theirs) - len(ours) + 1):
        if all(a.key == b.key for a, b in zip(ours, theirs[start:], strict=False)):
            return not any(token.kind == "negator" for token in theirs[:start])
    return False
