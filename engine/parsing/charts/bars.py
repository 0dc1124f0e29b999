"""Bar charts: upright or lying, single, grouped or stacked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from engine.parsing.charts import labels
from engine.parsing.charts.key import Entry, colour_name, entry_for, unlike
from engine.parsing.charts.scale import Pair, Scale, axes, fit, match
from engine.parsing.charts.scene import (
    FAINT,
    Chart,
    Colour,
    Scene,
    Text,
    Value,
    around,
    commonest,
    distance,
    gap,
    paragraphs,
    within,
)
from engine.parsing.pages import Box

_MOST_COLOURS = 16
_TOUCHING = 6  # Pixels between the parts of a stack: an outline, and blur.


@dataclass(eq=False)
class _Bar:
    """`low` and `high` run the way that values rise; `near` and `far` along the category axis."""

    box: Box
    colour: Colour
    upright: bool

    def __post_init__(self) -> None:
        self.near, self.far, self.low, self.high = _turned(self.box, self.upright)
        self.length, self.thickness = self.high - self.low, self.far - self.near


Stack = list[_Bar]


def _turned(box: Box, upright: bool) -> Box:
    return (box[0], box[2], -box[3], -box[1]) if upright else (box[1], box[3], box[0], box[2])


def read_bars(scene: Scene, key: Sequence[Entry]) -> Iterator[Chart]:
    swatches = [entry.swatch for entry in key]
    blocks = [(box, colour) for box, colour in rectangles(scene) if all(gap(box, swatch) for swatch in swatches)]
    for upright in (True, False):
        stacks = _stacks([_Bar(box, colour, upright) for box, colour in blocks], scene.size)
        long = any(bar.length > 1.5 * scene.size for stack in stacks for bar in stack)
        if long and _vary(stacks) and (chart := _read(scene, stacks, key, upright)):
            yield chart


def rectangles(scene: Scene) -> Iterator[tuple[Box, Colour]]:
    """Areas of one flat colour that fill their box, whatever is written on them."""
    square = np.ones((3, 3), np.uint8)
    flat = cv2.morphologyEx(scene.smooth, cv2.MORPH_GRADIENT, square).max(axis=2) < FAINT
    marked = (scene.strength > FAINT) & (cv2.absdiff(scene.smooth, scene.picture).max(axis=2) < FAINT)
    colours = _palette(scene.smooth[flat & marked & ~scene.written], scene.ground)
    for colour in colours:
        others = [unlike(colour, other) for other in (*colours, scene.ground) if other is not colour]
        mask = (distance(scene.smooth, colour) < min(max(min(others) / 3, 7), 80)).astype(np.uint8)
        mask &= cv2.dilate(mask & flat, square) > 0  # Not the blend along another colour's edge.
        bridged = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, square)  # Over grid lines.
        for outline in cv2.findContours(bridged, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(outline)
            area = np.s_[y : y + height, x : x + width]
            if (
                max(width, height) < 0.7 * scene.size
                or min(width, height) < 4
                or not (flat[area] & (mask[area] > 0)).any()
            ):
                continue
            filled = np.zeros((height, width), np.uint8)
            cv2.drawContours(filled, [outline], -1, 1, cv2.FILLED, offset=(-x, -y))
            written = scene.written[area]
            if (filled | written).mean() > 0.9 and filled.mean() > 0.55 and written.mean() < 0.97:
                yield (x, y, x + width, y + height), colour


def _palette(pixels: np.ndarray, ground: Colour) -> list[Colour]:
    """A rare colour close to a common one is its fringe."""
    found = [(ground, len(pixels))]
    for _ in range(_MOST_COLOURS):
        if len(pixels) < 30:
            break
        colour = commonest(pixels)[0]
        rest = np.abs(pixels - colour).max(axis=1) > FAINT
        count, pixels = int((~rest).sum()), pixels[rest]
        if not any(
            unlike(colour, other) < 3 * FAINT and count < (0.15 if other is not ground else 0.02) * many
            for other, many in found
        ):
            found.append((colour, count))
    return [colour for colour, _ in found[1:]]


def _stacks(bars: list[_Bar], size: float) -> list[Stack]:
    """The bars of the commonest thickness, those that stand on one another together."""

    def like(model: _Bar) -> list[_Bar]:
        return [bar for bar in bars if abs(bar.thickness - model.thickness) <= max(5, 0.08 * model.thickness)]

    thick = [like(bar) for bar in bars[:400] if bar.thickness > 0.3 * size]
    chosen = max(thick, key=lambda group: (len(group) - 1) * sum(b.length * b.thickness for b in group), default=[])
    lanes: list[Stack] = []
    for bar in sorted(chosen, key=lambda bar: bar.near):
        if lanes and bar.near - lanes[-1][0].near < 0.3 * bar.thickness:
            lanes[-1].append(bar)
        else:
            lanes.append([bar])
    return [sorted(lane, key=lambda bar: bar.low) for lane in lanes]


def _vary(stacks: list[Stack]) -> bool:
    """The shaded rows of a table are all alike."""
    alike = (
        len(a) == len(b) and all(abs(x.length - y.length) < 3 for x, y in zip(a, b, strict=True))
        for a, b in pairwise(stacks)
    )
    return not all(alike) or (1 < len(stacks) < 4 and stacks[0][0].upright)


def _read(scene: Scene, stacks: list[Stack], key: Sequence[Entry], upright: bool) -> Chart | None:
    bars = [bar for stack in stacks for bar in stack]
    plot = around(bar.box for bar in bars)
    used = [word for entry in key for word in entry.name.words]
    words = [word for word in scene.words if word not in used]
    numbers = scene.alone(words)
    rulers = [
        axis
        for axis in axes(scene, [n for n in numbers if not n.is_year] if not upright else numbers, upright)
        if _flanks(axis, plot, upright)
    ]
    used += [word for axis in rulers for word in axis.numbers]
    groups = _groups(stacks, key)
    boxes = [around(bar.box for stack in group for bar in stack) for group in groups]
    middles = [(box[0] + box[2]) / 2 for box in boxes]
    worded = [word for word in words if word.is_year or not word.number]
    if upright and (again := _first_repeat(labels.beneath(worded, middles, plot[3], scene.size))):
        return Chart([], plot, divide=(boxes[again - 1][2] + boxes[again][0]) / 2)
    found = _values(scene, stacks, [w for w in words if w.number and w not in used], rulers)
    if not found:
        return None
    taken = {*used, *(value.text for value in found.values())}
    words = [word for word in words if word not in taken]
    names = labels.beneath(words, middles, plot[3], scene.size) if upright else labels.beside(words, boxes, scene.size)
    words = [word for word in words if not any(name and word in name.words for name in names)]
    if not any(names) and all(len(stack) == 1 for stack in stacks):  # The key names the bars themselves.
        groups, key_names = [[stack] for stack in stacks], [entry_for(stack[0].colour, key) for stack in stacks]
        names, key = [entry.name if entry else None for entry in key_names], ()
    series = _series(scene, groups, key, words, used)
    rows = []
    for name, group in zip(names, groups, strict=True):
        values = [replace(found[bar], series=series[bar]) for stack in group for bar in stack if bar in found]
        if name and values:
            rows.append((name, values))
    if _first_repeat(names) or len(rows) < 0.6 * len(groups) or sum(len(values) for _, values in rows) < 2:
        return None
    complete = sum(len(values) for _, values in rows) == len(bars)
    keyed = all(entry.name.text in series.values() for entry in key)
    named = all(name != colour_name(bar.colour) for bar, name in series.items())
    return Chart(rows, plot, used, complete and keyed and named)


def _first_repeat(names: list[Text | None]) -> int:
    texts = [name.text if name else index for index, name in enumerate(names)]
    return next((index for index, text in enumerate(texts) if text in texts[:index]), 0)


def _flanks(axis: Scale, plot: Box, upright: bool) -> bool:
    x0, y0, x1, y1 = around(word.box for word in axis.numbers)
    if upright:
        return ((x0 + x1) / 2 < plot[0] or (x0 + x1) / 2 > plot[2]) and y0 < plot[3] and y1 > plot[1]
    return ((y0 + y1) / 2 < plot[1] or (y0 + y1) / 2 > plot[3]) and x0 < plot[2] and x1 > plot[0]


def _values(scene: Scene, stacks: list[Stack], numbers: list[Text], rulers: list[Scale]) -> dict[_Bar, Value]:
    """A printed number counts only if it agrees with its bar's length; any other bar is measured."""
    bars = [bar for stack in stacks for bar in stack]
    single, upright = len(bars) == len(stacks), bars[0].upright
    ends = [end for bar in bars for end in (bar.low, bar.high)]
    base = max(sorted(ends), key=lambda end: sum(abs(end - other) < 4 for other in ends))
    if single and not all(min(abs(bar.low - base), abs(bar.high - base)) < _TOUCHING for bar in bars):
        single = False  # A waterfall: only lengths count.
    signs = [-1 if single and bar.high < base + _TOUCHING and bar.low < base - _TOUCHING else 1 for bar in bars]
    lengths = [sign * (bar.length + 1) for sign, bar in zip(signs, bars, strict=True)]
    pairs = [
        Pair(index, word, -lengths[index] if not single and word.number.value < 0 else lengths[index], cost)
        for index, bar in enumerate(bars)
        for word in numbers
        if word.number and (cost := _distance(bar, word, base if single else None)) is not None
    ]
    fits = [fit(pairs, True), fit(pairs, False) if single else None]
    if len(rulers) == 1:
        slope, start = abs(rulers[0].slope), rulers[0].at(-base if upright else base)
        ruled = Scale(slope, start if single and abs(start) > _TOUCHING * slope else 0, rulers[0].numbers)
        fits.insert(0, (ruled, match(pairs, ruled)))
    scale, printed = max(filter(None, fits), key=lambda found: len(found[1]), default=(None, {}))
    if single and len(printed) < len(bars) and (ranked := _in_rank(pairs, len(bars))) and not rulers:
        printed = ranked
    elif not scale or (len(printed) < len(bars) / 2 and len(rulers) != 1):
        return {}
    if not printed and sum(min(abs(b.low - base), abs(b.high - base)) < _TOUCHING for b in bars) < len(stacks):
        return {}
    if len(printed) < len({pair.word for pair in pairs}) / 2 > 1:  # Most of what is printed tells another story.
        return {}
    values = {}
    for index, bar in enumerate(bars):
        if index in printed:
            values[bar] = Value(printed[index].word, colour=bar.colour)
        elif scale and (bar.length > _TOUCHING or single):
            word = _look_again(scene, bar, scale, lengths[index]) if printed else None
            values[bar] = Value(word or scale.estimate(lengths[index], bar.box), "", bar.colour, estimate=not word)
    measured = sum(value.estimate for value in values.values())
    floating = len(bars) == len(stacks) and not single
    return {} if not rulers and measured > (0 if floating else 0.3 * len(bars)) else values


