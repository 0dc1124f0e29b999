"""The comments on a PDF page, each with the words that it is on."""

import re
from collections.abc import Iterator

import pymupdf

from engine.parsing.characters import CJK, clean
from engine.parsing.kinds.comments import GONE, comment, quoted
from engine.parsing.layout.lines import Draft, Word
from engine.parsing.pages import Box
from engine.parsing.pdf.ink import Ink, Run, holds
from engine.parsing.pdf.strikes import NOT_SHOWN
from engine.text.sentences import sentence_spans

_PRINTED = (pymupdf.PDF_ANNOT_FREE_TEXT, pymupdf.PDF_ANNOT_POPUP)  # Their words are on the page already.
_ON_TEXT = (pymupdf.PDF_ANNOT_HIGHLIGHT, pymupdf.PDF_ANNOT_UNDERLINE, pymupdf.PDF_ANNOT_SQUIGGLY)
_AROUND_TEXT = (pymupdf.PDF_ANNOT_SQUARE, pymupdf.PDF_ANNOT_CIRCLE, pymupdf.PDF_ANNOT_POLYGON, pymupdf.PDF_ANNOT_INK)
_UNSPACED = re.compile(f"[{CJK}]")
_SPACED_OUT = re.compile(f"(?<=[{CJK}]) (?=[{CJK}])")
_ICON = 10  # Points from an icon's top to its middle. Programs differ in how much room they give it.


def note_drafts(page: pymupdf.Page, ink: Ink, struck: str) -> list[Draft]:
    """Each is boxed by its icon. Some programs copy the words that were marked into the comment."""
    drafts = []
    notes = {note.xref: note for note in page.annots()} if page.first_annot else {}
    for note in notes.values():
        text = clean(note.info["content"])
        copied = note.type[0] == pymupdf.PDF_ANNOT_STRIKE_OUT and text in struck
        if text and note.type[0] not in _PRINTED and not note.flags & NOT_SHOWN and not copied:
            line = comment(note.info["title"], _on(_first_of_thread(note, notes), ink), text)
            drafts.append(Draft("paragraph", [[(*note.rect, line)]]))
    return drafts


def _first_of_thread(note: pymupdf.Annot, notes: dict[int, pymupdf.Annot]) -> pymupdf.Annot:
    for _ in notes:  # Replies can form a ring.
        if note.irt_xref not in notes:
            break
        note = notes[note.irt_xref]
    return note


def _on(note: pymupdf.Annot, ink: Ink) -> str:
    if note.type[0] == pymupdf.PDF_ANNOT_STRIKE_OUT:
        return GONE
    areas: list[Box] = [tuple(note.rect)] if note.type[0] in (*_ON_TEXT, *_AROUND_TEXT) else []
    if note.type[0] in _ON_TEXT and (points := note.vertices):
        areas = [tuple(pymupdf.Quad(points[at : at + 4]).rect) for at in range(0, len(points) - 3, 4)]
    marked = " ".join(text for area in areas for run in ink.runs for word in run.words for text in _within(area, word))
    return quoted(_SPACED_OUT.sub("", marked or _beside(tuple(note.rect), ink)))


def _within(area: Box, word: Word) -> Iterator[str]:
    x0, y0, x1, y1, text = word[:5]
    if not _UNSPACED.search(text):
        yield from [text] if holds(area, word) else ()
        return
    step = (x1 - x0) / len(text)  # A line of Chinese is one word to the PDF.
    letters = (one for at, one in enumerate(text) if holds(area, (x0 + at * step, y0, x0 + (at + 1) * step, y1)))
    yield from filter(None, ["".join(letters)])


def _beside(icon: Box, ink: Ink) -> str:
    """The sentence under an icon, or the sentences of the line that it is level with."""
    x, y = (icon[0] + icon[2]) / 2, min(icon[1] + _ICON, (icon[1] + icon[3]) / 2)

    def distance(run: Run) -> tuple[float, float]:
        return max(run.box[0] - x, x - run.box[2], 0) // 36, abs((run.box[1] + run.box[3]) / 2 - y)

    level = [run for run in ink.runs if run.words and run.box[1] - _ICON < y < run.box[3] + _ICON]
    if (line := min(level, key=distance, default=None)) is None:
        return ""
    meant = [word for word in line.words if word[0] <= x <= word[2]] or line.words
    words = [word for run in ink.runs if run.order == line.order for word in run.words]
    start = sum(len(word[4]) + 1 for word in words[: words.index(meant[0])])
    end, text = start + len(" ".join(word[4] for word in meant)), " ".join(word[4] for word in words)
    return " ".join(text[first:last] for first, last in sentence_spans(text) if first < end and start < last)
