"""A chart's key: which name goes with which colour."""

import colorsys
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from engine.parsing.charts.scene import FAINT, Colour, Scene, Text, gap, joined, window, within
from engine.parsing.pages import Box

SAME_COLOUR = 30  # In any channel. A small swatch loses about this much to blurring and compression.
_HUES = ((15, "red"), (42, "orange"), (60, "yellow"), (180, "green"), (255, "blue"), (315, "purple"), (345, "pink"))


class Entry(NamedTuple):
    name: Text
    colour: Colour
    swatch: Box


def read_key(scene: Scene) -> list[Entry]:
    """A swatch is a small mark that stands alone just before a word, with others like it in line."""
    marks = sorted(_small_marks(scene), key=lambda box: round(box[2] / scene.size))  # The nearest comes last.
    starts = {word: box for box in marks if (word := _word_after(scene, box))}
    entries = []
    for word, box in starts.items():
        name = [word]
        for following in scene.words[scene.words.index(word) + 1 :]:
            if following in starts or following.line != word.line or gap(name[-1].box, following.box) > 1.2 * word.size:
                break
            name.append(following)
        entries.append(Entry(joined(name), _colour(scene, box), box))
    entries = [entry for entry in entries if any(_siblings(entry, other) for other in entries)]
    return [entry._replace(name=_with_wrapped(scene, entry, entries)) for entry in entries]


def entry_for(colour: Colour, key: Sequence[Entry]) -> Entry | None:
    near = sorted(key, key=lambda entry: unlike(entry.colour, colour))
    return near[0] if near and unlike(near[0].colour, colour) < SAME_COLOUR else None


def unlike(a: Colour, b: Colour) -> float:
    return float(np.abs(a - b).max())


def colour_name(colour: Colour) -> str:
    hue, light, saturation = colorsys.rgb_to_hls(*(colour / 255))
    if np.ptp(colour) < 20 or saturation < 0.16:
        return "black" if light < 0.2 else "grey"
    name = next((name for limit, name in _HUES if hue * 360 < limit), "red")
    name = "brown" if name == "orange" and light < 0.36 else name
    return f"dark {name}" if light < 0.28 else f"light {name}" if light > 0.7 else name


def _small_marks(scene: Scene) -> list[Box]:
    marks = []
    for threshold in (FAINT, 60):  # Blurring can join a strong swatch to the word after it.
        _, _, stats, _ = cv2.connectedComponentsWithStats((scene.strength > threshold).astype(np.uint8))
        for x, y, width, height, area in stats[1:].tolist():
            solid = area > 0.6 * width * height or width > 1.5 * height
            if solid and 0.3 * scene.size < width < 5 * scene.size and height < min(2.3 * scene.size, 1.4 * width):
                box = (x, y, x + width, y + height)
                middle = Text(box, "", 0)
                if not any(within(word.box, middle, 0.12 * word.size) for word in scene.words):
                    marks.append(box)
    return marks[::-1]


def _word_after(scene: Scene, box: Box) -> Text | None:
    middle = (box[1] + box[3]) / 2
    after = [
        w
        for w in scene.words
        if abs(w.y - middle) < 0.45 * w.size and -0.4 < (w.box[0] - box[2]) / max(w.size, scene.size) < 3
    ]
    word = min(after, key=lambda word: word.box[0], default=None)
    if not word or word.angle:
        return None
    alone = not any(other.line == word.line and other.x > word.x and not other.number for other in scene.words)
    return None if word.number and alone and not word.is_year else word


def _colour(scene: Scene, box: Box) -> Colour:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    middle = window((x - 1, y - 1, x + 1, y + 1))
    if box[3] - box[1] > 6 and scene.strength[middle].min() > FAINT:
        return np.asarray(np.median(scene.picture[middle].reshape(-1, 3), axis=0))
    return scene.ink(box)


def _siblings(a: Entry, b: Entry) -> bool:
    size = a.name.size
    in_line = abs(a.name.y - b.name.y) < 0.5 * size or abs(a.swatch[0] - b.swatch[0]) < 0.5 * size
    alike = abs((a.swatch[2] - a.swatch[0]) - (b.swatch[2] - b.swatch[0])) < 0.4 * size
    return in_line and alike and unlike(a.colour, b.colour) > FAINT


def _with_wrapped(scene: Scene, entry: Entry, entries: list[Entry]) -> Text:
    name, named = entry.name, {word for other in entries for word in other.name.words}
    below = [w for w in scene.words if 0.6 < (w.y - name.y) / name.size < 1.45 and w not in named and not w.number]
    first = next((w for w in below if abs(w.box[0] - name.box[0]) < 0.4 * name.size), None)
    rest = [w for w in below if first and w.line == first.line and first.x <= w.x < name.box[2] + 2 * name.size]
    return joined([name, *rest])
