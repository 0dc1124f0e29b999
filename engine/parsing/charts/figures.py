"""Reads the figures that wait on a page. Drawn and pictured ones differ only in where their words come from."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
import pymupdf

from engine.parsing.charts.bars import rectangles
from engine.parsing.charts.chart import left_over, read_chart
from engine.parsing.charts.pies import discs
from engine.parsing.charts.scale import axes
from engine.parsing.charts.scene import Chart, Line, Scene, Text, against_ground, around, paragraphs, window
from engine.parsing.charts.writing import chart_page, spliced
from engine.parsing.layout.lines import Word
from engine.parsing.pages import Box, Figure, Page
from engine.parsing.pdf.figures import caption_of
from engine.parsing.pdf.ink import Ink, holds
from engine.parsing.recogniser import line_in, scattered_lines

FIGURE_PIXELS = 1_200_000  # Labels are then about 20 pixels tall, and the thinnest curve two pixels thick.
_MOST_OTHER_WORDS = 90  # A picture with more is a page with a chart on it, and the rest is left to ordinary OCR.
_LABEL_PIXELS = 20
_MOST_WORDS = 700
_FEW_TYPED = 4


class View(NamedTuple):
    """A figure's pixels, and the typed lines among them."""

    picture: np.ndarray
    box: Box  # On the page.
    typed: list[Line]
    pictured: bool


def view_of(page: pymupdf.Page, ink: Ink, box: Box) -> View:
    scale = math.sqrt(FIGURE_PIXELS / abs(pymupdf.Rect(box)))
    drawn = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), clip=box, annots=False)
    picture = np.frombuffer(drawn.samples_mv, np.uint8).reshape(drawn.height, drawn.width, 3).copy()
    ground = against_ground(picture)[0]

    def in_pixels(word: Word) -> Box:
        x0, y0, x1, y1 = ((edge - box[index % 2]) * scale for index, edge in enumerate(word[:4]))
        return x0, y0, x1, y1

    typed: list[Line] = []
    for run in ink.runs:
        words: list[Word] = [(*in_pixels(word), word[4]) for word in run.words]
        if words and all(holds(box, word) for word in run.words):
            typed.append((words, run.main["size"] * scale, math.atan2(run.direction[1], run.direction[0])))
        else:  # Prose that runs past the figure.
            for word in words:
                picture[window(word[:4])] = ground  # type: ignore[arg-type]
    return View(
        picture, box, typed, any(holds(p, box) and holds(box, p) for p in ink.pictures) or len(typed) < _FEW_TYPED
    )


def read_figure(page: Page, figure: Figure, view: View) -> tuple[Page, list[Box]]:
    """The page with the chart in it or listed as unread, and the areas that ordinary OCR need not read."""
    view, recognised = _shrunk(view, list(_recognised(view)) if view.pictured else [])
    unit = (view.box[2] - view.box[0]) / view.picture.shape[1]

    def to_page(word: Word) -> Box:
        x0, y0, x1, y1 = (edge * unit + view.box[index % 2] for index, edge in enumerate(word[:4]))
        return x0, y0, x1, y1

    scene = Scene(view.picture, view.typed + recognised, partial(line_in, view.picture) if view.pictured else None)
    chart = read_chart(scene) if 3 < len(scene.words) < _MOST_WORDS else None
    if chart and chart.divide:
        for part in _divided(view, round(chart.divide)):
            page, _ = read_figure(page, figure, part)
        return replace(page, unread_figures=tuple(dict.fromkeys(page.unread_figures))), [view.box]
    unread = replace(figure, box=figure.box if any(figure.box) else view.box, pending=False)
    if not chart and not _is_plotted(scene):
        # A diagram, unless ordinary OCR is about to read it.
        lost = page.state != "pending" and sum(len(words) for words, _, _ in recognised) > 5
        return (replace(page, unread_figures=(*page.unread_figures, unread)) if lost else page), []
    rest, after = left_over(scene, chart) if chart else scene.words, caption_of(page, view.box)
    loose = [word for word in scene.alone(rest) if not word.is_year]  # Without its mark, a number could be anyone's.
    others = [word for word in rest if word.line >= len(view.typed) and word not in loose]
    crowded = len(others) + len(loose) * bool(recognised) > _MOST_OTHER_WORDS
    caption = page.boxes(after.start, after.end) if after else ()
    typed = [w for w in rest if w.line < len(view.typed) and not any(holds(box, to_page(w.box)) for box in caption)]
    titles = _titles(chart, typed) if chart else []
    labels = [to_page(word.box) for word in scene.words if word in titles or word not in rest]
    written = chart_page(chart, titles + ([] if crowded else others), to_page, ocr=bool(recognised))
    page = spliced(page, written, labels, after, to_page(chart.plot)[1] if chart else view.box[1])
    if not (chart and chart.whole):
        page = replace(page, unread_figures=(*page.unread_figures, unread))
    if crowded:
        return replace(page, state="pending"), [around([to_page(chart.plot), *labels])] if chart else []
    return page, [view.box]


