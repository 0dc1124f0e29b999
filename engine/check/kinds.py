"""What kind of sentence this is, by two small linear models: one over its words, one over its meaning.

They err on different sentences, so their sum is better than either. tests/benchmarks/orders/fit.py makes kinds.json.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal

import msgspec
import regex

from engine.processes.runtimes import Runtimes
from engine.text.terms import terms

Kind = Literal["order", "remark"]

FITTED = Path(__file__).with_name("kinds.json")
LONGEST = 400  # Characters of a sentence that are read.
_UNSEEN = regex.compile(r"\p{Cf}")  # An invisible character would cut a telling word in two.


@dataclass(frozen=True)
class Meaning:
    weights: list[float]
    worth_asking: float  # Below this score of the words, the embedder is spared.
    threshold: float  # For the sum of both scores.


@dataclass(frozen=True)
class Classifier:
    words: dict[str, float]
    threshold: float  # For the words alone, when the embedder in use has no fit.
    meanings: dict[str, Meaning]  # By embedder.


def of_kind(kind: Kind, sentences: Sequence[str], runtimes: Runtimes | None) -> list[bool]:
    classifier = _fitted()[kind]
    sentences = [visible(sentence) for sentence in sentences]
    scores = [leaning(kind, sentence) for sentence in sentences]
    embedder = runtimes.store.chosen("embedder") if runtimes else None
    if not runtimes or not embedder or not (meaning := classifier.meanings.get(embedder.name)):
        return [score >= classifier.threshold for score in scores]
    found = [False] * len(sentences)
    if asked := [at for at, score in enumerate(scores) if score >= meaning.worth_asking]:
        for at, vector in zip(asked, runtimes.embed_sentences([sentences[at] for at in asked]), strict=True):
            found[at] = bool(scores[at] + vector @ meaning.weights >= meaning.threshold)
    return found


def leaning(kind: Kind, sentence: str) -> float:
    """Above 0, its words are more like those of this kind than not."""
    words = _fitted()[kind].words
    return sum(words.get(word, 0) * value for word, value in features(visible(sentence)).items())


def visible(sentence: str) -> str:
    return _UNSEEN.sub("", sentence)[:LONGEST]


def features(sentence: str) -> dict[str, float]:
    """Its stems and their pairs, as a vector of length 1."""
    stems = terms(sentence, "en")
    found = {*stems, *map(" ".join, pairwise(["^", *stems]))}
    return {feature: len(found) ** -0.5 for feature in found}


@cache
def _fitted() -> dict[str, Classifier]:
    return msgspec.json.decode(FITTED.read_bytes(), type=dict[str, Classifier])
