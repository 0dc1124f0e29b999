"""One spelling for characters that mean the same."""

import unicodedata

import regex

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
FRACTIONS = "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
# NFKC would make 106 of 10⁶, 4501 of a price with a footnote and 11⁄2 of 1½. After a symbol, as in m², it does no harm.
_KEPT = regex.compile(rf"((?<!(?<!\p{{L}})\p{{L}}{{1,2}}|[{RAISED}])[{RAISED}]+|[{FRACTIONS}]|(?<=\d)[₀-₉]+)")
_MARKS = str.maketrans("’‘‐‑–−", "''----", "\u00ad\u200b")
_REWRITTEN = (
    (regex.compile(r"(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d))"), "'"),  # A space that only groups digits.
    (regex.compile(r"(?<=\d)(?![ªº])\p{Decomposition_Type=Super}(?<=\p{L})(?!\p{L})"), ""),  # A footnote's letter.
)


def compatible_parts(text: str) -> list[str]:
    """The text in NFKC, cut around the small digits and fractions that must stay as they are."""
    return [part if at % 2 else unicodedata.normalize("NFKC", part) for at, part in enumerate(_KEPT.split(text))]


def plain(text: str) -> str:
    """As `figures_in` wants it. Offsets change."""
    for pattern, replacement in _REWRITTEN:
        text = pattern.sub(replacement, text)
    return " ".join("".join(compatible_parts(text)).translate(_MARKS).split())
