"""A citation of any stretch of a page."""

from engine.library.records import Document
from engine.parsing.pages import Page
from engine.records import Citation

LONGEST_QUOTE = 600  # As for every citation.


def citation_of(number: int, document: Document, page: Page, start: int, end: int, place: str = "") -> Citation:
    """Its context is `place`, and the headings of a row's columns."""
    block = page.block_at(start)
    headings = " | ".join(cell.heading for cell in block.cells if cell.heading) if block else ""
    return Citation(
        number,
        document.id,
        document.file,
        document.path,
        page.number,
        " ".join(page.text[start:end].split()),
        "\n".join(filter(None, (place, headings))),
        page.boxes(start, end),
        start,
        end,
        page.place_of(start, end),
        ocr=bool(block and block.ocr),
        figure=bool(block and block.figure),
        shown_as=document.shown_as,
    )
