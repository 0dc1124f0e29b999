"""Makes the files that the reading tests read, and lists what was read from them."""

import io
from collections.abc import Sequence
from pathlib import Path

import pymupdf
from PIL import Image

from engine.parsing.formats import read_pages
from engine.parsing.pages import Card, Page, Passage
from engine.parsing.passages import split_passages

PROSE = (
    "The harbour board met in March to settle the dredging of the inner basin, which had silted up over three "
    "winters and now kept the larger ferries waiting for the tide. Its members agreed that the work should start "
    "before the summer timetable and that the cost would be shared with the county."
)


def read(path: Path, password: str | None = None) -> list[Page]:
    return list(read_pages(path, path.name, password))


def read_bytes(folder: Path, name: str, content: bytes) -> list[Page]:
    (folder / name).write_bytes(content)
    return read(folder / name)


def read_pdf(folder: Path, document: pymupdf.Document) -> list[Page]:
    return read_bytes(folder, "made.pdf", document.tobytes())


def blocks(page: Page, kind: str | None = None) -> list[str]:
    return [page.text[block.start : block.end] for block in page.blocks if kind in (None, block.kind)]


def rows(page: Page) -> list[list[tuple[str, str]]]:
    """Each row's cells, as heading and text."""
    found = (block for block in page.blocks if block.kind == "row")
    return [[(cell.heading, page.text[cell.start : cell.end]) for cell in block.cells] for block in found]


def place_of(page: Page, text: str) -> str:
    return next(block.place for block in page.blocks if text in page.text[block.start : block.end])


def cited(page: Page, text: str) -> str:
    start = page.text.index(text)
    return page.place_of(start, start + len(text))


def passages_of(pages: Sequence[Page]) -> list[Passage]:
    return split_passages(pages, Card(), None, 256)


def boxes_of(page: Page, text: str) -> list[pymupdf.Rect]:
    start = page.text.index(text)
    return [pymupdf.Rect(box) for box in page.boxes(start, start + len(text))]


def write_lines(page: pymupdf.Page, lines: Sequence[str], x: float = 72, y: float = 100, **style: object) -> None:
    for index, line in enumerate(lines):
        page.insert_text((x, y + 13 * index), line, **style)


def write_right(page: pymupdf.Page, x: float, y: float, text: str) -> None:
    page.insert_text((x - pymupdf.get_text_length(text, fontsize=10), y), text, fontsize=10)


def scan(lines: Sequence[str], turn: float = 0) -> Image.Image:
    """A picture of a slip of paper, 300 by 100 points, turned anticlockwise."""
    page = pymupdf.open().new_page(width=300, height=100)
    for index, line in enumerate(lines):
        page.insert_text((15, 30 + 17 * index), line, fontsize=12)
    drawn = page.get_pixmap(dpi=144)
    picture = Image.frombytes("RGB", (drawn.width, drawn.height), drawn.samples)
    return picture.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def scanned(document: pymupdf.Document) -> pymupdf.Document:
    """The same pages as pictures."""
    copy = pymupdf.open()
    for page in document:
        copy.new_page(width=page.rect.width, height=page.rect.height).insert_image(
            page.rect, pixmap=page.get_pixmap(dpi=150)
        )
    return copy


def encoded(picture: Image.Image, kind: str = "PNG", **options: object) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
