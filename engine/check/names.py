"""Faults in a sentence's names: one that the source lacks, or a namesake in its place."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from operator import or_

from engine.check.sources import Witness
from engine.check.words import Text, Token, fold
from engine.text.language import ALL_NOUNS_CAPITALISED

Name = tuple[Token, ...]

SHORTEST_COMPOUND_PART = 4
EASILY_CONFUSED = 0.8  # Anna Berg and Anna Borg are; New World and New France are not.


def names_in(text: Text) -> list[Name]:
    """Runs of capitalised words, and codes."""
    runs: list[list[Token]] = []
    for token in text.tokens:
        if token.kind == "name":
            if runs and runs[-1][-1].at == token.at - 1:
                runs[-1].append(token)
            else:
                runs.append([token])
    return [tuple(run) for run in runs]


def wrong_name(claim: Text, question: Text, chosen: Sequence[Witness]) -> str:
    texts = [text for witness in chosen for text in (witness.quote, witness.context)]
    stated, asked = names_in(claim), names_in(question)
    # A bare "1950" is still about whom the question names. With one of them found, the others may be mere background.
    if any(all(mentions(token, name, texts) for token in name) for name in asked):
        asked = [name for name in asked if (other := namesake(name, texts)) and _confusable(name, other)]
    for name in stated + asked:
        if other := namesake(name, texts):
            return f"The source names {_written(other)}, not {_written(name)}."
    for name in stated:
        present = [mentions(token, name, texts) for token in name]
        given = [token.key in question.keys for token in name]
        # A source may call Anna Berg just Berg, but then the longer form has to come from the question.
        if not all(map(or_, present, given)) or not (any(present) or claim.language in ALL_NOUNS_CAPITALISED):
            return f"The source does not mention {_written(name)}."
    return ""


def _confusable(name: Name, other: Name) -> bool:
    return SequenceMatcher(None, _written(name), _written(other)).ratio() >= EASILY_CONFUSED


def namesake(name: Name, texts: Sequence[Text]) -> Name | None:
    """A name that shares a word with this one and differs in another, unless the name itself is there too."""
    if len(name) < 2 or texts[0].language in ALL_NOUNS_CAPITALISED:
        return None
    words = [fold(token.text) for token in name]
    found = None
    for other in (other for text in texts for other in names_in(text)):
        theirs = [fold(token.text) for token in other]
        missing = [word for word in words if not any(_same_part(word, their) for their in theirs)]
        extra = [their for their in theirs if not any(_same_part(word, their) for word in words)]
        if not missing or (not extra and len(other) > 1):
            return None
        # The word that differs may stand elsewhere: "the Scottish Parliament checks the government".
        if len(missing) < len(words) and extra and not all(_among_words(word, texts) for word in missing):
            found = found or other
    return found


def mentions(token: Token, name: Name, texts: Sequence[Text]) -> bool:
    word = fold(token.text)
    for text in texts:
        others = [fold(other.text) for other in text.tokens if other.kind != "function" or other.text[0].isupper()]
        if word.removesuffix("s") in (other.removesuffix("s") for other in others):
            return True
        if token.key in text.keys and not any(t.key == token.key and t.kind == "name" for t in text.tokens):
            return True
        if (
            text.language in ALL_NOUNS_CAPITALISED
            and len(token.key) >= SHORTEST_COMPOUND_PART
            and token.key in fold(text.text)
        ):
            return True
        if token.text.isupper() and len(word) > 1 and word in _initials(text.tokens):
            return True
        if len(name) > 1 and any(t.text.isupper() and fold(t.text) == _initials(name) for t in text.tokens):
            return True
    return False


def _same_part(a: str, b: str) -> bool:
    return a.removesuffix("s") == b.removesuffix("s") or (
        min(len(a), len(b)) == 1 < max(len(a), len(b)) and a[0] == b[0]
    )


def _among_words(word: str, texts: Sequence[Text]) -> bool:
    return any(fold(token.text) == word and token.kind != "name" for text in texts for token in text.tokens)


def _initials(tokens: Sequence[Token]) -> str:
    return "".join(fold(token.text)[:1] for token in tokens if token.kind in ("name", "word"))


def _written(name: Name) -> str:
    return " ".join(token.text for token in name)
