"""Joins lines into paragraphs, and tells headings from them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from engine.reading.layout.lines import RIGHT_TO_LEFT, Draft, Line

HEADING_CHARS = 160  # Longer bold passages are emphasis, such as the opening sentence of a section.
_ENDS_SENTENCE = re.compile(r"[.!?:;。！？：؟][\"'”’)\]]*$")
_ENDS_CLAUSE = re.compile(r"[.,;:。，；：][\"”]?$")
_NUMBERED = re.compile(r"\(?(\d{1,2}|[a-z])[.)]|[-–]")


@dataclass(frozen=True)
class Measure:
    """What is ordinary in a region of a page."""

    left: float
    right: float
    size: float
    pitch: float  # From baseline to baseline within a paragraph, in type sizes.


def usual_pitch(lines: list[Line]) -> float:
    """Taken where a sentence plainly runs on, so that double spacing is not mistaken for many paragraphs."""
    pitches = Counter(
        round((lower.base - upper.base) / lower.size, 1)
        for upper, lower in pairwise(lines)
        if not upper.gapped and _runs_on(lower) and not _ends_sentence(upper)
    )
    return min(max(pitches.most_common(1)[0][0], 1.1), 2.6) if pitches else 1.25


def prose_drafts(lines: list[Line], measure: Measure) -> Iterator[Draft]:
    for stretch in _stretches(lines, measure):
        whole = _draft(stretch, measure, alone=True) if len(stretch) <= 3 else None
        if whole and whole.level and not any(line.item for line in stretch[1:]):
            yield whole
            continue
        for paragraph in _paragraphs(stretch, measure):
            yield _draft(paragraph, measure, alone=False)


def _runs_on(line: Line) -> bool:
    letter = line.fragments[0].words[0][4][0]
    return letter.isalpha() and not letter.isupper()


def _ends_sentence(line: Line) -> bool:
    return bool(_ENDS_SENTENCE.search(line.words[-1][4]))


def _stretches(lines: list[Line], measure: Measure) -> Iterator[list[Line]]:
    """Lines in one style with no extra space between them."""
    start = 0
    for index, (upper, lower) in enumerate(pairwise(lines), 1):
        spaced = lower.base - upper.base > (measure.pitch + 0.3) * max(upper.size, lower.size)
        # Double spacing on a page that is mostly single-spaced: the line is full, and its sentence unfinished.
        if spaced and lower.base - upper.base < 2.7 * lower.size and not (lower.item or _ends_sentence(upper)):
            full = upper.x1 - upper.x0 > 0.85 * (measure.right - measure.left) and not upper.gapped
            spaced = not (full and lower.bold == upper.bold and len(lower.words) > 1 and len(upper.words) > 6)
        resized = abs(upper.size - lower.size) > 0.1 * upper.size
        restyled = upper.bold != lower.bold or upper.italic != lower.italic
        mid_sentence = lower.fragments[0].words[0][4][0].islower() or (
            upper.x1 > measure.right - 5 * upper.size and not _ends_sentence(upper)
        )
        if spaced or upper.size > 1.3 * lower.size or ((resized or restyled) and not mid_sentence):
            yield lines[start:index]
            start = index
    if lines:
        yield lines[start:]


def _paragraphs(lines: list[Line], measure: Measure) -> Iterator[list[Line]]:
    left, right = min(line.x0 for line in lines), max(line.x1 for line in lines)
    if 4 * sum(map(_runs_on, lines[1:])) < len(lines):  # An address or a form: even its longest line may be short.
        right = measure.right
    start = 0
    for index, (upper, lower) in enumerate(pairwise(lines), 1):
        if _breaks(upper, lower, left, right):
            yield lines[start:index]
            start = index
    yield lines[start:]


def _breaks(upper: Line, lower: Line, left: float, right: float) -> bool:
    if lower.item or (upper.gapped and lower.gapped and not _runs_on(lower)):
        return True
    first = lower.words[0]
    leftward = not first[4].isascii() and RIGHT_TO_LEFT.search(first[4])
    room = upper.x0 - left if leftward else right - upper.x1
    spare = (room - min(first[2] - first[0], 8 * lower.size)) / max(right - left, 1)
    if _NUMBERED.fullmatch(first[4]) and (spare > 0.1 or _ends_sentence(upper)):
        return True
    if first[4][0].islower():
        return False
    if _ends_sentence(upper):
        indented = not leftward and not upper.item and lower.x0 - upper.x0 > 0.8 * lower.size
        return spare > 0.12 or indented
    return spare > 0.3


def _draft(lines: list[Line], measure: Measure, alone: bool) -> Draft:
    words = [word for line in lines for word in line.words]
    level = _heading_level(lines, " ".join(word[4] for word in words), measure, alone) if len(words) <= 24 else 0
    return Draft("heading" if level else "paragraph", [words], level=level)


def _heading_level(lines: list[Line], text: str, measure: Measure, alone: bool) -> int:
    first = lines[0]
    letters = sum(map(str.isalpha, text))
    if len(text) > HEADING_CHARS or letters < max(2, len(text) / 4) or not text[0].isalnum() or text[0].islower():
        return 0
    if any(line.gapped for line in lines) and not first.bold:
        return 0
    ratio = first.size / measure.size
    closed = bool(_ENDS_CLAUSE.search(text))
    if ratio > 1.14 and not (closed and len(text) > 60):
        return 1 if ratio > 1.45 else 2
    if all(line.bold for line in lines):
        if text.endswith(".") and len(text) > 60:
            return 0
        centred = first.x0 - measure.left > 4 * first.size
        return 3 if text.isupper() or centred else 4
    if closed or not alone or len(lines) > 1 or ratio < 0.9 or first.item or ": " in text:
        return 0
    if text.isupper() and letters > 3:
        return 4
    short = first.x1 - first.x0 < 0.6 * (measure.right - measure.left) and text.count(" ") < 8
    return 5 if (first.italic or short) and not text.endswith(("?", "!", ")", "]")) else 0
