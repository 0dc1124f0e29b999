"""What anyone asks first about a set of terms, and what is mere form in it. The embedder finds both."""

from collections.abc import Sequence

from engine.search.tools import Tools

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
_ANSWERS, _IS_FORM = 0.33, 0.55  # Cosines.
_TITLE = 0.25  # Its share in what a sentence is about.
_OWN_WEIGHT = 0.03  # Of like sentences, the one that gives a figure and stands alone is preferred.


def expected(tools: Tools, titles: Sequence[str], texts: Sequence[str], weights: Sequence[float]) -> list[float]:
    """For each sentence: 1 if it is the best answer to a first question, -1 under a title of form, or else 0."""
    runtimes = tools.runtimes
    if not runtimes.has("embedder"):
        return [0.0] * len(texts)
    distinct = list(dict.fromkeys(titles))
    headed = runtimes.embed_sentences([one.lower() for one in distinct])[[distinct.index(one) for one in titles]]
    found = [-float(row.max() >= _IS_FORM) for row in headed @ runtimes.embed_sentences(_FORMALITIES).T]
    sentences = (1 - _TITLE) * runtimes.embed_sentences(texts) + _TITLE * headed
    for likeness in runtimes.embed_sentences(_ASKED_FIRST) @ sentences.T:
        best = max(range(len(texts)), key=lambda at: (found[at] < 1, likeness[at] + _OWN_WEIGHT * weights[at]))
        found[best] = 1.0 if likeness[best] >= _ANSWERS else found[best]
    return found