def _distance(bar: _Bar, word: Text, base: float | None) -> float | None:
    """How far a number is from being on the bar, or None if it cannot be the bar's."""
    near, far, low, high = _turned(word.box, bar.upright)
    aside = abs((near + far) / 2 - (bar.near + bar.far) / 2)
    beyond = max(0, low - bar.high, bar.low - high)
    behind = base is not None and ((low + high) / 2 - base) * ((bar.low + bar.high) / 2 - base) < 0
    if aside > bar.thickness / 2 + 0.3 * word.size or beyond > 2.5 * word.size or behind:
        return None
    middle = (low + high) / 2
    return aside + max(0, middle - bar.high, bar.low - middle)


def _in_rank(pairs: list[Pair], count: int) -> dict[int, Pair]:
    """Bars that are not to scale, each with one number, the longer always with the greater."""
    ordered = sorted(pairs, key=lambda pair: pair.measure)
    values = [(pair.measure, pair.word.number.value) for pair in ordered if pair.word.number]
    rising = all(b[1] >= a[1] or b[0] - a[0] < 3 for a, b in pairwise(values))
    one_each = len({pair.mark for pair in pairs}) == len({pair.word for pair in pairs}) == len(pairs) == count
    return {pair.mark: pair for pair in pairs} if rising and one_each else {}


