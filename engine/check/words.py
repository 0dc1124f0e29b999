"""A text as the check reads it: words, names, figures and negations in order."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Literal

import regex

from engine.check import lexicon
from engine.text.figures import Figure, figures_in
from engine.text.language import UNSPACED
from engine.text.names import has_name_capital
from engine.text.plain import plain
from engine.text.sentences import sentence_spans
from engine.text.terms import is_stop_word, word_terms

Kind = Literal["word", "name", "figure", "negator", "function", "mark"]

SHORTEST_ROOT = 5  # "employ" in "employee" is the same word; "car" in "care" is not.

_LETTER = rf"[[\p{{L}}\p{{M}}\d]--[{UNSPACED}]]"
_TOKEN = regex.compile(
    rf"(?V1)[{UNSPACED}]|\p{{Lu}}(?:\.\p{{Lu}}\b)+\.?|\p{{Lu}}+(?:-\d{_LETTER}*)+|\d+(?:\.\d+){{2,}}|\d+-\p{{Lu}}\b"
    rf"|'s\b|{_LETTER}+(?:'(?=\p{{Lu}}){_LETTER}+)?|[,;:.!?()。、]"
)
_UNSPACED_LETTER = regex.compile(f"[{UNSPACED}]")
_NOT_NEGATING = regex.compile(
    r"(?i)not (?:only|just|limited|least)|no\. ?\w*\d|no (?:doubt|matter|later than)|without (?:limitation|prejudice)"
    r"|not un\w+ that|(?<=whether or )not|nicht nur|不[仅但过同久]|非[常洲]|未来|无论|(?<=是)否"
)
_REWRITTEN = (
    (regex.compile(r"(?i)\bcan't|\bcannot"), "can not"),
    (regex.compile(r"(?i)\bwon't"), "will not"),
    (regex.compile(r"(?i)n't\b"), " not"),
)


@dataclass(frozen=True)
class Token:
    text: str
    key: str  # What is compared: the stem, without case or accents.
    kind: Kind
    at: int  # Its position among the tokens.
    start: int  # Its place in the normalised text.
    figure: Figure | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def content(self) -> bool:
        return self.kind in ("word", "name", "figure")


def same_word(a: Token, b: Token) -> bool:
    short, long = sorted((a.key, b.key), key=len)
    return short == long or (a.kind == b.kind == "word" and len(short) >= SHORTEST_ROOT and long.startswith(short))


@dataclass(frozen=True, eq=False)
class Text:
    text: str
    language: str
    tokens: tuple[Token, ...]

    def matches(self, word: Token) -> list[Token]:
        """Where this text has the same word."""
        return [token for token in self._by_root.get(word.key[:SHORTEST_ROOT], ()) if same_word(word, token)]

    @cached_property
    def _by_root(self) -> dict[str, list[Token]]:
        roots: dict[str, list[Token]] = {}
        for token in self.tokens:
            roots.setdefault(token.key[:SHORTEST_ROOT], []).append(token)
        return roots

    @cached_property
    def content(self) -> tuple[Token, ...]:
        return tuple(token for token in self.tokens if token.content)

    @cached_property
    def capitalised(self) -> list[tuple[Token, ...]]:
        """The names, and a first word that may be one."""
        runs = groupby(self.tokens, lambda token: token.kind == "name" or (token.content and token.text.istitle()))
        return [tuple(run) for named, run in runs if named]

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(token.key for token in self.tokens if token.kind != "mark")

    @cached_property
    def lowers(self) -> frozenset[str]:
        return frozenset(token.lower for token in self.tokens)

    @cached_property
    def figure_tokens(self) -> tuple[Token, ...]:
        return tuple(token for token in self.tokens if token.figure)

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        return tuple(token.figure for token in self.tokens if token.figure)

    @property
    def negations(self) -> int:
        return sum(token.kind == "negator" for token in self.tokens)

    @cached_property
    def label_end(self) -> int:
        """Where the label ends in a table row, "Label: heading value; heading value"; 0 for prose."""
        marks = [token for token in self.tokens if token.text in (":", ";")]
        return marks[0].at if marks and marks[0].text == ":" and not self.text.endswith((".", "。")) else 0

    @property
    def is_row(self) -> bool:
        """A label with values, rather than a label or a lead-in with a clause."""
        return bool(self.label_end) and not self.lowers & lexicon.AUXILIARIES - {"may"}


def normalise(text: str) -> str:
    text = plain(text)
    for pattern, spelled_out in _REWRITTEN:
        text = pattern.sub(spelled_out, text)
    return text.strip()


def unspaced(word: str) -> bool:
    """Whether this is one character of a script written without spaces."""
    return bool(_UNSPACED_LETTER.match(word))


@lru_cache(maxsize=10_000)
def fold(word: str) -> str:
    return regex.sub(r"(?<=\p{Latin})\p{Mn}+|[.'-]", "", unicodedata.normalize("NFD", word.casefold()))


def stem(word: str, language: str) -> str:
    return "".join(word_terms(word, language)) or word


def _function_word(word: str, language: str) -> bool:
    if language == "en":
        return word in lexicon.FUNCTION_WORDS
    if language == "zh":
        return word in lexicon.HAN_FUNCTION_WORDS
    return is_stop_word(word, language) and word not in lexicon.OPPOSED_WORDS


@lru_cache(maxsize=512)
def read(text: str, language: str) -> Text:
    text = normalise(text)
    tokens: list[Token] = []
    position, ends = 0, {end for _, end in sentence_spans(text)}
    for figure in (*figures_in(text, language), None):
        for match in _TOKEN.finditer(text, position, max(position, figure.start) if figure else len(text)):
            if match[0] == "." and tokens and tokens[-1].lower in lexicon.TITLES and match.end() not in ends:
                continue  # The full stop of "Mrs." ends nothing.
            kind = _kind(match, language, first=not tokens or tokens[-1].text in ".:!?")
            tokens.append(Token(match[0], _key(match[0], kind, language), kind, len(tokens), match.start()))
        if figure:
            key = str(figure.dates[0]) if figure.dates else f"{figure.value:.12g}"
            tokens.append(Token(figure.text, key, "figure", len(tokens), figure.end - len(figure.text), figure))
            position = figure.end
    return Text(text, language, tuple(tokens))


def _key(word: str, kind: Kind, language: str) -> str:
    if kind == "name" and len(word) == 1:
        return word  # The A of "Schedule A" is not the article.
    return fold(word) if any(character.isdigit() for character in word) else stem(word, language)


def _kind(match: regex.Match, language: str, first: bool) -> Kind:
    word, lower = match[0], match[0].lower()
    if not any(character.isalnum() for character in word):
        return "mark"
    if lower in lexicon.NEGATORS.get(language, ()):
        return "function" if _NOT_NEGATING.match(match.string, match.start()) else "negator"
    if any(character.isdigit() for character in word) or (
        len(word) > 1 and word.isupper() and not match.string.isupper()
    ):
        return "name"
    if len(word) == 1 and word.isupper() and word != "I" and not first:
        return "name"  # Schedule A, vitamin D, blood group B.
    if _function_word(lower, language) or lower in lexicon.TITLES:
        return "function"
    if not word[0].isupper() or match.string.isupper():
        return "word"
    return "name" if has_name_capital(word, first, match.string[match.end() : match.end() + 3]) else "word"
