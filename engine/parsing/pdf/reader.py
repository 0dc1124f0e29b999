"""Reads a PDF page by page."""

import math
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain, pairwise
from operator import itemgetter

import pymupdf

from engine.parsing.characters import clean
from engine.parsing.layout.arrange import Arranger
from engine.parsing.layout.edges import Edges, edges_of, is_side_line, trim
from engine.parsing.layout.lines import Draft, Fragment, Rule, Upright, Word
from engine.parsing.pages import Aside, Box, Page
from engine.parsing.pdf.attachments import Held, attachments, pinned_files
from engine.parsing.pdf.figures import captioned, find_figures
from engine.parsing.pdf.ink import Ink, Run
from engine.parsing.pdf.left_out import left_out
from engine.parsing.pdf.opening import PDF_ERRORS, open_pdf, unturned
from engine.parsing.pdf.scans import garbled, needs_ocr
from engine.parsing.pdf.sheet import Sheet, read_sheet
from engine.parsing.pdf.xfa import form_pages
from engine.parsing.source import Source
from engine.parsing.typeset import Typesetter, Vocabulary

_BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi\b|cmbx|sfbx", re.IGNORECASE)
_ITALIC = pymupdf.TEXT_FONT_ITALIC
_LEADER = re.compile(r"[.·…_]{4,}|…{2,}")
_SPACING_DOTS = re.compile(r"(?:·\d|\d\d)(?:·[· A-Za-z]|·?$)|· · ·")
_PAGES_BETWEEN_PURGES = 200  # MuPDF's cache of fonts and pictures would otherwise grow to 256 MB.
_DAMAGED_PAGE = "This page is damaged. Download or export the file again."
_DAMAGED_PARTS = "This file's attachments or form data are damaged. Download or export it again."


@dataclass
class _Way:
    """The text that runs in one direction, turned upright."""

    fragments: list[Fragment]
    edges: Edges
    width: float
    angle: int
    turn: pymupdf.Matrix | None
    ocr: bool


@dataclass
class _Loaded:
    page: pymupdf.Page
    sheet: Sheet
    ways: list[_Way]  # The main one first.


def read(source: Source) -> Iterator[Page | Source]:
    with open_pdf(source) as document:
        reader = _PageReader()
        pinned: list[Held] = []
        loaded = (_load(document, index, pinned) for index in range(document.page_count))
        # A running header is known by the next page having it too, so that one is loaded before this is laid out.
        for index, (this, following) in enumerate(pairwise(chain(loaded, [None]))):
            page = Page(index + 1, state="unread", reason=_DAMAGED_PAGE)
            with suppress(*PDF_ERRORS):
                page = reader.read(this, following, index + 1) if this else page
            if not page.text and page.state == "text" and document.is_repaired and not _has_contents(document, index):
                page = replace(page, state="unread", reason=_DAMAGED_PAGE)
            if index % _PAGES_BETWEEN_PURGES == _PAGES_BETWEEN_PURGES - 1:
                pymupdf.TOOLS.store_shrink(100)
            pymupdf.TOOLS.reset_mupdf_warnings()
            yield page
        try:
            yield from form_pages(document)
            yield from attachments(document, pinned, source.password)
        except PDF_ERRORS:
            yield Page(0, state="unread", reason=_DAMAGED_PARTS, place="Attachments")


def count(source: Source) -> int:
    with open_pdf(source) as document:
        return int(document.page_count)


def _has_contents(document: pymupdf.Document, index: int) -> bool:
    try:
        return bool(document[index].read_contents())
    except PDF_ERRORS:
        return False


def _load(document: pymupdf.Document, index: int, pinned: list[Held]) -> _Loaded | None:
    """None if it is damaged."""
    try:
        sheet = read_sheet(page := unturned(document, index))
        pinned += pinned_files(page)
    except PDF_ERRORS:
        return None
    ways = []
    for (angle, ocr), runs in _by_direction(sheet.ink.runs):
        turn = pymupdf.Matrix(-angle) if angle else None
        area = page.rect * (turn or pymupdf.Identity)
        if turn:
            turn *= pymupdf.Matrix(1, 0, 0, 1, -area.x0, -area.y0)
        fragments = [part for run in runs for part in _fragments(run, turn)]
        ways.append(_Way(fragments, edges_of(fragments, area.height), area.width, angle, turn, ocr))
    return _Loaded(page, sheet, ways)


