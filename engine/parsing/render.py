"""Draws pages for the viewer. PyMuPDF is not thread-safe, so a Renderer lives in a worker."""

import math
from pathlib import Path

import pymupdf
from PIL import Image

from engine.parsing.characters import clean
from engine.parsing.formats import IMAGE_SUFFIXES
from engine.parsing.kinds import image as pictures
from engine.parsing.kinds.passwords import unlocked
from engine.parsing.pages import Box, Unreadable
from engine.parsing.pdf.opening import PDF_ERRORS, open_pdf
from engine.parsing.source import Source
from engine.parsing.views import Across, Layout, Matrix, PageImage
from models.saving import saving
from models.trouble import Trouble

MAX_DRAWN_PIXELS = 40_000_000  # 120 MB. A poster at a high zoom is drawn smaller than asked.
_AUTHOR = "Stackroom"
_FAINT = 24  # Of 255. A scan's paper varies by less, and a hairline that is shrunk by _SPECK still differs by more.
_SPECK = 4  # Pixels that are averaged, so that dust is no ink.
_IDENTITY = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)


class Renderer:
    """Keeps the last PDF open, since pages are asked for one after another."""

    def __init__(self) -> None:
        self._open: tuple[Source, pymupdf.Document] | None = None

    def layout(self, content: Path | bytes, name: str, password: str | None = None) -> Layout | None:
        """None for a format that has no page images and is shown as text."""
        source = Source(content, name, password)
        if source.suffix in IMAGE_SUFFIXES:
            sizes = pictures.page_sizes(source)
            return Layout(sizes, (_IDENTITY,) * len(sizes))
        if source.suffix != ".pdf":
            if password:
                unlocked(source)  # A wrong password is refused here, as a PDF's is.
            return None
        document = self._document(source)
        shapes = [_shape(document, index) for index in range(document.page_count)]
        try:
            outline = tuple((level, clean(title), page) for level, title, page in document.get_toc() if page > 0)
        except PDF_ERRORS:
            outline = ()
        return Layout(tuple(size for size, _ in shapes), tuple(matrix for _, matrix in shapes), outline)

    def image(
        self, content: Path | bytes, name: str, page: int, scale: float, password: str | None = None
    ) -> PageImage:
        """Page `page`, counted from 1, at `scale` pixels to the point."""
        source = Source(content, name, password)
        if source.suffix in IMAGE_SUFFIXES:
            picture = pictures.frame(source, page - 1)
            width, height = pictures.page_size(picture.size)
            scale = _bounded(scale, width, height)
            picture = picture.resize((max(1, round(width * scale)), max(1, round(height * scale))), reducing_gap=2)
            return _measured(picture.width, picture.height, 3 * picture.width, picture.tobytes())
        document = self._document(source)
        if not 1 <= page <= document.page_count:
            raise Unreadable(f"This document has no page {page}.")
        try:
            sheet = document[page - 1]
            scale = _bounded(scale, sheet.rect.width, sheet.rect.height)
            drawn = sheet.get_pixmap(matrix=pymupdf.Matrix(scale, scale))
        except PDF_ERRORS:
            raise Unreadable(
                f"Page {page} is damaged and cannot be shown. Download or export the file again."
            ) from None
        return _measured(drawn.width, drawn.height, drawn.stride, drawn.samples)

    def highlighted_copy(
        self, content: Path | bytes, out: Path, marks: list[tuple[int, tuple[Box, ...]]], password: str | None = None
    ) -> None:
        """Write a PDF with the boxes highlighted. A picture becomes a PDF; a locked PDF stays locked."""
        source = Source(content, "", password)
        is_pdf = b"%PDF" in source.read(1024)
        with open_pdf(source) if is_pdf else _pictures_as_pdf(source) as document:
            for number, boxes in marks:
                _highlight(document[number - 1], boxes)
            try:
                with saving(out) as file:
                    file.write(document.tobytes(deflate=True, encryption=pymupdf.PDF_ENCRYPT_KEEP))
            except (OSError, *PDF_ERRORS) as error:
                cause = getattr(error, "strerror", None) or "the disk may be full"
                raise Trouble(f"Could not write {out} ({cause}). Choose another folder.") from None

    def commented_copy(
        self, content: Path | bytes, top: str, marks: list[tuple[int, tuple[Box, ...], str]], password: str | None
    ) -> bytes:
        with open_pdf(Source(content, "", password)) as document:
            top += "".join(f"\n\n{words}" for _, boxes, words in marks if not boxes)
            first = document[0]
            first.add_text_annot((12, 12), top).set_info(title=_AUTHOR)
            for number, boxes, words in marks:
                _highlight(document[number - 1], boxes, words)
            return document.tobytes(deflate=True, encryption=pymupdf.PDF_ENCRYPT_KEEP)

    def forget(self) -> None:
        """Close the open file, so that it can be erased."""
        if self._open:
            self._open[1].close()
            self._open = None
            pymupdf.TOOLS.store_shrink(100)

    def _document(self, source: Source) -> pymupdf.Document:
        if not self._open or self._open[0] != source:
            self.forget()
            self._open = source, open_pdf(source)
        return self._open[1]


def _highlight(page: pymupdf.Page, boxes: tuple[Box, ...], comment: str = "") -> None:
    if boxes:
        rotation = page.rotation
        page.set_rotation(0)  # On a turned page PyMuPDF ignores the UserUnit.
        mark = page.add_highlight_annot([pymupdf.Rect(box) for box in boxes])
        if comment:
            mark.set_info(content=comment, title=_AUTHOR)
        page.set_rotation(rotation)


def _measured(width: int, height: int, stride: int, rgb: bytes) -> PageImage:
    grey = Image.frombuffer("RGB", (width, height), rgb, "raw", "RGB", stride, 1).reduce(_SPECK).convert("L")
    tones = grey.histogram()
    paper = tones.index(max(tones))
    box = grey.point([255 * (abs(tone - paper) > _FAINT) for tone in range(256)]).getbbox()
    ink: Across | None = (box[0] / grey.width, box[2] / grey.width) if box else None
    return PageImage(width, height, stride, rgb, ink)


def _bounded(scale: float, width: float, height: float) -> float:
    return min(scale, math.sqrt(MAX_DRAWN_PIXELS / max(width * height, 1)))


def _shape(document: pymupdf.Document, index: int) -> tuple[tuple[float, float], Matrix]:
    try:
        page = document[index]
    except PDF_ERRORS:
        return pymupdf.paper_size("a4"), _IDENTITY
    # PyMuPDF's rotation_matrix ignores the UserUnit.
    width, height = page.rect.width, page.rect.height
    turns = {90: (0, 1, -1, 0, width, 0), 180: (-1, 0, 0, -1, width, height), 270: (0, -1, 1, 0, 0, height)}
    return (width, height), turns.get(page.rotation, _IDENTITY)


def _pictures_as_pdf(source: Source) -> pymupdf.Document:
    document = pymupdf.open()
    for index, (width, height) in enumerate(pictures.page_sizes(source)):
        picture = pictures.frame(source, index)
        pixels = pymupdf.Pixmap(pymupdf.csRGB, picture.width, picture.height, picture.tobytes(), False)
        page = document.new_page(width=width, height=height)
        page.insert_image(page.rect, stream=pixels.tobytes("jpeg"))
    return document
