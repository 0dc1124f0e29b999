"""Faults of direction: a negation added or dropped, or a word exchanged for its opposite."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from engine.check import lexicon
from engine.check.sources import Witness
from engine.check.words import Text, Token, same_word, stem

HEAD_WORDS = 2  # A negation is taken to be about the next words; further off, it is often about something else.
SHORTEST_NEGATED_ROOT = 4  # "unpaid" denies "paid"; "into" does not deny "to".


class Opposite(NamedTuple):
    problem: str
    in_place: bool  # Between the same words as in the source, which leaves no room for a rewording.


def changed_negation(claim: Text, chosen: Sequence[Witness]) -> str:
    quotes = [witness.quote for witness in chosen]
    for negator in _negators(claim):
        heads = _heads(claim, negator)
        said = [(quote, match) for quote in quotes for head in heads for match in _matches(head, quote)]
        denied = any(head.key in _roots_denied(quote) for quote in quotes for head in heads)
        reworded = not said and any(_negators(quote) for quote in quotes)
        if not (denied or reworded or any(_negated(quote, match) for quote, match in said)):
            return f"The sentence says “{negator.text}” where the source does not."
    for quote in quotes:
        for negator in _negators(quote):
            for head in _denied(quote, negator):
                repeated = _matches(head, claim)
                affirmed = any(not _negated(other, match) for other in quotes for match in _matches(head, other))
                if repeated and not affirmed and not any(_negated(claim, match) for match in repeated):
                    return f"The source says “{negator.text}”, which the sentence leaves out."
    for quote in quotes:
        pairs = [(word, other) for other in quote.content if (word := _roots_denied(claim).get(other.key))]
        pairs += [(word, other) for word in claim.content if (other := _roots_denied(quote).get(word.key))]
        for word, other in pairs:
            alone = not any(_matches(word, text) for text in quotes) and not _matches(other, claim)
            if alone and _negated(claim, word) == _negated(quote, other):
                return f"The source says “{other.text}”, not “{word.text}”."
    return ""


def opposite_word(claim: Text, chosen: Sequence[Witness]) -> Opposite | None:
    sides = _sides(claim.language)
    ours = {side: token for token in claim.tokens for side in sides.get(token.key, ()) if token.kind != "name"}
    theirs = [(side, w.quote, token) for w in chosen for token in w.quote.tokens for side in sides.get(token.key, ())]
    held = {side for side, _, _ in theirs}
    for (axis, side), word in ours.items():
        for (other_axis, other_side), quote, other in theirs:
            if axis != other_axis or (axis, side) in held or (axis, other_side) in ours:
                continue
            if _negated(claim, word) != _negated(quote, other):
                continue
            before, after = (
                a is not None and b is not None and same_word(a, b)
                for a, b in zip(_neighbours(claim, word), _neighbours(quote, other), strict=True)
            )
            # "Must" and "may" are opposed only about one action, and "may not" is "must not".
            modal = word.lower in lexicon.AUXILIARIES or other.lower in lexicon.AUXILIARIES
            if not modal or (after and not _negated(claim, word)):
                return Opposite(f"The source says “{other.text}”, not “{word.text}”.", before and after)
    return None


def _neighbours(text: Text, token: Token) -> tuple[Token | None, Token | None]:
    before = next((other for other in reversed(text.content) if other.at < token.at), None)
    return before, next((other for other in text.content if other.at > token.at), None)


@cache
def _sides(language: str) -> dict[str, list[tuple[int, int]]]:
    """For each stem, its axes and its side on each."""
    sides: dict[str, list[tuple[int, int]]] = {}
    for axis, line in enumerate(lexicon.OPPOSITES):
        for side, words in enumerate(line.split("|")):
            for word in words.split():
                sides.setdefault(stem(word, language), []).append((axis, side))
    return sides


def _negators(text: Text) -> list[Token]:
    return [token for token in text.tokens if token.kind == "negator"]


def _matches(word: Token, text: Text) -> list[Token]:
    return [token for token in text.matches(word) if token.content]


def _ends_clause(token: Token) -> bool:
    return token.text in ",;.()。" or token.lower in lexicon.CLAUSE_WORDS


def _clause(text: Text, token: Token) -> tuple[Token, ...]:
    start = max((t.at for t in text.tokens[: token.at] if _ends_clause(t)), default=0)
    end = min((t.at for t in text.tokens[token.at + 1 :] if _ends_clause(t)), default=len(text.tokens))
    return text.tokens[start:end]


def _heads(text: Text, negator: Token) -> list[Token]:
    """What a negation is about: the words after it or, in "smoking is prohibited", before it."""
    clause = [token for token in _clause(text, negator) if token.content]
    after = [token for token in clause if token.at > negator.at]
    return after[:HEAD_WORDS] or clause[-HEAD_WORDS:]


def _list_after(text: Text, negator: Token) -> list[Token]:
    """The later items of "denies fever, chills or cough"."""
    items: list[Token] = []
    length = 0
    closed = False
    for token in text.tokens[negator.at + 1 :]:
        if token.text == "," or token.lower in lexicon.COORDINATORS:
            if closed:
                break
            closed, length = token.text != ",", 0
        elif _ends_clause(token) or token.lower in lexicon.AUXILIARIES or (length := length + token.content) > 3:
            return [] if token.text not in ".;" and not _ends_clause(token) else items if closed else []
        elif token.content:
            items.append(token)
    return items if closed else []


def _denied(text: Text, negator: Token) -> list[Token]:
    return _heads(text, negator) + _list_after(text, negator)


def _negated(text: Text, token: Token) -> bool:
    return token.at in _under_negation(text)


@lru_cache(maxsize=64)
def _under_negation(text: Text) -> frozenset[int]:
    reach = (token for negator in _negators(text) for token in (*_clause(text, negator), *_list_after(text, negator)))
    return frozenset(token.at for token in reach)


@lru_cache(maxsize=64)
def _roots_denied(text: Text) -> dict[str, Token]:
    """The words that may have a negative prefix, by the stem of what follows it."""
    return {
        stem(token.lower.removeprefix(prefix), text.language): token
        for token in text.content
        for prefix in lexicon.NEGATIVE_PREFIXES
        if token.kind == "word" and token.lower.startswith(prefix)
        if len(token.lower) - len(prefix) >= SHORTEST_NEGATED_ROOT
    }
