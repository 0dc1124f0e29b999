"""What a sentence is checked against, and the choice of the sources that it rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from engine.check import lexicon
from engine.check.amounts import Setting, same_figure, setting_of
from engine.check.words import Text, Token, read

MOST_SOURCES = 3  # A sentence that needs more is stitched together from scraps.


@dataclass(frozen=True)
class Source:
    text: str
    context: str = ""  # Heading, title, previous sentence: it may supply names, periods and units, but is no quote.
    parties: tuple[tuple[str, str], ...] = ()  # Its document's defined terms, each with the name that it stands for.


@dataclass(frozen=True)
class Witness:
    """A source, read."""

    index: int
    quote: Text
    context: Text
    parties: frozenset[str] = frozenset()  # The keys of the words by which its document calls the parties.

    @cached_property
    def setting(self) -> Setting:
        return setting_of(self.quote, self.context)

    def quotes(self, token: Token) -> bool:
        return bool(self.find(token, self.quote))

    def knows(self, token: Token) -> bool:
        return self.quotes(token) or bool(self.find(token, self.context))

    def find(self, token: Token, text: Text) -> list[Token]:
        """Where `text`, this source's quote or context, says the same as `token`."""
        if figure := token.figure:
            return [
                other
                for other in text.figure_tokens
                if other.figure and same_figure(figure, other.figure, self.setting)
            ]
        return text.matches(token)


def witnesses(sources: Sequence[Source], language: str, about: str = "") -> list[Witness]:
    """Where `about` names a party, the quotes call it by that name and not by its defined term."""
    names = [" ".join(token.text for token in run) for run in read(about, language).capitalised]
    found = []
    for index, source in enumerate(sources):
        text, known = source.text, [word for party in source.parties for word in party]
        for term, party in source.parties:
            fitting = [name for name in names if shortens(name, party) and name != term]
            if fitting and sum(shortens(fitting[0], other) for other in {p for _, p in source.parties}) == 1:
                text = regex.sub(rf"\b(?:[Tt]he )?{regex.escape(term)}\b(?! \p{{Lu}})", fitting[0], text)
        parties = read(", ".join(["", *known]), language).keys
        found.append(Witness(index, read(text, language), read(source.context, language), parties))
    return found


def shortens(name: str, party: str) -> bool:
    """As "Larkfield" does "Larkfield Dairy Ltd", and "Quill" does "Ada Quill"."""
    ours, theirs = (regex.findall(r"\w+", text.casefold()) for text in (name, party))
    return ours in (theirs[: len(ours)], theirs[-1:])


def claimed(text: Text) -> list[Token]:
    """The tokens that need support."""
    return [token for token in text.content if token.kind != "word" or token.lower not in lexicon.FRAMING]


def choose(
    claim: Text, question: Text, candidates: Sequence[Witness], thrifty: bool = True, most: int = MOST_SOURCES
) -> list[Witness]:
    """The fewest sources that cover the claim, best first. If thrifty, none is added for one plain word."""

    def weight(token: Token) -> float:
        # What the sentence adds to the question is the answer, and the quote has to show that above all.
        return (1 if token.kind == "word" else 2) * (1 if token.key in question.keys else 2)

    def fit(witness: Witness) -> float:
        said = sum(weight(token) * (witness.quotes(token) + witness.knows(token)) for token in wanted)
        return said + sum(witness.quotes(token) + witness.knows(token) for token in question.content) / 4

    wanted = claimed(claim)
    chosen = [max(candidates, key=fit)]
    while len(chosen) < most:
        wanted = [
            token
            for token in wanted
            if not any(w.quotes(token) or (w.knows(token) and _background(token, question)) for w in chosen)
        ]
        best = max(candidates, key=fit)
        if sum(weight(token) for token in wanted if best.quotes(token)) < (3 if thrifty else 1):
            break
        chosen.append(best)
    return chosen


def _background(token: Token, question: Text) -> bool:
    """Whether the context is enough for it. It is not for the answer itself, which must stand in a quote."""
    if question.tokens:
        return token.key in question.keys
    return token.kind == "name" or bool(token.figure and token.figure.dates)
