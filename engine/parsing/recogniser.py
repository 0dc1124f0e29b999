"""Finds the lines of print in a picture and reads them, with the models that rapidocr carries."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from engine.parsing.layout.lines import Fragment, Word
from engine.parsing.other_scripts import Placed, read_lines
from engine.parsing.pages import Box

FINDING_PIXELS = 1_300_000  # A4 at 115 dpi is enough to find lines of small print; memory grows with this.
MIN_CONFIDENCE = 0.7  # Print scores above 0.9; smudges, handwriting and unknown scripts mostly below this.
_SURE = 0.95  # A line read upside down scores far less, so at this the other way up need not be tried.
_TRIAL_LINES = 4
_FOREIGN_LENGTH = 5  # In heights. A shorter line may be a logo or a word in handwriting.
_FEW_LETTERS = 0.5  # For each height of a line's length. Latin print has about 2.5, and Chinese 1.2.
_SLANT = 0.5  # The sine of twice the angle: 15 degrees from both level and upright.
_LETTER_SHARE = 0.8  # Of a line's box: the type size. The rest is the margin that the detector adds.

Reading = tuple[Placed, float]  # With its confidence.


@dataclass(frozen=True)
class Sight:
    """What was read, in upright coordinates."""

    fragments: list[Fragment]
    doubtful: int  # Lines that were found and could not be read.
    foreign: int  # Those among them that seem to be print in a script that no model knows.
    angle: float  # Radians, from the picture's x axis to the direction of reading.
    origin: tuple[float, float]
    width: float
    height: float
    slanted: list[Word]  # Large words across the page, which are a watermark. Their boxes are the picture's.

    def picture_box(self, word: Word) -> Box:
        corners = np.array([(x, y) for x in (word[0], word[2]) for y in (word[1], word[3])]) + self.origin
        turned = corners @ _rotation(self.angle).T
        (x0, y0), (x1, y1) = turned.min(axis=0).tolist(), turned.max(axis=0).tolist()
        return x0, y0, x1, y1


@cache
def _engine() -> Any:
    import rapidocr

    # With explicit paths, and arrays as input, rapidocr has nothing to download.
    models = Path(rapidocr.__file__).parent / "models"
    return rapidocr.RapidOCR(
        params={
            "Global.log_level": "critical",
            # OCR is background work: it leaves half the computer to the person using it.
            "EngineConfig.onnxruntime.intra_op_num_threads": max(1, (os.cpu_count() or 1) // 2),
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Det.limit_type": "min",
            "Det.limit_side_len": 32,
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
        }
    )


def look(picture: np.ndarray, unit: float, models: Sequence[Path] = ()) -> Sight:
    """Read an RGB picture that may be skewed, sideways or upside down. `unit` is the size of a pixel in the result.

    `models` are those for other scripts.
    """
    quads, across = _apart_from_slanted(_find_lines(picture))
    angle = _direction(quads)
    longest = sorted(quads, key=lambda quad: -float(np.ptp(quad, axis=0).max()))[:_TRIAL_LINES]
    if longest and (forward := _confidence(picture, longest, angle)) < _SURE:
        angle += math.pi * (_confidence(picture, longest, angle + math.pi) > max(forward, MIN_CONFIDENCE))
    strips = [_cut(picture, quad, angle) for quad in quads]
    readings = [_read(strip) for strip in strips]
    foreign = [at for at, strip in enumerate(strips) if _is_foreign(strip, readings[at][0])]
    if foreign:
        angle, readings, foreign = _with_other_scripts(strips, readings, foreign, angle, models)
    height, width = picture.shape[:2]
    left, top, right, bottom = _upright([np.array([(0, 0), (width, 0), (width, height), (0, height)])], angle)[0]
    fragments, doubtful = [], 0
    for at, (quad, box) in enumerate(zip(quads, _upright(quads, angle), strict=True)):
        words, confidence = readings[at]
        if confidence < MIN_CONFIDENCE or at in foreign:
            doubtful += 1
        elif words:
            thickness = _thickness(quad, angle)
            x0, x1, middle = (box[0] - left) * unit, (box[2] - left) * unit, ((box[1] + box[3]) / 2 - top) * unit
            half = thickness * unit * 0.45
            placed: list[Word] = [
                (x0 + start * (x1 - x0), middle - half, x0 + end * (x1 - x0), middle + half, text)
                for start, end, text in words
            ]
            size = thickness * unit * _LETTER_SHARE
            fragments.append(Fragment(placed, placed[0][0], placed[-1][2], middle, size))
    _even_out(fragments)
    slanted = [word for quad in across for word in _slanted_words(picture, quad, unit)]
    extent = (right - left) * unit, (bottom - top) * unit
    return Sight(fragments, doubtful, len(foreign), angle, (left * unit, top * unit), *extent, slanted)


def _apart_from_slanted(quads: list[np.ndarray]) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The lines of the page, and the large ones that cross them at an angle."""
    angles = [_direction([quad]) for quad in quads]
    sides = [sorted(float(np.hypot(*(quad[at] - quad[0]))) for at in (1, 3)) for quad in quads]
    long = [at for at, (short, length) in enumerate(sides) if length > 2 * short]
    if len(long) < 3:
        return quads, []
    total = np.exp(2j * np.array([angles[at] for at in long])).sum()
    usual, thickness = float(np.angle(total)) / 2, float(np.median([sides[at][0] for at in long]))
    slanted = {at for at in long if abs(math.sin(2 * (angles[at] - usual))) > _SLANT and sides[at][0] > 1.5 * thickness}
    return [quad for at, quad in enumerate(quads) if at not in slanted], [quads[at] for at in slanted]


