"""Line charts."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from engine.parsing.charts import labels
from engine.parsing.charts.key import Entry, colour_name
from engine.parsing.charts.scale import Pair, Scale, axes, fit, match
from engine.parsing.charts.scene import Chart, Colour, Scene, Text, Value, gap, paragraphs, phrases, window
from engine.parsing.pages import Box

_DRAWN = 45  # Of 255, from the ground: grid lines are fainter, a pale grey curve is stronger.
_SAME_INK = 0.3  # See `_unlike`.
_MOST_CURVES = 8
_MOST_YEARS = 80


class _Curve(NamedTuple):
    colour: Colour
    xs: np.ndarray
    ys: np.ndarray

    def at(self, x: float, reach: float) -> float | None:
        """Its height, if it is seen within `reach`. A marker or another curve may hide the point itself."""
        nearest = np.argsort(np.abs(self.xs - x))[:5]
        if abs(self.xs[nearest[0]] - x) > reach:
            return None
        if self.xs[0] < x < self.xs[-1] and abs(self.xs[nearest[0]] - x) > 2:
            return float(np.interp(x, self.xs, self.ys))
        return float(np.median(self.ys[nearest]))


def read_curves(scene: Scene, key: Sequence[Entry]) -> Iterator[Chart]:
    curves = _curves(scene, key)
    if not curves:
        return
    key = [entry for entry in key if len(entry.name.words) <= 6]
    used = [word for entry in key for word in entry.name.words]
    words = [word for word in scene.words if word not in used]
    xs, ys = np.concatenate([curve.xs for curve in curves]), np.concatenate([curve.ys for curve in curves])
    plot = (float(xs.min()), float(ys.min()), float(xs.max()), float(ys.max()))
    rulers = [a for a in axes(scene, scene.alone(words), True) if not plot[0] + scene.size < a.numbers[0].x < plot[2]]
    used += [word for axis in rulers for word in axis.numbers]
    words = [word for word in words if word not in used]
    ticks = _ticks(scene, words, plot)
    if len(ticks) < 3:
        return
    words = [word for word in words if not any(word in name.words for _, name in ticks)]
    places = _every_year(ticks)
    reach = min(b[0] - a[0] for a, b in pairwise(places)) / 2
    points = [
        (place, series, x, y)
        for place, (x, _) in enumerate(places)
        for series, curve in enumerate(curves)
        if (y := curve.at(x, min(reach, scene.size))) is not None
    ]
    numbers = [word for word in scene.alone(words) if word.y < ticks[0][1].box[1]]
    pairs = [
        Pair(index, word, -y, abs(word.x - x) + abs(word.y - y))
        for index, (_, _, x, y) in enumerate(points)
        for word in numbers
        if abs(word.x - x) < min(reach, 3 * word.size) and abs(word.y - y) < 3 * word.size
    ]
    fits = [fit(pairs, from_zero=False)]
    if len(rulers) == 1:
        ruled = Scale(-rulers[0].slope, rulers[0].offset, rulers[0].numbers)
        fits.insert(0, (ruled, match(pairs, ruled)))
    scale, printed = max(filter(None, fits), key=lambda found: len(found[1]), default=(None, {}))
    if not scale or len(rulers) > 1 or len(printed) < len({pair.word for pair in pairs}) / 2 > 1:
        return
    names = _names(scene, curves, key, [word for word in words if word not in numbers], used)
    nameless = [name in ("", colour_name(curve.colour)) for name, curve in zip(names, curves, strict=True)]
    missed = _others_in(scene, curves, plot) or any(entry.name.text not in names for entry in key)
    if (missed and any(nameless)) or (len(curves) > 1 and all(nameless) and not printed):
        return  # Curves that differ only in their dashes or markers cannot be told apart.
    marked = {place for place, (_, name) in enumerate(places) if any(name is tick for _, tick in ticks)}
    # A chart that prints its values shows thereby which years it has.
    all_printed = len(printed) >= 0.8 * sum(place in marked for place, *_ in points)
    rows: dict[int, list[Value]] = {}
    for index, (place, series, x, y) in enumerate(points):
        if index in printed or place in marked or not all_printed:
            word = printed[index].word if index in printed else scale.estimate(-y, (x - 6, y - 6, x + 6, y + 6))
            rows.setdefault(place, []).append(Value(word, names[series], curves[series].colour, index not in printed))
    if len(rows) >= 3:
        whole = not missed and (len(curves) == 1 or not any(nameless))
        yield Chart([(places[place][1], values) for place, values in rows.items()], plot, used, whole)


def _unlike(pixels: np.ndarray, colour: Colour, ground: Colour) -> np.ndarray:
    """A thin line is blended with the ground, which changes its strength but hardly its direction from the ground."""
    ours, theirs = pixels - ground, colour - ground
    strengths, strength = np.linalg.norm(ours, axis=-1) + 1, np.linalg.norm(theirs) + 1
    turn = np.linalg.norm(ours / strengths[..., None] - theirs / strength, axis=-1)
    return np.asarray(3 * turn + 0.4 * np.abs(np.log(strengths / strength)))


def _curves(scene: Scene, key: Sequence[Entry]) -> list[_Curve]:
    strength, size = scene.strength, scene.size
    drawn = (strength > _DRAWN).astype(np.uint8)
    for entry in key:
        drawn[window(entry.swatch, 3)] = 0
    # Letters are small islands; a curve is a long one, even where it passes through a label's box.
    _, islands, stats, _ = cv2.connectedComponentsWithStats(drawn)
    long = np.maximum(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT]) > 2 * size
    inked = np.bincount(islands[scene.written].astype(int), minlength=len(stats)) > 0.7 * stats[:, cv2.CC_STAT_AREA]
    drawn &= (long & ~inked)[islands.astype(int)]
    solid = cv2.morphologyEx(drawn, cv2.MORPH_OPEN, np.ones((round(1.2 * size),) * 2, np.uint8))
    ruled = cv2.morphologyEx(drawn, cv2.MORPH_OPEN, np.ones((1, round(0.45 * drawn.shape[1])), np.uint8))
    ruled = ruled + cv2.morphologyEx(drawn, cv2.MORPH_OPEN, np.ones((round(0.25 * drawn.shape[0]), 1), np.uint8))
    grey = np.ptp(scene.picture, axis=2) < 16
    # The core of a stroke, whose colour is the least blended.
    core = strength >= 0.85 * cv2.dilate(strength, np.ones((5, 1), np.uint8))
    ys, xs = np.nonzero((drawn > 0) & core & ~((ruled > 0) & grey) & (solid == 0))
    pixels = scene.picture[ys, xs].astype(float)
    inks = _inks(pixels, scene.ground)
    if not inks:
        return []
    unlike = np.array([_unlike(pixels, ink, scene.ground) for ink in inks])
    curves = []
    for index, ink in enumerate(inks):
        own = (unlike.argmin(axis=0) == index) & (unlike[index] < _SAME_INK)
        if curve := _traced(ink, xs[own], ys[own], size):
            curves.append(curve)
    curves.sort(key=lambda curve: -float(np.linalg.norm(curve.colour - scene.ground)))
    return [curve for i, curve in enumerate(curves) if not any(_halo(curve, other, scene) for other in curves[:i])]


def _halo(curve: _Curve, other: _Curve, scene: Scene) -> bool:
    """Whether it is only a paler stretch or the blurred edge of the other."""
    along = np.abs(np.interp(curve.xs, other.xs, other.ys) - curve.ys) < max(4, 0.4 * scene.size)
    ours, theirs = curve.colour - scene.ground, other.colour - scene.ground
    turn = np.linalg.norm(ours / np.linalg.norm(ours) - theirs / np.linalg.norm(theirs))
    return bool(along.mean() > 0.8 and turn < 0.25)


def _inks(pixels: np.ndarray, ground: Colour) -> list[Colour]:
    inks: list[Colour] = []
    while len(pixels) > 100 and len(inks) < _MOST_CURVES:
        trials = pixels[:: len(pixels) // 40]
        common = max(trials, key=lambda trial: int((_unlike(pixels, trial, ground) < _SAME_INK / 3).sum()))
        unlike = _unlike(pixels, common, ground)
        inks.append(np.median(pixels[unlike < _SAME_INK / 3], axis=0))
        pixels = pixels[unlike > _SAME_INK]
    return inks


def _traced(colour: Colour, xs: np.ndarray, ys: np.ndarray, size: float) -> _Curve | None:
    """None unless the pixels make one line that is not a rule."""
    order = np.argsort(xs, kind="stable")
    columns, starts = np.unique(xs[order], return_index=True)
    if len(columns) < 3 * size:
        return None
    heights = np.split(ys[order], starts[1:])
    single = np.array([np.diff(column).max(initial=0) < size for column in heights])
    middles = np.array([(column[0] + column[-1]) / 2 + 0.5 for column in heights])[single]
    columns = columns[single]
    if single.mean() < 0.7 or len(columns) < 0.35 * np.ptp(columns) or np.ptp(np.quantile(middles, [0.03, 0.97])) < 2:
        return None
    return _Curve(colour, columns, middles)


def _others_in(scene: Scene, curves: list[_Curve], plot: Box) -> bool:
    """Whether much is drawn among the curves that belongs to none of them."""
    drawn = (scene.strength > _DRAWN) & ~scene.written
    for curve in curves:
        near = np.zeros(drawn.shape, np.uint8)
        cv2.polylines(near, [np.c_[curve.xs, curve.ys].astype(np.int32)], False, 1, round(1.3 * scene.size))
        drawn &= near == 0
    inside = drawn[window(plot)]
    inside = inside[inside.mean(axis=1) < 0.25][:, inside.mean(axis=0) < 0.25] if inside.size else inside
    return bool(inside.size and inside.any(axis=0).mean() > 0.2)


def _ticks(scene: Scene, words: list[Text], plot: Box) -> list[tuple[float, Text]]:
    """The first evenly spaced row of labels under the curves that spans them."""
    top = plot[3]
    while band := labels.first_band(words, top, scene.picture.shape[0]):
        band = [part for label in band for part in (label.words if all(w.number for w in label.words) else [label])]
        band = [label for label in band if plot[0] - 5 * scene.size < labels.anchor(label) < plot[2] + 5 * scene.size]
        places = [labels.anchor(label) for label in band]
        values = all(label.number and not label.is_year for label in band) and not axes(scene, band, upright=False)
        if len(band) >= 3 and not values and places[-1] - places[0] > 0.6 * (plot[2] - plot[0]):
            steps = np.diff(places)
            if all(label.is_year for label in band) or steps.max() < 2.2 * np.median(steps):
                if steps.max() < 1.25 * steps.min():
                    places = np.polyval(np.polyfit(range(len(band)), places, 1), range(len(band))).tolist()
                names = labels.beneath(words, places, min(label.box[1] for label in band), scene.size)
                return [(place, name) for place, name in zip(places, names, strict=True) if name]
        top = min((label.y for label in labels.first_band(words, top, scene.picture.shape[0])), default=top) + 1
    return []


def _every_year(ticks: list[tuple[float, Text]]) -> list[tuple[float, Text]]:
    """With the years between the labelled ones, where the axis is one of time."""
    if not all(name.is_year for _, name in ticks):
        return ticks
    years, places = [int(name.text[:4]) for _, name in ticks], [place for place, _ in ticks]
    slope, offset = np.polyfit(years, places, 1)
    off = np.abs(np.polyval((slope, offset), years) - places).max()
    if slope < 6 or off > 0.3 * slope or years[-1] - years[0] > _MOST_YEARS:
        return ticks
    known, (_, y0, _, y1) = dict(zip(years, ticks, strict=True)), ticks[0][1].box
    step = max(b - a for a, b in pairwise(years))
    every = ((year, slope * year + offset) for year in range(years[0] - step + 1, years[-1] + step))
    return [known.get(year) or (x, Text((x - 2, y0, x + 2, y1), str(year), 0)) for year, x in every]


def _names(scene: Scene, curves: list[_Curve], key: Sequence[Entry], words: list[Text], used: list[Text]) -> list[str]:
    """From the key; or the label beside a curve, above all one in its colour."""
    choices = [
        (float(_unlike(entry.colour, curve.colour, scene.ground)), index, entry.name)
        for index, curve in enumerate(curves)
        for entry in key
    ]
    texts = [text for text in phrases(words) if len(text.words) <= 5 and not text.angle and not text.number]
    wrapped = [text for text in paragraphs(words) if len(text.words) <= 8]
    for text in [] if key else texts:
        ink = scene.ink(text.box)
        whole = next((t for t in wrapped if t.words[0] is text.words[0]), text)
        whole = whole if all(_unlike(scene.ink(w.box), ink, scene.ground) < _SAME_INK for w in whole.words) else text
        for index, curve in enumerate(curves):
            near = min(gap(text.box, (x, y, x, y)) for x, y in zip(curve.xs[::-4], curve.ys[::-4], strict=True))
            if _unlike(ink, curve.colour, scene.ground) < _SAME_INK and np.ptp(ink) > 25:
                choices.append((0.02 * near / text.size, index, whole))
            elif np.ptp(ink) <= 25 and len(curves) > 1:
                choices.append((0.3 + 0.2 * near / text.size, index, text))
    names: dict[int, Text] = {}
    for cost, index, name in sorted(choices, key=lambda choice: choice[:2]):
        if (
            cost < 2 * _SAME_INK
            and index not in names
            and not set(name.words) & {w for n in names.values() for w in n.words}
        ):
            names[index] = name
    used += [word for name in names.values() for word in name.words]
    return [names[i].text if i in names else colour_name(c.colour) * (len(curves) > 1) for i, c in enumerate(curves)]
