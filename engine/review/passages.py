"""Citations for text that a person selects, and finding them again in a later version of the document."""

import re
from collections.abc import Iterator, Sequence

from engine.citing import LONGEST_QUOTE, citation_of
from engine.library.library import Library
from engine.records import Citation
from models.trouble import Trouble

LONGEST_SELECTION = 6_000  # Characters: about two pages.
_QUOTE = re.compile(rf"\S(?:.{{0,{LONGEST_QUOTE - 2}}}\S)?(?!\S)|\S{{1,{LONGEST_QUOTE}}}", re.DOTALL)

Position = tuple[int, int]  # A page's number, and an offset in its text.


def selected(library: Library, document_id: str, first: Position, last: Position) -> tuple[Citation, ...]:
    document = library.document(document_id)
    if document is None:
        raise Trouble("That document is no longer in the library. Add it again to quote it.")
    found: list[Citation] = []
    for number in range(first[0], last[0] + 1):
        page = library.page(document_id, number)
        start, end = first[1] if number == first[0] else 0, last[1] if number == last[0] else len(page.text)
        for quote in _QUOTE.finditer(page.text, start, end):
            found.append(citation_of(len(found) + 1, document, page, *quote.span()))
            if sum(len(citation.quote) for citation in found) > LONGEST_SELECTION:
                raise Trouble(f"That is more than {LONGEST_SELECTION:,} characters. Select a shorter passage.")
    if not found:
        raise Trouble("No words are selected. Drag over a passage in the document first.")
    return tuple(found)


def found_again(library: Library, document_id: str, citations: Sequence[Citation]) -> Iterator[Citation | None]:
    """Where each quote stands in this document, word for word, nearest to where it stood; None if nowhere."""
    document, texts = library.document(document_id), library.page_texts(document_id)
    for citation in citations:
        words = re.compile(r"\s+".join(map(re.escape, citation.quote.split())))
        places = [
            (abs(number - citation.page), abs(match.start() - citation.start), number, match.span())
            for number, text in enumerate(texts, 1)
            for match in words.finditer(text)
        ]
        if document and places:
            *_, number, span = min(places)
            yield citation_of(citation.id, document, library.page(document_id, number), *span)
        else:
            yield None
