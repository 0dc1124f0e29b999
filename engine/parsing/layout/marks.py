"""The marks that open clauses and list items, and the order in which they come."""

import re
from collections import deque
from itertools import pairwise

BULLET = "•"
BULLETS = frozenset("•●○◦▪▫■‣⁃➢➣➤►▶▸◆◇♦❖∙⚫")  # Nothing else at the start of a line. All are written as `BULLET`.
DASHES = frozenset("o-–")  # Bullets only where the layout says so.
SIGNS = frozenset("·*✓✔✗□☐☒☑")  # They open an item too, but may mean something, and are kept.

_COUNTER = r"(?:\d{1,3}|[^\W\d_]|aa|bb|cc|dd|ee|ff|gg|hh|[ivx]{2,6}|[IVX]{2,6})"
# A mark by its shape alone: "(a)", "3.", "1.2.3", "[4]".
PLAIN_MARK = re.compile(
    rf"[(（]?{_COUNTER}[.)）]|\d{{1,2}}(\.\d{{1,3}})+[.)]|\d{{1,2}}(\.\d{{1,3}}){{2,}}|[\d.]{{1,8}}(\(\w{{1,4}}\))+"
    r"|\[\d{1,3}\]|[*†‡]+|[①-⑳]"
)
# As likely to be a figure or a name: "4", "12.1", "Article IV.", "§ 3".
POSSIBLE_MARK = re.compile(
    r"[A-Z]?\d{1,2}(\.\d{1,2})?|[A-Z]\.\d{1,2}|§ ?\d{1,3}\w?"
    r"|\w{2,9} (\d{1,2}[A-Z]?[.:]|\d{1,2}\.\d{1,2}\.?|[IVX]{1,6}[.:])"
)
NOTE_NUMBER = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
# A mark set so close to its text that the two are one word.
GLUED_MARK = re.compile(
    rf"[{''.join(sorted(BULLETS))}](?=[\w“\"(])"
    rf"|(\({_COUNTER}\)|\d{{1,2}}(\.\d{{1,2}})*\.|\d{{1,2}}(\.\d{{1,2}})+)(?=[A-Z][a-z]{{2}})"
)
_LAST_COUNTER = re.compile(r"(.*?)(\d+|[^\W\d_]+)(\W*)")
_ROMAN = {"i": 1, "v": 5, "x": 10}
_REMEMBERED = 80  # Marks. A clause's successor comes after all of its sub-clauses.


class Numbering:
    """The marks that have opened blocks lately, which tell the next clause's number from a figure."""

    def __init__(self) -> None:
        self._seen: deque[set[tuple[str, int]]] = deque(maxlen=_REMEMBERED)

    def note(self, mark: str) -> None:
        self._seen.append(_readings(mark))

    def expects(self, mark: str) -> bool:
        """Whether it comes next after the latest mark of its style, or is the first under the clause before it."""
        for style, count in _readings(mark):
            latest = next((last for seen in reversed(self._seen) for kind, last in seen if kind == style), None)
            if latest == count - 1:
                return True
        parent, _, own = mark.rstrip(".").rpartition(".")
        return bool(parent and own.lstrip("0") == "1" and any(_readings(parent) & seen for seen in self._seen))


def follows(mark: str, earlier: str) -> bool:
    return any((style, count - 1) in _readings(earlier) for style, count in _readings(mark))


def is_first(mark: str) -> bool:
    return any(count == 1 for _, count in _readings(mark))


def _readings(mark: str) -> set[tuple[str, int]]:
    """Its style and count: "(c)" is the third of "(a)". "(i)" has two readings."""
    if not (parts := _LAST_COUNTER.fullmatch(mark.rstrip(".:"))):
        return set()
    before, counter, after = parts.groups()
    if counter.isdecimal():
        return {(f"{before}1{after}", int(counter))}
    letter, numeral = ("A", "I") if counter.isupper() else ("a", "i")
    counter, readings = counter.lower(), set()
    if len(set(counter)) == 1:
        readings.add((before + letter + after, ord(counter[0]) - ord("a") + 1 + 26 * (len(counter) - 1)))
    if set(counter) <= _ROMAN.keys():
        values = [_ROMAN[digit] for digit in counter]
        readings.add((before + numeral + after, sum(a if a >= b else -a for a, b in pairwise([*values, 0]))))
    return readings
