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
# The Symbol and Wingdings fonts give their bullets and tick boxes private codes. For when the font is not known.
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
# Any other such code within a word or before a figure was copied from Symbol, and has lost its font: "50 µg", "± 5".
_STRAY_SYMBOL = re.compile(r"[\uf021-\uf0fe](?=\w| \d)|(?<=\w)[\uf021-\uf0fe]")


def _font(*runs: tuple[int, str]) -> dict[int, str]:
    """Programs store such a font's characters either by their own codes or 0xF000 higher."""
    return {base + first + i: shown for first, run in runs for i, shown in enumerate(run) for base in (0, 0xF000)}


_FONTS = {
    "symbol": _font(
        (0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"),
        (0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪"),
        (0xF1, "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"),
    ),
    "wingdings": _font(
        (0x21, "•" * 0xDF),  # Its other pictures serve as bullets.
        (0x20, " ✏✂"),
        (0x28, "☎✆✉✉"),
        (0x43, "👍👎☜☞"),
        (0x4A, "☺😐☹"),
        (0x6D, "○•☐☐☐☐"),
        (0x78, "☒"),
        (0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
        (0xA1, "○○○◉◉○•☐"),
        (0xAB, "★"),
        (0xDF, "←→↑↓"),
        (0xE7, "←→↑↓"),
        (0xEF, "⇦⇨⇧⇩⇔"),
        (0xFB, "✗✓☒☒"),
    ),
    "wingdings2": _font((0x21, "•" * 0xDF), (0x20, " "), (0x2A, "☐"), (0x4F, "✗✓☒☒☒☒"), (0x99, "○"), (0xA3, "☐")),
    "wingdings3": _font((0x21, "•" * 0xDF), (0x20, " "), (0x66, "←→↑↓"), (0x70, "▲▼△▽")),
    "webdings": _font((0x21, "•" * 0xDF), (0x20, " "), (0x61, "✓"), (0x63, "☐"), (0x72, "✗")),
    "zapfdingbats": _font((0x21, "•" * 0xDE), (0x20, " "), (0x33, "✓✓✗✗✗✗"), (0x48, "★"), (0x6C, "●○■☐☐☐☐")),
}
_FONT_NAME = re.compile(
    r"(?:[a-z]{6}\+)?(symbol|wingdings[23]?|webdings|zapfdingbats)(?:ps)?(?:mt|itc|std)?(?:[-,].*)?"
)
_RAISED = str.maketrans("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ")
_LOWERED = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_SCRIPT_FIGURES = re.compile(r"[-−–+=(), ]*[0-9][-−–+=(),0-9 ]*|[-−+]")
_POWER_BASE = re.compile(r"(?<![\d.,$€£¥₹])(?:10|\d)$")
_ACCENTS = {
    "´": "\u0301", "`": "\u0300", "ˋ": "\u0300", "ˊ": "\u0301", "ˆ": "\u0302", "^": "\u0302", "˜": "\u0303",
    "~": "\u0303", "¯": "\u0304", "ˉ": "\u0304", "˘": "\u0306", "˙": "\u0307", "¨": "\u0308", "˚": "\u030a",
    "˝": "\u030b", "ˇ": "\u030c", "¸": "\u0327", "˛": "\u0328",
}  # fmt: skip
LOOSE_ACCENTS = frozenset(_ACCENTS)
# Without positions, only accents that have no other use. People type "it´s" for "it's", so not the acute.
_LOOSE_BEFORE = re.compile("([ˆ˜¨˘˙˚˝ˇ¸˛])([A-Za-zı])")


def clean(text: str) -> str:
    """One line, with single spaces."""
    if not (text.isascii() and text.isprintable()):
        text = _SHAPED.sub(lambda match: unicodedata.normalize("NFKC", match[0]), _UNSEEN.sub("", text))
        text = _STRAY_SYMBOL.sub(lambda found: in_font(found[0], "symbol"), text.translate(_SYMBOLS))
        text = unicodedata.normalize("NFC", _LOOSE_BEFORE.sub(_attached, text))
    return " ".join(text.split())


def symbol_font(name: str) -> str:
    """Which of the fonts that show other characters than they store this is, or "" for an ordinary font."""
    found = _FONT_NAME.fullmatch(name.lower().replace(" ", ""))
    return found[1] if found else ""


def in_font(text: str, font: str, private_only: bool = False) -> str:
    """What `text` shows in this font: in Symbol, "m" is "µ".

    `private_only` is for text whose ordinary characters have been decoded already, as a PDF's usually have.
    """
    if not (table := _FONTS.get(symbol_font(font))):
        return text
    return "".join(table.get(ord(one), one) if one >= "\uf000" or not private_only else one for one in text)


def raised(text: str, before: str = "") -> str:
    """Superscript `text` as it is written after `before`: "10⁶", "m²", "1st", "10^(2.5)".

    After any figure that is not the usual base of a power it is a note's mark, and stands apart: "450 ²".
    """
    core, after_figure = text.strip(), before[-1:].isdigit()
    if _SCRIPT_FIGURES.fullmatch(core) or (core in ("n", "i") and before[-1:].isalnum()):
        apart = after_figure and text[0] != " " and not _POWER_BASE.search(before[-4:])
        return " " * apart + text.translate(_RAISED)
    if not (any(map(str.isdigit, core)) and before[-1:].isalnum()):
        return text
    return text.replace(core, f"^({core})")


def lowered(text: str, before: str = "") -> str:
    """Subscript `text` as it is written after `before`: "H₂O", "Cmax", "C_(0.5)"."""
    core = text.strip()
    if _SCRIPT_FIGURES.fullmatch(core):
        return text.translate(_LOWERED)
    return text.replace(core, f"_({core})") if core[:1].isdigit() and before[-1:].isalnum() else text


def note_mark(mark: str, before: str = "") -> str:
    """What is known to be a footnote's mark, set so that it is neither a digit nor a power of the figure before it."""
    mark = mark.strip()
    shown = mark.translate(_RAISED) if _SCRIPT_FIGURES.fullmatch(mark) else mark
    joins = before[-1:].isdigit() or (shown.isascii() and shown[:1].isalnum())
    return f" {shown}" if shown and joins else shown


def accented(letter: str, accent: str) -> str:
    """A letter with one of the `LOOSE_ACCENTS` that was drawn over or under it."""
    return unicodedata.normalize("NFC", {"ı": "i", "ȷ": "j"}.get(letter, letter) + _ACCENTS[accent])


def _attached(loose: re.Match[str]) -> str:
    whole = accented(loose[2], loose[1])
    return whole if len(whole) == 1 else loose[0]
