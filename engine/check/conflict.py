"""Whether two sources give different answers to one question."""

from collections.abc import Sequence
from typing import Protocol

import regex

from engine.check.amounts import same_figure
from engine.check.names import mentions, names_in, namesake
from engine.check.numbers import nearness
from engine.check.polarity import changed_negation, opposite_word
from engine.check.sources import Source, Witness, claimed, witnesses
from engine.check.words import Text, Token, read
from models.encoders.span import Span

SAME_SUBJECT = 0.5  # The share of the question's words that both quotes must hold.
SAME_WORDING = 0.6  # The share of the longer quote's plain words that the other must hold, to be its counterpart.
ANSWERS_IT = 6.0  # The reader's margin from which a quote in other wording counts as an answer too.
_ASKS_FOR_FACT = regex.compile(r"(?i)\b(?:what|which|who|whom|whose|when|where|how)\b")


class Reader(Protocol):
    """What is needed of `Runtimes`."""

    def has(self, role: str) -> bool: ...

    def extract(self, question: str, texts: Sequence[str]) -> list[Span]: ...


def disagree(question: str, a: Source, b: Source, runtimes: Reader | None, language: str = "en") -> bool:
    """`a` answers the question. True if `b` speaks of the same thing and gives another value."""
    asked = read(question, language)
    first, second = witnesses((a, b), language)
    words = claimed(asked)
    if not words or _told_apart(asked, first, second):
        return False
    shared = sum(first.knows(word) and second.knows(word) for word in words) / len(words)
    if shared < SAME_SUBJECT or not any(first.quotes(word) and second.quotes(word) for word in words):
        return False
    alike = _alike(first.quote, second.quote)
    if runtimes and language == "en" and _ASKS_FOR_FACT.search(question) and runtimes.has("extractor"):
        spans = runtimes.extract(question, [a.text, b.text])
        if min(span.margin for span in spans) >= (0 if alike else ANSWERS_IT):
            said = [s.text[span.start : span.end] for s, span in zip((a, b), spans, strict=True)]
            return _other_answer(first, read(said[0], language), second, read(said[1], language), alike)
    if not alike:
        return False
    ours, theirs = _answers(first, words), _answers(second, words)
    common = ours.keys() & theirs.keys()
    if any(_differ(first, ours[kind], second, theirs[kind]) for kind in common - {"date"} or common):
        return True
    if changed_negation(first.quote, [second]) or opposite_word(first.quote, [second]):
        return True
    return _other_names(first, second, asked) and _other_names(second, first, asked)


def _other_answer(first: Witness, ours: Text, second: Witness, theirs: Text, alike: bool) -> bool:
    """Figures can be compared anywhere. Other words may be two ways to say one thing, unless all else is the same."""
    # The reader's span may stop short of the unit, so the figures are taken from the whole quotes.
    a, b = (
        [t for t in witness.quote.tokens if t.figure and any(figure.text in t.text for figure in span.figures)]
        for witness, span in ((first, ours), (second, theirs))
    )
    if a and b:
        same_kind = {t.figure.kind for t in a if t.figure} & {t.figure.kind for t in b if t.figure}
        return bool(same_kind) and _differ(first, a, second, b)
    if any(namesake(name, [theirs]) for name in names_in(ours)):
        return alike
    return alike and not any(map(second.quotes, ours.content)) and not any(map(first.quotes, theirs.content))


def _told_apart(question: Text, first: Witness, second: Witness) -> bool:
    """Whether the question names a subject or a period that only one of them is about."""
    for name in names_in(question):
        about = [
            any(mentions(token, name, (w.quote, w.context)) for token in name)
            and not namesake(name, (w.quote, w.context))
            for w in (first, second)
        ]
        if about[0] != about[1]:
            return True
    return any(first.knows(token) != second.knows(token) for token in question.tokens if token.figure)


def _answers(witness: Witness, words: list[Token]) -> dict[str, list[Token]]:
    """For each kind of figure, those that stand nearest to the question's words."""
    scored = [
        (token, token.figure.kind, sum(nearness(words, witness, token)))
        for token in witness.quote.tokens
        if token.figure and not token.figure.weak and all(token.key != word.key for word in words)
    ]
    return {
        kind: [t for t, k, score in scored if k == kind and score == max(s for _, other, s in scored if other == kind)]
        for _, kind, _ in scored
    }


def _differ(first: Witness, ours: Sequence[Token], second: Witness, theirs: Sequence[Token]) -> bool:
    return not any(
        same_figure(a.figure, b.figure, second.setting) or same_figure(b.figure, a.figure, first.setting)
        for a in ours
        for b in theirs
        if a.figure and b.figure
    )


def _alike(a: Text, b: Text) -> bool:
    ours, theirs = ({token.key for token in text.tokens if token.kind == "word"} for text in (a, b))
    return len(ours & theirs) >= SAME_WORDING * max(1, len(ours), len(theirs))


def _other_names(witness: Witness, other: Witness, question: Text) -> bool:
    texts = (other.quote, other.context, question)
    return any(
        namesake(name, texts) or not any(mentions(token, name, texts) for token in name)
        for name in names_in(witness.quote)
    )
