"""What anyone asks first about a set of terms, and what is mere form in it. The embedder finds both."""

from collections.abc import Sequence

from engine.search.tools import Tools
from engine.text.terms import content_terms

_ASKED_FIRST = (
    "Price and payment. The price or fee to be paid is $1,000.",
    "Term. It begins on this date, remains in force for three years and then expires.",
    "Termination. Either party may terminate it by notice.",
    "Termination. It may be terminated if the other party is in breach.",
    "Governing law. It is governed by the laws of the state.",
)
_FORMALITIES = (
    "notices",
    "counterparts",
    "entire agreement",
    "severability",
    "headings and construction",
    "waiver",
    "amendments",
)
_ANSWERS, _IS_FORM = 0.4, 0.55  # Cosines.
_WORDS = 0.25  # What having all its words adds to the cosine.
_OWN_WEIGHT = 0.03  # Of like sentences, the one that gives a figure and stands alone is preferred.


def expected(tools: Tools, titles: Sequence[str], texts: Sequence[str], weights: Sequence[float]) -> list[float]:
    """For each sentence: 1 if it is the best answer to a first question, -1 under a title of form, or else 0."""
    runtimes = tools.runtimes
    if not runtimes.has("embedder"):
        return [0.0] * len(texts)
    distinct = list(dict.fromkeys(titles))
    formal = runtimes.embed_sentences([one.lower() for one in distinct]) @ runtimes.embed_sentences(_FORMALITIES).T
    found = [-float(formal[distinct.index(title)].max() >= _IS_FORM) for title in titles]
    whole = runtimes.embed_sentences(
        [f"{title.capitalize()}. {text}" for title, text in zip(titles, texts, strict=True)]
    )
    held = [set(content_terms(text, "en")) for text in texts]
    for asked, likeness in zip(_ASKED_FIRST, runtimes.embed_sentences(_ASKED_FIRST) @ whole.T, strict=True):
        terms = set(content_terms(asked, "en"))
        scores = [
            like + _WORDS * len(terms & own) / len(terms) + _OWN_WEIGHT * weight
            for like, own, weight in zip(likeness, held, weights, strict=True)
        ]
        best = max(range(len(texts)), key=lambda at: (found[at] < 1, scores[at]))
        found[best] = 1.0 if likeness[best] >= _ANSWERS else found[best]
    return found
