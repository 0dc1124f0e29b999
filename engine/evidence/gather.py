"""From ranked passages to the few sentences and rows that bear on the question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from engine.evidence.provision import MOST_QUOTES
from engine.evidence.screening import screened
from engine.evidence.subject import other_subject
from engine.evidence.units import Evidence, evidence_in, for_years, sentences_in
from engine.search.rank import Ranked, coverage, relevance, wording
from engine.search.recall import places
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.search.understand import Query
from engine.text.dates import dates_in
from engine.text.terms import content_terms

_PASSAGES_READ = 3  # By the extractive reader, which costs four times what the reranker does.
_FAR_BEHIND = 14.0  # Of the passages' scores. When the near ones concern someone else, one this far off is no answer.
_CANDIDATES_PER_SENTENCE = 4  # Sentences reranked for each one the prompt has room for.
# A sentence's score: its own logit, its passage's score, and the reader's margin when its answer lies there.
SCORE = {"passage": 0.5, "margin": 0.5, "span": 6.0, "label": 10.0, "coverage": 2.0, "heading": -8.0}


@dataclass(frozen=True)
class Gathered:
    query: Query
    evidence: tuple[Evidence, ...]  # Best first.
    set_aside: tuple[Evidence, ...]  # Near the question, but about someone else.
    missing: str  # The name or year that those are not about.
    relevance: float | None  # The reranker's best logit for any passage,
    own_relevance: float | None  # and for a passage or sentence about the right subject.
    orders: tuple[Evidence, ...]  # Text that addresses the model, which was left out.
    multilingual: bool  # Which reranker gave the logits.
    located: tuple[Evidence, ...] = ()  # What stands at the clause or page that the question names.
    located_cut: bool = False


@dataclass(frozen=True)
class Sifted:
    """One passage's sentences or rows."""

    ranked: Ranked
    usable: list[Evidence]
    set_aside: list[Evidence]
    missing: str
    orders: list[Evidence]


def gather(tools: Tools, query: Query, ranked: Sequence[Ranked], trace: Trace, read: bool = True) -> Gathered:
    wanted = tools.settings.evidence_sentences + 1
    kept: list[tuple[Ranked, list[Evidence]]] = []
    set_aside, orders, missing = [], [], ""
    lines = places(tools, query, trace.documents)
    located = [e for key in lines for line in lines[key] for e in sentences_in(trace.documents[key], line)]
    located = screened(located, tools.runtimes)[0]
    for passage in sifted(tools, query, ranked, trace, located):
        set_aside += passage.set_aside
        orders += passage.orders
        missing = missing or passage.missing
        if passage.usable:
            kept.append((passage.ranked, passage.usable))
        if len(kept) == wanted:
            break
    if kept and kept[0][0].hit.score < ranked[0].hit.score - _FAR_BEHIND and set_aside:
        kept = []
    groups = [usable for _, usable in kept]
    if read and query.language == "en" and tools.runtimes.has("extractor"):
        groups = _read(tools, query, groups)
        trace.stage("Read for an answer")
    multilingual = any(item.multilingual for item in ranked)
    best = _reranked(tools, query, [item for group in groups for item in group], multilingual)
    trace.scored("Choose sentences", ((e.document.id, e.page.number, e.score) for e in best[:8]))
    own = [item.relevance for item, _ in kept] + [item.relevance for item in best]
    return Gathered(
        query,
        tuple(best or located[:1]),
        tuple(sorted(set_aside, key=lambda item: -item.score)),
        missing,
        max((item.relevance for item in ranked if item.relevance is not None), default=None),
        max((logit for logit in own if logit is not None), default=None),
        tuple(orders),
        multilingual,
        tuple(located[:MOST_QUOTES]),
        len(located) > MOST_QUOTES,
    )


