"""Joins lines into paragraphs, and tells headings from them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from string import digits

from engine.parsing.layout import marks
from engine.parsing.layout.lines import RIGHT_TO_LEFT, Draft, Line, bulleted

HEADING_CHARS = 160  # Longer bold passages are emphasis, such as the opening sentence of a section.
_ENDS_SENTENCE = re.compile(r"[.!?:;。！？：؟][\"'”’)\]]*$")
_ENDS_CLAUSE = re.compile(r"[.,;:。，；：][\"”]?$")
_ENDS_ITEM = re.compile(r"([.!?:;。！？：；؟][\"'”’)\]]*|[,;] \w{1,4})$")  # Also "; and", in any language.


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


def prose_drafts(lines: list[Line], measure: Measure, numbering: marks.Numbering) -> Iterator[Draft]:
    for stretch in _stretches(_with_lone_marks(lines), measure):
        paragraphs = list(_paragraphs(stretch, measure, numbering))
        whole = _draft(stretch, measure, alone=True) if len(stretch) <= 3 else None
        if whole and whole.level and not any(lines[0].item or _mark(lines[0]) for lines in paragraphs[1:]):
            yield whole
        else:
            yield from (_draft(paragraph, measure, alone=False) for paragraph in paragraphs)


def _with_lone_marks(lines: list[Line]) -> list[Line]:
    """A mark in the margin can stand a little higher or lower than the first line of its text."""
    joined: list[Line] = []
    for line in lines:
        for mark, text in ((joined[-1], line), (line, joined[-1])) if joined else ():
            reach = 1.6 if text is line else 0.9
            beside = mark.x1 < text.x0 and abs(text.base - mark.base) < reach * text.size
            # A bare number could be the page's.
            if beside and len(mark.words) == 1 and not text.item and (mark.item or _mark(mark).strip(digits)):
                first = mark.fragments[0].joined(text.fragments[0])
                joined[-1] = replace(text, fragments=[first, *text.fragments[1:]], x0=mark.x0, item=True)
                break
        else:
            joined.append(line)
    return joined


def _mark(line: Line) -> str:
    """Its opening, if that has the shape of a clause's or an item's mark."""
    words = line.words
    first = str(words[0][4])
    if len(first) > 12 or (first.isalpha() and len(first) > 1 and (len(words) == 1 or words[1][4].isalpha())):
        return ""
    if first in marks.DASHES or marks.PLAIN_MARK.fullmatch(first) or marks.POSSIBLE_MARK.fullmatch(first):
        return first
    named = f"{first} {words[1][4]}" if len(words) > 1 and not first[0].islower() else ""
    return named if marks.POSSIBLE_MARK.fullmatch(named) else ""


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
        if (
            spaced
            or _is_title(upper, lower, measure)
            or upper.size > 1.3 * lower.size
            or ((resized or restyled) and not mid_sentence)
        ):
            yield lines[start:index]
            start = index
    if lines:
        yield lines[start:]


def _is_title(line: Line, below: Line, measure: Measure) -> bool:
    """Centred capitals, which a double-spaced page does not set apart from the text below in any other way."""
    if line.x0 < below.x0 + 2 * line.size or not line.words[0][4].isupper() or measure.pitch < 1.7:
        return False
    capitals = all(word[4].upper() == word[4] for word in line.words)
    return capitals and not all(word[4].upper() == word[4] for word in below.words) and not _runs_on(below)


def _paragraphs(lines: list[Line], measure: Measure, numbering: marks.Numbering) -> Iterator[list[Line]]:
    left, right = min(line.x0 for line in lines), max(line.x1 for line in lines)
    full = sum(line.x1 > right - 0.1 * (right - left) for line in lines) if right - left > 20 * measure.size else 0
    # An address or a form: even its longest line may be short.
    if 4 * sum(map(_runs_on, lines[1:])) < len(lines) and full < max(4, 0.7 * len(lines)):
        right = measure.right
    paragraph: list[Line] = []
    for line in lines:
        mark = _mark(line)
        if paragraph:
            spare = _spare(paragraph[-1], line, left, right)
            if not _opens_item(paragraph, line, mark, spare, numbering) and not _breaks(paragraph, line, spare):
                paragraph.append(line)
                continue
            yield _finished(paragraph)
        paragraph = [line]
        if mark:
            numbering.note(mark)
    yield _finished(paragraph)


def _finished(lines: list[Line]) -> list[Line]:
    """A dash that opens a paragraph of words is its bullet."""
    first, *others = lines[0].fragments
    if len(first.words) > 1 and first.words[0][4] in "-–" and first.words[1][4][0].isalpha():
        return [replace(lines[0], fragments=[bulleted(first), *others], item=True), *lines[1:]]
    return lines


def _leftward(line: Line) -> bool:
    first = line.words[0][4]
    return not first.isascii() and bool(RIGHT_TO_LEFT.search(first))


def _spare(upper: Line, lower: Line, left: float, right: float) -> float:
    """The share of the upper line that would be empty even with the lower one's first word on it."""
    first = lower.words[0]
    room = upper.x0 - left if _leftward(upper) or _leftward(lower) else right - upper.x1
    return float(room - min(first[2] - first[0], 8 * lower.size)) / max(right - left, 1)