class _PageReader:
    def __init__(self) -> None:
        self._arranger, self._vocabulary = Arranger(), Vocabulary()
        self._pictures: set[tuple[Box, int]] = set()
        self._graphics: set[tuple[Box, int]] = set()
        self._before: deque[tuple[int, list[tuple[int, Edges]]]] = deque(maxlen=2)  # Left and right pages alternate.

    def read(self, loaded: _Loaded, following: _Loaded | None, number: int) -> Page:
        page, sheet = loaded.page, loaded.sheet
        ink, pixels = sheet.ink, sheet.pixels
        blank = Page(number, label=_label(page), hidden=sheet.hidden, struck=sheet.struck)
        if garbled(ink):
            return replace(blank, state="pending")
        if needs_ocr(page, ink, pixels, self._pictures):
            blank = replace(blank, state="pending")
        elif any(run.ocr for run in ink.runs):
            blank = replace(blank, state="ocr")
        self._vocabulary.learn(" ".join([span["text"] for run in ink.runs for span in run.spans]))
        setter = Typesetter(blank, self._vocabulary)
        nearby = [*self._before, (number + 1, [(way.angle, way.edges) for way in following.ways] if following else [])]
        self._before.append((number, [(way.angle, way.edges) for way in loaded.ways]))
        bates = ""
        for way in loaded.ways:
            neighbours = [(at - number, edges) for at, ways in nearby for angle, edges in ways if angle == way.angle]
            trimmed = trim(way.fragments, way.edges, neighbours)
            rules, uprights = _rules(ink, way.turn)
            arranger = self._arranger if way is loaded.ways[0] else self._arranger.aside()
            drafts = arranger.arrange(trimmed.body, rules, way.width, uprights)
            if abs(way.angle - loaded.ways[0].angle) % 180 == 90 and is_side_line(way.fragments, way.edges):
                drafts = [Draft("paragraph", [[w for cell in d.cells for w in cell]], aside="running") for d in drafts]
            setter.add([*trimmed.head, *drafts, *trimmed.foot], _to_page(way), way.ocr)
            bates = bates or trimmed.bates
        setter.add([*sheet.notes, *_asides(sheet.ruby, "ruby"), *_asides(sheet.watermarks, "stamp")])
        read = replace(setter.page(), bates=bates)
        boxes = find_figures(page, ink, pixels, self._graphics)
        read = replace(read, left_out=left_out(ink, boxes)) if read.state == "text" else read
        return replace(read, unread_figures=tuple(captioned(read, box) for box in boxes)) if boxes else read


def _asides(runs: list[Run], aside: Aside) -> list[Draft]:
    """One block, in which a watermark that is repeated all over the page stands once."""
    texts = {" ".join([word[4] for word in run.words]): run for run in runs}
    if aside == "stamp" and max(map(len, texts), default=0) > 1:  # Otherwise its letters are drawn one by one.
        runs = [run for text, run in texts.items() if not any(text in other != text for other in texts)]
    return [Draft("paragraph", [[word for run in runs for word in run.words]], aside=aside)] if runs else []


def _label(page: pymupdf.Page) -> str:
    try:
        return clean(page.get_label())
    except (*PDF_ERRORS, IndexError):  # Labels that start after the first page.
        return ""


def _by_direction(runs: list[Run]) -> list[tuple[tuple[int, bool], list[Run]]]:
    """Text that runs each way is laid out by itself, the main direction first."""
    groups: defaultdict[tuple[int, bool], list[Run]] = defaultdict(list)
    for run in runs:
        x, y = run.direction
        groups[0 if x > 0.99 else round(math.degrees(math.atan2(y, x)) / 15) * 15, run.ocr].append(run)
    return sorted(groups.items(), key=lambda group: -sum(len(run.words) for run in group[1]))


