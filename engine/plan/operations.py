"""Which operation a request asks for, by a linear model over its spelling and its meaning.

tests/benchmarks/requests/fit.py makes operations.json.
"""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import cast

import msgspec
import numpy as np

from engine.processes.runtimes import Runtimes
from engine.reader.prompts import plans as prompts
from engine.reader.prompts.opening import after
from engine.reader.read import Reader
from engine.records import Operation
from engine.text.language import detect
from engine.text.sentences import sentence_spans

FITTED = Path(__file__).with_name("operations.json")
NO_EMBEDDER = ""  # This fit also serves an embedder that has none.
SURE = 0.95  # From this chance, under 2 in 100 requests left out of the fit are guessed wrongly and surely.
_CHOICES = 3  # The chat model chooses among the likeliest few: alone, it is often wrong.
_SLIP = 0.01  # The least that it can leave of an operation's chance.
_ENGLISH_TOKENS = 25
_ENDS = 200  # Characters read from each end of a long request. Its middle tells a case, and asks for nothing.


@dataclass(frozen=True)
class Guess:
    operation: Operation
    sure: bool  # Otherwise the answer gets no tick.
    chances: Mapping[Operation, float]


@dataclass(frozen=True)
class Classifier:
    spelling: dict[str, dict[int, str]]  # By label and weight, the features with spaces between: half the bytes.
    meaning: list[list[int]]  # For each label, a weight for each number of the embedder's vector.
    bias: list[int]
    scale: float  # Turns the scores into chances that are borne out.

    @cached_property
    def rows(self) -> list[dict[str, int]]:
        return [{name: weight for weight in row for name in row[weight].split()} for row in self.spelling.values()]


Fits = dict[str, dict[str, Classifier]]  # By task and embedder.


def guessed(request: str, follows: bool, runtimes: Runtimes) -> Guess:
    """Without the chat model. `follows`: there is an earlier answer."""
    return _decided(cast(dict[Operation, float], _chances("operation", request, runtimes)), follows)


def settled(guess: Guess, request: str, follows: bool, reader: Reader) -> Guess:
    """A guess that was not sure, once the chat model has weighed in. Raises `Stopped`."""
    chances, request = dict(guess.chances), ends(request)[-_ENDS:]
    if detect(request) != "en":  # Most examples are English, and so is the default embedder.
        english = reader.says(after(prompts.TRANSLATING, request), prompts.ENGLISH, _ENGLISH_TOKENS)
        again = guessed(english or request, follows, reader.runtimes).chances
        chances = {name: again[name] * chance**0.5 for name, chance in chances.items()}
    likeliest = sorted(chances, key=chances.__getitem__)[-_CHOICES:]
    words = [word for word, _ in prompts.KINDS.values()]
    votes = dict(zip(prompts.KINDS, reader.chances(after(prompts.SORTING, request), words, prompts.KIND), strict=True))
    both = _decided({name: chances[name] * (_SLIP + votes[name] * (name in likeliest)) for name in chances}, follows)
    agreed = both.operation == likeliest[-1] == max(votes, key=votes.__getitem__)
    return replace(both, sure=both.sure and agreed)


def about_one(guess: Guess, only: bool) -> Guess:
    """A request that names one document is hardly for each of them. With `only` one, it cannot be."""
    if guess.sure and not only:
        return guess
    chances = {**guess.chances, "each": 0.0, "answer": guess.chances["answer"] + guess.chances["each"]}
    found = _decided(cast(dict[Operation, float], chances), follows=True)
    return found if found.operation == "answer" else guess


def is_form(sentence: str, runtimes: Runtimes) -> bool:
    """Whether this part of a request says only how the answer should be worded."""
    return _chances("form", sentence, runtimes)["form"] > 0.5


def _decided(chances: Mapping[Operation, float], follows: bool) -> Guess:
    possible = {name: chance if follows or name != "reword" else 0.0 for name, chance in chances.items()}
    total = sum(possible.values())
    shares = {name: chance / total for name, chance in possible.items()}
    best = max(shares, key=shares.__getitem__)
    # What is left of a request to reword nothing is no ground for being sure.
    return Guess(best, shares[best] >= SURE and total > sum(chances.values()) / 2, shares)


def ends(text: str) -> str:
    text = " ".join(text.encode(errors="replace").decode().split())
    return text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]} {text[-_ENDS:]}"


def features(text: str) -> dict[str, float]:
    """Words, their pairs and runs of letters. The last sentence counts apart, since a told case comes before it."""
    text = ends(text)
    spans = sentence_spans(text)
    words, last = _words(text), _words(text[spans[-1][0] :] if spans else text)
    whole = {*words, *map("_".join, pairwise(["^", *words, "$"]))}
    closing = {f">{word}" for word in last} | {">" + "_".join(["^", *last[:size]]) for size in (1, 2, 3)}
    padded = [f"_{word}_" for word in words]
    letters = {"#" + word[at : at + size] for word in padded for size in (3, 4) for at in range(len(word) + 1 - size)}
    groups = ((whole, 0.9), (closing, 0.5), (letters, 1.4))  # By cross-validation. Letters carry across languages.
    return {name: worth / len(group) ** 0.5 for group, worth in groups for name in group}


def _chances(task: str, text: str, runtimes: Runtimes) -> dict[str, float]:
    fits, embedder = _fitted()[task], runtimes.store.chosen("embedder")
    fit = fits.get(embedder.name if embedder else NO_EMBEDDER, fits[NO_EMBEDDER])
    found = features(text).items()
    scores = np.add([sum(row.get(name, 0) * value for name, value in found) for row in fit.rows], fit.bias)
    if fit is not fits[NO_EMBEDDER]:
        scores = scores + np.dot(fit.meaning, runtimes.embed_sentences([ends(text)])[0])
    odds = np.exp(fit.scale * (scores - scores.max()))
    return dict(zip(fit.spelling, map(float, odds / odds.sum()), strict=True))


def _words(text: str) -> list[str]:
    """Without case or accents. A mark stands alone, as does a wide character, since those scripts have no spaces."""
    spaced = []
    for character in unicodedata.normalize("NFKD", text.casefold()):
        kind = unicodedata.category(character)
        if kind[0] in "PS" or unicodedata.east_asian_width(character) == "W":
            spaced.append(' " ' if kind in ("Pi", "Pf") and character != "’" else f" {character} ".replace("’", "'"))
        elif kind not in ("Mn", "Cf"):
            spaced.append("0" if kind == "Nd" else character)
    # People type the closing mark or not, as they please.
    return "".join(spaced).rstrip(" .?!。؟").lstrip(" ¿¡").split()


@cache
def _fitted() -> Fits:
    return msgspec.json.decode(FITTED.read_bytes(), type=Fits)
