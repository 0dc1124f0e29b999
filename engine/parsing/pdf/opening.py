"""Opens a PDF, or says why not."""

import pymupdf

from engine.parsing.limits import check_pages
from engine.parsing.pages import Locked, Unreadable
from engine.parsing.source import Source

# MuPDF's complaints quote the file, and would land in the middle of a command's output.
pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)

PDF_ERRORS = (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase)
_DAMAGED = "This PDF is damaged or incomplete. Download or export it again."


def open_pdf(source: Source) -> pymupdf.Document:
    try:
        if isinstance(source.content, bytes):
            document = pymupdf.open(stream=source.content, filetype="pdf")
        else:
            document = pymupdf.open(source.content, filetype="pdf")
    except PDF_ERRORS:
        raise _not_readable(source) from None
    try:
        _check(document, source)
    except BaseException:
        document.close()
        raise
    return document


def unturned(document: pymupdf.Document, index: int) -> pymupdf.Page:
    """The page with its rotation taken off, in memory, so that everything on it is in the coordinates of its words.

    PyMuPDF's own matrices for a turned page ignore its UserUnit.
    """
    page = document[index]
    if page.rotation:
        page.set_rotation(0)
    return page


def _not_readable(source: Source) -> Unreadable:
    if b"%PDF" in source.read(1024):
        return Unreadable(_DAMAGED)
    return Unreadable("This file is named as a PDF but is not one. Give it its real ending, or download it again.")


def _check(document: pymupdf.Document, source: Source) -> None:
    if not document.is_pdf:
        raise _not_readable(source)
    if document.needs_pass and not document.authenticate(source.password or ""):
        if source.password:
            raise Locked("That password does not open this PDF. Try another.")
        raise Locked("This PDF is locked. Enter its password to read it.")
    try:
        count = document.page_count
    except PDF_ERRORS:
        count = 0
    if not count:
        raise Unreadable(_DAMAGED)
    check_pages(count)
