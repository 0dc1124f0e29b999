"""Recall: several quick rankings, each of which finds what the others miss. The scope filters before any of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from engine.library.records import Document, Hit
from engine.parsing.outline import Line
from engine.parsing.pages import Passage
from engine.search.tools import Tools
from engine.search.understand import Query
from engine.text.terms import content_terms, terms

_DEPTH = 40
_EXACT_DEPTH = 300  # Passages with a phrase's words, among which the phrase itself is looked for.
_QUERY_LANGUAGES = 4
# Each ranking's say in the fusion.
WEIGHTS = {
    "keywords": 1.0,
    "meaning": 1.0,
    "conversation": 0.6,
    "story": 1.0,
    "filed": 1.0,
    "exact": 2.0,
    "within": 2.0,
    "place": 8.0,
}
# The parts of the ranking within a document, each scaled to a greatest value of 1 first.
WITHIN = {
    "passage": 1.0,
    "page": 0.5,
    "heading": 1.0,
    "meaning": 1.5,
    "story's heading": 1.2,
    "story's meaning": 1.0,
    "table": 1.0,
    "page meaning": 0.5,
}
_STORY_WEIGHT = 0.6
_PLACES_OPENED = 8
_PAIR_WEIGHT = 0.6


@dataclass(frozen=True)
class Ranking:
    name: str
    weight: float
    hits: list[Hit]


def recall(tools: Tools, query: Query, documents: Mapping[str, Document]) -> Iterator[Ranking]:
    index = tools.library.index
    yield Ranking("Keywords", WEIGHTS["keywords"], _keyword(tools, query, query.text, _DEPTH))
    embedder = index.embedder if _can_embed(tools, query) else None
    if embedder:
        vector = tools.runtimes.embed_question(query.text, embedder)
        yield Ranking("Meaning", WEIGHTS["meaning"], index.nearest(vector, _DEPTH, query.scope))
    if among := (query.filed if query.scope is None else query.filed & set(query.scope)) - query.preferred.keys():
        hits = _keyword(tools, replace(query, scope=among), query.text, _DEPTH)
        yield Ranking("Keywords in the folder or date named", WEIGHTS["filed"], hits)
        if embedder:
            yield Ranking("Meaning in the folder or date named", WEIGHTS["filed"], index.nearest(vector, _DEPTH, among))
    for name, beside in (("conversation", query.topic), ("story", query.story)):
        if beside and beside not in query.text:
            wider = f"{query.text} {beside}"
            yield Ranking(f"Keywords with the {name}", WEIGHTS[name], _keyword(tools, query, wider, _DEPTH))
            if embedder:
                hits = index.nearest(tools.runtimes.embed_question(wider, embedder), _DEPTH, query.scope)
                yield Ranking(f"Meaning with the {name}", WEIGHTS[name], hits)
    if hits := [hit for key in places(tools, query, documents) for hit in _at_place(tools, query, documents[key])]:
        yield Ranking("At the place named", WEIGHTS["place"], hits[:_DEPTH])
    for phrase in query.exact:
        hits = _keyword(tools, query, phrase, _EXACT_DEPTH)
        hits = [hit for hit in hits if holds_exactly(hit, phrase, documents[hit.document_id])]
        yield Ranking(f"Exactly “{phrase}”", WEIGHTS["exact"], hits[:_DEPTH])
    if query.preferred:
        focus = tools.runtimes.embed_question(query.focus, embedder) if embedder else None
        told = len(content_terms(query.story, query.language)) > 1
        story = tools.runtimes.embed_question(query.story, embedder) if embedder and told else None
        for key, weight in query.preferred.items():
            hits = _within(tools, query, documents[key], {"meaning": focus, "story's meaning": story})
            yield Ranking("Within a preferred document", WEIGHTS["within"] * weight**2, hits)


def places(tools: Tools, query: Query, documents: Mapping[str, Document]) -> dict[str, list[Line]]:
    """The lines at the clause or page that the question names, in each document that it can mean."""
    keys = [key for key, weight in query.preferred.items() if weight == max(query.preferred.values())]
    keys = keys or list(documents if query.scope is None else query.scope)
    if not query.place or (len(keys) > _PLACES_OPENED and not query.place.clause):
        return {}
    if len(keys) > _PLACES_OPENED:
        hits = _keyword(tools, query, query.text, _DEPTH)
        keys = list(dict.fromkeys(hit.document_id for hit in hits if hit.document_id in documents))[:_PLACES_OPENED]
    found = {key: query.place.lines(tools.open_documents.get(tools.library, documents[key]).outline) for key in keys}
    return {key: lines for key, lines in found.items() if lines}


def stands_at(passage: Passage, lines: Sequence[Line]) -> bool:
    return any(
        line.page.number == passage.page and line.block.start < passage.end and passage.start < line.block.end
        for line in lines
    )


def _at_place(tools: Tools, query: Query, document: Document) -> list[Hit]:
    opened = tools.open_documents.get(tools.library, document)
    lines = query.place.lines(opened.outline)
    return [Hit(document.id, at, one, 1.0) for at, one in enumerate(opened.passages) if stands_at(one, lines)]


def holds_exactly(hit: Hit, phrase: str, document: Document) -> bool:
    return f" {' '.join(terms(phrase, document.card.language))} " in f" {hit.passage.terms} "


def _can_embed(tools: Tools, query: Query) -> bool:
    """An English embedder's idea of another language's meaning is noise."""
    name = tools.library.index.embedder
    model = next((model for model in tools.runtimes.store.installed() if model.name == name), None)
    return model is not None and (model.multilingual or query.language == "en")


def _keyword(tools: Tools, query: Query, text: str, depth: int) -> list[Hit]:
    """Words are stemmed as each of the library's languages would, since documents were indexed in their own."""
    languages = dict.fromkeys([query.language, *tools.directory.languages[:_QUERY_LANGUAGES]])
    wanted = content_terms(text, query.language) or terms(text, query.language)
    idle = set(terms(text, query.language)) - set(wanted)
    others = [term for language in list(languages)[1:] for term in content_terms(text, language) if term not in idle]
    found = list(dict.fromkeys([*wanted, *others]))
    return tools.library.index.keyword(found, depth, query.scope) if found else []


