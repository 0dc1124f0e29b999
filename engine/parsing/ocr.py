"""Reads the pages that wait for OCR: scans, scanned parts of typed pages, pictures and charts."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
import pymupdf

from engine.parsing.charts.figures import FIGURE_PIXELS, View, read_figure, view_of
from engine.parsing.charts.looks import may_be_chart
from engine.parsing.formats import locate
from engine.parsing.kinds import image
from engine.parsing.layout.arrange import Arranger
from engine.parsing.layout.edges import edges_of, trim
from engine.parsing.layout.lines import Draft, Fragment, Word
from engine.parsing.pages import OTHER_SCRIPT, Box, Figure, Page, Unreadable, given_up
from engine.parsing.pdf.opening import PDF_ERRORS, open_pdf, unturned
from engine.parsing.pdf.scans import garbled
from engine.parsing.pdf.sheet import read_sheet
from engine.parsing.pdf.watermarks import LEGEND
from engine.parsing.printed import paper_shade
from engine.parsing.recogniser import look
from engine.parsing.source import Source
from engine.parsing.turns import with_speakers
from engine.parsing.typeset import Typesetter, Vocabulary

READING_PIXELS = 5_500_000  # A4 at 240 dpi, where ordinary print is about as tall as the model reads it.
_BLANK_SHARE = 0.002  # Of pixels darker than the paper: dust and punch holes on an empty sheet.
_WATERMARK = 2.0  # Times the height of the page's lines.
_NO_TEXT = "No text was recognised. It may be a picture, handwriting, a faint scan or a script that OCR cannot read."


def recognise(
    content: Path | bytes, name: str, page: Page, password: str | None = None, models: Sequence[Path] = ()
) -> Page:
    """The page with its figures read, and what OCR finds added after its typed text. Raises Locked.

    `models` are those for other scripts.
    """
    document = Source(content, name, password)
    try:
        source, index = locate(document, page.number)
        read, done = _pdf_figures(source, index, page) if source.suffix == ".pdf" else _as_figure(source, index, page)
        if read.state == "pending":
            picture, unit = _pdf_picture(source, index) if source.suffix == ".pdf" else _picture(source, index)
            read = _with_print(read, _wiped(picture, done, 1 / unit), unit, models)
    except Unreadable as trouble:
        return given_up(page, str(trouble))
    if read.state == "text" and any(block.ocr for block in read.blocks):
        read = replace(read, state="ocr")
    return read if source is document else replace(read, words=b"")  # An attachment is shown as text.


def _pdf_figures(source: Source, index: int, page: Page) -> tuple[Page, list[Box]]:
    waiting = [figure for figure in page.unread_figures if figure.pending]
    done: list[Box] = []
    if not waiting:
        return page, done
    page = replace(page, unread_figures=tuple(figure for figure in page.unread_figures if not figure.pending))
    with _pdf_page(source, index) as sheet:
        ink = read_sheet(sheet).ink
        for figure in waiting:
            page, areas = read_figure(page, figure, view_of(sheet, ink, figure.box))
            done += areas
    return page, done


def _as_figure(source: Source, index: int, page: Page) -> tuple[Page, list[Box]]:
    """A picture file may be a chart as a whole."""
    picture = image.frame(source, index)
    scale = (FIGURE_PIXELS / (picture.width * picture.height)) ** 0.5
    pixels = np.asarray(picture.resize((max(1, round(picture.width * scale)), max(1, round(picture.height * scale)))))
    if not may_be_chart(pixels, printed=True):
        return page, []
    return read_figure(page, Figure(), View(pixels, (0, 0, *image.page_size(picture.size)), [], pictured=True))


def _with_print(page: Page, picture: np.ndarray, unit: float, models: Sequence[Path]) -> Page:
    grey = picture[::2, ::2, 1]
    marked = np.abs(grey.astype(np.int16) - paper_shade(grey)) > 40
    if not marked.any():
        return replace(page, state="text")
    sight = look(picture, unit, models)
    foreign = sight.foreign > (0 if models else min(2, len(sight.fragments) / 4))
    if foreign and sight.doubtful > len(sight.fragments):
        return replace(page, state="unread", reason=OTHER_SCRIPT)
    if sight.doubtful > len(sight.fragments) or not sight.fragments:
        nothing_lost = marked.mean() < _BLANK_SHARE or (page.text and sight.doubtful < 5)
        return replace(page, state="text") if nothing_lost else replace(page, state="unread", reason=_NO_TEXT)
    vocabulary = Vocabulary()
    vocabulary.learn(" ".join(fragment.text for fragment in sight.fragments))
    setter = Typesetter(page, vocabulary)
    marks = _watermarks(sight.fragments)
    fragments = [fragment for fragment in sight.fragments if not any(fragment is mark for mark in marks)]
    trimmed = trim(fragments, edges_of(fragments, sight.height))
    drafts = Arranger().arrange(trimmed.body, [], sight.width)
    stamps = [Draft("paragraph", [mark.words], aside="stamp") for mark in marks]
    setter.add([*trimmed.head, *drafts, *trimmed.foot, *stamps], sight.picture_box, ocr=True)
    setter.add([Draft("paragraph", [sight.slanted], aside="stamp")], ocr=True)
    read = replace(setter.page(), state="unread" if foreign else "ocr", reason=OTHER_SCRIPT * foreign)
    return with_speakers(replace(read, bates=page.bates or trimmed.bates))


def _watermarks(fragments: list[Fragment]) -> list[Fragment]:
    """Level ones. OCR tells nothing of colour, so they are known by their size and by what they say."""
    usual = median(fragment.size for fragment in fragments)
    return [f for f in fragments if f.size > _WATERMARK * usual and LEGEND.fullmatch(f.text.replace(" ", ""))]


def _picture(source: Source, index: int) -> tuple[np.ndarray, float]:
    """The pixels, and the size of one in points."""
    picture = image.frame(source, index)
    if (shrink := (READING_PIXELS / (picture.width * picture.height)) ** 0.5) < 1:
        size = max(1, round(picture.width * shrink)), max(1, round(picture.height * shrink))
        picture = picture.resize(size, reducing_gap=2)
    return np.asarray(picture), image.PAGE_POINTS / max(picture.size)


def _pdf_picture(source: Source, index: int) -> tuple[np.ndarray, float]:
    """The unrotated page, with its typed words wiped off so that they are not read twice."""
    with _pdf_page(source, index) as page:
        scale = (READING_PIXELS / max(abs(page.rect), 1)) ** 0.5
        sheet = read_sheet(page)
        ink = sheet.ink
        if sheet.watermarks and not garbled(ink):  # Wiping one off would take the scan with it. Nothing is saved.
            page.add_redact_annot(page.rect, fill=(), cross_out=False)
            page.apply_redactions(pymupdf.PDF_REDACT_IMAGE_NONE, pymupdf.PDF_REDACT_LINE_ART_NONE)
        drawn = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale))
    picture = np.frombuffer(drawn.samples_mv, np.uint8).reshape(drawn.height, drawn.width, 3)
    # A slanting stamp's box would take the scan with it.
    typed = [] if garbled(ink) else [word for run in ink.runs if 0 in run.direction for word in run.words]
    return _wiped(picture, typed + ink.struck, scale), 1 / scale


@contextlib.contextmanager
def _pdf_page(source: Source, index: int) -> Iterator[pymupdf.Page]:
    try:
        with open_pdf(source) as document:
            yield unturned(document, index)
    except PDF_ERRORS:
        raise Unreadable("This page is damaged. Download or export the file again.") from None
    finally:
        pymupdf.TOOLS.store_shrink(100)


def _wiped(picture: np.ndarray, areas: Sequence[Word], scale: float) -> np.ndarray:
    picture, paper = picture.copy(), paper_shade(picture[..., 1])
    for area in areas:
        x0, y0, x1, y1 = (max(0, round(edge * scale)) for edge in area[:4])
        picture[y0:y1, x0:x1] = paper
    return picture
