"""Words gathered into printed lines. Coordinates are upright; distances are in multiples of the type size."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from engine.parsing.characters import lowered, raised
from engine.parsing.layout import marks
from engine.parsing.pages import Aside

Word = Sequence[Any]  # x0, y0, x1, y1, text, and whatever else PyMuPDF appends.

WORD_GAP = 0.75  # Wider than a monospaced space (0.6), narrower than the usual padding between cells.
FIGURE_GAP = 0.4  # Figures in a tight table stand this close, and a proportional space is about 0.3.
CELL_GAP = 1.5  # Justified text seldom stretches a space this far.
STRETCHED_GAP = 2.5  # But this far in a narrow column, or with four monospaced spaces.

CURRENCIES = frozenset("$€£¥₹₩₽") | {"US$", "C$", "A$", "R$", "($"}
_CLOSERS = re.compile(r"[)%]+")
_NOTE_MARK = re.compile(r"(\((\d\d?|[a-z])\),?)+|[*†‡]+")
_FIGURE = re.compile(
    r"[-–−+(<>~$€£¥₹ ]*(\d+(?:[.,' ]\d+)*\.?|\.\d+)[ )%$€£x*⁰¹²³⁴-⁹]*(\(\w\)[ ,]?)*|[$€£¥ ]*[—–-]{1,3}[ %]*"
)
_YEAR = re.compile(r"(19|20)\d\d( ?\(\w\)|\*| ?[⁰¹²³⁴-⁹])*")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Rule(NamedTuple):
    """A horizontal line drawn on the page."""

    y: float
    x0: float
    x1: float


class Upright(NamedTuple):
    """A vertical line."""

    x: float
    y0: float
    y1: float


@dataclass(slots=True)
class Fragment:
    """Words on one baseline with no wide gap between them, from left to right."""

    words: list[Word]
    x0: float
    x1: float
    base: float
    size: float
    bold: bool = False
    italic: bool = False
    order: int = 0  # Its place in the order of drawing; 0 throughout when that is unknown.
    _amount: bool | None = field(default=None, init=False, compare=False)

    @property
    def text(self) -> str:
        return str(self.words[0][4]) if len(self.words) == 1 else " ".join([word[4] for word in self.words])

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def is_year(self) -> bool:
        return len(self.words) <= 2 and bool(_YEAR.fullmatch(self.text))

    @property
    def is_amount(self) -> bool:
        if self._amount is None:  # Asked many times over while a table is sought.
            self._amount = len(self.words) <= 4 and bool(_FIGURE.fullmatch(self.text)) and not self.is_year
        return self._amount

    def part(self, words: list[Word]) -> "Fragment":
        return Fragment(words, words[0][0], words[-1][2], self.base, self.size, self.bold, self.italic, self.order)

    def joined(self, other: "Fragment") -> "Fragment":
        main = self if len(self.text) > len(other.text) else other
        whole = main.part(self.words + other.words)
        whole.x1 = max(self.x1, other.x1)
        return whole


@dataclass(slots=True)
class Line:
    fragments: list[Fragment]
    x0: float
    x1: float
    base: float
    size: float
    bold: bool
    italic: bool
    item: bool  # It opens with a bullet, or with a number that is set apart.
    gapped: bool  # It could be a row of a table.
    words: list[Word] = field(init=False)  # As they are read.

    def __post_init__(self) -> None:
        parts = self.fragments
        self.words = reading_order(
            parts[0].words if len(parts) == 1 else [word for part in parts for word in part.words]
        )


@dataclass(slots=True)
class Draft:
    """A block before it has offsets. A heading or a paragraph is one cell."""

    kind: Literal["heading", "paragraph", "columns", "row"]
    cells: list[list[Word]]
    headings: list[str] = field(default_factory=list)
    level: int = 0
    aside: Aside = ""
    spot: Callable[[Word], tuple[int, str]] | None = None  # Gives the number and the time of a word's line.
    printed: str = ""  # The number of the page on which those lines are counted.


def is_figure(text: str) -> bool:
    """An amount, or the dash that stands for none. A year is a name."""
    return len(text) < 40 and bool(_FIGURE.fullmatch(text)) and not _YEAR.fullmatch(text)


def middle(word: Word) -> float:
    return float(word[1] + word[3]) / 2


def unplaced(text: str) -> Word:
    """Words that are carried over from the page before, and so have no box on this one."""
    return (0.0, 0.0, 0.0, 0.0, text, (0.0, 0.0, 0.0, 0.0))


def reading_order(words: list[Word]) -> list[Word]:
    """The words of one line, given from left to right, as they are read."""
    if len(words) == 1 or (words[0][4].isascii() and words[-1][4].isascii() and words[len(words) // 2][4].isascii()):
        return words
    if not RIGHT_TO_LEFT.search("".join([word[4] for word in words])):
        return words
    words = _rejoined(words)
    leftward = [bool(RIGHT_TO_LEFT.search(word[4])) for word in words]
    if 2 * sum(leftward) < sum(word[4][0].isalpha() for word in words):
        return _reverse_runs(words, leftward)
    rightward = [not flag and any(map(str.isalnum, word[4])) for flag, word in zip(leftward, words, strict=True)]
    latin = [flag and not word[4][0].isdigit() for flag, word in zip(rightward, words, strict=True)]
    return _reverse_runs(words, latin)[::-1]


def _rejoined(words: list[Word]) -> list[Word]:
    """A word written from right to left is often drawn in pieces, which touch."""
    joined = [words[0]]
    for right in words[1:]:
        left = joined[-1]
        letters = all(RIGHT_TO_LEFT.match(end) and not end.isdigit() for end in (left[4][0], right[4][-1]))
        if letters and abs(right[0] - left[2]) < 0.05 * (left[3] - left[1]):
            joined[-1] = _fused(left, right, right[4] + left[4])
        else:
            joined.append(right)
    return joined


def _fused(left: Word, right: Word, text: str) -> Word:
    def around(a: Word, b: Word) -> tuple[float, ...]:
        return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])

    turned = len(left) == len(right) == 6  # Such a word carries its box on the page too.
    return (*around(left, right), text, *([around(left[5], right[5])] if turned else []))


def _reverse_runs(words: list[Word], flags: list[bool]) -> list[Word]:
    ordered: list[Word] = []
    start = 0
    for word, flag in zip(words, flags, strict=True):
        if not flag:
            start = len(ordered) + 1
        ordered.insert(start if flag else len(ordered), word)
    return ordered


def split_at_gaps(run: Fragment, gap: float = WORD_GAP) -> list[Fragment]:
    words, narrow, wide = run.words, min(gap, FIGURE_GAP) * run.size, gap * run.size
    if len(words) == 1:
        return [run]
    cuts = [
        index
        for index, (left, right) in enumerate(pairwise(words), 1)
        if right[0] - left[2] > narrow and (right[0] - left[2] > wide or _separate_figures(left[4], right[4]))
    ]
    if not cuts:
        return [run]
    return [run.part(words[start:end]) for start, end in pairwise([0, *cuts, len(words)])]


def _separate_figures(left: str, right: str) -> bool:
    return bool((_FIGURE.fullmatch(left) or left in ")%") and (right in CURRENCIES or _FIGURE.fullmatch(right)))


def bands(fragments: Iterable[Fragment]) -> list[list[Fragment]]:
    """Fragments that stand side by side, from the top of the page down."""
    found: list[list[Fragment]] = []
    base = size = 0.0
    for fragment in sorted(fragments, key=attrgetter("base")):
        # A raised note mark comes first, and must not claim the band from the line that it belongs to.
        reach = 0.6 if fragment.size > 1.2 * size else 0.45
        if found and fragment.base - base < min(reach * max(size, fragment.size), min(size, fragment.size)):
            found[-1].append(fragment)
            if fragment.size <= size:
                continue
        else:
            found.append([fragment])
        base, size = fragment.base, fragment.size
    return found


def make_line(band: list[Fragment]) -> Line:
    fragments = _close_gaps(sorted(band, key=attrgetter("x0"))) if len(band) > 1 else band
    fragments, item = _with_mark(fragments)
    first = fragments[0]
    if len(fragments) == 1:
        return Line(fragments, first.x0, first.x1, first.base, first.size, first.bold, first.italic, item, False)
    main = max(fragments, key=lambda fragment: fragment.x1 - fragment.x0)
    gapped = (
        any(right.x0 - left.x1 > CELL_GAP * main.size for left, right in pairwise(fragments))
        or (first.is_amount and not item and fragments[1].x0 - first.x1 > WORD_GAP * main.size)
        or all(fragment.is_amount or fragment.is_year for fragment in fragments[-2:])
    )
    bold = all(fragment.bold for fragment in fragments)
    return Line(fragments, first.x0, fragments[-1].x1, main.base, main.size, bold, main.italic, item, gapped)


def _with_mark(fragments: list[Fragment]) -> tuple[list[Fragment], bool]:
    """The line with a mark that hangs in the margin joined to its text, and whether it opens an item."""
    first = fragments[0]
    if len(fragments) == 2 and RIGHT_TO_LEFT.search(first.text) and _is_mark(fragments[1], [first]):
        return [first.joined(bulleted(fragments[1]))], True
    if len(fragments) > 1 and len(first.words) < 3 and _is_mark(first, rest := _unstretched(fragments[1:])):
        if len(rest) == 2 and _is_mark(rest[0], rest[1:]):  # "4.2   (a)   The tenant"
            rest = [rest[0].joined(rest[1])]
        return [bulleted(first).joined(rest[0]), *rest[1:]], True
    fragments = _unstretched(fragments)
    first = fragments[0]
    if first.words[0][4][0].isalpha():
        return fragments, False
    x0, y0, x1, y1, opening, *more = first.words[0]
    if glued := marks.GLUED_MARK.match(opening):
        cut = x0 + (x1 - x0) * glued.end() / len(opening)
        parts = (x0, y0, cut - 1, y1, glued[0], *more), (cut, y0, x1, y1, opening[glued.end() :], *more)
        first, opening = first.part([*parts, *first.words[1:]]), glued[0]
    if opening in marks.BULLETS or (len(opening) == 1 and "\uf000" <= opening <= "\uf0ff"):
        return [bulleted(first), *fragments[1:]], True
    return [first, *fragments[1:]], opening in marks.SIGNS or bool(marks.NOTE_NUMBER.fullmatch(opening))


def bulleted(fragment: Fragment) -> Fragment:
    first, *others = fragment.words
    if first[4] not in marks.BULLETS and first[4] not in marks.DASHES:
        return fragment
    return fragment.part([(*first[:4], marks.BULLET, *first[5:]), *others])


def _unstretched(fragments: list[Fragment]) -> list[Fragment]:
    """A justified line can have gaps as wide as a table's, but they fall in the middle of a sentence."""
    if len(fragments) < 3 or any(b.x0 - a.x1 > STRETCHED_GAP * b.size for a, b in pairwise(fragments)):
        return fragments
    words = [word for fragment in fragments for word in fragment.words]
    if len(words) < 5 or any(b[0] - a[2] < 0.5 * fragments[0].size for a, b in pairwise(words)):
        return fragments  # A table's cells keep ordinary spaces inside them.
    figures = sum(fragment.is_amount or fragment.is_year for fragment in fragments)
    running = sum(fragment.words[0][4][0].islower() for fragment in fragments[1:])
    if 3 * figures >= len(fragments) or running < max(2, len(fragments) / 3):
        return fragments
    return [max(fragments, key=lambda fragment: fragment.x1 - fragment.x0).part(words)]


