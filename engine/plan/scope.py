"""A document that the question names is the scope, with whatever amends it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, takewhile
from pathlib import PurePath

from engine.library.records import Document
from engine.matter.amendments import amends
from engine.search.places import files_named
from engine.search.tools import Tools
from engine.search.understand import Query, without
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.language import detect
from engine.text.names import names_in
from engine.text.terms import content_terms, terms

_NOUNS = frozenset(terms(" ".join(DOCUMENT_NOUNS), "en"))


def scoped(query: Query, documents: Mapping[str, Document]) -> list[Query]:
    """A question that names several documents is put to each alone."""
    allowed = [one for key, one in documents.items() if query.scope is None or key in query.scope]
    named = _named(query.asked, query.language, allowed) or _named(query.text, query.language, allowed)
    # A contract and its amendment are read together.
    related = any(a is b or amends(a, b) or amends(b, a) for x, y in combinations(named, 2) for a in x for b in y)
    if len(named) < 2 or related:
        return [_within(query, [one for group in named for one in group], allowed)] if named else [query]
    parts = []
    for group in named:
        part = query
        for mention in (_mention(query.asked, query.language, other[0]) for other in named if other is not group):
            asked, text = (without(words, mention) if mention else words for words in (part.asked, part.text))
            names = tuple(name for name in part.names if name in text)
            part = replace(part, asked=asked, text=text, focus=text, names=names)
        parts.append(_within(part, group, allowed))
    return parts


def named_in(tools: Tools, question: str, documents: Sequence[Document], loosely: bool = True) -> list[Document]:
    """By their files' names, by their titles, or `loosely` by a party or subject that only one of them has."""
    tools.directory.follow(tools.library.searchable())
    language = detect(question, tools.directory.languages)
    mentions = files_named(question, documents)
    for group in _named(question, language, documents):
        mentions = {one.id: _mention(question, language, one) for one in group} | mentions
    for name in names_in(f"- a {question}", language) if loosely else ():
        wanted = set(content_terms(name, language)) - _NOUNS
        holders = [one.id for one in documents if wanted and wanted <= _words_for(one)]
        if len(holders) == 1 and not any(name in known for known in mentions.values()):
            mentions.setdefault(holders[0], name)
    return sorted((one for one in documents if one.id in mentions), key=lambda one: question.find(mentions[one.id]))


def _within(query: Query, named: list[Document], allowed: list[Document]) -> Query:
    scope = frozenset(one.id for one in allowed if any(one is other or amends(one, other) for other in named))
    preferred = {key: weight for key, weight in query.preferred.items() if key in scope}
    # Its title now only draws search to the preamble and the signatures.
    text, focus = (_without_title(words, query.language, named[0]) for words in (query.text, query.focus))
    query = replace(query, text=text, focus=focus) if len(named) == 1 else query
    return replace(query, scope=scope, preferred=preferred or {one.id: 1.0 for one in named[:2]})


def _without_title(question: str, language: str, document: Document) -> str:
    mention = _mention(question, language, document)
    return question.replace(mention, mention.rpartition(" ")[2])


def _mention(question: str, language: str, document: Document) -> str:
    """The longest run of words by which the question calls the document."""
    words, found = question.split(), [""]
    for last, word in enumerate(words):
        if (noun := "".join(terms(word, language))) in _NOUNS and (called := _called(document, noun)):
            first = last
            while first and (own := content_terms(words[first - 1], language)) and called.issuperset(own):
                first -= 1
            found.append(" ".join(words[first : last + 1]).rstrip(".,?"))
    return max(found, key=len)


def _named(question: str, language: str, documents: Sequence[Document]) -> list[list[Document]]:
    """For each mention, such as "the Quill mooring agreement", those with most of its words in their names."""
    words = terms(question, language)
    meaningful = set(content_terms(question, language))
    named = []
    for at in (at for at, word in enumerate(words) if word in _NOUNS):
        before = list(takewhile(meaningful.__contains__, reversed(words[:at])))
        runs = [len(list(takewhile(_called(one, words[at]).__contains__, before))) for one in documents if before]
        named.append([one for one, run in zip(documents, runs, strict=False) if run == max(runs) > 0])
    return list(filter(None, named))


def _called(document: Document, noun: str) -> set[str]:
    """Nothing, unless it calls itself by the noun: "the annual report" of a contract is no document of the library."""
    own = set(terms(_title(document), document.card.language))
    return _words_for(document) if noun in own else set()


def _words_for(document: Document) -> set[str]:
    card = document.card
    return set(terms(" ".join((_title(document), *(name for _, name in card.parties))), card.language))


def _title(document: Document) -> str:
    return f"{PurePath(document.file).stem.replace('_', ' ').replace('-', ' ')} {document.card.title}"
