"""An English sentence that opens with "it" or "they", made to stand alone."""

from collections.abc import Sequence
from itertools import takewhile

from engine.check import lexicon
from engine.check.words import Text, Token, read

_PERSONS = frozenset({"he", "she", "his", "her"})
_POSSESSIVES = frozenset({"its", "their", "his", "her"})
_PRONOUNS = _PERSONS | _POSSESSIVES | {"it", "they"}
_LOOK_BACK = 3  # Sentences.


def standing_alone(sentence: str, earlier: Sequence[str]) -> str:
    """The sentence with its subject taken from the nearest of the `earlier` ones that has a fitting one."""
    text = read(sentence, "en")
    tokens = _main_clause(text)
    if not tokens or tokens[0].lower not in _PRONOUNS or tokens[0].kind == "name" or _stands_for_nothing(tokens):
        return sentence
    pronoun = tokens[0]
    for before in reversed(earlier[-_LOOK_BACK:]):
        if subject := _subject(read(before, "en"), pronoun.lower):
            subject += "'s" * (pronoun.lower in _POSSESSIVES)
            return text.text[: pronoun.start] + subject + text.text[pronoun.end :]
    return sentence


def _main_clause(text: Text) -> Sequence[Token]:
    """Without an opening such as "However," or "Under clause 4,"."""
    tokens = text.tokens
    comma = next((token.at for token in tokens if token.text == ","), None)
    opens = comma == 1 or (tokens and tokens[0].lower in lexicon.PREPOSITIONS)
    if comma is not None and opens:
        return tokens[comma + 1 :]
    return tokens[2:] if opens and len(tokens) > 1 and tokens[1].figure else tokens


def _stands_for_nothing(tokens: Sequence[Token]) -> bool:
    """As in "It is agreed that..." and "It is not possible to...", but not "It is expected to grow"."""
    words = [token for token in tokens if token.lower != "not"][:5]
    if len(words) < 5 or words[0].lower != "it" or words[1].lower not in ("is", "was"):
        return False
    return words[3].lower == "that" or (
        words[3].lower == "to" and words[4].content and not words[2].lower.endswith("ed")
    )


def _subject(text: Text, pronoun: str) -> str:
    """The first noun phrase of the main clause. "He" and "she" want one with a capital."""
    tokens = _main_clause(text)
    if tokens and tokens[0].lower in ("i", "we", "you", "there"):
        tokens = next(
            (tokens[at:] for at, t in enumerate(tokens) if t.lower in lexicon.ARTICLES or (at and t.kind == "name")), ()
        )
    lead = list(takewhile(lambda token: token.lower in lexicon.ARTICLES | lexicon.TITLES, tokens))
    run = list(takewhile(lambda t: t.content or t.lower in lexicon.TITLES | {"'s"}, tokens[len(lead) :]))
    after = tokens[len(lead) + len(run) :]
    if run and not (after and (after[0].lower in lexicon.AUXILIARIES | {"of"} or after[0].kind == "mark")):
        # The verb is in the run: the first word that is inflected like one, or else the last.
        verbs = [at for at, t in enumerate(run) if at and t.kind == "word" and t.lower.endswith(("s", "ed"))]
        run = run[: verbs[0] if verbs else max(1, len(run) - 1)]
    if not run or (pronoun in _PERSONS and not run[0].text[0].isupper()):
        return ""
    return text.text[(lead or run)[0].start : run[-1].end]
