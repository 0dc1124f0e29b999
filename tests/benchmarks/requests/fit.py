"""Fits engine/plan/operations.json for the embedder in use, and keeps the fits for other embedders.

    python -m tests.benchmarks.requests.fit

The examples are model-written and model-labelled: one a line, in a file named for its operation. form.txt says how
to word an answer, and told.txt has other parts of requests. The figures printed are of examples left out of the fit.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import LinearSVC

from engine.plan.operations import FITTED, SURE, Classifier, Meaning, ends, features
from engine.records import Operation

EXAMPLES = Path(__file__).with_name("examples")
FOLDS = 5
STEPS = 50  # Weights are stored as whole numbers, so many to the unit.
MOST_WEIGHTS = {"operation": 33_000, "form": 2_500}  # The largest are kept, so that the file stays under 600 KB.

Embed = Callable[[Sequence[str]], np.ndarray]
Example = tuple[str, str, str]  # Its text, label and folder.


def examples(task: str) -> list[Example]:
    files = sorted(EXAMPLES.glob("*/*.txt"))
    rows = [(line, f.stem, f.parent.name) for f in files for line in f.read_text(encoding="utf-8").splitlines()]
    if task == "operation":
        return [row for row in rows if row[1] in get_args(Operation)]
    # A request to reword says how to word an answer too, so it is an example of neither.
    return [(text, "form" if name == "form" else "matter", folder) for text, name, folder in rows if name != "reword"]


def by_label(model) -> tuple[np.ndarray, np.ndarray]:
    """A row for each label, which scikit-learn does not give when there are two."""
    if len(model.classes_) > 2:
        return model.coef_, model.intercept_
    return np.vstack([-model.coef_, model.coef_]) / 2, np.hstack([-model.intercept_, model.intercept_]) / 2


def by_spelling(inputs, labels: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    weights, bias = by_label(LinearSVC(C=0.5, random_state=0).fit(inputs, labels))
    worth = np.abs(weights) * np.sqrt(inputs.getnnz(axis=0))
    return np.round(weights * STEPS) * (worth > np.sort(worth, axis=None)[-most]), bias * STEPS


def by_meaning(inputs: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return by_label(LogisticRegression(C=10, max_iter=300, tol=1e-3).fit(inputs, labels))


def blend(scores: list[np.ndarray], truth: np.ndarray) -> np.ndarray:
    """What each model's scores must count for, to give chances that are borne out."""

    def loss(shares: np.ndarray) -> float:
        return -log_softmax(np.tensordot(shares, scores, 1), axis=1)[np.arange(len(truth)), truth].mean()

    return minimize(loss, [1 / one.std() for one in scores], method="Nelder-Mead").x


def report(title: str, chances: np.ndarray, truth: np.ndarray, folders: np.ndarray) -> None:
    right, sure = chances.argmax(axis=1) == truth, chances.max(axis=1) >= SURE
    for folder, count in Counter(folders).items():
        on = folders == folder
        print(
            f"{title}, {count} in {folder}: {right[on].mean():.1%} right, {(right & sure)[on].mean():.1%} right and "
            f"sure, {(~right & sure)[on].mean():.1%} wrong and sure"
        )


def fit(task: str, embedder: str, embed: Embed) -> tuple[Classifier, np.ndarray]:
    """Also each example's chances from a fit that did not see it."""
    texts, labels, folders = zip(*examples(task), strict=True)
    names, truth = np.unique(labels, return_inverse=True)
    vectorizer = DictVectorizer()
    spelt, meant = vectorizer.fit_transform(map(features, texts)), embed([ends(text) for text in texts])
    spelt.indices, spelt.indptr = spelt.indices.astype(np.int32), spelt.indptr.astype(np.int32)

    spelling, meaning = np.zeros((2, len(texts), len(names)))
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(spelt, truth):
        weights, bias = by_spelling(spelt[train], truth[train], MOST_WEIGHTS[task])
        spelling[test] = spelt[test] @ weights.T + bias
        weights, bias = by_meaning(meant[train], truth[train])
        meaning[test] = meant[test] @ weights.T + bias
    (alone,), (beside, share) = blend([spelling], truth), blend([spelling, meaning], truth)
    unseen = softmax(beside * spelling + share * meaning, axis=1)
    report(f"{task}, no embedder", softmax(alone * spelling, axis=1), truth, np.array(folders))
    report(f"{task}, {embedder}", unseen, truth, np.array(folders))

    weights, bias = by_meaning(meant, truth)
    stored = [np.round(share * part.astype(float), 2).tolist() for part in (weights, bias)]
    meanings = {embedder: Meaning(*stored, round(float(beside), 4))}
    weights, bias = by_spelling(spelt, truth, MOST_WEIGHTS[task])
    kept = {
        str(name): {vectorizer.feature_names_[at]: int(row[at]) for at in np.flatnonzero(row)}
        for name, row in zip(names, weights, strict=True)
    }
    return Classifier(kept, bias.round(1).tolist(), round(float(alone), 4), meanings), unseen


def save(fits: dict[str, Classifier]) -> None:
    before = msgspec.json.decode(FITTED.read_bytes(), type=dict[str, Classifier]) if FITTED.exists() else {}
    for task, old in before.items():
        if old.weights == fits[task].weights:  # Otherwise the examples have changed, and the other fits are stale.
            fits[task].meanings.update(old.meanings | fits[task].meanings)
    FITTED.write_bytes(msgspec.json.encode(fits) + b"\n")


def main() -> None:
    from engine.processes.offline import go_offline
    from engine.processes.runtimes import Runtimes
    from models.store.installed import ModelStore

    go_offline()
    runtimes = Runtimes(ModelStore())
    try:
        embedder = runtimes.store.chosen("embedder").name
        save({task: fit(task, embedder, runtimes.embed_sentences)[0] for task in MOST_WEIGHTS})
    finally:
        runtimes.close()


if __name__ == "__main__":
    main()
