"""What a chart is read from: its pixels and the words among them. All boxes are in pixels."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from engine.parsing.layout.lines import Word
from engine.parsing.pages import Box

Colour = np.ndarray
Line = tuple[list[Word], float, float]  # Its words, its type size, and its direction in radians.

FAINT = 12  # Of 255 in any channel. Shaded bands behind a plot differ from the paper by less; the palest bars by more.
_NUMBER = re.compile(
    r"(?P<before>[-−–+(]?(?:[A-Z]{0,2}[$€£¥₹] ?)?[-−(]?)"
    r"(?P<digits>\d[\d.,]*\d|\d|\.\d+)(?P<after>\)? ?[%x€]?[^\W\d]*\)?)\**"
)
_YEAR = re.compile(r"(1[89]|20)\d\d\**")
_UNIT = re.compile(r"%|€|[kKmMB]|bn|mn|(thousand|million|billion|trillion)s?")
_RUN_TOGETHER = re.compile(r"(?<=%)(?=\d)|(?<=[a-z]{3})(?=\d[\d.,]*%)")
_SYMBOLS = "■□▪●○•·◆◇▲►=—"  # How a key's swatch or a leader line gets recognised.


@dataclass(eq=False)
class Text:
    """A word, or several that belong together."""

    box: Box
    text: str
    size: float
    angle: float = 0.0
    line: int = 0
    parts: tuple["Text", ...] = ()

    @property
    def x(self) -> float:
        return (self.box[0] + self.box[2]) / 2

    @property
    def y(self) -> float:
        return (self.box[1] + self.box[3]) / 2

    @property
    def words(self) -> tuple["Text", ...]:
        return self.parts or (self,)

    @property
    def is_year(self) -> bool:
        return bool(_YEAR.fullmatch(self.text))

    @cached_property
    def number(self) -> "Number | None":
        if not (match := _NUMBER.fullmatch(self.text)):
            return None
        unit = match["after"].strip(" ()x")
        if unit and not _UNIT.fullmatch(unit):
            return None
        digits = match["digits"]
        grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits)
        digits = digits.replace(",", "") if grouped else digits
        digits = digits.replace(".", "").replace(",", ".") if "," in digits or digits.count(".") > 1 else digits
        if digits.count(".") > 1:
            return None
        sign = -1 if re.search("[-−–(]", match["before"]) else 1
        before, after = match["before"].strip("-−–+("), match["after"].replace(")", "")
        return Number(sign * float(digits), 10.0 ** -len(digits.partition(".")[2]), before, after)


class Number(NamedTuple):
    value: float
    step: float  # What it was rounded to.
    before: str  # "$"
    after: str  # "%", " million"


@dataclass
class Value:
    """One bar, point or slice."""

    text: Text  # An estimate's box is that of the mark.
    series: str = ""
    colour: Colour | None = None
    estimate: bool = False


@dataclass
class Chart:
    rows: list[tuple[Text, list[Value]]]
    plot: Box
    used: list[Text] = field(default_factory=list)  # Ticks and the key: accounted for, though no row has them.
    whole: bool = True
    divide: float = 0  # Where its labels begin again, so that it is two charts side by side.


class Scene:
    def __init__(self, picture: np.ndarray, lines: Iterable[Line], reread: Callable[[Box], str] | None = None) -> None:
        """`reread` tries a box in which a number was expected and none was found."""
        self.picture, self.reread = picture, reread or (lambda _: "")
        self.words = [word for number, line in enumerate(lines) for word in _words(line, number)]
        self.size = float(np.median([word.size for word in self.words])) if self.words else 10.0
        self.ground, self.strength = against_ground(picture)

    @cached_property
    def written(self) -> np.ndarray:
        mask = np.zeros(self.picture.shape[:2], bool)
        for word in self.words:
            mask[window(word.box, 1)] = True
        return mask

    @cached_property
    def smooth(self) -> np.ndarray:
        """Without the ripples that compression leaves along edges."""
        return cv2.medianBlur(self.picture, 5)

    def alone(self, words: Sequence[Text]) -> list[Text]:
        """The numbers among `words` that are no part of a phrase."""
        phrased = {
            word
            for phrase in phrases(words)
            if any(len(part.text) > 1 and not part.number for part in phrase.words)
            for word in phrase.words
        }
        return [word for word in words if word.number and word not in phrased]

    def ink(self, box: Box) -> Colour:
        """The colour of what is drawn in a box, taken where it is strongest."""
        strength, pixels = self.strength[window(box)], self.picture[window(box)]
        return np.median(pixels[strength >= 0.85 * strength.max()], axis=0) if strength.size else self.ground


def against_ground(picture: np.ndarray) -> tuple[Colour, np.ndarray]:
    """The colour behind the chart, and how far each pixel is from it or from a pale panel on it."""
    edge = np.concatenate([picture[:3].reshape(-1, 3), picture[-3:].reshape(-1, 3), picture[:, 0], picture[:, -1]])
    ground, _ = commonest(edge)
    strength = distance(picture, ground)
    panel, share = commonest(picture[::3, ::3].reshape(-1, 3))
    if share > 0.3 and (np.abs(panel - ground).max() < 50 or share > 0.55):
        return panel, np.minimum(strength, distance(picture, panel))
    return ground, strength


def commonest(pixels: np.ndarray) -> tuple[Colour, float]:
    bins = (pixels >> 3).astype(np.int32) @ np.array([1024, 32, 1], np.int32)
    chosen = bins == np.bincount(bins).argmax()
    return np.median(pixels[chosen], axis=0), float(chosen.mean())


def distance(picture: np.ndarray, colour: Colour) -> np.ndarray:
    red, green, blue = (
        np.abs(np.arange(256) - round(c)).astype(np.uint8)[picture[..., i]] for i, c in enumerate(colour)
    )
    return np.asarray(np.maximum(np.maximum(red, green), blue))


def window(box: Box, margin: float = 0) -> tuple[slice, slice]:
    x0, y0, x1, y1 = (max(0, round(edge + margin * (1 if i > 1 else -1))) for i, edge in enumerate(box))
    return slice(y0, y1), slice(x0, x1)


def around(boxes: Iterable[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def within(box: Box, word: Text, margin: float = 0) -> bool:
    return box[0] - margin <= word.x <= box[2] + margin and box[1] - margin <= word.y <= box[3] + margin


def gap(a: Box, b: Box) -> float:
    return float(np.hypot(max(0, a[0] - b[2], b[0] - a[2]), max(0, a[1] - b[3], b[1] - a[3])))


def joined(texts: Sequence[Text]) -> Text:
    words = tuple(word for text in texts for word in text.words)
    first = words[0]
    return Text(
        around(w.box for w in words), " ".join(w.text for w in words), first.size, first.angle, first.line, words
    )


def phrases(words: Iterable[Text]) -> list[Text]:
    """Words that follow one another closely on a line."""
    runs: list[list[Text]] = []
    for word in sorted(words, key=lambda word: word.line):
        last = runs[-1][-1] if runs else None
        if last and last.line == word.line and gap(last.box, word.box) < 0.9 * word.size:
            runs[-1].append(word)
        else:
            runs.append([word])
    return [joined(run) for run in runs]


def in_reading_order(texts: Iterable[Text]) -> list[Text]:
    bands: list[list[Text]] = []
    for text in sorted(texts, key=lambda text: text.y):
        if bands and text.y - bands[-1][0].y < 0.5 * text.size:
            bands[-1].append(text)
        else:
            bands.append([text])
    return [text for band in bands for text in sorted(band, key=lambda text: text.x)]


def paragraphs(words: Iterable[Text]) -> list[Text]:
    """Phrases joined with those that are wrapped beneath them."""
    stacks: list[list[Text]] = []
    for phrase in in_reading_order(phrases(words)):
        above = next((stack for stack in reversed(stacks) if _wraps(stack[-1], phrase)), None)
        if above:
            above.append(phrase)
        else:
            stacks.append([phrase])
    return [joined(stack) for stack in stacks]


def _wraps(upper: Text, lower: Text) -> bool:
    size = min(upper.size, lower.size)
    aligned = (
        min(abs(upper.box[0] - lower.box[0]), abs(upper.x - lower.x), abs(upper.box[2] - lower.box[2])) < 1.5 * size
    )
    return aligned and not (upper.angle or lower.angle) and 0.6 * size < lower.y - upper.y < 1.55 * size


def _words(line: Line, number: int) -> Iterator[Text]:
    words, size, angle = line
    found: list[Text] = []
    for x0, y0, x1, y1, raw, *_ in words:
        text, step = raw.lstrip(_SYMBOLS), (x1 - x0) / max(1, len(raw))
        x0 += step * (len(raw) - len(text))
        step *= 0.9 if text.endswith(tuple(_SYMBOLS)) else 1  # A swatch is wider than a letter.
        text = text.rstrip(_SYMBOLS) if text not in ("-", "–") or found else ""
        for piece in filter(None, [text] if angle else _RUN_TOGETHER.split(text)):
            word = Text((x0, y0, x0 := x0 + step * len(piece), y1), piece, size, angle, number)
            last = found[-1] if found else None
            cut_short = not piece.strip(".…")
            if last and (
                (last.number and (cut_short or _UNIT.fullmatch(piece)))
                or (last.text in ("$", "€", "£") and word.number)
            ):
                found[-1] = Text(around([last.box, word.box]), f"{last.text} {piece}", size, angle, number)
            else:
                found.append(word)
    yield from found
