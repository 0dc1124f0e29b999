"""Takes out the text that a person looking at the page cannot see.

Cheap tests on colour, size and position name the suspects. Only then is the page drawn, and its pixels decide.
"""

from typing import Any

import numpy as np
import pymupdf

from engine.parsing.layout.lines import Word
from engine.parsing.pages import Box
from engine.parsing.pdf.ink import Ink, Run, holds

TINY_POINTS = 3.0  # On a letter-sized page. The smallest print in use is about 4 points.
FAINT = 24  # Of 255, in every channel: a difference in colour that cannot be read on a screen.
MIN_ALPHA = 20  # Of 255.
_PAINTED = pymupdf.mupdf.FZ_STEXT_FILLED | pymupdf.mupdf.FZ_STEXT_STROKED
_PIXELS_ACROSS = 1200  # For the longer side of the page: about 110 dpi.


class Pixels:
    """The page as a person sees it, drawn on first use."""

    def __init__(self, page: pymupdf.Page) -> None:
        self._page = page
        self._scale = _PIXELS_ACROSS / max(page.rect.width, page.rect.height, 1)
        self._image: np.ndarray | None = None

    def under(self, box: Word | Box, trim: float = 0.0) -> np.ndarray:
        """The RGB pixels in a box, less a share of its shorter side all round."""
        if self._image is None:
            drawn = self._page.get_pixmap(matrix=pymupdf.Matrix(self._scale, self._scale))
            self._image = np.frombuffer(drawn.samples, np.uint8).reshape(drawn.height, drawn.width, 3)
        inset = trim * min(box[2] - box[0], box[3] - box[1])
        x0, y0, x1, y1 = (
            max(0, round(edge * self._scale))
            for edge in (box[0] + inset, box[1] + inset, box[2] - inset, box[3] - inset)
        )
        return self._image[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)]


def remove_hidden(page: pymupdf.Page, ink: Ink, pixels: Pixels) -> list[Word]:
    """Takes hidden words out of `ink` and returns them. A scan's text layer stays, marked as OCR."""
    tiny = TINY_POINTS * min(1.0, max(page.rect.width, page.rect.height) / 792)
    overlaid = _overlaid(ink)
    beneath_scan = _beneath_scan(page, ink)
    hidden: list[Word] = []
    for index, run in enumerate(ink.runs):
        for span in run.spans:
            painted = span["char_flags"] & _PAINTED and span["alpha"] >= MIN_ALPHA
            if painted and span["size"] >= tiny and index not in overlaid and not _pale(span["color"]):
                continue
            words = [word for word in run.words if len(run.spans) == 1 or holds(span["bbox"], word)]
            if not painted or beneath_scan:
                on_scan = any(holds(picture, span["bbox"]) for picture in ink.pictures)
                legible = on_scan and span["size"] >= tiny and _inked(pixels.under(span["bbox"]))
                run.ocr |= legible
                unseen = [word for word in words if not legible or _blacked_out(pixels.under(word, 0.25))]
            elif span["size"] < tiny or (index not in overlaid and _is_padding(span, ink)):
                unseen = words
            else:
                unseen = [word for word in words if _unseen(word, span, pixels)]
            hidden += unseen
            run.words = [word for word in run.words if word not in unseen]
    ink.runs = [run for run in ink.runs if run.words]
    return hidden


def _pale(colour: int) -> bool:
    return colour > 0xD00000 and min(colour >> 8 & 255, colour & 255) > 0xD0


def _is_padding(span: dict[str, Any], ink: Ink) -> bool:
    """White dots on bare paper, which are too common to draw the page for."""
    return not any(map(str.isalnum, span["text"])) and not any(holds(fill.box, span["bbox"]) for fill in ink.fills)


def _channels(colours: np.ndarray) -> np.ndarray:
    return colours[..., None] >> np.array([16, 8, 0]) & 255


def _overlaid(ink: Ink) -> set[int]:
    """The runs that a picture, a later box or a box of their own colour could hide."""
    if not ink.runs or not (ink.fills or ink.pictures):
        return set()
    covers = np.array([fill.box for fill in ink.fills] + ink.pictures)
    found: set[int] = set()
    step = max(1, 1_000_000 // len(covers))  # A map has tens of thousands of both.
    for start in range(0, len(ink.runs), step):
        boxes = np.array([run.box for run in ink.runs[start : start + step]])[:, None, :]
        across = np.minimum(boxes[..., 2], covers[:, 2]) - np.maximum(boxes[..., 0], covers[:, 0])
        down = np.minimum(boxes[..., 3], covers[:, 3]) - np.maximum(boxes[..., 1], covers[:, 1])
        least = 0.5 * np.minimum(boxes[..., 2] - boxes[..., 0], boxes[..., 3] - boxes[..., 1])
        for index, cover in np.argwhere((across > least) & (down > least)).tolist():
            if cover >= len(ink.fills) or _could_hide(ink, cover, ink.runs[start + index]):
                found.add(start + index)
    return found


def _could_hide(ink: Ink, index: int, run: Run) -> bool:
    fill = ink.fills[index]
    return fill.order > run.order or any(
        all(abs((fill.colour >> shift & 255) - (span["color"] >> shift & 255)) < FAINT for shift in (16, 8, 0))
        for span in run.spans
    )


def _beneath_scan(page: pymupdf.Page, ink: Ink) -> bool:
    """Some scanners paint their text layer and then lay the picture of the page over it."""
    whole = 0.8 * abs(page.rect)
    if not ink.runs or not any(abs(pymupdf.Rect(picture)) > whole for picture in ink.pictures):
        return False
    drawn = [kind for kind, box in page.get_bboxlog() if kind == "fill-text" or abs(pymupdf.Rect(box)) > whole]
    return "fill-text" in drawn and drawn[-1] == "fill-image"


def _plain(patch: np.ndarray) -> bool:
    return not patch.size or int(np.ptp(patch.reshape(-1, 3), axis=0).max()) < FAINT


def _inked(patch: np.ndarray) -> bool:
    """Marks on a plain ground, as under a scan's text layer and not under invisible text on a photograph."""
    if not patch.size:
        return False
    grey = patch[..., 1].astype(np.int16)
    difference = np.abs(grey - np.median(grey))
    return bool((difference < FAINT).mean() > 0.35 and difference.max() > 2 * FAINT)


def _blacked_out(patch: np.ndarray) -> bool:
    return patch.size > 60 and int(patch.max()) < 2 * FAINT


def _unseen(word: Word, span: dict[str, Any], pixels: Pixels) -> bool:
    # Marks such as "_" and "." lie outside the middle of their box, which is all that a tight black box covers.
    patch = pixels.under(word, 0.27 if any(map(str.isalnum, word[4])) and len(word[4]) > 1 else 0)
    if _plain(patch):
        return True
    ground = np.median(pixels.under(word).reshape(-1, 3), axis=0)
    return bool(np.abs(ground - _channels(np.array(span["color"]))).max() < FAINT)
