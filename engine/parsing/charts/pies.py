"""Pie and ring charts."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np

from engine.parsing.charts.bars import rectangles
from engine.parsing.charts.key import Entry, entry_for, unlike
from engine.parsing.charts.scale import Pair, Scale, fit
from engine.parsing.charts.scene import (
    FAINT,
    Chart,
    Colour,
    Scene,
    Text,
    Value,
    gap,
    joined,
    paragraphs,
    phrases,
    window,
)

_STEPS = 1080  # Around the ring.
_SLACK_STEPS = 9  # Outlines and the lines that lead to labels hide this much of a slice.


class _Slice(NamedTuple):
    start: int
    steps: int
    colour: Colour


class _Disc(NamedTuple):
    x: float
    y: float
    radius: float

    def off(self, piece: _Slice, text: Text) -> float:
        """How far a label is from a slice, in steps around the ring: mostly from its edge, a little from its middle."""
        x, y = text.x, text.y
        if math.hypot(x - self.x, y - self.y) > self.radius:  # A label outside points with its nearer end.
            x = min(max(self.x, text.box[0]), text.box[2])
        step = math.atan2(x - self.x, self.y - y) / math.tau * _STEPS
        turn = abs((step - piece.start - piece.steps / 2 + _STEPS / 2) % _STEPS - _STEPS / 2)
        return max(0, turn - piece.steps / 2) + 0.1 * turn


def read_pies(scene: Scene, key: Sequence[Entry]) -> Iterator[Chart]:
    found = discs(scene)
    # Labels could belong to either of two pies.
    if len(found) == 1 and len(slices := _slices(scene, found[0])) > 1:
        chart = _read(scene, found[0], slices, key)
        yield from [chart] if chart else []


def discs(scene: Scene) -> list[_Disc]:
    mask = cv2.morphologyEx((scene.strength > FAINT).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13)))
    found = []
    for outline in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        area = cv2.contourArea(outline)
        if area < math.pi * (2 * scene.size) ** 2:
            continue
        points = outline[:, 0].astype(float)
        for _ in range(3):  # Labels that touch the rim are left out of the fit, step by step.
            (x, y, rest), *_ = np.linalg.lstsq(np.c_[2 * points, np.ones(len(points))], (points**2).sum(axis=1))
            radius = math.sqrt(rest + x * x + y * y)
            error = np.abs(np.hypot(*(points - (x, y)).T) - radius)
            points = points[error <= np.quantile(error, 0.75)]
        on_rim = np.abs(np.hypot(*(outline[:, 0] - (x, y)).T) - radius) < 0.02 * radius + 1
        if on_rim.sum() > 0.55 * math.tau * radius * 0.9:
            found.append(_Disc(x, y, radius))
    # The hole of a ring is a circle too.
    return [a for a in found if not any(b.radius > a.radius and math.dist(a[:2], b[:2]) < b.radius for b in found)]


def _slices(scene: Scene, disc: _Disc) -> list[_Slice]:
    """Clockwise from the top."""
    angles, radii = np.arange(_STEPS) * math.tau / _STEPS, np.linspace(0.8, 0.97, 9)[:, None] * disc.radius
    height, width = scene.picture.shape[:2]
    xs = (disc.x + radii * np.sin(angles)).round().astype(int).clip(0, width - 1)
    ys = (disc.y - radii * np.cos(angles)).round().astype(int).clip(0, height - 1)
    ring = np.median(scene.smooth[ys, xs], axis=0)
    steady = np.abs(ring - np.roll(ring, 1, axis=0)).max(axis=1) < 9
    runs: list[tuple[int, int, Colour]] = []
    for flat, group in groupby(range(_STEPS), lambda step: bool(steady[step])):
        steps = list(group)
        colour = ring[steps[len(steps) // 2]]
        if not flat or len(steps) < 3 or unlike(colour, scene.ground) <= FAINT:
            continue
        if runs and unlike(colour, runs[-1][2]) < FAINT:
            runs[-1] = runs[-1][0], steps[-1], colour
        else:
            runs.append((steps[0], steps[-1], colour))
    if len(runs) > 1 and unlike(runs[0][2], runs[-1][2]) < FAINT:
        runs[0] = runs.pop()[0] - _STEPS, runs[0][1], runs[0][2]
    ends = [runs[-1][1] - _STEPS, *(end for _, end, _ in runs)] if runs else []
    edges = [start - min((start - before) // 2, 4) for (start, _, _), before in zip(runs, ends, strict=False)]
    starts = [*(start for start, _, _ in runs[1:]), runs[0][0] + _STEPS] if runs else []
    return [
        _Slice(edge, end + min((after - end + 1) // 2, 4) - edge, colour)
        for edge, (_, end, colour), after in zip(edges, runs, starts, strict=True)
    ]


def _read(scene: Scene, disc: _Disc, slices: list[_Slice], key: Sequence[Entry]) -> Chart | None:
    plot = (disc.x - disc.radius, disc.y - disc.radius, disc.x + disc.radius, disc.y + disc.radius)
    key = [entry for entry in key if _solid(scene, entry)]
    keyed = {index: entry.name for index, piece in enumerate(slices) if (entry := entry_for(piece.colour, key))}
    keyed = keyed if len(keyed) > len(slices) / 2 else {}
    in_key = {word for entry in key for word in entry.name.words if keyed}
    reach = max(0.6 * disc.radius, 5 * scene.size)
    near = [p for p in phrases(w for w in scene.words if w not in in_key) if gap(p.box, plot) < reach]
    texts = [part for text in paragraphs(w for phrase in near for w in phrase.words) for part in _one_number(text)]
    texts = [text for text in texts if len(text.words) <= 12]
    pairs = [
        Pair(index, word, piece.steps, 0 if text is keyed.get(index) else disc.off(piece, text))
        for index, piece in enumerate(slices)
        for text in [*texts, *([keyed[index]] if index in keyed else [])]
        for word in text.words
        if word.number and not word.is_year
    ]
    scale, printed = fit([pair for pair in pairs if pair.cost < _STEPS / 8], True, _SLACK_STEPS) or (None, {})
    if len(printed) < len(slices) / 2:
        if len({pair.word for pair in pairs}) > 1:
            return None
        scale, printed = Scale(100 / _STEPS, 0, [Text(plot, "1%", 0)]), {}
    values = {pair.word for pair in printed.values()}
    names = {index: _name(name, values) for index, name in keyed.items()}
    for index, pair in printed.items():
        own = next((text for text in texts if pair.word in text.words), None)
        names[index] = names.get(index) or (own and _name(own, values))
    spare = [text for text in texts if not values & set(text.words) and not text.number]
    choices = [(disc.off(piece, text), index, text) for index, piece in enumerate(slices) for text in spare]
    for off, index, text in sorted(choices, key=lambda choice: choice[0] + 2 * gap(choice[2].box, plot)):
        if not keyed and not names.get(index) and text in spare and off < _STEPS / 16:
            names[index] = text
            spare.remove(text)
    outside = [colour for box, colour in rectangles(scene) if gap(box, plot)]
    swatches = [piece for piece in slices if any(unlike(colour, piece.colour) < FAINT for colour in outside)]
    if (key or len(swatches) > 1) and not keyed:  # The words near the slices are the key's, and no labels of theirs.
        return None
    rows = []
    for index, piece in enumerate(slices):
        name = names.get(index)
        if scale and name and (index in printed or not any(w.number and not w.is_year for w in name.words)):
            word = printed[index].word if index in printed else scale.estimate(piece.steps, plot)
            rows.append((name, [Value(word, "", piece.colour, estimate=index not in printed)]))
    return Chart(rows, plot, whole=len(rows) == len(slices)) if len(rows) > max(1, len(slices) / 2) else None


def _solid(scene: Scene, entry: Entry) -> bool:
    """The line that leads from a slice to its label is no swatch."""
    height = entry.swatch[3] - entry.swatch[1]
    return height > 0.35 * scene.size and (scene.strength[window(entry.swatch)] > FAINT).mean() > 0.6


def _one_number(text: Text) -> Iterator[Text]:
    """The labels of thin slices can be stacked as closely as the lines of one label."""
    lines = phrases(text.words)
    lines.sort(key=lambda line: line.y)
    valued = [any(word.number and not word.is_year for word in line.words) for line in lines]
    if sum(valued) < 2:
        yield text
        return
    start = 0
    for index in range(1, len(lines) + 1):
        if index == len(lines) or (valued[index] if valued[0] and lines[0].number else valued[index - 1]):
            yield joined(lines[start:index])
            start = index


def _name(text: Text, values: set[Text]) -> Text | None:
    words = [word for word in text.words if word not in values]
    return joined(words) if words else None
