"""Makes extracted characters fit to store, search and show."""

import re
import unicodedata

CJK = "\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f"
# Terminal colours, controls, lone surrogates, direction marks, zero-width spaces, soft hyphens and invisible "tags".
_UNSEEN = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff\U000e0000-\U000e007f]"
)
# Ligatures, Arabic presentation forms, and the radicals that some fonts give for Chinese characters.
_SHAPED = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
# The Symbol and Wingdings fonts give their bullets and tick boxes private codes.
_SYMBOLS = {
    code: symbol
    for symbol, codes in (
        ("•", (0xF06C, 0xF06E, 0xF076, 0xF0A7, 0xF0B7, 0xF0D8)),
        ("☐", (0xF06F, 0xF0A8)),
        ("☒", (0xF078, 0xF0FD, 0xF0FE)),
        ("✓", (0xF0FC,)),
    )
    for code in codes
}


def clean(text: str) -> str:
    """One line, with single spaces."""
    if not (text.isascii() and text.isprintable()):
        text = _SHAPED.sub(lambda match: unicodedata.normalize("NFKC", match[0]), _UNSEEN.sub("", text))
        text = unicodedata.normalize("NFC", text.translate(_SYMBOLS))
    return " ".join(text.split())
