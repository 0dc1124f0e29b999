"""What is drawn on a PDF page, from one pass over it. Coordinates are those of the unrotated page."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import pymupdf

from engine.reading.layout.lines import Word
from engine.reading.pages import Box

_FLAGS = pymupdf.TEXTFLAGS_WORDS | pymupdf.TEXT_COLLECT_VECTORS
_ALEF_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
_THIN = 2.5  # Points: a rule rather than a box.


class Fill(NamedTuple):
    box: Box
    colour: int
    order: int


@dataclass(slots=True)
class Run:
    """One of MuPDF's lines."""

    words: list[Word]
    spans: list[dict[str, Any]]  # Those that are not blank.
    box: Box
    direction: tuple[float, float]
    order: int
    ocr: bool = False  # Part of a scan's own text layer.


@dataclass
class Ink:
    runs: list[Run] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    fills: list[Fill] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    shapes: int = 0  # Curved paths; letters drawn as outlines are among them.


def read_ink(page: pymupdf.Page) -> Ink:
    text = page.get_textpage(flags=_FLAGS)
    blocks = text.extractDICT()["blocks"]
    written = [block for block in blocks if block["type"] == 0]  # Words count only these.
    ink = Ink()
    for (number, index), words in groupby(text.extractWORDS(), itemgetter(5, 6)):
        block = written[min(number, len(written) - 1)]
        if lines := block["lines"]:
            line = lines[min(index, len(lines) - 1)]
            spans = [span for span in line["spans"] if not span["text"].isspace()] or line["spans"]
            if spans:
                ink.runs.append(Run(list(words), spans, line["bbox"], line["dir"], block["number"]))
    if any(_ALEF_LAM.search(span["text"]) for run in ink.runs for span in run.spans if not span["text"].isascii()):
        _mend_lam_alef(ink.runs, text)
    for block in blocks:
        if block["type"] == 3:
            x0, y0, x1, y1 = box = block["bbox"]
            ink.shapes += not block["isrect"]
            if y1 - y0 < _THIN or x1 - x0 < _THIN:
                ink.rules.append(box)
            elif block["stroked"]:
                ink.rules += [(x0, y0, x1, y0), (x0, y1, x1, y1)] if block["isrect"] else []
            elif block["alpha"] > 200:
                ink.fills.append(Fill(box, block["color"], block["number"]))
    # Looking for pictures is a second pass, so it is made only where the page names some or has nothing else.
    if not ink.runs or (page.get_images() and b"Do" in page.read_contents()):
        area = page.rect * page.derotation_matrix
        boxes = (pymupdf.Rect(picture["bbox"]) & area for picture in page.get_image_info())
        ink.pictures = [(box.x0, box.y0, box.x1, box.y1) for box in boxes if box.width > _THIN and box.height > _THIN]
    return ink


def _mend_lam_alef(runs: list[Run], text: pymupdf.TextPage) -> None:
    """Arabic draws lam and alef as one shape, whose two letters come out swapped, the alef with no width."""
    mended: dict[str, str] = {}
    for block in text.extractRAWDICT()["blocks"]:
        for span in (span for line in block.get("lines", ()) for span in line["spans"]):
            letters = [char["c"] for char in span["chars"]]
            as_read = "".join(letters)
            for pair in _ALEF_LAM.finditer(as_read):
                x0, _, x1, _ = span["chars"][pair.start()]["bbox"]
                if x1 - x0 < 0.01:
                    letters[pair.start() : pair.end()] = pair[0][::-1]
            mended.update(zip(re.findall(r"\w+", as_read), re.findall(r"\w+", "".join(letters)), strict=True))
    for run in runs:
        run.words = [(*word[:4], re.sub(r"\w+", lambda m: mended.get(m[0], m[0]), word[4])) for word in run.words]
