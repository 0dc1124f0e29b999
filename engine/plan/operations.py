"""Which operation a request asks for, by two linear models: one over its spelling, one over its meaning.

tests/benchmarks/requests/fit.py makes operations.json.
"""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import cast

import msgspec
import numpy as np

from engine.processes.runtimes import Runtimes
from engine.reader.prompts import plans as prompts
from engine.reader.read import Reader
from engine.records import Operation
from engine.text.sentences import sentence_spans

FITTED = Path(__file__).with_name("operations.json")
SURE = 0.8  # The chance from which about one guess in a hundred is wrong, on requests left out of the fit.
_ENDS = 200  # Characters read from each end of a long request. Its middle tells a case, and asks for nothing.


@dataclass(frozen=True)
class Guess:
    operation: Operation
    sure: bool  # Otherwise the answer gets no tick.
    chances: Mapping[Operation, float]


@dataclass(frozen=True)
class Meaning:
    weights: list[list[float]]  # For each label.
    bias: list[float]
    spelling: float  # What the other model's scores count for beside these.


@dataclass(frozen=True)
class Classifier:
    weights: dict[str, dict[str, int]]  # By label and feature.
    bias: list[float]
    spelling: float  # What its scores count for when the embedder in use has no fit.
    meanings: dict[str, Meaning]  # By embedder.

    def scores(self, text: str) -> np.ndarray:
        found = features(text).items()
        sums = [sum(weights.get(name, 0) * value for name, value in found) for weights in self.weights.values()]
        return np.add(sums, self.bias)

    def chances(self, text: str, runtimes: Runtimes) -> dict[str, float]:
        embedder = runtimes.store.chosen("embedder")
        if meaning := self.meanings.get(embedder.name if embedder else ""):
            vector = runtimes.embed_sentences([ends(text)])[0]
            scores = meaning.spelling * self.scores(text) + np.dot(meaning.weights, vector) + meaning.bias
        else:
            scores = self.spelling * self.scores(text)
        odds = np.exp(scores - scores.max())
        return dict(zip(self.weights, map(float, odds / odds.sum()), strict=True))


def guessed(request: str, follows: bool, runtimes: Runtimes) -> Guess:
    """Without the chat model. `follows`: there is an earlier answer."""
    return decided(cast(dict[Operation, float], _fitted()["operation"].chances(request, runtimes)), follows)


def settled(guess: Guess, request: str, follows: bool, reader: Reader) -> Guess:
    """A guess that was not sure, once the chat model has weighed in. Raises `Stopped`."""
    return guess


def is_form(sentence: str, runtimes: Runtimes) -> bool:
    """Whether this part of a request says only how the answer should be worded."""
    return _fitted()["form"].chances(sentence, runtimes)["form"] > 0.5


def decided(chances: Mapping[Operation, float], follows: bool) -> Guess:
    possible = {name: chance if follows or name != "reword" else 0.0 for name, chance in chances.items()}
    total = sum(possible.values())
    shares = {name: chance / total for name, chance in possible.items()}
    best = max(shares, key=shares.__getitem__)
    # What is left of a request to reword nothing is no ground for being sure.
    return Guess(best, shares[best] >= SURE and total > 0.5, shares)


def ends(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]} {text[-_ENDS:]}"


def features(text: str) -> dict[str, float]:
    """Words, their pairs and runs of letters. The last sentence counts apart, since a told case comes before it."""
    text = ends(text)
    spans = sentence_spans(text)
    words, last = _words(text), _words(text[spans[-1][0] :] if spans else text)
    whole = {*words, *map(" ".join, pairwise(["^", *words, "$"]))}
    closing = {f">{word}" for word in last} | {">" + " ".join(["^", *last[:size]]) for size in (1, 2, 3)}
    letters = {f"#{f' {word} '[at : at + size]}" for word in words for size in (3, 4) for at in range(len(word) + 3 - size)}
    return {name: len(group) ** -0.5 for group in (whole, closing, letters) for name in group}


def _words(text: str) -> list[str]:
    """Without case or accents. A mark stands alone, as does a wide character, since those scripts have no spaces."""
    spaced = []
    for character in unicodedata.normalize("NFKD", text.casefold()):
        kind = unicodedata.category(character)
        if kind[0] in "PS" or unicodedata.east_asian_width(character) == "W":
            spaced.append(' " ' if kind in ("Pi", "Pf") and character != "’" else f" {character} ".replace("’", "'"))
        elif kind not in ("Mn", "Cf", "Cs"):
            spaced.append("0" if kind == "Nd" else character)
    # People type the closing mark or not, as they please.
    return "".join(spaced).rstrip(" .?!。؟").lstrip(" ¿¡").split()


@cache
def _fitted() -> dict[str, Classifier]:
    return msgspec.json.decode(FITTED.read_bytes(), type=dict[str, Classifier])
