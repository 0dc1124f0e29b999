"""A review as comments in a copy of its document."""

import io
from collections.abc import Sequence
from itertools import accumulate
from zipfile import BadZipFile

import docx
from docx.opc.exceptions import PackageNotFoundError

from engine.export.entries import remarks_on, title_of
from engine.export.outline import record_lines
from engine.export.phrases import one_line
from engine.export.word import WordFile
from engine.export.word_comments import Remark, add_comments
from engine.library.library import Library
from engine.library.records import Document
from engine.records import Citation, Entries, Entry, Record
from engine.review.entries import label_of, standing


def comments_on(found: Entries, document: Document, record: Record) -> tuple[list[str], list[tuple[Citation, str]]]:
    """What stands at the top, with the rules that have no clause there, and each other rule with its clause."""
    top, placed = [title_of(found), *remarks_on(found)], list[tuple[Citation, str]]()
    for entry in found.entries:
        if own := [one for one in entry.citations if one.document_id == document.id and one.start < one.end]:
            placed.append((own[0], _comment(entry)))
        else:
            top += ["", _comment(entry)]
    return [*top, "", *(line.text for line in record_lines(record) if line.kind != "heading")], placed


def _comment(entry: Entry) -> str:
    lines = (f"{label_of(entry)}: {entry.rule}", entry.text, entry.note, f"({standing(entry)})")
    return "\n".join(map(one_line, filter(None, lines)))


def reviewed_word(
    library: Library, document: Document, top: list[str], placed: Sequence[tuple[Citation, str]]
) -> bytes:
    """Its own file, if that is one that Word's comments can go into, and otherwise its text."""
    pages = list(library.pages(document.id))
    starts = dict(
        zip((page.number for page in pages), accumulate((len(one.text) + 1 for one in pages), initial=0), strict=False)
    )
    remarks = [Remark(starts[one.page] + one.start, starts[one.page] + one.end, words) for one, words in placed]
    try:
        file = docx.Document(io.BytesIO(library.original(document.id).read_bytes()))
    except (PackageNotFoundError, KeyError, ValueError, BadZipFile):
        text = WordFile(document.name)
        for page, block in ((one, block) for one in pages for block in one.blocks if not block.aside):
            text.paragraph("heading" if block.kind == "heading" else "text").add_run(
                one_line(page.text[block.start : block.end])
            )
        file = text.document
    add_comments(file, "\n".join(page.text for page in pages), top, remarks)
    file.save(buffer := io.BytesIO())
    return buffer.getvalue()
