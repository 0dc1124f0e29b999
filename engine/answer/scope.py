"""A document that the question names is the scope, with whatever amends it."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePath

from engine.evidence.amendments import amends
from engine.library.records import Document
from engine.search.understand import Query
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.terms import content_terms, terms

_NOUNS = frozenset(terms(" ".join(DOCUMENT_NOUNS), "en"))


def scoped(query: Query, documents: Mapping[str, Document]) -> Query:
    allowed = [one for key, one in documents.items() if query.scope is None or key in query.scope]
    named = _named(query.asked, query.language, allowed) or _named(query.text, query.language, allowed)
    if not named:
        return query
    scope = frozenset(one.id for one in allowed if any(one is other or amends(one, other) for other in named))
    preferred = {key: weight for key, weight in query.preferred.items() if key in scope}
    # Its title now only draws search to the preamble and the signatures.
    text, focus = (_without_title(words, query.language, named[0]) for words in (query.text, query.focus))
    query = replace(query, text=text, focus=focus) if len(named) == 1 else query
    return replace(query, scope=scope, preferred=preferred or {one.id: 1.0 for one in named[:2]})


def _without_title(question: str, language: str, document: Document) -> str:
    words = question.split()
    for at, word in enumerate(words):
        if (noun := "".join(terms(word, language))) in _NOUNS and (called := _called(document, noun)):
            while at and (own := content_terms(words[at - 1], language)) and called.issuperset(own):
                words[at := at - 1] = ""
    return " ".join(filter(None, words))


def _named(question: str, language: str, documents: list[Document]) -> list[Document]:
    """ "The Quill mooring agreement" is whichever has most of those words in its name, title or parties."""
    words = terms(question, language)
    meaningful = set(content_terms(question, language))
    named: list[Document] = []
    for at in (at for at, word in enumerate(words) if word in _NOUNS):
        before = list(takewhile(meaningful.__contains__, reversed(words[:at])))
        runs = [len(list(takewhile(_called(one, words[at]).__contains__, before))) for one in documents if before]
        named += [one for one, run in zip(documents, runs, strict=False) if run == max(runs) > 0]
    return named


def _called(document: Document, noun: str) -> set[str]:
    """Nothing, unless it calls itself by the noun: "the annual report" of a contract is no document of the library."""
    card = document.card
    own = set(terms(f"{PurePath(document.file).stem.replace('_', ' ')} {card.title}", card.language))
    return own | set(terms(" ".join(name for _, name in card.parties), card.language)) if noun in own else set()
