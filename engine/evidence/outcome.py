"""Whether the small models find an answer, something near, or nothing. Where no chat model reads, that decides."""

import math
from typing import Literal

from engine.evidence.decisions import Decision
from engine.evidence.gather import Gathered, has_its_key
from engine.search.questions import wants_explanation, words_of, yes_or_no
from engine.search.rank import coverage
from engine.search.tools import Tools
from engine.text.terms import content_terms

Outcome = Literal["answer", "unsure", "not_found"]

ON_TOPIC = Decision("on topic", ("embedder", "reranker", "extractor"))
ANSWERABLE = Decision("answerable", ("embedder", "reranker", "extractor"))
ON_TOPIC_ABROAD = Decision("on topic:other languages", ("multilingual-reranker",))
# Refusing wrongly costs the user an answer; answering wrongly costs their trust. docs/quality.md gives both rates.
_FOUND, _ANSWERS = 0.6, 0.57
_HOPELESS = 0.1
_FOUND_ABROAD, _ANSWERS_ABROAD = 0.45, 0.6
# No text has someone's case in their own words, and the rule is quoted for them to judge.
_FOUND_FOR_A_CASE, _ANSWERS_FOR_A_CASE = 0.4, 0.25
_HOPELESS_COVERAGE, _DOUBTFUL_COVERAGE = 0.3, 0.5  # Shares of the question's terms, where no reranker is installed.
_MARGIN_RANGE, _SURE_MARGIN, _USUAL_MEANING = 12.0, 5.0, 0.45


def decide(tools: Tools, gathered: Gathered) -> Outcome:
    if not (gathered.evidence or gathered.set_aside):
        return "not_found"
    if gathered.located:
        return "answer"
    found, store = signals(gathered), tools.runtimes.store
    if gathered.relevance is None or (gathered.evidence and gathered.own_relevance is None):
        if found["coverage"] < _HOPELESS_COVERAGE:
            return "not_found"
        return "answer" if gathered.evidence and found["coverage"] >= _DOUBTFUL_COVERAGE else "unsure"
    found["meaning"] = 0.0 if gathered.multilingual else _meaning(tools, gathered)
    topical = {name: found[name] for name in _OF_TOPIC}
    on_topic = (ON_TOPIC_ABROAD if gathered.multilingual else ON_TOPIC).chance(store, topical)
    if gathered.multilingual:
        least, answers = _FOUND_ABROAD, on_topic >= _ANSWERS_ABROAD
    else:
        if gathered.evidence and gathered.evidence[0].row:  # To the embedder, all labels of one subject are alike.
            found["meaning"] = min(found["meaning"], _USUAL_MEANING)
        least, bar = (_FOUND_FOR_A_CASE, _ANSWERS_FOR_A_CASE) if gathered.query.story else (_FOUND, _ANSWERS)
        answers = (
            bool(gathered.evidence) and ANSWERABLE.chance(store, {name: found[name] for name in _OF_ANSWER}) >= bar
        )
        if gathered.evidence and on_topic >= _HOPELESS and _plainly_there(gathered, found):
            return "answer"
        answers = answers and not _only_its_subject(gathered, found["margin"])
    return "not_found" if on_topic < least else "answer" if answers and gathered.evidence else "unsure"


_OF_TOPIC = ("relevance", "meaning", "sure margin", "coverage", "story's coverage", "named", "row's label", "length")
_OF_ANSWER = ("relevance", "meaning", "coverage", "story's coverage", "row's label", "margin", "unread")


def signals(gathered: Gathered) -> dict[str, float]:
    query, evidence = gathered.query, gathered.evidence
    nearest = evidence or gathered.set_aside
    best, language = nearest[0], nearest[0].document.card.language
    margin = max((item.margin for item in evidence if item.margin is not None), default=None)
    # The reader learned short questions whose answer is a few words of prose.
    judged = margin is not None and not (best.row or query.story or yes_or_no(query.asked))
    told, asked = (set(content_terms(text, language)) for text in (query.story, query.focus))
    around = {term for item in nearest for term in content_terms(item.full_text, language)}
    label = set() if wants_explanation(query.asked) else best.label_terms
    named = len(label) / len(asked) if len(label) > 1 and label <= asked else 0.0
    return {
        "relevance": max(logit for logit in (gathered.relevance, gathered.own_relevance, -12.0) if logit is not None),
        "coverage": max(coverage(query, item.full_text, item.document.card.language) for item in nearest),
        "story's coverage": len(told & around) / len(told) if told else 0.0,
        "named": query.preferred.get(best.document.id, 0.0) if query.scope is None else 0.0,
        "row's label": max(named, 0.5 * has_its_key(query, best)),
        "length": math.log(1 + len(words_of(query.with_story))),
        "sure margin": max(0.0, _clipped(margin or 0.0)),
        "unread": float(not judged),
        "margin": _clipped(margin or 0.0) if judged else 0.0,
    }


def _plainly_there(gathered: Gathered, found: dict[str, float]) -> bool:
    """The reranker misses everyday words for a document's terms, and a date that is written another way."""
    best = gathered.evidence[0]
    read = found["margin"] >= _SURE_MARGIN and best.margin is not None and found["coverage"] >= _HOPELESS_COVERAGE
    return read or has_its_key(gathered.query, best)


def _only_its_subject(gathered: Gathered, margin: float) -> bool:
    """Nothing of the question is there but its names and the words beside them, and the reader finds no answer."""
    query = gathered.query
    named = {term for name in query.names for term in content_terms(name, query.language)}
    named |= set(content_terms(gathered.evidence[0].document.card.title, query.language)) if named else set()
    there = {term for item in gathered.evidence for term in content_terms(item.full_text, query.language)}
    return margin <= -_SURE_MARGIN and there.isdisjoint(set(content_terms(query.text, query.language)) - named)


def _meaning(tools: Tools, gathered: Gathered) -> float:
    """The embedder knows "late payments" for "sums past due" where the reranker does not."""
    if not tools.runtimes.has("embedder"):
        return _USUAL_MEANING
    texts = [f"{item.context} {item.words}".lstrip() for item in (gathered.evidence or gathered.set_aside)[:3]]
    return float(
        (tools.runtimes.embed_sentences(texts) @ tools.runtimes.embed_question(gathered.query.with_story)).max()
    )


def _clipped(margin: float) -> float:
    return max(-_MARGIN_RANGE, min(_MARGIN_RANGE, margin))
