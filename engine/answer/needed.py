"""Which sentences an answer needs, and whether a few words will do."""

import math

from engine.calibration.decisions import Decision
from engine.evidence.gather import Gathered
from engine.evidence.outcome import clipped
from engine.evidence.provision import line_of
from engine.evidence.units import Evidence
from engine.search.rank import coverage
from engine.search.tools import Tools
from engine.search.understand import Query
from engine.search.wording import wants_explanation, words_of, yes_or_no

NEEDED = Decision("needed", ("reranker", "extractor"))
_FAR = 15.0  # Of a passage's score. Further behind the best says no more.
_FACT_MARGIN = 0.0  # The reader's margin from which its few words are taken for the whole answer.
_ITEM_WORDS = 6  # Parts between commas that are no longer than this are items of a series.


def likeliest(tools: Tools, gathered: Gathered) -> list[tuple[Evidence, float]]:
    """The sentences of the best one's document, each with the chance that it holds part of the answer."""
    query, best = gathered.query, gathered.evidence[0]
    if best.row or best.relevance is None or gathered.multilingual:
        return []
    own = [item for item in gathered.evidence if item.document == best.document and not (item.row or item.is_heading)]
    relevant = max(item.relevance or 0.0 for item in gathered.evidence)
    passage = max(item.passage_score for item in gathered.evidence)
    found = []
    for item in own:
        signals = {
            "relevance": (item.relevance or 0.0) - relevant,
            "passage": max(-_FAR, item.passage_score - passage),
            "read as an answer": float(item.margin is not None),
            "margin": clipped(item.margin or 0.0),
            "coverage": coverage(query, item.text, item.document.card.language),
            "commas": math.log(1 + item.text.count(", ")),
            "length": math.log(len(item.text)),
            "the best": float(item is best),
            "beside the best": float(item is not best and line_of(tools, item) is line_of(tools, best)),
        }
        found.append((item, NEEDED.chance(tools.runtimes.store, signals, item.text)))
    return sorted(found, key=lambda pair: -pair[1])


def is_one_fact(query: Query, best: Evidence) -> bool:
    """A list, an explanation or the rule for a case is not, and is quoted: a small model would drop part of it."""
    if query.story or wants_explanation(query.asked) or yes_or_no(query.asked):
        return False
    if best.row or best.document.card.language != "en" or query.language != "en":
        return True
    return best.margin is not None and best.margin >= _FACT_MARGIN and len(_series_with(best.span, best.text)) <= 2


def _series_with(words: str, sentence: str) -> list[str]:
    """The items of the series in which the words stand: "oak", "ash", "elm" in "It has oak, ash and elm"."""
    parts = (
        sentence.replace(", and ", ", ").replace(", or ", ", ").replace(" and ", ", ").replace("; ", ", ").split(", ")
    )
    first = last = next((at for at, part in enumerate(parts) if words.split()[0].strip(",") in part), 0)
    if not parts[first].rstrip(".").endswith(tuple(words.replace(",", " ").rstrip(".").split())):
        return []
    while first and len(words_of(parts[first])) <= _ITEM_WORDS:
        first -= 1
    while last + 1 < len(parts) and (last == first or len(words_of(parts[last])) <= _ITEM_WORDS):
        last += 1
    return parts[first : last + 1] if " and " in sentence or " or " in sentence else []
