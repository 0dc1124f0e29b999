"""Bullets and tick boxes that are drawn as shapes, not written in a font."""

from bisect import bisect_left, bisect_right

import numpy as np
import pymupdf

from engine.parsing.layout.lines import Word
from engine.parsing.layout.marks import BULLET, SIGNS
from engine.parsing.pages import Box
from engine.parsing.pdf.forms import TICKED, UNTICKED, is_tick
from engine.parsing.pdf.hidden import Pixels
from engine.parsing.pdf.ink import Ink, Run, holds

BULLET_SIZES = (0.15, 0.62)  # Type sizes. A tick box is larger, up to `LARGEST_BOX`.
LARGEST_BOX = 1.7
BULLET_REACH = 3.5  # Type sizes from a bullet to its text.
_MOST_SHAPES = 400  # More small shapes than this are a drawing.
_MITRED = 45  # Points. MuPDF's box for a small curved outline allows for sharp corners, and can be this large.


def add_drawn_marks(page: pymupdf.Page, ink: Ink, pixels: Pixels, fields: list[Box], unseen: list[Word]) -> None:
    """`fields` are those of a form, which speak for themselves."""
    shapes = [(box, False) for box in ink.pictures if _is_square(box, 12)]
    shapes += [(path["bbox"], path["stroked"]) for path in ink.paths if _is_square(path["bbox"], _MITRED)]
    if not shapes or len(shapes) > _MOST_SHAPES:
        return
    runs = sorted((run for run in ink.runs if run.direction[0] > 0.99), key=lambda run: run.main["origin"][1])
    bases = [run.main["origin"][1] for run in runs]
    outlines: list[Box] | None = None
    taken = list(fields)
    for box, outlined in sorted(shapes, key=lambda shape: not shape[1]):  # A box comes before the tick in it.
        middle = (box[1] + box[3]) / 2
        near = runs[bisect_left(bases, middle) : bisect_right(bases, middle + 20)]
        line = [run for run in near if run.main["origin"][1] - middle < 0.7 * run.main["size"] and run.words]
        if not line or any(holds(other, box) for other in taken):
            continue
        if outlined:
            outlines = _outlines(page) if outlines is None else outlines
            centre = ((box[0] + box[2]) / 2, middle) * 2
            box = next((exact for exact in outlines if holds(exact, centre) and exact[2] <= box[2]), (0, 0, 0, 0))
        if mark := _bullet(box, line, pixels) or (outlined and _tick_box(box, line, outlines or [], pixels)):
            # A symbol can be drawn as a shape, with invisible text to say what it is.
            named = [word[4] for word in unseen if word[4] in SIGNS and holds(word, box)]
            ink.runs.append(mark.beside(named[0], mark.box) if named else mark)
            taken.append(box)
    ink.runs = [run for run in ink.runs if run.words]


def _is_square(box: Box, largest: float) -> bool:
    width = box[2] - box[0]
    return 1.4 < width < largest and 0.75 * width < box[3] - box[1] < 1.33 * width


def _outlines(page: pymupdf.Page) -> list[Box]:
    """Small squares and circles, the largest first."""
    closed = (
        path["rect"]
        for path in page.get_cdrawings()
        if "s" in path["type"] and (len(path["items"]) >= 3 or path["items"][0][0] in ("re", "qu"))
    )
    return sorted({box for box in closed if _is_square(box, 24)}, key=lambda box: box[0] - box[2])


def _bullet(box: Box, line: list[Run], pixels: Pixels) -> Run | None:
    text = min((run for run in line if run.box[2] > box[0] - 2 * run.main["size"]), key=_left, default=None)
    if text is None:
        return None
    size = text.main["size"]
    fits = (
        BULLET_SIZES[0] < (box[2] - box[0]) / size < BULLET_SIZES[1] and 0 < _left(text) - box[2] < BULLET_REACH * size
    )
    # A dot beside a figure is a point on a chart.
    if not fits or not any(character.isalpha() for word in text.words for character in word[4]):
        return None
    around = pixels.under(box, -0.5)
    if not around.size or int(np.ptp(around.reshape(-1, 3), axis=0).max()) < 40:
        return None
    return text.beside(BULLET, (box[0], text.box[1], box[2], text.box[3]))


def _left(run: Run) -> float:
    return float(run.words[0][0])


def _tick_box(box: Box, line: list[Run], outlines: list[Box], pixels: Pixels) -> Run | None:
    labels = [run for run in line if not all(holds(box, word) for word in run.words)]
    inside = [word for run in line for word in run.words if holds(box, word)]
    if not labels or not all(is_tick(word[4]) for word in inside):
        return None
    label = min(labels, key=lambda run: max(run.box[0] - box[2], box[0] - run.box[2]))
    if not BULLET_SIZES[1] <= (box[2] - box[0]) / label.main["size"] < LARGEST_BOX:
        return None
    if any(abs(other[1] - box[1]) < 1 and 1 < abs(other[0] - box[0]) < 1.4 * (box[2] - box[0]) for other in outlines):
        return None  # A row of boxes, one for each letter.
    patch = pixels.under(box, 0.2).astype(np.int16)
    if not patch.size:
        return None
    dark = patch.min(axis=2) < 150
    if dark.mean() > 0.95 and np.ptp(patch, axis=2).mean() > 40:  # A chart's key.
        return None
    for run in line:
        run.words = [word for word in run.words if word not in inside]
    return label.beside(TICKED if inside or dark.mean() > 0.05 else UNTICKED, box)
