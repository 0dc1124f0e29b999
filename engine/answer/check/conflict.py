"""Whether two sources give different answers to one question."""

from typing import Protocol

from engine.answer.check.amounts import same_figure
from engine.answer.check.names import mentions, names_in, namesake
from engine.answer.check.numbers import nearness
from engine.answer.check.polarity import changed_negation, opposite_word
from engine.answer.check.sources import Source, Witness, claimed, witnesses
from engine.answer.check.words import Text, Token, read

SAME_SUBJECT = 0.5  # The share of the question's words that both quotes must hold.
SAME_WORDING = 0.6  # The share of the shorter quote's plain words that the other must hold, to be its counterpart.


class Models(Protocol):
    def has(self, role: str) -> bool: ...


def disagree(question: str, a: Source, b: Source, runtimes: Models | None, language: str = "en") -> bool:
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
    ours, theirs = _answers(first, words), _answers(second, words)
    if common := ours.keys() & theirs.keys():
        kinds = common - {"date"} or common
        if any(_differ(first, ours[kind], second, theirs[kind]) for kind in kinds):
            return alike or all(second.knows(word) for word in words if first.knows(word))
    if not alike:
        return False
    if changed_negation(first.quote, [second]) or opposite_word(first.quote, [second]):
        return True
    return _other_names(first, second, asked) and _other_names(second, first, asked)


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


def _differ(first: Witness, ours: list[Token], second: Witness, theirs: list[Token]) -> bool:
    return not any(
        same_figure(a.figure, b.figure, second.setting) or same_figure(b.figure, a.figure, first.setting)
        for a in ours
        for b in theirs
        if a.figure and b.figure
    )


def _alike(a: Text, b: Text) -> bool:
    ours, theirs = ({token.key for token in text.tokens if token.kind == "word"} for text in (a, b))
    return len(ours & theirs) >= SAME_WORDING * max(1, min(len(ours), len(theirs)))


def _other_names(witness: Witness, other: Witness, question: Text) -> bool:
    texts = (other.quote, other.context, question)
    return any(
        namesake(name, texts) or not any(mentions(token, name, texts) for token in name)
        for name in names_in(witness.quote)
    )
