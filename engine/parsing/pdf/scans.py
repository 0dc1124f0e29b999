"""Decides which pages are worth the seconds that OCR takes."""

import re

import pymupdf

from engine.parsing.pages import Box
from engine.parsing.pdf.hidden import Pixels
from engine.parsing.pdf.ink import Ink
from engine.parsing.printed import CHART_SHARE, paper_shade, print_share

FEW_WORDS = 25  # A stamp, a page number or a header: not the page's content.
MANY_WORDS = 80  # A typed page, whose pictures are more often charts than scans.
MIN_SCAN_WIDTH = 0.3  # Of the page's shorter side. Logos and signatures are narrower.
OUTLINED_SHAPES = 40  # Curved paths on a page without text that suggest letters drawn as outlines.
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_LATIN_WORD = re.compile(r"[A-Za-z]{4,}")


def garbled(ink: Ink) -> bool:
    """Whether the fonts say so little of what their shapes mean that the text is nonsense."""
    step = 1 + len(ink.runs) // 30
    text = " ".join([span["text"] for run in ink.runs[::step] for span in run.spans])
    if len(text) < 12:
        return False
    if len(_UNMAPPED.findall(text)) > 0.12 * len(text):
        return True
    letters = "".join(_LATIN_WORD.findall(text[:1500])).lower()
    # Languages written in Latin letters have 30 to 50% vowels; a shuffled alphabet has about 20%.
    return len(letters) > 200 and sum(map(letters.count, "aeiouy")) < 0.22 * len(letters)


def needs_ocr(page: pymupdf.Page, ink: Ink, pixels: Pixels, seen: set[tuple[Box, int]]) -> bool:
    """`seen` gathers the pictures met so far, so that a letterhead is read once."""
    words = sum(len(run.words) for run in ink.runs)
    if words < FEW_WORDS and not any(run.ocr for run in ink.runs):
        covered = sum(abs(pymupdf.Rect(picture)) for picture in ink.pictures) / abs(page.rect)
        if covered > (0.5 if words else 0) or ink.shapes > OUTLINED_SHAPES * (1 + words):
            return True
    for picture in ink.pictures:
        box = pymupdf.Rect(picture)
        if max(box.width, box.height) < MIN_SCAN_WIDTH * min(page.rect.width, page.rect.height):
            continue
        patch = pixels.under(picture)[..., 1].copy()
        if not patch.size:
            continue
        scale = patch.shape[1] / box.width
        paper = paper_shade(patch)
        for run in ink.runs:
            x0, y0, x1, y1 = (max(0, round((edge - picture[i % 2]) * scale)) for i, edge in enumerate(run.box))
            patch[y0:y1, x0:x1] = paper
        key = (picture, int(patch.sum()))
        if key not in seen and print_share(patch) > (CHART_SHARE if words > MANY_WORDS else 0):
            seen.add(key)
            return True
    return False
