"""The sentences that are most like a statement. The reranker learnt from questions of fact, and is drawn astray by
words that every clause has."""

import math
from collections.abc import Sequence
from dataclasses import replace

from engine.evidence.gather import Gathered, sifted
from engine.evidence.provision import line_of
from engine.evidence.screening import screened
from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.search.rank import Ranked
from engine.search.search import fused
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.search.understand import Query
from engine.text.terms import WORD, content_terms

_MOST = 5
_RARE_WORDS, _RANK = 0.5, -0.03  # Against the embedder's cosine.


def most_alike(tools: Tools, gathered: Gathered, wording: str, trace: Trace) -> list[Evidence]:
    """`wording` is how a document might say it. The likest come first, and search's own best is among them."""
    query, document = gathered.query, gathered.evidence[0].document
    probes = list(dict.fromkeys((query.focus, wording)))
    rare = [_rare_words(tools, document, probe) or probe for probe in probes]
    ranks: dict[tuple[str, int, int], tuple[Evidence, int]] = {}
    for text in (" ".join(probes), " ".join(rare)):
        wider = replace(query, text=text, focus=text)
        ranked = [Ranked(hit, None, False) for hit in fused(tools, wider, trace)]
        for rank, passage in enumerate(sifted(tools, wider, ranked, trace)):
            for line in _under_their_titles(tools, passage.usable):
                ranks.setdefault(line.place, (line, rank))
    texts = [f"{line.heading.rpartition(' › ')[2]}. {line.words}".lstrip(". ") for line, _ in ranks.values()]
    documents = {line.document.id: line.document for line, _ in ranks.values()}
    rarities = {key: [_rarities(tools, one, probe) for probe in probes] for key, one in documents.items()}
    scored, meanings = [], _meanings(tools, query, [*probes, *rare], texts)
    for (line, rank), text, meaning in zip(ranks.values(), texts, meanings, strict=True):
        held = set(content_terms(text, line.document.card.language))
        share = sum(shares.get(term, 0.0) for shares in rarities[line.document.id] for term in held) / len(probes)
        scored.append(replace(line, score=meaning + _RARE_WORDS * share + _RANK * math.log1p(rank)))
    trace.stage("Find the sentences that are most alike")
    best = sorted(scored, key=lambda line: -line.score)[:_MOST]
    return list({line.place: line for line in (*best, *gathered.evidence[:1])}.values())


def _rare_words(tools: Tools, document: Document, text: str) -> str:
    """Those with more than their even share. A defined term stands in most clauses, and would draw them all alike."""
    shares, language = _rarities(tools, document, text), document.card.language
    words = dict.fromkeys(WORD.findall(text.lower()))
    return " ".join(w for w in words if any(shares.get(t, 0) * len(shares) >= 1 for t in content_terms(w, language)))


def _under_their_titles(tools: Tools, lines: Sequence[Evidence]) -> list[Evidence]:
    """A clause's title is no sentence, but tells what its sentences are about."""
    found = []
    for line in lines:
        own = line_of(tools, line)
        title = next((one.title for one in (own, *own.ancestors) if one.title), "") if own else ""
        if not line.is_heading and any(map(str.isalpha, line.words)) and line.words.strip(".: ") not in title:
            found.append(replace(line, heading=title or line.heading))
    return screened(found, tools.runtimes)[0]  # The title has not been screened yet.


def _meanings(tools: Tools, query: Query, probes: Sequence[str], texts: Sequence[str]) -> list[float]:
    embedder = tools.runtimes.store.chosen("embedder")
    if not (texts and embedder and (embedder.multilingual or query.language == "en")):
        return [0.0] * len(texts)
    vectors = tools.runtimes.embed_sentences([*probes, *texts])
    return (vectors[len(probes) :] @ vectors[: len(probes)].T).mean(axis=1).tolist()


def _rarities(tools: Tools, document: Document, text: str) -> dict[str, float]:
    """Each term's share of the text. One that stands in every passage has none."""
    passages = tools.open_documents.get(tools.library, document).padded
    counts = {term: sum(f" {term} " in one for one in passages) for term in content_terms(text, document.card.language)}
    found = {term: math.log((len(passages) + 2) / (count + 1)) ** 2 for term, count in counts.items()}
    return {term: rarity / sum(found.values()) for term, rarity in found.items()}
