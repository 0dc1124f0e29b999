"""The fault that no bag of words can see: the same parties, in each other's places."""

from dataclasses import dataclass
from itertools import combinations, dropwhile

from engine.check import lexicon
from engine.check.words import Text, Token, same_word, unspaced

_AGENT_MARKS = frozenset({"by", "von", "vom", "durch", "par", "por", "被", "由"})


@dataclass(frozen=True)
class Phrase:
    """Words that stand together in both texts: their first and last positions in each."""

    ours: tuple[int, int]
    theirs: tuple[int, int]


def swapped_roles(claim: Text, quote: Text) -> str:
    if quote.label_end:
        return ""
    phrases = _phrases(claim, quote)
    markers = {phrase: (_marker(claim, phrase.ours), _marker(quote, phrase.theirs)) for phrase in phrases}
    for a, b in combinations(phrases, 2):
        (a_ours, a_theirs), (b_ours, b_theirs) = markers[a], markers[b]
        if a.theirs < b.theirs and (a_ours, b_ours) == (a_theirs, b_theirs):
            continue
        if _listed(claim, a.ours, b.ours) or _listed(quote, *sorted((a.theirs, b.theirs))):
            continue
        between = [p for p in phrases if a.ours < p.ours < b.ours]
        if (a_ours, b_ours) == (b_theirs, a_theirs):
            if a_ours and b_ours and a_ours != b_ours:
                swapped = _sort(claim, a) == _sort(claim, b)
            else:
                crossed = any(b.theirs < p.theirs < a.theirs for p in between)
                swapped = crossed and _alike(claim, a, b) and _same_governor(claim, quote, b.ours, a.theirs, b_ours)
        else:
            # "A paid B" against "A was paid by B": the order is kept and only the voice has changed.
            turned = a_ours == a_theirs == "" and {b_ours, b_theirs} == {"", "by"}
            verbs = [p for p in between if a.theirs < p.theirs < b.theirs]
            swapped = turned and any(b.ours[0] - p.ours[1] <= 3 and b.theirs[0] - p.theirs[1] <= 3 for p in verbs)
        if swapped:
            return f"The source has “{_written(claim, a)}” and “{_written(claim, b)}” the other way round."
    return ""


def _phrases(claim: Text, quote: Text) -> list[Phrase]:
    """Aligns the words that occur once in each text, and joins neighbours."""
    phrases: list[Phrase] = []
    for token in claim.content:
        matches = quote.matches(token)
        if len(matches) != 1 or len(claim.matches(token)) != 1:
            continue
        at = matches[0].at
        last = phrases[-1] if phrases else None
        same_sort = last is not None and (claim.tokens[last.ours[1]].kind == "word") == (token.kind == "word")
        if last and same_sort and (last.ours[1], last.theirs[1]) == (token.at - 1, at - 1):
            phrases[-1] = Phrase((last.ours[0], token.at), (last.theirs[0], at))
        else:
            phrases.append(Phrase((token.at, token.at), (at, at)))
    return phrases


def _marker(text: Text, span: tuple[int, int]) -> str:
    """The preposition that gives a phrase its role; empty for a subject or a plain object."""
    if span[1] + 1 < len(text.tokens) and text.tokens[span[1] + 1].lower == "'s":
        return "of"
    before = text.tokens[: span[0]]
    if text.tokens[span[0]].kind == "name":  # A name may follow its description: "by the astronomer Ada Quill".
        described = list(dropwhile(lambda token: token.kind in ("word", "name"), reversed(before[-5:])))
        if [token.lower for token in described[:2]] in (["the", "by"], ["a", "by"], ["an", "by"]):
            return "by"
    for token in reversed(before):
        if token.lower in _AGENT_MARKS:
            return "by"
        if token.lower in lexicon.PREPOSITIONS and not (token.lower == "an" and text.language == "en"):
            return token.lower
        if token.lower not in lexicon.ARTICLES | lexicon.TITLES and token.kind not in ("name", "figure"):
            break
    return ""


def _listed(text: Text, first: tuple[int, int], second: tuple[int, int]) -> bool:
    """The order of "A, B and C" means nothing."""
    between = text.tokens[first[1] + 1 : second[0]]
    if any(token.lower in lexicon.PREPOSITIONS - {"an"} or token.lower in lexicon.AUXILIARIES for token in between):
        return False
    return any(token.lower in lexicon.COORDINATORS or token.text in ",、" for token in between)


def _sort(claim: Text, phrase: Phrase) -> str:
    token = claim.tokens[phrase.ours[1]]
    return token.figure.kind if token.figure else token.kind


def _alike(claim: Text, a: Phrase, b: Phrase) -> bool:
    """A figure can only change places with another of its kind."""
    return _sort(claim, a) == _sort(claim, b) or {_sort(claim, a), _sort(claim, b)} == {"word", "name"}


def _same_governor(claim: Text, quote: Text, ours: tuple[int, int], theirs: tuple[int, int], marker: str) -> bool:
    """In "covered by the warranty" and "caused by water", each "by" belongs to another verb."""
    if marker != "by":
        return True
    before = [
        [token for token in text.content if token.at < span[0]] for text, span in ((claim, ours), (quote, theirs))
    ]
    return all(before) and same_word(before[0][-1], before[1][-1])


def _written(claim: Text, phrase: Phrase) -> str:
    tokens: tuple[Token, ...] = claim.tokens[phrase.ours[0] : phrase.ours[1] + 1]
    return ("" if unspaced(tokens[0].text) else " ").join(token.text for token in tokens)
