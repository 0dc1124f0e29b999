"""Fits a decision to labelled examples, and says how well the fit carries to documents that it has not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from engine.evidence.decisions import FITS, Fit, fits

_FOLDS = 5
_PENALTY = 2.0  # On standardised weights. With a few hundred examples it keeps a rare signal from taking over.


@dataclass(frozen=True)
class Example:
    signals: Mapping[str, float]
    label: bool
    group: str  # Its document. Examples of one group are never on both sides of a split.


def fit(examples: Sequence[Example]) -> Fit:
    names, values, labels = _arrays(examples)
    scaler, logistic = (step for _, step in _model().fit(values, labels).steps)
    weights = logistic.coef_[0] / scaler.scale_
    rounded = {name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)}
    return Fit(round(float(logistic.intercept_[0] - weights @ scaler.mean_), 4), rounded)


def held_out_chances(examples: Sequence[Example]) -> list[float]:
    """Each example's chance under a fit that saw nothing of its group."""
    _, values, labels = _arrays(examples)
    groups = [example.group for example in examples]
    folds = GroupKFold(min(_FOLDS, len(set(groups))))
    return cross_val_predict(_model(), values, labels, groups=groups, cv=folds, method="predict_proba")[:, 1].tolist()


def report(examples: Sequence[Example]) -> str:
    chances, labels = np.array(held_out_chances(examples)), np.array([example.label for example in examples])
    lines = [f"{len(labels)} examples, {labels.sum()} true; cross-validated by document:"]
    for bar in (0.1, 0.3, 0.5, 0.7, 0.9):
        passed = chances >= bar
        true, false = (passed & labels).sum(), (passed & ~labels).sum()
        lines.append(f"  from {bar}: {true} of {labels.sum()} true and {false} of {(~labels).sum()} false ones pass")
    return "\n".join(lines)


def save(decision: str, models: str, fitted: Fit) -> None:
    fits().setdefault(decision, {})[models] = fitted
    FITS.write_bytes(msgspec.json.format(msgspec.json.encode(dict(sorted(fits().items())))) + b"\n")


def _model() -> Pipeline:
    return make_pipeline(StandardScaler(), LogisticRegression(C=1 / _PENALTY))


def _arrays(examples: Sequence[Example]) -> tuple[list[str], np.ndarray, np.ndarray]:
    names = sorted({name for example in examples for name in example.signals})
    values = [[example.signals.get(name, 0.0) for name in names] for example in examples]
    return names, np.array(values), np.array([example.label for example in examples])
