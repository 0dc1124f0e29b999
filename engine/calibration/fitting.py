"""Fits a decision to labelled examples, and says how well the fit carries to documents that it has not seen."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from engine.calibration.decisions import FITS, Fit, fits

_FOLDS = 5
_PENALTY = 2.0  # On standardised weights. With a few hundred examples it keeps a rare signal from taking over.
_NEWTON_STEPS = 25


@dataclass(frozen=True)
class Example:
    signals: Mapping[str, float]
    label: bool
    group: str  # Its document. Examples of one group are never on both sides of a split.


def fit(examples: Sequence[Example]) -> Fit:
    names = sorted({name for example in examples for name in example.signals})
    values = np.array([[example.signals.get(name, 0.0) for name in names] for example in examples], dtype=float)
    labels = np.array([example.label for example in examples], dtype=float)
    mean, spread = values.mean(axis=0), np.maximum(values.std(axis=0), 1e-6)
    rows = np.column_stack([np.ones(len(values)), (values - mean) / spread])
    penalty, weights = np.diag([0.01, *[_PENALTY] * len(names)]), np.zeros(len(names) + 1)
    for _ in range(_NEWTON_STEPS):
        chances = _sigmoid(rows @ weights)
        curvature = (rows.T * (chances * (1 - chances))) @ rows + penalty
        weights -= np.linalg.solve(curvature, rows.T @ (chances - labels) + penalty @ weights)
    plain = weights[1:] / spread
    rounded = {name: round(float(weight), 4) for name, weight in zip(names, plain, strict=True)}
    return Fit(round(float(weights[0] - plain @ mean), 4), rounded)


def held_out_chances(examples: Sequence[Example]) -> list[float]:
    """Each example's chance under a fit that saw nothing of its group."""
    folds = [zlib.crc32(example.group.encode()) % _FOLDS for example in examples]
    rest = {fold: [e for e, own in zip(examples, folds, strict=True) if own != fold] for fold in set(folds)}
    fitted = {fold: fit(others) if others else Fit() for fold, others in rest.items()}
    logits = [fitted[fold].logit(example.signals) for example, fold in zip(examples, folds, strict=True)]
    return _sigmoid(np.array(logits)).tolist()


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


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2
