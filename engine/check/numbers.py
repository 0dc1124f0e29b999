"""Faults in a sentence's figures: one that the source lacks, or gives for something else."""

from collections.abc import Sequence

from engine.check import lexicon
from engine.check.sources import Witness, claimed
from engine.check.words import Text, Token
from engine.text.figures import Figure

# Where the words about one figure end and those about the next begin, surest first.
_DIVIDERS = (
    frozenset(";.。"),
    frozenset({"but", "while", "whereas", "compared", "versus", "vs", "against", "aber", "während", "而", "但"}),
    lexicon.COORDINATORS,
    frozenset(",、("),
    frozenset({"to", "from", "auf", "von"}),
)


def absent_figures(claim: Text, question: Text, chosen: Sequence[Witness]) -> list[Figure]:
    """Context may supply a period or what was asked; an amount has to be in a quote."""
    return [
        figure
        for token in claim.tokens
        if (figure := token.figure) and not figure.weak
        if not any(w.knows(token) if figure.dates or token.key in question.keys else w.quotes(token) for w in chosen)
    ]


def rival_figure(figure: Figure, claim: Text, chosen: Sequence[Witness]) -> str:
    """The one figure that the sources have in its place."""
    stated = {other.text for other in claim.figures}
    others = [
        (other, witness)
        for witness in chosen
        for other in witness.quote.figures
        if other.text not in stated and not other.weak and (other.kind == figure.kind or other.number == figure.number)
    ]
    others = [pair for pair in others if pair[0].number == figure.number != 0] or others
    if len({other.value for other, _ in others}) > 1:
        about = [word for word in claimed(claim) if not _of_kind(word, figure.kind)]
        near = [sum(nearness(about, w, t)) for other, w in others for t in w.quote.figure_tokens if t.figure is other]
        others = [pair for pair, score in zip(others, near, strict=True) if score == max(near)]
    if len({other.value for other, _ in others}) != 1 or (figure.dates and len({o.dates for o, _ in others}) > 1):
        return ""
    other, witness = others[0]
    scale = witness.setting.scale_word if other.kind == "amount" and other.scale == 1 else ""
    return f"{other.text} {scale}".strip()


def wrong_direction(claim: Text, chosen: Sequence[Witness]) -> str:
    """A figure whose sign or limit is turned round."""
    for token in claim.tokens:
        if not (figure := token.figure):
            continue
        found = [(w.quote, match.figure) for w in chosen for match in w.find(token, w.quote) if match.figure]
        if found and all({figure.bound, other.bound} == {"<", ">"} for _, other in found):
            quote, other = found[0]
            theirs, ours = quote.text[other.start : other.end], claim.text[figure.start : figure.end]
            return f"The source says “{theirs}”, not “{ours}”."
        if found and all(_sign_differs(claim, figure, quote, other) for quote, other in found):
            return f"The source gives {found[0][1].text}, which has the opposite sign."
    return ""


def _sign_differs(claim: Text, figure: Figure, quote: Text, other: Figure) -> bool:
    if figure.sign == "-":
        return not other.sign and not quote.lowers & lexicon.LOSS_WORDS
    if figure.sign or claim.lowers & lexicon.LOSS_WORDS:
        return False
    # Accounts put costs in parentheses too, and "costs were 300" is a fair reading of (300).
    return other.sign == "-" or (other.sign == "(" and quote.label_end > 0 and bool(claim.lowers & lexicon.GAIN_WORDS))


def misplaced_figure(claim: Text, question: Text, chosen: Sequence[Witness], everyone: Sequence[Witness]) -> str:
    """A figure that the sources give for another column, period or person than the sentence does.

    It is misplaced when some word said about it stands nearer to a rival figure, and none stands nearer to itself.
    """
    if "respectively" in claim.lowers:
        return ""
    for token in claim.tokens:
        if not token.figure or token.figure.weak:
            continue
        kind = token.figure.kind
        own = [(w, match) for w in chosen for match in w.find(token, w.quote)]
        part = share(claim, token)
        about = [word for word in claimed(claim) if word.at in part and not _of_kind(word, kind)]
        if sum(_of_kind(word, kind) for word in claim.tokens) == 1 and token.key not in question.keys:
            about += [word for word in claimed(question) if word.key not in claim.keys and not _of_kind(word, kind)]
        if not own or any("respectively" in w.quote.lowers for w, _ in own):
            continue
        # A word that no source has may be another way to say what the figure is for. Only a table leaves no doubt.
        if not own[0][0].quote.label_end and not all(any(w.knows(word) for w in everyone) for word in about):
            continue
        standings = [nearness(about, w, match) for w, match in own]
        for witness in everyone:
            for rival in witness.quote.tokens:
                if _of_kind(rival, kind) and rival not in witness.find(token, witness.quote):
                    theirs = nearness(about, witness, rival)
                    if all(_outranks(theirs, ours) for ours in standings):
                        return f"For this the source gives {rival.text}; {token.text} belongs to something else."
    return ""


def nearness(words: Sequence[Token], witness: Witness, figure: Token) -> list[int]:
    """For each word: 2 if the source says it of this figure, 1 if it says it elsewhere, else 0."""
    part = share(witness.quote, figure)
    return [
        2 if any(match.at in part for match in witness.find(word, witness.quote)) else int(witness.knows(word))
        for word in words
    ]


def share(text: Text, token: Token) -> set[int]:
    """The positions of the words that go with this figure rather than with another of its kind."""
    assert token.figure
    if text.label_end:
        edges = [text.label_end, *(t.at for t in text.tokens if t.text == ";"), len(text.tokens)]
        if token.at < text.label_end:
            return set(range(len(text.tokens)))
        cell = range(max(edge for edge in edges if edge < token.at), min(edge for edge in edges if edge > token.at))
        return {*range(text.label_end), *cell}
    places = [other.at for other in text.tokens if other is token or _of_kind(other, token.figure.kind)]
    i = places.index(token.at)
    start = _divide(text, places[i - 1], token.at) if i else 0
    end = _divide(text, token.at, places[i + 1]) if i + 1 < len(places) else len(text.tokens)
    start, end = start or 0, end or len(text.tokens)
    part = set(range(start, end))
    if not any(other.kind in ("word", "name") for other in text.tokens[start + 1 : token.at]):
        part |= {
            t.at for t in text.tokens[: places[0]] if not t.figure
        }  # "The dose is 5 mg for adults and 2 mg for..."
    return part


def _divide(text: Text, left: int, right: int) -> int | None:
    for dividers in _DIVIDERS:
        if between := [token.at for token in text.tokens[left + 1 : right] if token.lower in dividers]:
            return between[-1]
    return None


def _of_kind(token: Token, kind: str) -> bool:
    return token.figure is not None and token.figure.kind == kind and not token.figure.weak


def _outranks(theirs: Sequence[int], ours: Sequence[int]) -> bool:
    pairs = list(zip(theirs, ours, strict=True))
    return all(a >= b for a, b in pairs) and any(a == 2 > b for a, b in pairs)
