"""A statement's capitalised words that are a document's terms ("the Tenant"), and not names ("Delaware")."""

from functools import lru_cache

from engine.library.records import Document
from engine.search.tools import Tools
from engine.text.language import ALL_NOUNS_CAPITALISED
from engine.text.names import name_spans
from engine.text.terms import WORD, word_terms

_OPENING_QUOTES, _CLOSING_QUOTES = tuple("“\"‘'"), tuple('”"')


def terms_in(tools: Tools, statement: str, document: Document) -> list[str]:
    """Those whose every word the document also writes in lower case, or sets in quotation marks."""
    language = document.card.language
    if language in ALL_NOUNS_CAPITALISED:
        return []
    common = frozenset().union(
        *(_common(passage.text, language) for passage in tools.open_documents.get(tools.library, document).passages)
    )
    names = dict.fromkeys(statement[start:end] for start, end in name_spans(statement, language, opening=True))
    return [name for name in names if common.issuperset(_stem(word, language) for word in WORD.findall(name))]


@lru_cache(maxsize=20_000)
def _common(text: str, language: str) -> frozenset[str]:
    return frozenset(
        _stem(word[0], language)
        for word in WORD.finditer(text)
        if word[0].islower()
        or text.endswith(_OPENING_QUOTES, 0, word.start())
        or text.startswith(_CLOSING_QUOTES, word.end())
    )


def _stem(word: str, language: str) -> str:
    return "".join(word_terms(word, language))
