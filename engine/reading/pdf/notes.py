"""What a PDF page holds beside its printed text: comments, and the values of form fields."""

import pymupdf

from engine.reading.characters import clean
from engine.reading.layout.lines import Draft

_PRINTED = (pymupdf.PDF_ANNOT_FREE_TEXT, pymupdf.PDF_ANNOT_POPUP)  # Their words are on the page already.
_NOT_SHOWN = pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_NO_VIEW | pymupdf.PDF_ANNOT_IS_INVISIBLE
_TICKED = (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON)


def note_drafts(page: pymupdf.Page) -> list[Draft]:
    """Each is boxed by its icon or field. Typed values are printed text; a tick says nothing without its name."""
    notes: list[tuple[pymupdf.Rect, str]] = []
    if page.first_annot:
        for note in page.annots():
            if note.type[0] not in _PRINTED and not note.flags & _NOT_SHOWN and (text := clean(note.info["content"])):
                notes.append((note.rect, f"Note: {text}"))
    if page.first_widget:
        for field in page.widgets():
            if field.field_type in _TICKED and field.field_display in (0, 2):
                name, value = field.field_label or field.field_name, field.field_value
                ticked = value not in (None, "", "Off", False)
                if field.field_type == pymupdf.PDF_WIDGET_TYPE_CHECKBOX:
                    notes.append((field.rect, f"{name}: {'ticked' if ticked else 'not ticked'}"))
                elif ticked and str(value) == str(field.on_state()):
                    notes.append((field.rect, f"{name}: {value}"))
    return [Draft("paragraph", [[(box.x0, box.y0, box.x1, box.y1, clean(text))]]) for box, text in notes]