def _opens_item(paragraph: list[Line], line: Line, mark: str, spare: float, numbering: marks.Numbering) -> bool:
    """Whether a line opens a clause or an item, rather than being a wrapped line that starts with a number."""
    if not mark and not line.item:
        return False
    upper, words = paragraph[-1], line.words
    ending = " ".join([word[4] for word in upper.words[-2:]])
    closed = bool(_ENDS_ITEM.search(ending))
    if not mark:  # A tick box can follow its label, and wrap.
        return words[0][4] not in "☐☒" or closed or spare > 0 or paragraph[0].item
    if mark in marks.DASHES:
        sibling = paragraph[0].words[0][4] == mark and abs(paragraph[0].x0 - line.x0) < 1
        return line.item or (mark != "o" and (sibling or spare > 0.1 or _ends_sentence(upper)))
    expected = numbering.expects(mark)
    if line.item:
        # A wrapped line starts under the text above it. A mark does not, or else the line above has ended.
        aligned = abs(line.x0 - upper.x0) < 0.3 * line.size and not upper.item
        return not aligned or closed or expected or spare > 0 or marks.is_first(mark)
    rest = words[1 + mark.count(" ") :]
    capital = bool(rest) and not rest[0][4][0].islower() and not rest[0][4][0].isdigit()
    if not marks.PLAIN_MARK.fullmatch(mark):
        return capital and (closed or spare > 0.1) and (expected or (spare > 0 and not mark.isalnum()))
    if spare > 0.1:
        return True
    earlier = [word[4] for above in paragraph for word in above.words][1:]
    if ending[-1] != "." and any(marks.follows(mark, word) for word in earlier if word[-1] == mark[-1] == ")"):
        return False  # A list within a sentence.
    if expected:
        hanging = upper.x0 - line.x0 > line.size and len(paragraph) > 1
        return bool(rest) and (closed or hanging or (spare > 0 and capital) or ending.endswith(","))
    return closed and bool(rest) and (spare > 0 or ending.endswith(":") or (capital and ending.endswith(".")))


def _breaks(paragraph: list[Line], lower: Line, spare: float) -> bool:
    upper = paragraph[-1]
    if upper.gapped and lower.gapped and not _runs_on(lower):
        return True
    # What follows a list goes back to the margin, to the left of where the item's lines hang.
    hung = len(paragraph) > 1 and upper.x0 - lower.x0 > lower.size and upper.x0 - paragraph[0].x0 > lower.size
    if hung and (paragraph[0].item or _mark(paragraph[0])) and _ENDS_CLAUSE.search(upper.words[-1][4]):
        return True
    if lower.words[0][4][0].islower():
        return False
    if _ends_sentence(upper):
        marked = upper.item or (len(paragraph) == 1 and _mark(upper))
        indented = not _leftward(lower) and not marked and lower.x0 - upper.x0 > 0.8 * lower.size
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
    if closed or not alone or len(lines) > 1 or ratio < 0.9 or ": " in text:
        return 0
    if text.isupper() and letters > 3:
        return 4
    if first.item:
        return 0
    short = first.x1 - first.x0 < 0.6 * (measure.right - measure.left) and text.count(" ") < 8
    return 5 if (first.italic or short) and not text.endswith(("?", "!", ")", "]")) else 0
