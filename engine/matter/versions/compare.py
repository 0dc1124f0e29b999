"""Compares two documents that have been read, and says what the comparison could not see."""

from collections.abc import Iterator, Sequence

from engine.library.library import Library
from engine.library.records import Document
from engine.matter.versions.paragraphs import Paragraph, paragraphs_of
from engine.matter.versions.records import Comparison, Row
from engine.matter.versions.rows import rows_of
from engine.parsing.pages import Page
from engine.text.counts import page_ranges
from models.trouble import Trouble

# About 1,000 pages. Where two documents share nothing, the diff's time grows with the square of their length.
MOST_CHARACTERS = 3_000_000
_RELATED = 0.25  # Of the text. Two contracts on different matters share under a tenth.
UNRELATED = "These documents have little text in common. They may not be versions of each other."


def compare(library: Library, old_id: str, new_id: str) -> Comparison:
    old, new = _readable(library, old_id), _readable(library, new_id)
    return compare_pages(old, _pages(library, old), new, _pages(library, new))


def compare_pages(old: Document, old_pages: Sequence[Page], new: Document, new_pages: Sequence[Page]) -> Comparison:
    rows = rows_of((old, new), _paragraphs(old, old_pages), _paragraphs(new, new_pages))
    if old.id == new.id:
        return Comparison(old, new, rows, ("These are one document: the files are the same, byte for byte.",))
    notes = [*_cautions(old), *_cautions(new)]
    if _share_kept(rows) < _RELATED:
        notes.insert(0, UNRELATED)
    return Comparison(old, new, rows, tuple(notes))


def _readable(library: Library, document_id: str) -> Document:
    document = library.document(document_id)
    if document is None:
        raise Trouble("That document is no longer in the library. Add it again to compare it.")
    if document.state not in ("searchable", "complete"):
        remedy = document.error or "Wait until it is searchable, or add it again."
        raise Trouble(f"{document.name} has not been read, so it cannot be compared. {remedy}")
    return document


def _pages(library: Library, document: Document) -> list[Page]:
    pages, characters = [], 0
    for page in library.pages(document.id):
        pages.append(page)
        if (characters := characters + len(page.text)) > MOST_CHARACTERS:
            raise Trouble(
                f"{document.name} is too long to compare: it has more than {MOST_CHARACTERS:,} characters. "
                "Split both versions at the same place, and compare the parts."
            )
    return pages


def _paragraphs(document: Document, pages: Sequence[Page]) -> list[Paragraph]:
    if paragraphs := paragraphs_of(pages):
        return paragraphs
    remedy = "Wait until its scanned pages are read." if document.pending_pages else "Its reading report says why."
    raise Trouble(f"No text was read from {document.name}, so there is nothing to compare. {remedy}")


def _share_kept(rows: Sequence[Row]) -> float:
    parts = [part for row in rows if row.kind != "left" for part in row.parts]
    shorter = min(sum(len(part.old) for part in parts), sum(len(part.new) for part in parts))
    return sum(len(part.new) for part in parts if part.kind != "changed") / shorter


def _cautions(document: Document) -> Iterator[str]:
    for numbers, caution in (
        ([number for number, _ in document.unread_pages], "not read, so not compared"),
        (document.pending_pages, "still waiting for OCR, so not compared"),
        (document.ocr_pages, "read by OCR, which can invent a change or hide one"),
        (document.struck_pages, "struck-out or deleted text was not compared"),
        (document.hidden_pages, "hidden text was not compared"),
        (sorted({*document.unread_figure_pages, *document.pending_figure_pages}), "a figure was not compared"),
    ):
        if numbers:
            yield f"{document.name}, {'page' if len(numbers) == 1 else 'pages'} {page_ranges(numbers)}: {caution}."
    if document.left_out:
        yield f"{document.name}: not compared are its {'; '.join(document.left_out)}."
