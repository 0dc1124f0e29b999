"""Texts on which a converted model must behave like its original, and what counts as alike."""

from collections.abc import Sequence

import numpy as np

from models.model import Model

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
        "Which rooms were repainted?",
        "Minutes, 3 March. Present: the whole committee. Rooms 2B and 4 have been repainted; the hall must wait.",
        "The hall has been repainted.",
    ),
]
_OTHER_LANGUAGES = [
    (
        "Wann wurde die Brücke eröffnet?",
        "Die Brücke über den Fluss wurde nach vier Jahren Bauzeit im März 1932 eröffnet.",
        "Die Brücke wurde 1932 eröffnet.",
    ),
    ("图书馆几点关门？", "图书馆每天早上九点开门，晚上八点关门。", "图书馆晚上八点关门。"),
]
_LONG = " ".join(text for _, text, _ in _CASES[:4]) * 2
_ODD = [_LONG, "invoice", "It's 3.14 — isn't it?\n\n  Café 😀 x=y_2;"]
TEXTS = [*(text for case in _CASES + _OTHER_LANGUAGES for text in case), *_ODD]

MIN_COSINE = 0.99
_MAX_MEAN_LOGIT_ERROR = 0.25  # About a hundredth of their span, which is -11 to 11.
_MAX_PROBABILITY_ERROR = 0.02  # On any one probe, because a verdict hangs on a single probability.


def probes(model: Model) -> Sequence[str | tuple[str, str]]:
    cases = _CASES + _OTHER_LANGUAGES if model.multilingual else _CASES
    if model.role == "embedder":
        return [*(text for case in cases for text in case), *_ODD]
    # Each case with its own text and with the next one, and the first two with a long one.
    texts = [(case, given[1]) for i, case in enumerate(cases) for given in (case, cases[(i + 1) % len(cases)])]
    texts += [(case, _LONG) for case in cases[:2]]
    return [(text, case[2]) if model.job == "entailer" else (case[0], text) for case, text in texts]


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
        return bool(np.abs(softmax(np.array(expected)) - softmax(np.array(found))).max() <= _MAX_PROBABILITY_ERROR)
    return bool(np.abs(np.concatenate(expected) - np.concatenate(found)).mean() <= _MAX_MEAN_LOGIT_ERROR)
