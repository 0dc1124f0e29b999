"""The comments on a PDF page."""

import pymupdf

from engine.reading.characters import clean
from engine.reading.layout.lines import Draft
from engine.reading.pdf.strikes import NOT_SHOWN

_PRINTED = (pymupdf.PDF_ANNOT_FREE_TEXT, pymupdf.PDF_ANNOT_POPUP)  # Their words are on the page already.


def note_drafts(page: pymupdf.Page, struck: str) -> list[Draft]:
    """Each is boxed by its icon. Some programs copy the words that were struck out into the comment."""
    drafts = []
    for note in page.annots() if page.first_annot else ():
        text = clean(note.info["content"])
        copied = note.type[0] == pymupdf.PDF_ANNOT_STRIKE_OUT and text in struck
        if text and note.type[0] not in _PRINTED and not note.flags & NOT_SHOWN and not copied:
            drafts.append(Draft("paragraph", [[(*note.rect, f"Note: {text}")]]))
    return drafts