def _slanted_words(picture: np.ndarray, quad: np.ndarray, unit: float) -> list[Word]:
    readings = (_read(_cut(picture, quad, _direction([quad]) + turn)) for turn in (0, math.pi))
    words, confidence = max(readings, key=lambda reading: reading[1] * bool(reading[0]))
    box = (*(quad.min(axis=0) * unit).tolist(), *(quad.max(axis=0) * unit).tolist())
    return [(*box, text) for _, _, text in words] if confidence >= MIN_CONFIDENCE else []


def _is_foreign(strip: np.ndarray, words: Placed) -> bool:
    """The model passes over letters that it does not know, and is sure of the digits and stops that are left."""
    length = strip.shape[1] / strip.shape[0]
    if length < _FOREIGN_LENGTH or sum(len(text) for _, _, text in words) > _FEW_LETTERS * length:
        return False
    grey = strip[strip.shape[0] // 4 : -(strip.shape[0] // 4) or None, :, 1].astype(np.int16)
    marked = np.abs(grey - np.median(strip[..., 1])) > 60
    strokes = (marked[:, 1:] & ~marked[:, :-1]).sum(axis=1)
    return bool(np.quantile(strokes, 0.6) > 0.8 * length)  # Not a rule, a row of dots or a signature.


def _with_other_scripts(
    strips: list[np.ndarray], readings: list[Reading], foreign: list[int], angle: float, models: Sequence[Path]
) -> tuple[float, list[Reading], list[int]]:
    """The direction of reading, every line's reading, and the lines that are still unread."""
    sparse = [
        at
        for at, (strip, (words, confidence)) in enumerate(zip(strips, readings, strict=True))
        if at in foreign
        or confidence < MIN_CONFIDENCE
        or not any(letter.isalnum() for _, _, w in words for letter in w)
    ]
    lines, likeness = read_lines([strips[at] for at in sparse], models)
    if models and len(foreign) > len(strips) / 3:  # Then nothing has told which way up the page is.
        turned = [np.ascontiguousarray(strip[::-1, ::-1]) for strip in strips]
        other_lines, other = read_lines([turned[at] for at in sparse], models)
        if other > likeness:
            lines, angle, readings = other_lines, angle + math.pi, [_read(strip) for strip in turned]
    read = {at: sorted(words) for at, words in zip(sparse, lines, strict=False) if words}
    readings = [(read[at], 1.0) if at in read else reading for at, reading in enumerate(readings)]
    return angle, readings, [at for at in foreign if at not in read]


def _find_lines(picture: np.ndarray) -> list[np.ndarray]:
    height, width = picture.shape[:2]
    scale = min(math.sqrt(FINDING_PIXELS / (height * width)), 2.0)
    small = cv2.resize(
        picture, (max(32, round(width * scale)), max(32, round(height * scale))), None, 0, 0, cv2.INTER_AREA
    )
    found = _engine()(small, use_det=True, use_rec=False)
    boxes = getattr(found, "boxes", None)
    stretch = (width / small.shape[1], height / small.shape[0])
    return [] if boxes is None else [np.asarray(quad, float) * stretch for quad in boxes]


def _rotation(angle: float) -> np.ndarray:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def _direction(quads: list[np.ndarray]) -> float:
    """The direction of the lines, long ones counting most. Which end is the start is not yet known."""
    total = 0j
    for quad in quads:
        short, long = sorted((complex(*(quad[1] - quad[0])), complex(*(quad[3] - quad[0]))), key=abs)
        if abs(long) > 2 * abs(short):
            total += long * long  # Squaring doubles the angle, which makes opposite directions agree.
    return math.atan2(total.imag, total.real) / 2


def _upright(quads: list[np.ndarray], angle: float) -> list[Box]:
    turned = [quad @ _rotation(angle) for quad in quads]
    return [(*quad.min(axis=0).tolist(), *quad.max(axis=0).tolist()) for quad in turned]


def _ordered(quad: np.ndarray, angle: float) -> np.ndarray:
    """The corners clockwise from where reading starts."""
    along = np.array([math.cos(angle), math.sin(angle)])
    start = int(np.argmax([(side := quad[(i + 1) % 4] - quad[i]) @ along / (np.hypot(*side) or 1) for i in range(4)]))
    return np.roll(quad, -start, axis=0)


def _thickness(quad: np.ndarray, angle: float) -> float:
    corners = _ordered(quad, angle)
    return max(1.0, float(np.hypot(*(corners[3] - corners[0]))))


def _cut(picture: np.ndarray, quad: np.ndarray, angle: float) -> np.ndarray:
    corners = _ordered(quad, angle)
    width, height = max(1, round(float(np.hypot(*(corners[1] - corners[0]))))), round(_thickness(quad, angle))
    target = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), target)
    return cv2.warpPerspective(picture, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _confidence(picture: np.ndarray, quads: list[np.ndarray], angle: float) -> float:
    readings = [_read(_cut(picture, quad, angle)) for quad in quads]
    return sum(confidence for words, confidence in readings if words) / len(readings)


def _read(strip: np.ndarray) -> Reading:
    """The words of one line, each with its start and end as shares of the line's length."""
    result = _engine()(strip, use_det=False, use_rec=True, return_word_box=True)
    if not getattr(result, "txts", None) or not result.txts[0].strip():
        return [], 1.0
    detail = result.word_results[0]
    # The model names, for each letter, the narrow slice of the line in which it saw it.
    slices = iter([(column + 0.5) / detail.line_txt_len for word in detail.word_cols for column in word])
    half_letter = 0.22 * strip.shape[0] / strip.shape[1]
    words = []
    for blank, letters in groupby(result.txts[0], str.isspace):
        if not blank:
            text = "".join(letters)
            places = [next(slices) for _ in text]
            words.append((max(0.0, places[0] - half_letter), min(1.0, places[-1] + half_letter), text))
    return words, float(result.scores[0])


def _even_out(fragments: list[Fragment]) -> None:
    """A line's box grows and shrinks with its letters, so only a large difference means another type size."""
    if fragments:
        usual = float(np.median([fragment.size for fragment in fragments for _ in fragment.words]))
        for fragment in fragments:
            if 0.7 < fragment.size / usual < 1.4:
                fragment.size = usual


def scattered_lines(picture: np.ndarray) -> list[tuple[list[Word], float, float]]:
    """The lines of an upright picture in which each may run its own way, as in a chart.

    Each is its words, its type size, and its direction in radians. Boxes are in pixels.
    """
    lines = []
    for quad in _find_lines(picture):
        angle = _direction([quad])
        ways = [0.0] if abs(angle) < 0.2 else [angle] if abs(angle) < 1.3 else [-math.pi / 2, math.pi / 2, 0.0]
        best: tuple[float, float, Placed] = (0, 0, [])
        for way in ways:
            words, confidence = _read(_cut(picture, quad, way))
            if words and confidence > best[0]:
                best = confidence, way, words
            if best[0] > _SURE:
                break
        confidence, way, words = best
        if confidence >= MIN_CONFIDENCE:
            a, b, c, d = _ordered(quad, way)
            placed: list[Word] = []
            for start, end, text in words:
                corners = np.array([near + (far - near) * at for near, far in ((a, b), (d, c)) for at in (start, end)])
                placed.append((*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist(), text))
            lines.append((placed, _thickness(quad, way) * _LETTER_SHARE, way))
    return lines


def line_in(picture: np.ndarray, box: Box) -> str:
    """What a box of an upright picture says, taken as one line."""
    x0, y0, x1, y1 = (max(0, round(edge)) for edge in box)
    strip = np.ascontiguousarray(picture[y0:y1, x0:x1])
    if min(strip.shape[:2]) < 5 or np.ptp(strip[..., 1]) < 25:
        return ""
    words, confidence = _read(strip)
    return " ".join(text for _, _, text in words) if confidence >= MIN_CONFIDENCE else ""
