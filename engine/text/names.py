"""Names, as far as capitals show them."""

from engine.text.dates import is_period
from engine.text.sentences import Span, sentence_spans
from engine.text.terms import WORD, is_stop_word

_POSSESSIVE = ("'s", "’s")
_JOINTS = (" ", " & ", ". ", "\u00a0")
_LONGEST_NAME = 3  # A sentence of more words than this, all with capitals, is a heading or is typed that way.


def names_in(text: str, language: str, opening: bool = False) -> list[str]:
    """Each name once, in order."""
    return list(dict.fromkeys(text[start:end] for start, end in name_spans(text, language, opening)))


def name_spans(text: str, language: str, opening: bool = False) -> list[Span]:
    """Runs of capitalised words, without a closing "'s".

    With `opening`, a sentence's first word joins a name that follows it. That suits prose ("Ada Quill signed") but
    not requests ("Compare Larkfield with...").
    """
    names: list[Span] = []
    for start, end in sentence_spans(text):
        words = list(WORD.finditer(text, start, end))
        if len(words) > _LONGEST_NAME and not any(word[0][0].islower() for word in words):
            continue
        for index, word in enumerate(words):
            if not has_name_capital(word[0], not index, text[word.end() : word.end() + 3] if opening else ""):
                continue
            if is_stop_word(word[0], language) or is_period(word[0]):
                continue
            last = word.end() - 2 * word[0].endswith(_POSSESSIVE)
            if names and names[-1][1] > start and text[names[-1][1] : word.start()] in _JOINTS:
                names[-1] = (names[-1][0], last)
            else:
                names.append((word.start(), last))
    return names


def has_name_capital(word: str, first: bool, following: str = "") -> bool:
    """A sentence's first word has a capital anyway, so it needs another: inside it, or on the word `following`."""
    if word[1:] != word[1:].lower():
        return True
    return word[0].isupper() and (not first or (following[:1] == " " and following[1:3].istitle()))