def _look_again(scene: Scene, bar: _Bar, scale: Scale, length: float) -> Text | None:
    """Lone digits and pale ones are often passed over when lines are sought."""
    x0, y0, x1, y1 = bar.box
    x, y, size = (x0 + x1) / 2, (y0 + y1) / 2, scene.size
    inside = max(x0, x - 2.5 * size), max(y0, y - 0.8 * size), min(x1, x + 2.5 * size), min(y1, y + 0.8 * size)
    past = (x0 - 2, y0 - 2 * size, x1 + 2, y0 - 1) if bar.upright else (x1 + 1, y - size, x1 + 4 * size, y + size)
    for box in (inside, past):
        word = Text(box, scene.reread(box), size)
        if word.number and scale.agrees(word.number, length):
            return word
    return None


def _groups(stacks: list[Stack], key: Sequence[Entry]) -> list[list[Stack]]:
    """Bars of different colours that stand closer together than the rest share a label."""
    gaps = [b[0].near - a[0].far for a, b in pairwise(stacks)]
    close = min(gaps, default=0) + max(4, 0.15 * stacks[0][0].thickness)
    groups = [[stacks[0]]]
    for space, stack in zip(gaps, stacks[1:], strict=True):
        new = all(unlike(stack[0].colour, other[0].colour) > FAINT for other in groups[-1])
        if space < close and new:
            groups[-1].append(stack)
        else:
            groups.append([stack])
    together = len(groups) > 1 and (key or len({len(group) for group in groups}) == 1)
    return groups if together and max(gaps) > close else [[stack] for stack in stacks]