def _is_mark(mark: Fragment, rest: list[Fragment]) -> bool:
    body = rest[0]
    if len(mark.words) > 2 or body.is_amount or body.is_year:
        return False
    text = mark.text
    if len(text) == 1 and (text == "o" or not text.isalnum()):
        return text not in "-–—" or len(rest) == 1  # In a table a dash is an empty cell.
    cells = any(b.x0 - a.x1 > CELL_GAP * b.size for a, b in pairwise(rest)) or rest[-1].is_amount
    if cells and not (len(rest) == 2 and _is_mark(body, rest[1:])):
        return False
    if marks.PLAIN_MARK.fullmatch(text) or marks.NOTE_NUMBER.fullmatch(text):
        return True
    gap = max(body.x0 - mark.x1, mark.x0 - body.x1) / body.size
    sentence = len(body.words) > 5 and not body.words[0][4][0].islower()
    return gap < (9 if mark.bold or sentence else 3) and bool(marks.POSSIBLE_MARK.fullmatch(text))


def _close_gaps(band: list[Fragment]) -> list[Fragment]:
    fragments = [band[0]]
    for right in band[1:]:
        left = fragments[-1]
        last, first = left.words[-1][4], right.words[0][4]
        gap = (right.x0 - left.x1) / max(left.size, right.size)
        if -0.5 < gap < 0.2 and (script := _with_script(left, right)):
            fragments[-1] = script
            continue
        if last in CURRENCIES and (len(left.words) == 1 or gap > WORD_GAP):
            together = right.is_amount or right.is_year or gap < WORD_GAP
            if together and len(left.words) > 1:  # The sign stands nearer to the cell before than to its own.
                fragments[-1:] = [left.part(left.words[:-1]), left.part(left.words[-1:])]
        elif gap > 2:
            together = False
        elif len(right.words) == 1 and (_CLOSERS.fullmatch(first) or (gap < 1 and _is_note_mark(right, left))):
            together = True
        else:
            together = gap < WORD_GAP and first not in CURRENCIES and not _separate_figures(last, first)
            together = together or (gap < FIGURE_GAP and not left.is_amount)
        if together:
            fragments[-1] = fragments[-1].joined(right)
        else:
            fragments.append(right)
    return fragments


def _with_script(line: Fragment, small: Fragment) -> Fragment | None:
    """A superscript or subscript that was drawn apart from the word that it touches, written onto that word."""
    rise, last, first = (line.base - small.base) / line.size, line.words[-1], small.words[0]
    if small.size > 0.9 * line.size or len(small.words) > 1 or -0.06 < rise < 0.15 or _NOTE_MARK.fullmatch(first[4]):
        return None
    written = (raised if rise > 0 else lowered)(first[4], last[4])
    return line.part([*line.words[:-1], _fused(last, first, last[4] + written)])


def _is_note_mark(mark: Fragment, before: Fragment) -> bool:
    return mark.size < 0.9 * before.size and bool(_NOTE_MARK.fullmatch(mark.words[0][4]))
