"""Ties numbers to distances: an axis to its ticks, and printed values to the marks that they label."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.parsing.charts.scene import Number, Scene, Text
from engine.parsing.pages import Box

_SLACK_PIXELS = 3.0  # An edge is blurred by about this much once a small picture has been enlarged.
_SLACK_SHARE = 0.015
_MOST_TRIALS = 60  # Pairs from which lines are drawn, which bounds the work on a dense chart.


class Pair(NamedTuple):
    """A number that may be the value of a mark."""

    mark: int
    word: Text
    measure: float  # The mark's length, height or angle.
    cost: float  # How far the number stands from it.


@dataclass
class Scale:
    slope: float
    offset: float
    numbers: list[Text] = field(default_factory=list)  # Those it was drawn from.
    slack: float = _SLACK_PIXELS

    def at(self, measure: float) -> float:
        return self.slope * measure + self.offset

    def agrees(self, number: Number, measure: float) -> bool:
        slack = abs(self.slope) * self.slack + _SLACK_SHARE * abs(number.value - self.offset) * (not self.offset)
        return abs(self.at(measure) - number.value) <= number.step / 2 + slack

    def estimate(self, measure: float, box: Box) -> Text:
        """Rounded to what two pixels can tell apart, in the unit that the chart's own numbers carry."""
        places = -math.ceil(math.log10(abs(self.slope) * 2) - 0.5)
        value = round(self.at(measure), places) + 0.0
        units = Counter((n.before, n.after) for word in self.numbers if (n := word.number) and n.value)
        before, after = units.most_common(1)[0][0] if units else ("", "")
        return Text(box, f"about {'-' * (value < 0)}{before}{abs(value):,.{max(0, places)}f}{after}", 0)


def axes(scene: Scene, numbers: Sequence[Text], upright: bool) -> list[Scale]:
    """Each column (or row) of three or more numbers that rise evenly upwards (or rightwards)."""
    found, left = [], [word for word in numbers if not word.angle]

    def in_line(a: Text, b: Text) -> bool:
        if upright:
            return min(abs(a.box[0] - b.box[0]), abs(a.box[2] - b.box[2]), abs(a.x - b.x)) < 0.5 * a.size
        return abs(a.y - b.y) < 0.3 * a.size

    for seed in list(left):
        line = [word for word in left if in_line(seed, word)] if seed in left else []
        if len(line) >= 3 and (scale := _even([(w.y if upright else w.x, w) for w in line], upright)):
            found.append(_on_grid(scene, scale, upright))
            left = [word for word in left if word not in scale.numbers]
    return found


def _even(ticks: list[tuple[float, Text]], upright: bool) -> Scale | None:
    points = sorted(((at, w.number.value, w) for at, w in ticks if w.number), key=lambda point: point[0])
    best: list[tuple[float, float, Text]] = []
    for (a, first, word), (b, second, _) in combinations(points[:_MOST_TRIALS], 2):
        if b - a > word.size and (second < first if upright else second > first):
            slope = (second - first) / (b - a)
            on = [p for p in points if abs((p[1] - first) / slope + a - p[0]) < 0.35 * word.size]
            best = max(best, on, key=len)
    if len(best) < max(3, 0.6 * len(points)):
        return None
    steps = np.abs(np.diff([value for _, value, _ in best]))
    if not steps.min() or not np.allclose(steps / steps.min(), (steps / steps.min()).round(), atol=0.02):
        return None
    if np.median(steps) > 1.5 * steps.min():  # Values printed beside their bars also lie on a line, but unevenly.
        return None
    slope, offset = np.polyfit([at for at, _, _ in best], [value for _, value, _ in best], 1)
    return Scale(float(slope), float(offset), [word for _, _, word in best])


def _on_grid(scene: Scene, scale: Scale, upright: bool) -> Scale:
    """A number may stand a little above the grid line that it names."""
    strength = (scene.strength if upright else scene.strength.T)[:, ::2].astype(np.int16)
    ruled = (strength - np.maximum(np.roll(strength, 3, axis=0), np.roll(strength, -3, axis=0)) > 4).mean(axis=1)
    places = np.array([(word.number.value - scale.offset) / scale.slope for word in scale.numbers if word.number])
    shifts = np.arange(-round(0.4 * scene.size), round(1.2 * scene.size))
    met = np.array([np.median(np.interp(places + shift - 0.5, np.arange(len(ruled)), ruled)) for shift in shifts])
    if not met.size or met.max() < 0.15:
        return scale
    shift = float(shifts[met > 0.8 * met.max()].mean())
    return Scale(scale.slope, scale.offset - scale.slope * shift, scale.numbers)


def match(pairs: Sequence[Pair], scale: Scale) -> dict[int, Pair]:
    """For each mark, the nearest number that agrees with its size. A number labels one mark."""
    chosen: dict[int, Pair] = {}
    taken = set()
    for pair in sorted(pairs, key=lambda pair: pair.cost):
        number = pair.word.number
        if number and pair.mark not in chosen and pair.word not in taken and scale.agrees(number, pair.measure):
            chosen[pair.mark] = pair
            taken.add(pair.word)
    return chosen


def fit(pairs: Sequence[Pair], from_zero: bool, slack: float = _SLACK_PIXELS) -> tuple[Scale, dict[int, Pair]] | None:
    """The rising scale on which most marks agree with a number beside them."""
    nearest = {pair.mark: pair for pair in sorted(pairs, key=lambda pair: -pair.cost)}
    points = sorted((p.measure, p.word.number.value) for p in nearest.values() if p.word.number)
    if from_zero:
        trials = [Scale(value / at, 0, slack=slack) for at, value in reversed(points) if at * value > 0]
    else:
        ends = [(a, b) for a in points[:8] for b in points[:-9:-1] if b[0] - a[0] > 2 * _SLACK_PIXELS and b[1] > a[1]]
        trials = [Scale(slope := (b[1] - a[1]) / (b[0] - a[0]), a[1] - slope * a[0]) for a, b in ends]
    best = max(((t, match(pairs, t)) for t in trials[:_MOST_TRIALS]), key=lambda found: len(found[1]), default=None)
    if not best or len(best[1]) < (2 if from_zero else 3):
        return None
    best[0].numbers = [pair.word for pair in best[1].values()]
    return best
