"""Finds where a PDF page may hold a chart, and its caption. Reading it is left for later."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

import pymupdf

from engine.parsing.charts.looks import may_be_chart
from engine.parsing.pages import Block, Box, Figure, Page
from engine.parsing.pdf.hidden import Pixels
from engine.parsing.pdf.ink import Fill, Ink, holds
from engine.parsing.printed import CHART_SHARE, print_share

_SMALLEST = (110, 60)  # Points, the longer and the shorter side. Logos and signatures are smaller.
_MOST_SHAPES = 1500  # A map, or letters drawn as outlines.
_LABEL_WORDS = 12
_CAPTION_CHARACTERS = 300
_CAPTION_REACH, _TITLE_REACH = 50, 22  # Points.
_NUMBERED = re.compile(r"(?:[^\W\d]{3,12}\.? |[图圖図] ?)[A-Z]?\d{1,2}(?:[.-]\d+)*(?:[.:]|\s+[-–—|A-Z]|\s*[^ -~]|$)")
# Left, top, right and bottom of the marks: room for axes, labels and the key, in points.
_AROUND_UPRIGHT, _AROUND_LYING, _AROUND_SHAPES = (60, 55, 110, 70), (190, 40, 110, 55), (120, 55, 150, 105)


def find_figures(page: pymupdf.Page, ink: Ink, pixels: Pixels, seen: set[tuple[Box, int]]) -> list[Box]:
    """`seen` gathers the pictures met so far, so that a letterhead is tried once."""
    if any(run.ocr for run in ink.runs):
        return []
    pictured = [box for box in ink.pictures if _large(box) and _is_graphic(box, pixels, seen)]
    marks: list[tuple[Box, Box]] = []
    for box, room in (*_bars(ink), *_shapes(ink)):
        if not any(_meet(box, other, 0) for other in (*pictured, *(known for known, _ in marks))):
            marks.append((box, room))
    drawn = [_with_room(box, room, [other for other, _ in marks if other != box], page.rect) for box, room in marks]
    return [_with_title(box, ink) for box in pictured] + [
        _with_labels(box, ink) for box in drawn if _labelled(box, ink)
    ]


def captioned(page: Page, box: Box) -> Figure:
    block = caption_of(page, box)
    return Figure(page.text[block.start : block.end] if block else "", box, pending=True)


def caption_of(page: Page, box: Box) -> Block | None:
    """A short block at the figure that opens with a word and a number, or else a heading over it."""
    found = []
    for block in page.blocks:
        text = page.text[block.start : block.end]
        numbered = bool(_NUMBERED.match(text))
        if len(text) > _CAPTION_CHARACTERS or not (numbered or block.kind == "heading"):
            continue
        for line in page.boxes(block.start, block.end):
            over = line[1] < box[1] + (box[3] - box[1]) / 4
            if _meet(line, (box[0], box[1] - _CAPTION_REACH, box[2], box[3] + _CAPTION_REACH), 0) and (
                over or numbered
            ):
                found.append((not numbered, min(abs(line[3] - box[1]), abs(line[1] - box[3])), block))
    return min(found, key=lambda choice: choice[:2])[2] if found else None


def _large(box: Box) -> bool:
    sides = box[2] - box[0], box[3] - box[1]
    return max(sides) >= _SMALLEST[0] and min(sides) >= _SMALLEST[1]


def _is_graphic(box: Box, pixels: Pixels, seen: set[tuple[Box, int]]) -> bool:
    patch = pixels.under(box)
    key = (box, int(patch[::4, ::4].sum()))
    if not patch.size or key in seen:
        return False
    seen.add(key)
    return may_be_chart(patch, printed=print_share(patch[..., 1]) > CHART_SHARE)


def _meet(a: Box, b: Box, margin: float) -> bool:
    return a[0] - margin < b[2] and b[0] - margin < a[2] and a[1] - margin < b[3] and b[1] - margin < a[3]


def _around(boxes: list[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def _bars(ink: Ink) -> Iterator[tuple[Box, Box]]:
    """Fills of one thickness and several lengths that stand side by side on one base."""
    boxes = _apart([fill for fill in ink.fills if fill.colour != 0xFFFFFF])
    for near, far, base, tip, room in ((0, 2, 3, 1, _AROUND_UPRIGHT), (1, 3, 0, 2, _AROUND_LYING)):
        rows: defaultdict[int, list[Box]] = defaultdict(list)
        for box in boxes:
            rows[round(box[base])].append(box)
        for row in rows.values():
            if len(row) < 2 or len({round(box[tip]) for box in row}) < 2:
                continue
            for run in _evenly_thick(sorted(row, key=lambda box: box[near]), near, far):
                lengths = {round(abs(box[tip] - box[base])) for box in run}
                if len(lengths) < max(2, 0.6 * len(run)) or max(lengths) < 15 or _is_shading(run, ink):
                    continue
                whole = list(run)
                for box in sorted(boxes, key=lambda box: abs(box[base] - run[0][base])):  # The rest of each stack.
                    if any(abs(box[near] - b[near]) + abs(box[far] - b[far]) < 1 and _meet(box, b, 2) for b in whole):
                        whole.append(box)
                yield _around(whole), room


def _apart(fills: list[Fill]) -> list[Box]:
    """Those that share no whole side with another of their colour, as the shaded cells of a table do."""
    rounded = {(fill.colour, *(round(edge) for edge in fill.box)): fill.box for fill in fills}
    sides = {
        key: [(key[0], 0, key[2], key[4], key[i]) for i in (1, 3)]
        + [(key[0], 1, key[1], key[3], key[i]) for i in (2, 4)]
        for key in rounded
    }
    counts = Counter(side for own in sides.values() for side in own)
    return [box for key, box in rounded.items() if all(counts[side] == 1 for side in sides[key])]


def _evenly_thick(row: list[Box], near: int, far: int) -> Iterator[list[Box]]:
    by_thickness: list[list[Box]] = []
    for box in row:
        alike = (g for g in by_thickness if abs((g[0][far] - g[0][near]) - (box[far] - box[near])) < 0.8)
        if group := next(alike, None):
            group.append(box)
        else:
            by_thickness.append([box])
    for group in by_thickness:
        thickness, run = group[0][far] - group[0][near], group[:1]
        pitch = min((b[near] - a[near] for a, b in pairwise(group)), default=0)
        for before, box in pairwise(group):
            if box[near] - before[far] > max(4 * thickness, min(1.5 * pitch, 60)):  # Another chart.
                yield run
                run = []
            run.append(box)
        yield run


def _is_shading(boxes: list[Box], ink: Ink) -> bool:
    """Cells and highlights hold words, or run into others of their colour. A bar holds a number at most."""
    area = _around(boxes)
    words = [word for run in ink.runs if _meet(run.box, area, 0) for word in run.words]
    held = [[word[4] for word in words if holds(box, word)] for box in boxes]
    if sum(len(texts) > 2 or any(text[:3].isalpha() for text in texts) for texts in held) >= len(boxes) / 2:
        return True
    colours = {fill.colour for fill in ink.fills if fill.box in boxes}
    others = [fill.box for fill in ink.fills if fill.colour in colours and fill.box not in boxes]
    return len(colours) == 1 and sum(any(_meet(box, other, 1) for other in others) for box in boxes) >= len(boxes) / 2


def _shapes(ink: Ink) -> Iterator[tuple[Box, Box]]:
    """Curves and slices: slanting or rounded paths that touch one another."""
    if not 0 < ink.shapes < _MOST_SHAPES:
        return
    clusters: list[Box] = []
    for path in ink.paths:
        x0, y0, x1, y1 = box = path["bbox"]
        if not path["isrect"] and max(x1 - x0, y1 - y0) > 12 and min(x1 - x0, y1 - y0) > 2.5:
            touching = [other for other in clusters if _meet(box, other, 6)]
            clusters = [other for other in clusters if other not in touching] + [_around([box, *touching])]
    wide = [box for box in clusters if box[2] - box[0] > 55]
    for box in wide:  # The curves of one chart span the same width.
        box = _around([b for b in wide if abs(b[0] - box[0]) + abs(b[2] - box[2]) < 12 and _meet(b, box, 70)])
        words = [word for run in ink.runs if holds(box, run.box) for word in run.words if word[4][0].isalpha()]
        if box[3] - box[1] > 20 and len(words) < 25:
            yield box, _AROUND_SHAPES


def _with_room(box: Box, room: Box, others: list[Box], page: pymupdf.Rect) -> Box:
    x0, y0, x1, y1 = box[0] - room[0], box[1] - room[1], box[2] + room[2], box[3] + room[3]
    for other in others:  # Labels stand mostly left of a chart and under it.
        if not _meet((x0, y0, x1, y1), other, 0):
            continue
        if other[0] >= box[2]:
            x1 = min(x1, box[2] + (other[0] - box[2]) * 0.4)
        elif other[2] <= box[0]:
            x0 = max(x0, other[2] + (box[0] - other[2]) * 0.3)
        elif other[1] >= box[3]:
            y1 = min(y1, box[3] + (other[1] - box[3]) * 0.6)
        else:
            y0 = max(y0, other[3] + (box[1] - other[3]) * 0.5)
    return max(x0, page.x0), max(y0, page.y0), min(x1, page.x1), min(y1, page.y1)


def _with_title(box: Box, ink: Ink) -> Box:
    """A picture's title is often typed just over it."""
    over = (box[0], box[1] - _TITLE_REACH, box[2], box[1])
    return _around([box, *(run.box for run in ink.runs if len(run.words) <= 8 and holds(over, run.box))])


def _with_labels(box: Box, ink: Ink) -> Box:
    """Grown so that it cuts no short label in two."""
    return _around([box, *(run.box for run in ink.runs if len(run.words) <= 4 and _meet(box, run.box, 0))])


def _labelled(box: Box, ink: Ink) -> bool:
    labels = [run for run in ink.runs if holds(box, run.box) and len(run.words) <= _LABEL_WORDS]
    numbers = sum(word[4].lstrip("$€£(-")[:1].isdigit() for run in labels for word in run.words)
    outlined = not labels and ink.shapes > 30
    return numbers >= 2 or outlined
