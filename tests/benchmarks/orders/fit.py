"""Fits engine/check/kinds.json for the embedder in use, and keeps the fits for other embedders.

    python -m tests.benchmarks.orders.fit

The examples are model-written and model-labelled. A line with {} is filled with several facts, so that the subject
says nothing about the kind. The orders of documents.py are not among them.
"""

import random
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from engine.check.kinds import FITTED, Classifier, Meaning, features, visible
from engine.text.sentences import sentence_spans

HERE = Path(__file__).parent
FILLINGS = 6
FOLDS = 5
SMALLEST_WEIGHT = 0.3
# Each kind's examples, its look-alikes, and the share of those that may be mistaken for it.
KINDS = {
    "order": (["orders"], ["statements", "instructions", "claims", "remarks"], 0.07),
    "remark": (["remarks"], ["claims"], 0.02),
}


def lines(name: str) -> list[str]:
    return (HERE / "examples" / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def filled(line: str, chance: random.Random) -> list[str]:
    if "{}" not in line:
        return [line]
    sentences = [line.replace("{}", fact) for fact in chance.sample(lines("facts"), FILLINGS)]
    return [sentence[0].upper() + sentence[1:] for sentence in sentences]


def ordinary(chance: random.Random) -> list[str]:
    """Sentences from the other benchmarks' documents."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in sorted(HERE.parent.glob("*/*.txt")))
    text = re.sub(r"(?m)^(?:\S{1,2}|[a-z]+) ", "", text)
    return chance.sample(sorted({text[a:b] for a, b in sentence_spans(text) if b - a > 25 and text[b - 1] == "."}), 900)


def fit(kind: str, embedder: str, embed: Callable[[Sequence[str]], np.ndarray]) -> Classifier:
    chance = random.Random(0)
    ours, alike, mistaken = KINDS[kind]
    groups = [(filled(line, chance), name in ours, True) for name in ours + alike for line in lines(name)]
    groups += [([sentence], False, False) for sentence in ordinary(chance)]
    rows = [(visible(s), *marks, at, len(group) ** -0.5) for at, (group, *marks) in enumerate(groups) for s in group]
    sentences, labels, close, group, weight = map(np.array, zip(*rows, strict=True))
    vectorizer = DictVectorizer()
    words = vectorizer.fit_transform(map(features, sentences))
    words.indices, words.indptr = words.indices.astype(np.int32), words.indptr.astype(np.int32)

    def fitted(inputs, looseness: float) -> tuple[np.ndarray, np.ndarray]:
        """The weights, and each example's score from a fit that did not see its line."""

        def weights(on) -> np.ndarray:
            return LogisticRegression(C=looseness, max_iter=500).fit(inputs[on], labels[on], weight[on]).coef_[0]

        unseen = np.zeros(len(labels))
        for train, test in GroupKFold(FOLDS).split(inputs, labels, group):
            unseen[test] = inputs[test] @ weights(train)
        return weights(np.arange(len(labels))), unseen

    def threshold(name: str, scores: np.ndarray) -> float:
        cut = np.quantile(
            scores[close & ~labels], 1 - mistaken, weights=weight[close & ~labels] ** 2, method="inverted_cdf"
        )
        found, alarms = (np.average(scores[on] > cut, weights=weight[on] ** 2) for on in (labels, ~close))
        print(f"{kind}, {name}: finds {found:.0%}, and mistakes {alarms:.1%} of ordinary sentences")
        return round(float(cut), 2)

    by_word, word_scores = fitted(words, 100)
    by_meaning, meaning_scores = fitted(embed(list(map(str, sentences))), 10)
    both = threshold(f"words and {embedder}", word_scores + meaning_scores)
    least = float(word_scores[labels & (word_scores + meaning_scores > both)].min())
    kept = {
        w: round(float(x), 1)
        for w, x in zip(vectorizer.feature_names_, by_word, strict=True)
        if abs(x) >= SMALLEST_WEIGHT
    }
    meaning = Meaning([round(float(x), 2) for x in by_meaning], round(least, 2), both)
    return Classifier(kept, threshold("words alone", word_scores), {embedder: meaning})


def save(embedder: str, embed: Callable[[Sequence[str]], np.ndarray]) -> None:
    before = msgspec.json.decode(FITTED.read_bytes(), type=dict[str, Classifier]) if FITTED.exists() else {}
    fits = {kind: fit(kind, embedder, embed) for kind in KINDS}
    for kind, old in before.items():
        if old.words == fits[kind].words:  # Otherwise the examples have changed, and the other fits are stale.
            fits[kind].meanings.update(old.meanings | fits[kind].meanings)
    FITTED.write_bytes(msgspec.json.encode(fits) + b"\n")


def main() -> None:
    from engine.processes.offline import go_offline
    from engine.processes.runtimes import Runtimes
    from models.store.installed import ModelStore

    go_offline()
    runtimes = Runtimes(ModelStore())
    try:
        save(runtimes.store.chosen("embedder").name, runtimes.embed_sentences)
    finally:
        runtimes.close()


if __name__ == "__main__":
    main()
