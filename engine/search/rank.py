"""Fuse the rankings, rerank the best, and keep the list varied."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from engine.library.records import Document, Hit
from engine.search.recall import Ranking, holds_exactly
from engine.search.tools import Tools
from engine.search.understand import Query
from engine.text.terms import content_terms, terms

_FUSION_OFFSET = 10  # Reciprocal rank fusion's k. The customary 60 flattens lists this short.
# Added to the reranker's logit, which spans about -11 to 11. Chosen on all suites together; see docs/quality.md.
BONUS = {"fusion": 4.0, "fusion_of_tables": 30.0, "preferred": 2.0, "exact": 6.0, "same_page": -3.0}
_NAMED_IN = 1 / 3  # In fewer passages than this, a document's subject goes without saying, and only distracts.
_STORY_CHARACTERS = 500
_SAME_TEXT = 0.85  # Share of terms in common that makes a passage a near-duplicate.


@dataclass(frozen=True)
class Ranked:
    hit: Hit  # Its score is the final one.
    relevance: float | None  # The reranker's logit, where it read the passage.
    multilingual: bool  # Which reranker that was. Their scales differ.


def fuse(rankings: Iterable[Ranking]) -> list[Hit]:
    """Reciprocal rank fusion, scaled so that the best has 1."""
    scores: dict[tuple[str, int], float] = defaultdict(float)
    hits = {}
    for ranking in rankings:
        for rank, hit in enumerate(ranking.hits):
            hits[key := (hit.document_id, hit.ordinal)] = hit
            scores[key] += ranking.weight / (_FUSION_OFFSET + rank)
    best = sorted(scores, key=lambda key: (-scores[key], key))
    return [replace(hits[key], score=scores[key] / scores[best[0]]) for key in best]


def distinct(hits: Sequence[Hit], limit: int, filed: Collection[str] = ()) -> list[Hit]:
    """Without near-duplicates. Passages that differ in a figure or a name are different, however alike."""
    kept: list[tuple[Hit, set[str], set[str]]] = []
    for hit in hits:
        words = set(hit.passage.terms.split())
        marks = {word for word in hit.passage.full_text.split() if not word.islower()}
        marks |= {hit.document_id} if hit.document_id in filed else set()  # Its date or folder sets it apart.
        if not any(marks == m and len(words & w) >= _SAME_TEXT * len(words | w) for _, w, m in kept):
            kept.append((hit, words, marks))
            if len(kept) == limit:
                break
    return [hit for hit, _, _ in kept]


def rerank(tools: Tools, query: Query, hits: Sequence[Hit], documents: Mapping[str, Document]) -> list[Ranked]:
    read = hits[: tools.settings.rerank_depth]
    texts = [hit.passage.full_text for hit in read]
    sources = [documents[hit.document_id] for hit in read]
    multilingual = query.language != "en" or sum(source.card.language != "en" for source in sources[:4]) > 1
    logits = relevance(tools, query, texts, sources, multilingual)
    floor = min(logits or [0.0])
    # The reranker learned on prose. The more tables there are in a chosen document, the more the fused order counts.
    tables = sum(hit.passage.table * query.preferred.get(hit.document_id, 0) for hit in read) / max(1, len(read))
    trust, preference = BONUS["fusion"] + tables * BONUS["fusion_of_tables"], BONUS["preferred"] * (1 + 4 * tables)
    ranked = []
    for index, hit in enumerate(hits):
        logit = logits[index] if logits and index < len(logits) else None
        exact = sum(holds_exactly(hit, phrase, documents[hit.document_id]) for phrase in query.exact)
        score = (floor if logit is None else logit) + trust * hit.score
        score += preference * query.preferred.get(hit.document_id, 0) + BONUS["exact"] * exact
        ranked.append(Ranked(replace(hit, score=score), logit, multilingual))
    return _spread(ranked, tables)


def relevance(
    tools: Tools, query: Query, texts: list[str], sources: Sequence[Document], multilingual: bool
) -> list[float] | None:
    """Reranker logits, or None when no installed reranker reads these languages."""
    if not texts or not tools.runtimes.has("multilingual-reranker" if multilingual else "reranker"):
        return None
    logits = tools.runtimes.rerank(wording(query, texts, sources), texts, multilingual)
    if not query.story:
        return logits
    # The question alone may say too little, and with its story the reranker loses sight of what is asked.
    told = tools.runtimes.rerank(f"{query.story[-_STORY_CHARACTERS:]} {query.focus}", texts, multilingual)
    return [(alone + with_story) / 2 for alone, with_story in zip(logits, told, strict=True)]


def wording(query: Query, texts: Sequence[str], sources: Sequence[Document]) -> str:
    """The question as it is best put to a model that sees only these texts."""
    dropped = set(content_terms(query.text, query.language)) - set(content_terms(query.focus, query.language))
    own = [text for text, source in zip(texts, sources, strict=True) if source.id in query.preferred]
    naming = sum(dropped <= set(terms(text, query.language)) for text in own)
    return query.focus if in_its_terms(query, sources) or naming < _NAMED_IN * len(own) else query.text


def in_its_terms(query: Query, sources: Sequence[Document]) -> bool:
    """Whether the focus has a document's defined term in place of a party's name."""
    return any(term in query.focus and term not in query.text for one in sources for term, _ in one.card.parties)


def coverage(query: Query, text: str, language: str) -> float:
    """The share of the question's terms that the text holds."""
    wanted = set(content_terms(query.focus, language))
    return len(wanted & set(content_terms(text, language))) / len(wanted) if wanted else 0.0


def _spread(ranked: list[Ranked], tables: float) -> list[Ranked]:
    """A table is cut into many passages that score alike, so a page's further ones give way to other pages."""
    seen: Counter[tuple[str, int]] = Counter()
    spread = []
    for item in sorted(ranked, key=lambda item: -item.hit.score):
        page = (item.hit.document_id, item.hit.passage.page)
        spread.append(
            replace(item, hit=replace(item.hit, score=item.hit.score + tables * BONUS["same_page"] * seen[page]))
        )
        seen[page] += 1
    return sorted(spread, key=lambda item: -item.hit.score)
