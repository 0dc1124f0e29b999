"""What is drawn on a PDF page, from one pass over it. The page must not be rotated: see `opening.unturned`."""

from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import pymupdf

from engine.parsing.layout.lines import Word
from engine.parsing.pages import Box

_FLAGS = pymupdf.TEXTFLAGS_WORDS | pymupdf.TEXT_COLLECT_VECTORS
_THIN = 2.5  # Points: a rule rather than a box.

Span = dict[str, Any]  # As PyMuPDF gives them.
Path = dict[str, Any]


class Fill(NamedTuple):
    box: Box
    colour: int
    order: int


@dataclass(slots=True)
class Run:
    """One of MuPDF's lines."""

    words: list[Word]
    spans: list[Span]  # Those that are not blank.
    box: Box
    direction: tuple[float, float]
    order: int
    ocr: bool = False  # Part of a scan's own text layer.
    main: Span = field(init=False)  # The span that gives the line its size and baseline.

    def __post_init__(self) -> None:
        spans = self.spans
        self.main = spans[0] if len(spans) == 1 else max(spans, key=lambda span: len(span["text"]) * span["size"] ** 3)

    def beside(self, text: str, box: Box) -> "Run":
        """A run for something that is drawn on this one's line, and that reads as `text`."""
        span = self.main | {"text": text, "bbox": box, "font": ""}
        return Run([(*box, text)], [span], box, self.direction, self.order, self.ocr)


@dataclass
class Ink:
    text: pymupdf.TextPage
    runs: list[Run] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    fills: list[Fill] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    shapes: int = 0  # Curved paths; letters drawn as outlines are among them.
    struck: list[Word] = field(default_factory=list)


def holds(box: Word | Box, inner: Word | Box) -> bool:
    """Whether the middle of `inner` lies in `box`."""
    return bool(box[0] <= (inner[0] + inner[2]) / 2 <= box[2] and box[1] <= (inner[1] + inner[3]) / 2 <= box[3])


def read_ink(page: pymupdf.Page) -> Ink:
    ink = Ink(page.get_textpage(flags=_FLAGS))
    blocks = ink.text.extractDICT()["blocks"]
    written = [block for block in blocks if block["type"] == 0]  # Words count only these.
    for (number, index), words in groupby(ink.text.extractWORDS(), itemgetter(5, 6)):
        block = written[min(number, len(written) - 1)]
        if lines := block["lines"]:
            line = lines[min(index, len(lines) - 1)]
            spans = [span for span in line["spans"] if not span["text"].isspace()] or line["spans"]
            if spans:
                ink.runs.append(Run(list(words), spans, line["bbox"], line["dir"], block["number"]))
    ink.paths = [block for block in blocks if block["type"] == 3]
    for path in ink.paths:
        x0, y0, x1, y1 = box = path["bbox"]
        ink.shapes += not path["isrect"]
        if y1 - y0 < _THIN or x1 - x0 < _THIN:
            ink.rules.append(box)
        elif path["stroked"]:
            if path["isrect"]:
                ink.rules += [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
        elif path["alpha"] > 200:
            ink.fills.append(Fill(box, path["color"], path["number"]))
    # Looking for pictures is a second pass, so it is made only where the page names some or has nothing else.
    if not ink.runs or (page.get_images() and b"Do" in page.read_contents()):
        boxes = (pymupdf.Rect(picture["bbox"]) & page.rect for picture in page.get_image_info())
        ink.pictures = [(box.x0, box.y0, box.x1, box.y1) for box in boxes if box.width > _THIN and box.height > _THIN]
    return ink
