"""The marks that programs put before clauses and list items. They are not in the text, and people ask by them."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field

BULLET = "•"
_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl")),
    *((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_ALPHABETS = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "ganada": "가나다라마바사아자차카타파하",
    "chicago": "*†‡§",
}
_COUNTED = ("chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCountingThousand")
_WORDS = {
    "cardinalText": "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen "
    "Seventeen Eighteen Nineteen Twenty",
    "ordinalText": "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth "
    "Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth Twentieth",
}
# The same styles as RTF and Word 97 number them, and as HTML and OpenDocument show them by example.
STYLE_CODES = {
    **dict(enumerate(("decimal", "upperRoman", "lowerRoman", "upperLetter", "lowerLetter", "ordinal"))),
    6: "cardinalText", 7: "ordinalText", 9: "chicago", 11: "japaneseCounting", 18: "decimalEnclosedCircle",
    22: "decimalZero", 23: "bullet", 24: "ganada", 37: "chineseCounting", 39: "chineseCountingThousand",
    58: "russianLower", 59: "russianUpper", 255: "none",
}  # fmt: skip
STYLE_SAMPLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "": "none"}


@dataclass(frozen=True)
class Level:
    style: str = "decimal"  # By Word's names.
    template: str = ""  # "%1.%2" shows the counts of the first two levels.
    start: int = 1
    legal: bool = False  # Shows every level in digits: 4.1 under Article IV.
    restart: int | None = None  # Only this many of the outer levels start it again.
    indent: int = 0  # Of its mark.


@dataclass
class List:
    scheme: Hashable  # Lists that share a scheme count on from each other, unless one says where it starts.
    levels: dict[int, Level]
    starts: dict[int, int] = field(default_factory=dict)


class Numbering:
    """Counts as Word does."""

    def __init__(self) -> None:
        self._counts: dict[Hashable, dict[int, int]] = {}
        self._open: list[tuple[Hashable, int, int, int]] = []  # Scheme, level, indent and depth, outermost first.

    def advance(self, items: List | None, index: int) -> tuple[str, int]:
        """The mark and the depth of the next item at this level of this list."""
        if items is None or (level := items.levels.get(index)) is None:
            return "", 0
        levels, counts = items.levels, self._counts.setdefault(items.scheme, {})
        for inner in [key for key in counts if key > index]:
            if (restart := levels.get(inner, level).restart) is None or index < restart:
                del counts[inner]
        for outer in range(index):
            if outer not in counts:
                counts[outer] = items.starts.pop(outer, levels.get(outer, level).start)
        counts[index] = items.starts.pop(index, counts[index] + 1 if index in counts else level.start)

        def spell(placeholder: re.Match[str]) -> str:
            key = int(placeholder[1]) - 1
            style = levels.get(key, level).style
            return spelled(counts.get(key, 1), "decimal" if level.legal and style != "decimalZero" else style)

        mark = BULLET if level.style == "bullet" else re.sub(r"%(\d)", spell, level.template).strip()
        return (mark, self._depth(items.scheme, index, level.indent)) if mark else ("", 0)

    def interrupt(self) -> None:
        """Ordinary text has come between the items."""
        self._open = []

    def _depth(self, scheme: Hashable, index: int, indent: int) -> int:
        """A list of another scheme lies within an item if it is indented further."""
        for position, (other, other_index, other_indent, _) in enumerate(self._open):
            if (other_index >= index) if other == scheme else (other_indent >= indent):
                del self._open[position:]
                break
        depth = max(index, self._open[-1][3] if self._open else 0) + 1
        self._open.append((scheme, index, indent, depth))
        return depth


def counted_template(text: str) -> str:
    """RTF and DOC put the number of a level where DOCX puts "%1"."""
    return re.sub("[\0-\x08]", lambda found: f"%{ord(found[0]) + 1}", text)


def marked(mark: str, text: str) -> str:
    return f"{mark} {text.lstrip()}" if mark and text.strip() else text


def whole(text: str | None, default: int) -> int:
    return int(text) if text and len(text) < 7 and re.fullmatch(r"-?[0-9]+", text) else default


def spelled(number: int, style: str) -> str:
    if style in ("none", "bullet"):
        return ""
    if style == "decimalZero":
        return f"{number:02}"
    if not 0 < number < 4000:
        return str(number)
    if letters := _ALPHABETS.get(style):
        times, index = divmod(number - 1, len(letters))
        return letters[index] * (times + 1)
    if style.endswith("Roman"):
        text = ""
        for worth, letters in _ROMAN:
            times, number = divmod(number, worth)
            text += letters * times
        return text.upper() if style == "upperRoman" else text
    if style == "ordinal":
        return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
    if style in _WORDS and number <= 20:
        return _WORDS[style].split()[number - 1]
    if style in _COUNTED and number < 100:
        tens, ones = ("", *"一二三四五六七八九")[number // 10], ("", *"一二三四五六七八九")[number % 10]
        return f"{tens.strip('一')}{'十' if tens else ''}{ones}"
    return str(number)
