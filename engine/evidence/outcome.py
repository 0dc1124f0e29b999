"""Whether to answer, show the nearest quotes, or say that the documents do not say. Code decides, not the model."""

import re
from typing import Literal

from engine.evidence.gather import Gathered
from engine.search.directory import is_report
from engine.search.rank import coverage
from engine.text.terms import WORD, content_terms

Outcome = Literal["answer", "unsure", "not_found"]

# Reranker logits, English model first, then the multilingual one. docs/quality.md gives the rates they produce.
HOPELESS = {True: -3.5, False: -2.5}
DOUBTFUL = {True: -1.0, False: -1.5}
# The reranker scores tables and long questions low even when they fit, so a named report gets more room.
DOUBTFUL_IN_NAMED = -5.0
NO_ANSWER_MARGIN = -6.0  # Below this the extractive reader has found that the passages do not say.
SURE_MARGIN = 6.0
_HOPELESS_COVERAGE, _DOUBTFUL_COVERAGE = 0.3, 0.5  # Shares of the question's terms, where no reranker is installed.
_STRAY_COVERAGE = 0.2  # Below this a question has nothing to do with the report that it was asked of.
_SHORT_QUESTION_WORDS = 30
# The reader learned questions whose answer is a few words of the text.
_ASKS_FOR_FACT = re.compile(r"\b(?:what|which|who|whom|whose|when|where|why|how)\b", re.I)


def decide(gathered: Gathered) -> Outcome:
    query, evidence = gathered.query, gathered.evidence
    nearest = evidence or gathered.set_aside
    if not nearest:
        return "not_found"
    share = max(coverage(query, item.full_text, item.document.card.language) for item in nearest)
    if gathered.relevance is None or (evidence and gathered.own_relevance is None):
        if share < _HOPELESS_COVERAGE:
            return "not_found"
        return "answer" if evidence and share >= _DOUBTFUL_COVERAGE else "unsure"
    english = not gathered.multilingual
    best = max(gathered.relevance, gathered.own_relevance or gathered.relevance)
    margin = max((item.margin for item in evidence if item.margin is not None), default=None)
    report = nearest[0].document.id in query.preferred and is_report(nearest[0].document)
    sure = share == 1 or (margin is not None and margin >= SURE_MARGIN) or (report and _names_row(gathered))
    if best < HOPELESS[english] and not (
        (report and share >= _STRAY_COVERAGE) or (sure and best > HOPELESS[english] - 1)
    ):
        return "not_found"
    if gathered.own_relevance is None:
        return "unsure"
    if gathered.own_relevance < (DOUBTFUL_IN_NAMED if report else DOUBTFUL[english]) and not sure:
        return "unsure"
    if margin is not None and margin < NO_ANSWER_MARGIN and not report and _reader_can_judge(gathered):
        return "unsure"
    return "answer"


def _names_row(gathered: Gathered) -> bool:
    """Whether the best evidence is a row whose whole label makes up most of the question."""
    if not gathered.evidence:
        return False
    row = gathered.evidence[0]
    label, asked = row.label_terms, set(content_terms(gathered.query.focus, row.document.card.language))
    return len(label) > 1 and label <= asked and 2 * len(label) > len(asked)


def _reader_can_judge(gathered: Gathered) -> bool:
    asked = gathered.query.asked
    short = len(WORD.findall(asked)) <= _SHORT_QUESTION_WORDS
    return short and bool(_ASKS_FOR_FACT.search(asked)) and not gathered.evidence[0].row
