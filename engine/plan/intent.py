"""Questions that a search for the best passages cannot answer, being about every document."""

import re
from collections.abc import Sequence

from engine.library.records import Document
from engine.search.understand import Query
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.terms import content_terms

_EVERY = re.compile(r"\b(?:each|every|all)(?: one)?(?: of)?(?: (?:the|my|our|these|those))?(?: \d+)? (\w+)", re.I)
_FEWEST_FOR_TABLE = 4  # An ordinary answer can draw on fewer.


def documents_named(subject: str, documents: Sequence[Document]) -> list[Document]:
    """Those whose file name or title has every word."""
    return [
        document
        for document in documents
        if set(content_terms(subject.replace(".", " "), document.card.language))
        <= set(content_terms(f"{document.file.replace('.', ' ')} {document.card.title}", document.card.language))
    ]


def table_column(query: Query, documents: Sequence[Document]) -> str:
    """The question as it would be put to one document, if it is a question about all of them."""
    if len(documents) < _FEWEST_FOR_TABLE:
        return ""
    for found in _EVERY.finditer(query.asked):
        noun = found[1].removesuffix("s")
        alike = len(documents_named(noun, documents[:200])) if content_terms(noun, query.language) else 0
        if noun.lower() in DOCUMENT_NOUNS or alike >= _FEWEST_FOR_TABLE:
            if any(query.preferred) and not alike:
                continue
            return f"{query.asked[: found.start()]}the {noun}{query.asked[found.end() :]}"
    return ""
