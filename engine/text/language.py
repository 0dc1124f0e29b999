"""Which language a text is in."""

import re
from collections.abc import Collection

import pycld2
import regex

# Scripts written without spaces between words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_FAR_SCRIPT = re.compile("[\u0e00-\u1fff\u2e80-\U0010ffff]")  # Holds all of those, and is far quicker to look for.
ALL_NOUNS_CAPITALISED = frozenset({"de", "lb"})  # There a capital does not mark a name.
_NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}']+")  # The detector refuses control characters.
_SAME_AS = {"zh-Hant": "zh", "iw": "he", "sco": "en"}  # Short English is often taken for Scots.
_SURE_AFTER_WORDS = 6  # On fewer words, names alone can pass for a foreign language.


def detect(text: str, among: Collection[str] | None = None) -> str:
    """An ISO 639-1 code. A short text is taken to be in one of `among`, the likeliest first, unless it cannot be."""
    letters = _NOT_LETTERS.sub(" ", text)
    reliable, _, guesses = pycld2.detect(letters, isPlainText=True)
    if not reliable:
        _, _, guesses = pycld2.detect(letters, isPlainText=True, bestEffort=True)
    codes = [_SAME_AS.get(code, code) for _, code, _, _ in guesses if code != "un"]
    if not among:
        return codes[0] if codes else "en"
    sure = (reliable and len(letters.split()) >= _SURE_AFTER_WORDS) or len(_UNSPACED.findall(letters)) > 1
    if codes and (codes[0] in among or codes[0] == "en" or sure):
        return codes[0]
    return next(iter(among))


def width(text: str) -> int:
    """Length in letters, where a character of an unspaced script says about as much as three."""
    if text.isascii() or not _FAR_SCRIPT.search(text):
        return len(text)
    return len(text) + 2 * len(_UNSPACED.findall(text))
