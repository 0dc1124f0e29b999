"""Makes each turn of a printed dialogue one paragraph, whatever gaps and indents it is typed with."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from engine.parsing.layout import marks
from engine.parsing.layout.lines import Draft, Line
from engine.parsing.turns import is_closed, speakers, turn_spans

_LETTER = 0.6  # Type sizes: the width of a typewriter's character.
_SPACED = 1.25  # Of the usual distance between lines: more is the space between paragraphs.


def opened_by(lines: list[Line], ongoing: bool) -> list[str]:
    """The speaker whose turn each line opens. Empty if the lines are no dialogue."""
    # Few lines could open one, so most pages are dismissed without putting their words together.
    if not any(first in ("Q", "Q.", "A", "A.") or ":" in first or "：" in first for first in _openings(lines)):
        return []
    opened = speakers(list(map(_text, lines)), [line.x0 / (_LETTER * lines[0].size) for line in lines], ongoing)
    return opened if any(opened) else []


def _openings(lines: list[Line]) -> Iterator[str]:
    return (word[4] for line in lines for word in line.words[:4])


def _text(line: Line) -> str:
    """A wide gap after the first word is kept: it tells the "A" of an answer from the article."""
    first, *others = line.words
    gap = "  " if others and others[0][0] - first[2] > 1.5 * _LETTER * line.size else " "
    return f"{first[4]}{gap}{' '.join([word[4] for word in others])}".rstrip()


def turns(lines: list[Line], opened: list[str], numbered: bool, ongoing: bool) -> Iterator[Draft | list[Line]]:
    """Each turn as a block, and the lines that are in none."""
    texts = list(map(_text, lines))
    pitch = median([lower.base - upper.base for upper, lower in pairwise(lines)] or [0])
    right = max(line.x1 for line in lines)
    apart = [False]
    for text, (upper, lower) in zip(texts, pairwise(lines), strict=False):
        closed, first = is_closed(text), lower.words[0]
        step = lower.base - upper.base
        restyled = abs(upper.size - lower.size) > 0.1 * upper.size or (closed and upper.bold != lower.bold)
        if numbered:  # A brief that quotes a transcript goes on with its next numbered paragraph.
            ends = closed and (step > 1.6 * pitch or bool(marks.PLAIN_MARK.fullmatch(first[4])))
        else:
            short = upper.x1 + first[2] - first[0] + 2 * lower.size < right
            ends = lower.gapped or (lower.item and closed) or ((closed or text.endswith(":")) and short)
            ends = ends or (step > _SPACED * min(pitch, 2.2 * lower.size) and not first[4][0].islower())
        apart.append(ends or restyled)
    for start, end, whole in turn_spans(texts, opened, apart, numbered and (ongoing or texts[0][0].islower())):
        yield (
            Draft("paragraph", [[word for line in lines[start:end] for word in line.words]])
            if whole
            else lines[start:end]
        )
