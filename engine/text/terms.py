"""Text as search terms: folded, stemmed, with numbers and codes in one spelling."""

import threading
import unicodedata
from functools import cache, lru_cache
from itertools import chain, repeat

import regex
import Stemmer

from engine.text.language import UNSPACED
from engine.text.plain import RAISED, compatible_parts

_LETTERS = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+"
_JOINT = r"(?:[-./&'’]|(?<=\d),(?=\d{3}(?!\d)))"
WORD = regex.compile(rf"[{UNSPACED}]+|{_LETTERS}(?:{_JOINT}{_LETTERS})*", regex.V1)
_PART = regex.compile(r"\d+(?:\.\d+)*|[\p{L}\p{M}]+")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_ACCENTS = regex.compile(r"[\u0300-\u036f\u064b-\u0652]")
_STEMMING = threading.Lock()  # A stemmer keeps state while it works.

# The published English lists hold words that people search for ("bill", "fire", "interest").
_ENGLISH_STOP_WORDS = """
a about above after again against all also am an and any are as at be because been before being below between both but
by can cannot could did do does doing done down during each either else ever few for from further had has have having
he her here hers herself him himself his how however i if in into is it its itself just let many may me might more most
much must my myself no nor not of off on once only onto or other our ours out over own per s same shall she should so
some such t than that the their theirs them themselves then there these they this those through to too under until up
upon us very via was we were what whatever when where whether which while who whom whose why will with within without
would yet you your yours don't doesn't didn't isn't aren't wasn't weren't can't won't what's who's it's i'm
"""


def terms(text: str, language: str) -> list[str]:
    """Every term of the text, in order."""
    return list(chain.from_iterable(map(_chunk_terms, text.split(), repeat(language))))


def content_terms(text: str, language: str) -> list[str]:
    """The terms that carry meaning."""
    return [term for word in WORD.findall(text) for term in _content(word, language)]


def marks(text: str, wanted: set[str], language: str) -> tuple[tuple[int, int], ...]:
    """Where the wanted terms stand in the text."""
    spans: list[tuple[int, int]] = []
    for word in WORD.finditer(text):
        if not _UNSPACED.match(word[0]):
            spans += [word.span()] if wanted.intersection(word_terms(word[0], language)) else []
            continue
        for at in range(word.start(), word.end()):
            if text[at : min(at + 2, word.end())] in wanted:
                start = spans.pop()[0] if spans and spans[-1][1] >= at else at
                spans.append((start, min(at + 2, word.end())))
    return tuple(spans)


def is_stop_word(word: str, language: str) -> bool:
    """Capitals make an abbreviation of one: "IT" and "WHO" are searched for."""
    return word.casefold().replace("’", "'") in _stop_words(language) and not (len(word) > 1 and word.isupper())


@lru_cache(maxsize=100_000)
def _chunk_terms(chunk: str, language: str) -> tuple[str, ...]:
    """What stands between spaces recurs so often that remembering it halves the time to index."""
    return tuple(term for word in WORD.findall(chunk) for term in word_terms(word, language))


@lru_cache(maxsize=20_000)
def word_terms(word: str, language: str) -> tuple[str, ...]:
    """A word's stem; a code's parts and its whole; an unspaced run's characters and their pairs."""
    if not word.isascii() and len(apart := compatible_parts(word)) > 1:
        # Raised digits after a word mark a footnote. After a number they may be its power.
        kept = [
            part
            for at, part in enumerate(apart)
            if not (at % 2 and part[0] in RAISED and not apart[at - 1][-1:].isdigit())
        ]
        return tuple(terms(unicodedata.normalize("NFKC", " ".join(kept)), language))
    word = unicodedata.normalize("NFKC", word).casefold()
    if _UNSPACED.match(word):
        return (*word, *map(str.__add__, word, word[1:]))
    word = word.removesuffix("'s").removesuffix("’s").replace(",", "")
    parts = _PART.findall(word)
    stems = [_stem(part, language) for part in parts]
    if len(parts) > 1 and (any(part[0].isdigit() for part in parts) or all(len(part) <= 2 for part in parts)):
        stems.append("".join(parts))
    return tuple(stem for stem in stems if stem)


def _content(word: str, language: str) -> tuple[str, ...]:
    if _UNSPACED.match(word):
        return tuple(term for term in word_terms(word, language) if term not in _stop_words(language))
    return () if is_stop_word(word, language) else word_terms(word, language)


def _stem(word: str, language: str) -> str:
    if language == "en":  # Accents mean nothing to its stemmer, which would take them for consonants.
        word = _unaccented(word)
    if stemmer := _stemmer(language):
        with _STEMMING:
            word = stemmer.stemWord(word)
    return _unaccented(word)


def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


@cache
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(language)
    except KeyError:
        return None


@cache
def _stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return frozenset(_ENGLISH_STOP_WORDS.split())
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language))
