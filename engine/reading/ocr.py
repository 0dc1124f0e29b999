"""Reads the pages that wait for OCR: scans, scanned parts of typed pages, and pictures."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pymupdf

from engine.reading.formats import locate
from engine.reading.kinds import image
from engine.reading.layout.arrange import Arranger
from engine.reading.pages import Page, Unreadable
from engine.reading.pdf.opening import PDF_ERRORS, open_pdf, unturned
from engine.reading.pdf.scans import garbled
from engine.reading.pdf.sheet import read_sheet
from engine.reading.printed import paper_shade
from engine.reading.recogniser import look
from engine.reading.source import Source
from engine.reading.typeset import Typesetter, Vocabulary

READING_PIXELS = 5_500_000  # A4 at 240 dpi, where ordinary print is about as tall as the model reads it.
_BLANK_SHARE = 0.002  # Of pixels darker than the paper: dust and punch holes on an empty sheet.
_NO_TEXT = "No text was recognised. It may be a picture, handwriting, a faint scan or a script that OCR cannot read."


def recognise(content: Path | bytes, name: str, page: Page, password: str | None = None) -> Page:
    """The page with what OCR finds added after its typed text. Raises Locked."""
    document = Source(content, name, password)
    try:
        source, index = locate(document, page.number)
        picture, unit = _pdf_picture(source, index) if source.suffix == ".pdf" else _picture(source, index)
    except Unreadable as trouble:
        return replace(page, state="unread", reason=str(trouble))
    grey = picture[::2, ::2, 1]
    marked = np.abs(grey.astype(np.int16) - paper_shade(grey)) > 40
    if not marked.any():
        return replace(page, state="text")
    sight = look(picture, unit)
    if sight.doubtful > len(sight.fragments) or not sight.fragments:
        nothing_lost = marked.mean() < _BLANK_SHARE or (page.text and sight.doubtful < 5)
        return replace(page, state="text") if nothing_lost else replace(page, state="unread", reason=_NO_TEXT)
    vocabulary = Vocabulary()
    vocabulary.learn(" ".join(fragment.text for fragment in sight.fragments))
    setter = Typesetter(page, vocabulary)
    setter.add(Arranger().arrange(sight.fragments, [], sight.width), sight.picture_box, ocr=True)
    read = replace(setter.page(), state="ocr", reason="")
    if source is document:
        return read
    return replace(read, words=b"")  # An attachment is shown as text.


def _picture(source: Source, index: int) -> tuple[np.ndarray, float]:
    """The pixels, and the size of one in points."""
    picture = image.frame(source, index)
    if (shrink := (READING_PIXELS / (picture.width * picture.height)) ** 0.5) < 1:
        size = max(1, round(picture.width * shrink)), max(1, round(picture.height * shrink))
        picture = picture.resize(size, reducing_gap=2)
    return np.asarray(picture), image.PAGE_POINTS / max(picture.size)


def _pdf_picture(source: Source, index: int) -> tuple[np.ndarray, float]:
    """The unrotated page, with its typed words wiped off so that they are not read twice."""
    try:
        with open_pdf(source) as document:
            page = unturned(document, index)
            scale = (READING_PIXELS / max(abs(page.rect), 1)) ** 0.5
            drawn = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale))
            ink = read_sheet(page).ink
    except PDF_ERRORS:
        raise Unreadable("This page is damaged. Download or export the file again.") from None
    finally:
        pymupdf.TOOLS.store_shrink(100)
    picture = np.frombuffer(drawn.samples_mv, np.uint8).reshape(drawn.height, drawn.width, 3).copy()
    paper = paper_shade(picture[..., 1])
    # A slanting stamp's box would take the scan with it.
    typed = [] if garbled(ink) else [word for run in ink.runs if 0 in run.direction for word in run.words]
    for word in typed + ink.struck:
        x0, y0, x1, y1 = (max(0, round(edge * scale)) for edge in word[:4])
        picture[y0:y1, x0:x1] = paper
    return picture, 1 / scale
