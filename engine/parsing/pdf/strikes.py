"""Finds the lines that strike text out, drawn on the page or added as annotations."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import pymupdf

from engine.parsing.layout.lines import Word
from engine.parsing.pages import Box
from engine.parsing.pdf.ink import Ink, Run, holds

LOWEST, HIGHEST = 0.14, 0.58  # Type sizes above the baseline. Underlines lie lower, and overlines higher.
OVERSHOOT = 1.5  # Type sizes. A strike ends where its words do; a table's rule or a chart's grid line goes on.
_THICKEST = 0.3  # Type sizes. More is a highlight.
_JOIN = 3.0  # Points between the pieces of one line, which may be dashed.
_DRAWN_BY_HAND = (pymupdf.PDF_ANNOT_LINE, pymupdf.PDF_ANNOT_INK, pymupdf.PDF_ANNOT_POLY_LINE)
NOT_SHOWN = pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_NO_VIEW | pymupdf.PDF_ANNOT_IS_INVISIBLE


@dataclass(slots=True, eq=False)
class _Stroke:
    """A line, measured along the text and across it."""

    across: float
    start: float
    end: float
    thickness: float
    colour: int
    order: int


def find_strikes(page: pymupdf.Page, ink: Ink) -> list[Box]:
    """Boxes that hold the middle of each letter that is struck out."""
    found: list[Box] = []
    paths = [(path["bbox"], path["stroked"], path["color"], path["number"]) for path in ink.paths if path["alpha"] > 60]
    for note in page.annots() if page.first_annot else ():
        if note.flags & NOT_SHOWN or not note.vertices:
            continue
        if note.type[0] == pymupdf.PDF_ANNOT_STRIKE_OUT:
            quads = (note.vertices[at : at + 4] for at in range(0, len(note.vertices) - 3, 4))
            found += [_middle(_bounds(quad), ink) for quad in quads]
        elif note.type[0] in _DRAWN_BY_HAND:
            for points in note.vertices if note.type[0] == pymupdf.PDF_ANNOT_INK else [note.vertices]:
                x0, y0, x1, y1 = _bounds(points)
                if y1 - y0 < min(8, (x1 - x0) / 3):
                    paths.append(((x0, (y0 + y1) / 2, x1, (y0 + y1) / 2), True, 0, 10**9))
    for upright in (True, False) if paths else ():
        if runs := [run for run in ink.runs if -0.1 < run.direction[upright] < 0.1]:
            found += _through(runs, _strokes(paths, upright), upright, ink)
    return found


def _bounds(points: list[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _middle(box: Box, ink: Ink) -> Box:
    """An annotation's box can reach into the lines above and below its own."""
    upright = next((abs(run.direction[0]) > 0.5 for run in ink.runs if holds(run.box, box)), True)
    x0, y0, x1, y1 = _along(box, upright)
    return _along((x0, y0 + (y1 - y0) / 8, x1, y1 - (y1 - y0) / 8), upright)


def _along(box: Word | Box, upright: bool) -> Box:
    return (box[0], box[1], box[2], box[3]) if upright else (box[1], box[0], box[3], box[2])


def _strokes(paths: list[tuple[Box, bool, int, int]], upright: bool) -> list[_Stroke]:
    pieces = []
    for box, stroked, colour, order in paths:
        x0, y0, x1, y1 = box if upright else _along(box, upright)
        if y1 - y0 < 8 and x1 - x0 > y1 - y0:
            margin = (y1 - y0) / 2 if stroked else 0  # MuPDF adds the pen's width all round.
            pieces.append((round(y0 + y1) / 2, x0 + margin, x1 - margin, y1 - y0 - margin, colour, order))
    joined: list[_Stroke] = []
    for piece in sorted(pieces):
        if not joined or piece[0] != (last := joined[-1]).across or piece[1] - last.end > _JOIN:
            joined.append(_Stroke(*piece))
        elif piece[2] > last.end:
            last.end = piece[2]
    return joined


def _through(runs: list[Run], strokes: list[_Stroke], upright: bool, ink: Ink) -> Iterator[Box]:
    heights = [stroke.across for stroke in strokes]
    crossed: dict[_Stroke, list[tuple[Run, Word]]] = {}
    for run in runs if strokes else ():
        main = run.main
        base, size = main["origin"][upright], main["size"]
        up = -run.direction[0] if upright else run.direction[1]
        low = base + size * (LOWEST if up > 0 else -HIGHEST)
        high = low + size * (HIGHEST - LOWEST)
        for stroke in strokes[bisect_left(heights, low) : bisect_right(heights, high)]:
            for word in run.words if stroke.thickness < _THICKEST * size else ():
                start, _, end, _ = _along(word, upright)
                if min(end, stroke.end) - max(start, stroke.start) > 0.15 * size and _shows(stroke, run, word, ink):
                    crossed.setdefault(stroke, []).append((run, word))
    for stroke, hits in crossed.items():
        boxes = [_along(word, upright) for _, word in hits]
        size = max(run.main["size"] for run, _ in hits)
        beyond = max(min(box[0] for box in boxes) - stroke.start, stroke.end - max(box[2] for box in boxes))
        # A whole row of a table is struck from edge to edge.
        worded = len(hits) > 2 and any(len(word[4]) > 2 and word[4].isalpha() for _, word in hits)
        if beyond < max(OVERSHOOT * size, worded * 0.3 * (stroke.end - stroke.start)):
            yield _along((stroke.start, stroke.across - 0.45 * size, stroke.end, stroke.across + 0.45 * size), upright)


def _shows(stroke: _Stroke, run: Run, word: Word, ink: Ink) -> bool:
    """A white line behind dark text strikes nothing, nor does one that a label's own box covers."""
    if _is_light(stroke.colour) and not _is_light(run.main["color"]):
        return False
    return not any(stroke.order < fill.order < run.order and holds(fill.box, word) for fill in ink.fills)


def _is_light(colour: int) -> bool:
    return min(colour >> 16 & 255, colour >> 8 & 255, colour & 255) > 0xC0