def _within(tools: Tools, query: Query, document: Document, vectors: Mapping[str, np.ndarray | None]) -> list[Hit]:
    opened = tools.open_documents.get(tools.library, document)
    if not opened.passages:
        return []
    language = document.card.language
    told = _weighted(query.story, language, _STORY_WEIGHT)
    scores = opened.scores(told | _weighted(query.focus, language, 1.0))
    parts = dict(zip(("passage", "page", "heading"), scores, strict=True))
    parts["story's heading"] = opened.scores(told)[2]
    for name, vector in vectors.items():
        if vector is not None and opened.vectors is not None:
            similarity = opened.vectors @ vector
            parts[name] = np.maximum(similarity - np.median(similarity), 0)
    if "meaning" in parts:
        parts["page meaning"] = (
            np.bincount(opened.pages, parts["meaning"]) / np.maximum(np.bincount(opened.pages), 1)
        )[opened.pages]
    if query.years:  # What is asked of a period is mostly a figure, and figures stand in tables.
        parts["table"] = np.array([float(passage.table) for passage in opened.passages])
    total = np.sum([WITHIN[name] * scores / (scores.max() or 1) for name, scores in parts.items()], axis=0)
    best = np.argsort(-total, kind="stable")[:_DEPTH]
    return [Hit(document.id, int(at), opened.passages[at], float(total[at])) for at in best if total[at] > 0]


def _weighted(text: str, language: str, weight: float) -> dict[str, float]:
    """The text's terms, and the pairs of them that stand side by side."""
    wanted = dict.fromkeys(content_terms(text, language), weight)
    pairs = [pair for pair in pairwise(terms(text, language)) if pair[0] in wanted and pair[1] in wanted]
    return wanted | {" ".join(pair): weight * _PAIR_WEIGHT for pair in pairs}
