"""The names along a chart's category axis."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.parsing.charts.scene import Text, in_reading_order, joined, phrases
from engine.parsing.pages import Box


def anchor(label: Text) -> float:
    """Where along the axis a label points. A slanted one points with its upper end."""
    if not 0.2 < abs(label.angle) < math.pi / 2 - 0.2:
        return label.x
    return label.box[2] - 0.4 * label.size if label.angle < 0 else label.box[0] + 0.4 * label.size


def first_band(words: Sequence[Text], top: float, reach: float) -> list[Text]:
    """The phrases that hang nearest under `top`."""
    under = [phrase for phrase in phrases(words) if phrase.y > top and phrase.box[1] < top + reach]
    edge = min((phrase.box[1] for phrase in under), default=0)
    return sorted((phrase for phrase in under if phrase.box[1] < edge + 0.7 * phrase.size), key=anchor)


def beneath(words: Sequence[Text], places: Sequence[float], top: float, size: float) -> list[Text | None]:
    """The label under each place, with the lines that it is wrapped onto."""
    pitch = min((b - a for a, b in pairwise(places)), default=8 * size)
    words = [word for word in words if (word.y > top and places[0] - pitch < word.x < places[-1] + pitch) or word.angle]
    slots: list[list[Text]] = [[] for _ in places]
    band, first = first_band(words, top, 3.5 * size), True
    while band:
        for phrase in band:
            # Neighbouring labels can be recognised as one line.
            whole = phrase.angle or phrase.box[2] - phrase.box[0] < 1.1 * pitch
            for part in [phrase] if whole else phrase.words:
                index = int(np.abs(np.asarray(places) - anchor(part)).argmin())
                off = abs(places[index] - anchor(part)) / pitch
                if (first or slots[index]) and off < (0.3 if whole and not first else 0.6):
                    slots[index].append(part)
        if any(phrase.angle for phrase in band):
            break
        middle = max(phrase.y for phrase in band)
        band, first = [p for p in phrases(words) if 0.6 * p.size < p.y - middle < 1.45 * p.size], False
    return [joined(slot) if slot else None for slot in slots]


def beside(words: Sequence[Text], rows: Sequence[Box], size: float) -> list[Text | None]:
    """The label to the left of each row of bars, or else on the line above it."""
    middles = np.array([(row[1] + row[3]) / 2 for row in rows])
    pitch = float(np.diff(middles).min()) if len(rows) > 1 else 4 * size
    level = [phrase for phrase in in_reading_order(phrases(words)) if not phrase.angle]
    slots: list[list[Text]] = [[] for _ in rows]
    for phrase in level:
        index = int(np.abs(middles - phrase.y).argmin())
        if phrase.box[2] < rows[index][0] + 0.5 * size and abs(middles[index] - phrase.y) < min(pitch / 2, 2.5 * size):
            slots[index].append(phrase)
    if sum(map(bool, slots)) < len(rows) / 2:
        slots = [
            [p for p in level if 0 < row[1] - p.y < 1.5 * p.size and abs(p.box[0] - row[0]) < size] for row in rows
        ]
    return [joined(slot) if slot else None for slot in slots]