def _series(
    scene: Scene, groups: list[list[Stack]], key: Sequence[Entry], words: list[Text], used: list[Text]
) -> dict[_Bar, str]:
    """By the key; or by the headings over the first row; or, for want of names, by colour."""
    rows = [[bar for stack in group for bar in stack] for group in groups]
    bars, count = [bar for row in rows for bar in row], max(map(len, rows))
    entries = {bar: entry_for(bar.colour, key) for bar in bars}
    if count == 1 or any(entries.values()):
        return {b: e.name.text if e else colour_name(b.colour) * (count > 1) for b, e in entries.items()}
    x0, top, x1, _ = around(bar.box for bar in bars)
    band = (x0 - 3 * scene.size, top - 4 * scene.size, x1 + 3 * scene.size, top)
    above = [word for word in words if within(band, word) and not word.number]
    if not bars[0].upright and above and all(len(row) == count for row in rows):
        lowest = max(word.y for word in above)
        above = [word for word in above if lowest - word.y < 1.6 * word.size]
        by_colour = [[w for w in above if unlike(scene.ink(w.box), bar.colour) < 30] for bar in rows[0]]
        headings = [paragraphs(part) for part in by_colour] if all(by_colour) else []
        headings = headings or [[text] for text in sorted(paragraphs(above), key=lambda text: text.x)]
        if len(headings) == count:
            used += [word for heading in headings for text in heading for word in text.words]
            names = [" ".join(text.text for text in heading) for heading in headings]
            return {bar: name for row in rows for bar, name in zip(row, names, strict=True)}
    return {bar: colour_name(bar.colour) for bar in bars}