def _turned(box: Word | Box, turn: pymupdf.Matrix) -> Box:
    x0, y0, x1, y1 = pymupdf.Rect(box[:4]) * turn
    return x0, y0, x1, y1


def _to_page(way: _Way) -> Callable[[Word], Box] | None:
    if way.turn is None:
        return None
    # Turning back a slanted word's box would make it larger. Turning back any other also serves for a part of it.
    return _original_box if way.angle % 90 else partial(_turned, turn=~way.turn)


def _original_box(word: Word) -> Box:
    box: Box = word[5]
    return box


def _rules(ink: Ink, turn: pymupdf.Matrix | None) -> tuple[list[Rule], list[Upright]]:
    boxes = [_turned(box, turn) for box in ink.rules] if turn else ink.rules
    return (
        [Rule(round((y0 + y1) / 2), x0, x1) for x0, y0, x1, y1 in boxes if x1 - x0 > y1 - y0],
        [Upright(round((x0 + x1) / 2), y0, y1) for x0, y0, x1, y1 in boxes if y1 - y0 > 5 > x1 - x0],
    )


@lru_cache(maxsize=512)
def _is_bold(font: str, flags: int) -> bool:
    return bool(flags & pymupdf.TEXT_FONT_BOLD or _BOLD_FONT.search(font))


def _fragments(run: Run, turn: pymupdf.Matrix | None) -> list[Fragment]:
    spans, words, main = run.spans, run.words, run.main
    if len(spans) == 1:
        text, bold, italic = main["text"], _is_bold(main["font"], main["flags"]), main["flags"] & _ITALIC
    else:
        text = "".join([span["text"] for span in spans])
        bold = all(_is_bold(span["font"], span["flags"]) for span in spans if len(span["text"]) > 3 or span is main)
        italic = all(span["flags"] & _ITALIC for span in spans)
    base = main["origin"][1]
    if turn:
        words = [(*_turned(word, turn), word[4], word[:4]) for word in words]
        base = (pymupdf.Point(main["origin"]) * turn).y
    if "·" in text and _SPACING_DOTS.match(text):
        words = _without_spacing_dots(words)
    if ".." in text or ". ." in text or "__" in text or "……" in text:
        words = _without_leaders(words)
    if not words:
        return []
    if words[0][0] > words[-1][0] or not text.isascii():
        words = sorted(words, key=itemgetter(0))
    return [Fragment(words, words[0][0], words[-1][2], base, max(main["size"], 1), bold, bool(italic), run.order + 1)]


def _without_spacing_dots(words: list[Word]) -> list[Word]:
    """Court reporters' programs print a dot for each further space: "·4· · · ·Q.· ·Where?"."""
    kept: list[Word] = []
    for x0, y0, x1, y1, word, *more in words:
        letter = (x1 - x0) / len(word)
        kept += [
            (x0 + letter * p.start(), y0, x0 + letter * p.end(), y1, p[0], *more) for p in re.finditer("[^·]+", word)
        ]
    return kept


def _without_leaders(words: list[Word]) -> list[Word]:
    """Drops the dots that lead the eye from a label to its value, which leaves a gap between the two."""
    spaced = sum(word[4] == "." for word in words) > 3
    kept: list[Word] = []
    for word in words:
        x0, y0, x1, y1, text = word[:5]
        if spaced and text == ".":
            continue
        if not (leader := _LEADER.search(text)):
            kept.append(word)
            continue
        head, tail = text[: leader.start()], text[leader.end() :].strip(".·…_")
        # A dot is about half as wide as a letter.
        letter = (x1 - x0) / (len(head) + len(tail) + (len(text) - len(head) - len(tail)) / 2)
        if head:
            kept.append((x0, y0, x0 + letter * len(head), y1, head, *word[5:]))
        if tail:
            kept.append((x1 - letter * len(tail), y0, x1, y1, tail, *word[5:]))
    return kept
