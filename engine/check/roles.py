"""The fault that no bag of words can see: the same parties, in each other's places."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, dropwhile, pairwise, takewhile

from engine.check import lexicon
from engine.check.sources import Witness
from engine.check.words import Text, Token, same_word, unspaced

_LONGEST_LABEL = 6  # Tokens. A colon further on ends a lead-in.
_AGENT_MARKS = frozenset({"by", "von", "vom", "durch", "par", "por", "被", "由"})


@dataclass(frozen=True)
class Phrase:
    """Words that stand together in both texts: their first and last positions in each."""

    ours: tuple[int, int]
    theirs: tuple[int, int]


def swapped_roles(claim: Text, witness: Witness) -> str:
    quote = witness.quote
    if quote.label_end and any(token.text == ";" for token in quote.tokens):
        return ""  # The order of a row's cells means nothing; `wrong_label` reads those.
    return _other_subject(claim, witness) or _exchanged(claim, quote) or _other_owner(claim, witness)


def wrong_label(claim: Text, question: Text, quotes: Sequence[Text]) -> str:
    """A name beside a label that "Label: value" lines give to another name."""
    fields = [(quote, *field) for quote in quotes for field in _fields(quote)]
    pairs = [(a, b) for a, b in pairwise(claim.content) if _equates(claim.tokens[a.at + 1 : b.at])]
    if all(token.kind == "name" for token in claim.content):
        pairs += [(word, name) for word in question.content[-1:] for name in claim.content]
    for label, name in (order for pair in pairs for order in (pair, pair[::-1])):
        own = [(*row, *cell) for _, row, cell in fields if _among(name, cell)]
        if name.kind != "name" or not own or any(_among(label, field) for field in own):
            continue
        for quote, _, cell in fields:
            if _among(label, cell[: _colon(cell) or 1]) and any(token.kind == "name" for token in cell[1:]):
                return f"The source says “{quote.text[cell[0].start : cell[-1].end]}”."
    return ""


def _fields(quote: Text) -> Iterator[tuple[Sequence[Token], Sequence[Token]]]:
    """Each cell, after the row's label if it has none of its own."""
    tokens = quote.tokens
    if not 0 < (colon := _colon(tokens)) <= _LONGEST_LABEL:
        return
    edges = [-1, *(token.at for token in tokens if token.text == ";"), len(tokens)]
    cells = [cell for start, end in pairwise(edges) if (cell := tokens[start + 1 : end])]
    if all(map(_colon, cells)):
        yield from (((), cell) for cell in cells)
    else:
        yield from ((tokens[:colon], cell) for cell in (cells[0][colon + 1 :], *cells[1:]) if cell)


def _colon(tokens: Sequence[Token]) -> int:
    return next((at for at, token in enumerate(tokens) if token.text == ":"), 0)


def _equates(between: Sequence[Token]) -> bool:
    """As in "Tenant: Ada", "Ada is the tenant" and "Ada, the tenant"."""
    words = [token.lower for token in between]
    return words != [","] and set(words) <= lexicon.ARTICLES | lexicon.TITLES | lexicon.AUXILIARIES | {":", ","}


def _among(word: Token, tokens: Sequence[Token]) -> bool:
    return any(token.key == word.key for token in tokens)


def _other_subject(claim: Text, witness: Witness) -> str:
    """The source knows the claim's subject, but gives the same action to another."""
    quote = witness.quote
    for verb in claim.content:
        ours = _subject(claim, verb)
        theirs = [_subject(quote, match) for match in quote.matches(verb)]
        if not ours or not theirs or not all(theirs) or any(_among(ours[0], subject) for subject in theirs):
            continue
        if all(map(quote.matches, ours)) or {ours[0].key, theirs[0][0].key} <= witness.parties:
            return f"The source says this of {_words(theirs[0])}, not of {_words(ours)}."
    return ""


def _other_owner(claim: Text, witness: Witness) -> str:
    """ "Control of the Buyer", where the source knows the Buyer but has "control or ownership of the Seller"."""
    quote = witness.quote
    for thing in (token for token in claim.content if token.kind == "word"):
        ours = _owner(claim, thing)
        theirs = [_owner(quote, match) for match in quote.matches(thing)]
        if not ours or not theirs or not all(theirs) or any(_among(word, owner) for owner in theirs for word in ours):
            continue
        if all(map(quote.matches, ours)) or {ours[0].key, theirs[0][0].key} <= witness.parties:
            return f"The source says “{thing.text}” of {_words(theirs[0])}, not of {_words(ours)}."
    return ""


def _owner(text: Text, thing: Token) -> Sequence[Token]:
    """The one name after "of", which a list of further things may stand before."""
    after = text.tokens[thing.at + 1 :]
    if after and after[0].lower in lexicon.COORDINATORS | {","}:
        after = tuple(dropwhile(lambda t: t.kind == "word" or t.lower in lexicon.COORDINATORS | {","}, after))
    if not after or after[0].lower != "of":
        return ()
    after = tuple(dropwhile(lambda token: token.lower in lexicon.ARTICLES, after[1:]))
    name = list(takewhile(lambda token: token.kind == "name", after))
    goes_on = after[len(name) :][:1] and after[len(name)].lower in lexicon.COORDINATORS | {",", "'s", "of"}
    return () if goes_on else name


def _subject(text: Text, verb: Token) -> Sequence[Token]:
    """The one name in "Lucid may terminate". Nothing where that is unclear: "A and B may", "staff of A may"."""
    before = text.tokens[: verb.at][::-1]
    helpers = list(takewhile(lambda token: token.lower in lexicon.MODALS or token.lower == "not", before))
    name = list(takewhile(lambda token: token.kind == "name", before[len(helpers) :]))
    rest = list(dropwhile(lambda token: token.lower in lexicon.ARTICLES, before[len(helpers) + len(name) :]))
    if not name and helpers and len(before) > len(helpers) and before[len(helpers)].at == 0:
        name, rest = [text.tokens[0]] * text.tokens[0].content, []  # Its capital says nothing there.
    joined = rest and (rest[0].lower in lexicon.COORDINATORS | lexicon.PREPOSITIONS or rest[0].kind == "word")
    return name[::-1] if helpers and verb.kind == "word" and not joined else ()


def _exchanged(claim: Text, quote: Text) -> str:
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
    return _words(claim.tokens[phrase.ours[0] : phrase.ours[1] + 1])


def _words(tokens: Sequence[Token]) -> str:
    return ("" if unspaced(tokens[0].text) else " ").join(token.text for token in tokens)