def sifted(
    tools: Tools, query: Query, ranked: Sequence[Ranked], trace: Trace, located: Sequence[Evidence] = ()
) -> Iterator[Sifted]:
    """Each passage without its orders, and without what concerns someone else or stands at another place."""
    page_of = cache(tools.library.page)
    for item in ranked[: tools.settings.rerank_depth]:
        document, passage = trace.documents[item.hit.document_id], item.hit.passage
        usable, set_aside, missing = [], [], ""
        honest, orders = screened(evidence_in(document, page_of(document.id, passage.page), passage), tools.runtimes)
        for evidence in (e for e in honest if not located or any(e.place == there.place for there in located)):
            share = coverage(query, f"{evidence.context} {evidence.text}", document.card.language)
            score = (
                SCORE["passage"] * item.hit.score + SCORE["coverage"] * share + SCORE["heading"] * evidence.is_heading
            )
            evidence = replace(for_years(evidence, query.years), score=score)
            if other := other_subject(tools, query, evidence):
                set_aside.append(evidence)
                missing = missing or other
            else:
                usable.append(evidence)
        yield Sifted(item, _by_label(query, usable) if usable else [], set_aside, missing, orders)


def _by_label(query: Query, evidence: list[Evidence]) -> list[Evidence]:
    """What the reader does for prose, a label does for a row. Beside a row that is asked for, the others are noise."""
    language = evidence[0].document.card.language
    if keyed := [item for item in evidence if has_its_key(query, item)]:
        evidence = [item for item in evidence if item in keyed or not item.row]
    asked = set(content_terms(f"{query.text} {query.focus}", language))
    labels = [item.label_terms for item in evidence]
    shares = [len(label & asked) / len(label) if label else 0.0 for label in labels]
    if not any(shares):
        return evidence
    return [
        replace(item, score=item.score + SCORE["label"] * share * coverage(query, item.full_text, language))
        for item, share in zip(evidence, shares, strict=True)
        if share or (not item.row and not item.text.endswith(":"))
    ]


def has_its_key(query: Query, item: Evidence) -> bool:
    """Whether the row opens with a date or code that the question gives. Such rows look alike to a model."""
    key = item.page.text[item.row.cells[0].start : item.row.cells[0].end] if item.row and item.row.cells else ""
    dates = {date.readings[0] for date in dates_in(key, item.document.card.language)}
    return key in query.exact or any(dates & set(date.readings) for date in dates_in(query.asked, query.language))


def _is_english_prose(group: list[Evidence]) -> bool:
    return group[0].document.card.language == "en" and not any(item.row for item in group)


def _read(tools: Tools, query: Query, groups: list[list[Evidence]]) -> list[list[Evidence]]:
    """Marks the sentence of each passage in which the extractive reader finds its answer."""
    prose = [group for group in groups[:_PASSAGES_READ] if _is_english_prose(group)]
    leads = [f"{group[0].context} ".lstrip() for group in prose]
    texts = [lead + " ".join(item.text for item in group) for lead, group in zip(leads, prose, strict=True)]
    question = wording(query, texts, [group[0].document for group in prose])
    spans = tools.runtimes.extract(question if question.endswith(("?", ")")) else f"{question}?", texts)
    for lead, group, text, span in zip(leads, prose, texts, spans, strict=True):
        start = len(lead)
        for index, item in enumerate(group):
            if start <= span.start < start + len(item.text):
                bonus = max(0.0, SCORE["span"] + SCORE["margin"] * span.margin)
                if query.story and span.margin < 0:  # Without the story the reader sees half of the question.
                    bonus = max(0.0, SCORE["span"] + span.margin)
                words = text[span.start : span.end].strip()
                group[index] = replace(item, span=words, margin=span.margin, score=item.score + bonus)
            start += len(item.text) + 1
    return groups


def _reranked(tools: Tools, query: Query, evidence: list[Evidence], multilingual: bool) -> list[Evidence]:
    unique = {item.text.casefold(): item for item in sorted(evidence, key=lambda item: item.score)}
    best = sorted(unique.values(), key=lambda item: -item.score)
    best = best[: _CANDIDATES_PER_SENTENCE * tools.settings.evidence_sentences]
    texts = [item.full_text for item in best]
    if logits := relevance(tools, query, texts, [item.document for item in best], multilingual):
        best = [replace(e, relevance=logit, score=e.score + logit) for e, logit in zip(best, logits, strict=True)]
    return sorted(best, key=lambda item: -item.score)
