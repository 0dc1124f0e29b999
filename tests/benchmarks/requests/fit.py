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
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import LinearSVC

from engine.plan.operations import FITTED, NO_EMBEDDER, SURE, Classifier, Fits, ends, features
from engine.records import Operation

EXAMPLES = Path(__file__).with_name("examples")
FOLDS = 5
STEPS = 100  # Weights are stored as whole numbers, so many to the unit.
# The weights that are kept, without an embedder and with one, so that the file stays under 600 KB.
MOST_WEIGHTS = {"operation": (24_000, 44_000), "form": (2_500, 3_500)}

Embed = Callable[[Sequence[str]], np.ndarray]
Example = tuple[str, str, str]  # Its text, label and folder.


def examples(task: str) -> list[Example]:
    files = sorted(EXAMPLES.glob("*/*.txt"))
    rows = [(line, f.stem, f.parent.name) for f in files for line in f.read_text(encoding="utf-8").splitlines()]
    if task == "operation":
        return [row for row in rows if row[1] in get_args(Operation)]
    # A request to reword says how to word an answer too, so it is an example of neither.
    return [(text, "form" if name == "form" else "matter", folder) for text, name, folder in rows if name != "reword"]


def weighed(spelt, meant: np.ndarray, truth: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """A row of weights for each label, those of the spelling first, and the labels' biases."""
    inputs = sparse.hstack([spelt, meant], format="csr")
    inputs.indices, inputs.indptr = inputs.indices.astype(np.int32), inputs.indptr.astype(np.int32)
    model = LinearSVC(C=0.5, dual=True, tol=0.05, random_state=0).fit(inputs, truth)
    weights = np.column_stack([model.coef_, model.intercept_])
    if len(weights) == 1:  # Of two labels, scikit-learn scores only the second.
        weights = np.vstack([0 * weights, weights])
    spelling = weights[:, : spelt.shape[1]]
    worth = np.abs(spelling) * spelt.getnnz(axis=0) ** 0.25
    spelling[worth < np.sort(worth, axis=None)[-most]] = 0
    weights = np.round(weights * STEPS).astype(int)
    return weights[:, :-1], weights[:, -1]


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
    vectorizer, most = DictVectorizer(), MOST_WEIGHTS[task][embedder != NO_EMBEDDER]
    spelt = vectorizer.fit_transform(map(features, texts))
    meant = np.zeros((len(texts), 0)) if embedder == NO_EMBEDDER else embed([ends(text) for text in texts])

    scores = np.zeros((len(texts), len(names)))
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(spelt, truth):
        weights, bias = weighed(spelt[train], meant[train], truth[train], most)
        scores[test] = sparse.hstack([spelt[test], meant[test]]) @ weights.T + bias
    scale = minimize_scalar(lambda one: log_loss(truth, softmax(one * scores, axis=1)), bounds=(0, 20 / STEPS)).x
    unseen = softmax(scale * scores, axis=1)
    report(f"{task}, {embedder or 'no embedder'}", unseen, truth, np.array(folders))

    weights, bias = weighed(spelt, meant, truth, most)
    spelling, meaning = np.hsplit(weights, [spelt.shape[1]])
    found = vectorizer.get_feature_names_out()
    kept = {
        str(name): {int(weight): " ".join(found[row == weight]) for weight in np.unique(row) if weight}
        for name, row in zip(names, spelling, strict=True)
    }
    return Classifier(kept, meaning.tolist(), bias.tolist(), round(float(scale), 4)), unseen


def save(fits: Fits) -> None:
    before = msgspec.json.decode(FITTED.read_bytes(), type=Fits) if FITTED.exists() else {}
    for task, old in before.items():
        if old[NO_EMBEDDER] == fits[task][NO_EMBEDDER]:  # Otherwise the examples have changed, and the rest are stale.
            fits[task] = old | fits[task]
    FITTED.write_bytes(msgspec.json.encode(fits) + b"\n")


def main() -> None:
    from engine.processes.offline import go_offline
    from engine.processes.runtimes import Runtimes
    from models.store.installed import ModelStore

    go_offline()
    runtimes = Runtimes(ModelStore())
    try:
        names = (NO_EMBEDDER, runtimes.store.chosen("embedder").name)
        save({task: {name: fit(task, name, runtimes.embed_sentences)[0] for name in names} for task in MOST_WEIGHTS})
    finally:
        runtimes.close()


if __name__ == "__main__":
    main()
