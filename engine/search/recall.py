"""Recall: several quick rankings, each of which finds what the others miss. The scope filters before any of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.bench import Bench
from engine.library.records import Document, Hit
from engine.search.directory import is_report
from engine.search.understand import Query
from engine.text.terms import content_terms, terms

_DEPTH = 40
_EXACT_DEPTH = 300  # Passages with a phrase's words, among which the phrase itself is looked for.
_QUERY_LANGUAGES = 4
# Each ranking's say in the fusion. docs/quality.md shows what each adds.
WEIGHTS = {"keywords": 1.0, "meaning": 1.0, "conversation": 0.6, "exact": 2.0, "within": 1.0, "within a report": 3.0}
# The parts of the ranking within a document, each scaled to a greatest value of 1 first.
WITHIN = {
    "passage": 1.0,
    "page": 0.5,
    "heading": 1.0,
    "meaning": 1.5,
    "hinted heading": 1.2,
    "hinted meaning": 1.0,
    "table": 1.0,
    "page meaning": 0.5,
}
_HINT_WEIGHT = 0.6
_PAIR_WEIGHT = 0.6


@dataclass(frozen=True)
class Ranking:
    name: str
    weight: float
    hits: list[Hit]


def recall(bench: Bench, query: Query, documents: Mapping[str, Document]) -> Iterator[Ranking]:
    index = bench.library.index
    yield Ranking("Keywords", WEIGHTS["keywords"], _keyword(bench, query, query.text, _DEPTH))
    embedder = index.embedder if _can_embed(bench, query) else None
    if embedder:
        vector = bench.runtimes.embed_question(query.text, embedder)
        yield Ranking("Meaning", WEIGHTS["meaning"], index.nearest(vector, _DEPTH, query.scope))
    if query.topic and query.topic not in query.text:
        hits = _keyword(bench, query, f"{query.text} {query.topic}", _DEPTH)
        yield Ranking("Keywords with the conversation", WEIGHTS["conversation"], hits)
        if embedder:
            vector = bench.runtimes.embed_question(f"{query.text} {query.topic}", embedder)
            hits = index.nearest(vector, _DEPTH, query.scope)
            yield Ranking("Meaning with the conversation", WEIGHTS["conversation"], hits)
    for phrase in query.exact:
        hits = _keyword(bench, query, phrase, _EXACT_DEPTH)
        hits = [hit for hit in hits if holds_exactly(hit, phrase, documents[hit.document_id])]
        yield Ranking(f"Exactly “{phrase}”", WEIGHTS["exact"], hits[:_DEPTH])
    if query.preferred:
        focus = bench.runtimes.embed_question(query.focus, embedder) if embedder else None
        hinted = len(content_terms(query.hints, query.language)) > 1
        hints = bench.runtimes.embed_question(query.hints, embedder) if embedder and hinted else None
        for key, weight in query.preferred.items():
            hits = _within(bench, query, documents[key], {"meaning": focus, "hinted meaning": hints})
            say = WEIGHTS["within a report" if is_report(documents[key]) else "within"]
            yield Ranking("Within a preferred document", say * weight**2, hits)


def holds_exactly(hit: Hit, phrase: str, document: Document) -> bool:
    return f" {' '.join(terms(phrase, document.card.language))} " in f" {hit.passage.terms} "


def _can_embed(bench: Bench, query: Query) -> bool:
    """An English embedder's idea of another language's meaning is noise."""
    name = bench.library.index.embedder
    model = next((model for model in bench.runtimes.store.installed() if model.name == name), None)
    return model is not None and (model.multilingual or query.language == "en")


def _keyword(bench: Bench, query: Query, text: str, depth: int) -> list[Hit]:
    """Words are stemmed as each of the library's languages would, since documents were indexed in their own."""
    languages = dict.fromkeys([query.language, *bench.directory.languages[:_QUERY_LANGUAGES]])
    wanted = content_terms(text, query.language) or terms(text, query.language)
    idle = set(terms(text, query.language)) - set(wanted)
    others = [term for language in list(languages)[1:] for term in content_terms(text, language) if term not in idle]
    found = list(dict.fromkeys([*wanted, *others]))
    return bench.library.index.keyword(found, depth, query.scope) if found else []


def _within(bench: Bench, query: Query, document: Document, vectors: Mapping[str, np.ndarray | None]) -> list[Hit]:
    opened = bench.open_documents.get(bench.library, document)
    if not opened.passages:
        return []
    language = document.card.language
    hinted = _weighted(query.hints, language, _HINT_WEIGHT)
    weights = hinted | _weighted(f"{query.focus}. {opened.spelled_out(f'{query.focus} {query.hints}')}", language, 1.0)
    parts = dict(zip(("passage", "page", "heading"), opened.scores(weights), strict=True))
    parts["hinted heading"] = opened.scores(hinted)[2]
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
