"""Texts on which a converted model must behave like its original, and what counts as alike."""

from collections.abc import Sequence

import numpy as np

# A question, a text that answers it, and a statement that follows from the text or contradicts it.
_CASES = [
    (
        "When must the tenant give notice?",
        "The tenant shall give written notice no later than 90 days before the lease ends, failing which it renews.",
        "Notice has to be in writing.",
    ),
    (
        "How much did the bridge cost?",
        "Item: footbridge; planned 1,250,000; spent 1,418,300; over by 13.5% (see note 4).",
        "The footbridge cost less than planned.",
    ),
    (
        "What dose was given to the second group?",
        "Patients were assigned at random to two groups. The first received a placebo and the second 40 mg daily "
        "for twelve weeks. Blood pressure fell in both groups, but the difference between them was not significant.",
        "One group took a placebo.",
    ),
    ("Who may open the valve?", "WARNING: only a trained fitter may open valve V-12.", "Anyone may open the valve."),
    (
        "Wann wurde die Brücke eröffnet?",
        "Die Brücke über den Fluss wurde nach vier Jahren Bauzeit im März 1932 eröffnet.",
        "Die Brücke wurde 1932 eröffnet.",
    ),
    ("图书馆几点关门？", "图书馆每天早上九点开门，晚上八点关门。", "图书馆晚上八点关门。"),
]
_LONG = " ".join(text for _, text, _ in _CASES[:4]) * 2
TEXTS = [*(text for case in _CASES for text in case), _LONG, "invoice", "It's 3.14 — isn't it?\n\n  Café 😀 x=y_2;"]

MIN_COSINE = 0.99
# Logits span about -11 to 11. These let int8 through where rankings and verdicts stay as they were.
_MAX_MEAN_LOGIT_ERROR = 0.25
_MAX_MEAN_PROBABILITY_ERROR = 0.03


def probes(role: str) -> Sequence[str | tuple[str, str]]:
    if role == "embedder":
        return TEXTS
    # Each with its own text, with the next one, and the first few with a long one.
    others = [*_CASES[1:], _CASES[0]]
    if role == "entailer":
        pairs = [(given[1], case[2]) for case, other in zip(_CASES, others, strict=True) for given in (case, other)]
        return pairs + [(_LONG, statement) for _, _, statement in _CASES[:2]]
    pairs = [(case[0], given[1]) for case, other in zip(_CASES, others, strict=True) for given in (case, other)]
    return pairs + [(question, _LONG) for question, _, _ in _CASES[:2]]


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def agree(role: str, expected: list[np.ndarray], found: list[np.ndarray]) -> bool:
    if [output.shape for output in expected] != [output.shape for output in found]:
        return False
    if role == "embedder":
        return bool((unit(np.array(expected)) * unit(np.array(found))).sum(axis=1).min() >= MIN_COSINE)
    if role == "entailer":
        wanted, got = softmax(np.array(expected)), softmax(np.array(found))
        same_labels = (wanted.argmax(axis=1) == got.argmax(axis=1)).all()
        return bool(same_labels and np.abs(wanted - got).max(axis=1).mean() <= _MAX_MEAN_PROBABILITY_ERROR)
    return bool(np.abs(np.concatenate(expected) - np.concatenate(found)).mean() <= _MAX_MEAN_LOGIT_ERROR)
