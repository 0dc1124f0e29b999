"""A PDF page as a person sees it: the steps between MuPDF's text and the layout."""

from dataclasses import dataclass

import pymupdf

from engine.parsing.characters import clean
from engine.parsing.layout.lines import Draft
from engine.parsing.pdf.drawn_marks import add_drawn_marks
from engine.parsing.pdf.forms import fill_in
from engine.parsing.pdf.hidden import Pixels, remove_hidden
from engine.parsing.pdf.ink import Ink, Run, read_ink
from engine.parsing.pdf.letters import mend_letters
from engine.parsing.pdf.notes import note_drafts
from engine.parsing.pdf.overprint import remove_overprinted
from engine.parsing.pdf.spelling import respell
from engine.parsing.pdf.strikes import find_strikes
from engine.parsing.pdf.vertical import stand_columns, take_ruby
from engine.parsing.pdf.watermarks import take_watermarks


@dataclass(frozen=True)
class Sheet:
    ink: Ink
    pixels: Pixels
    hidden: str
    struck: str
    notes: list[Draft]  # They follow the page's own text.
    watermarks: list[Run]
    ruby: list[Run]


def read_sheet(page: pymupdf.Page) -> Sheet:
    ink, pixels = read_ink(page), Pixels(page)
    mend_letters(ink, find_strikes(page, ink))
    for run in ink.runs:
        respell(run)
    unseen = remove_hidden(page, ink, pixels)
    watermarks = take_watermarks(ink)
    stand_columns(ink)
    ruby = take_ruby(ink)
    unseen += remove_overprinted(ink)
    fields, ticks = fill_in(page, ink)
    add_drawn_marks(page, ink, pixels, fields, unseen)
    hidden, struck = (clean(" ".join([word[4] for word in words])) for words in (unseen, ink.struck))
    # White or invisible dots and dashes are a common way to align figures, and nothing to warn of.
    hidden = hidden if sum(map(str.isalnum, hidden)) > 1 else ""
    return Sheet(ink, pixels, hidden, struck, note_drafts(page, ink, struck) + ticks, watermarks, ruby)