def _shrunk(view: View, recognised: list[Line]) -> tuple[View, list[Line]]:
    """A small picture has been enlarged so far that its edges are smears."""
    scale = _LABEL_PIXELS / float(np.median([size for _, size, _ in view.typed + recognised] or [1]))
    if scale > 0.8:
        return view, recognised

    def smaller(word: Word) -> Word:
        return (*(edge * scale for edge in word[:4]), word[4])

    def scaled(lines: list[Line]) -> list[Line]:
        return [(list(map(smaller, words)), size * scale, way) for words, size, way in lines]

    picture = cv2.resize(view.picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return view._replace(picture=picture, typed=scaled(view.typed)), scaled(recognised)


def _divided(view: View, x: int) -> Iterator[View]:
    (x0, y0, x1, y1), width = view.box, view.picture.shape[1]
    middle = x0 + (x1 - x0) * x / width
    for start, end, box in ((0, x, (x0, y0, middle, y1)), (x, width, (middle, y0, x1, y1))):
        typed: list[Line] = [
            (list(own), size, angle)
            for words, size, angle in view.typed
            if (own := [(w[0] - start, w[1], w[2] - start, *w[3:]) for w in words if start <= (w[0] + w[2]) / 2 < end])
        ]
        yield View(np.ascontiguousarray(view.picture[:, start:end]), box, typed, view.pictured)


def _titles(chart: Chart, typed: list[Text]) -> list[Text]:
    """The typed words just over the plot or along its side. Other typed words keep their place on the page."""
    x0, y0, x1, y1 = chart.plot
    return [
        word
        for text in paragraphs(typed)
        if len(text.words) <= 12
        and x0 - 8 * text.size < text.x < x1
        and y0 - 7 * text.size < text.y < (y1 if text.angle else y0)
        for word in text.words
    ]


def _recognised(view: View) -> Iterator[Line]:
    typed = [word for words, _, _ in view.typed for word in words]
    for words, size, angle in scattered_lines(view.picture):
        if not any(holds(known, word) for word in words for known in typed):
            yield words, size, angle


def _is_plotted(scene: Scene) -> bool:
    """Whether it has what only a chart has: an axis of numbers, a pie, or bars of several lengths."""
    numbers = scene.alone(scene.words)
    if not 2 <= len(numbers) < _MOST_WORDS:
        return False
    if any(len(axis.numbers) > 3 for axis in axes(scene, [n for n in numbers if not n.is_year], True)) or discs(scene):
        return True
    boxes = [box for box, _ in rectangles(scene)][:200]
    for base, tip, least in ((3, 1, 2), (0, 2, 4)):
        for model in boxes:
            if len({round(box[tip] / 6) for box in boxes if abs(box[base] - model[base]) < 3}) >= least:
                return True
    return False
