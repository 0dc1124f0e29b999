"""What the small models do: embed, rerank, judge entailment and point to answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from models.checksums import require_intact
from models.encoders.probes import softmax, unit
from models.encoders.span import Span
from models.model import ONNX, ORIGINAL, Model
from models.trouble import Trouble, first_line

_CHARACTERS_PER_TOKEN = 20  # Generous: text beyond this is past the model's limit, and is not even tokenized.
_MAX_ANSWER_TOKENS = 30  # As in the extractor's training.
_MAX_QUESTION_CHARACTERS = 400
_WINDOW_OVERLAP = 64  # Tokens; more than the longest answer, so that each lies whole in some window.


class Network(Protocol):
    def run(self, inputs: Sequence[str | tuple[str, str]]) -> list[np.ndarray]: ...


@dataclass(frozen=True)
class _Window:
    text: int
    start: int
    pair: tuple[str, str]


class Encoder:
    def __init__(self, model: Model, device: str = "cpu") -> None:
        from models.encoders.onnx_copy import OnnxNetwork, load_tokenizer

        self.model = model
        require_intact(model, ONNX)
        self._tokenizer = load_tokenizer(model)
        self._network: Network
        if device == "cpu" and model.runtime != "torch":
            self._network = OnnxNetwork(model, self._tokenizer)
        else:
            from models.encoders.reference import ReferenceNetwork

            require_intact(model, ORIGINAL)
            self._network = ReferenceNetwork(model, device)

    def embed(self, texts: Sequence[str], prefix: str) -> np.ndarray:
        vectors = self._network.run([self._clip(prefix + text) for text in texts])
        return unit(np.array(vectors, np.float32).reshape(len(texts), self.model.dimensions))

    def rerank(self, question: str, texts: Sequence[str]) -> list[float]:
        pairs = [(self._clip(question), self._clip(text)) for text in texts]
        return [float(logits.item()) for logits in self._network.run(pairs)]

    def entail(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float, float]]:
        """The probabilities that each premise entails, leaves open and contradicts its hypothesis."""
        entails = np.array([label.startswith("entail") for label in self.model.labels])
        contradicts = np.array([label.startswith("contra") for label in self.model.labels])
        verdicts = []
        for logits in self._network.run([(self._clip(premise), self._clip(claim)) for premise, claim in pairs]):
            chance = softmax(logits)
            yes, open_, no = (float(chance[mask].sum()) for mask in (entails, ~entails & ~contradicts, contradicts))
            verdicts.append((yes, open_, no))
        return verdicts

    def extract(self, question: str, texts: Sequence[str]) -> list[Span]:
        question = self._clip(question)[:_MAX_QUESTION_CHARACTERS]
        windows = [window for index, text in enumerate(texts) for window in self._windows(question, index, text)]
        best = [Span(0, 0, Span.NOTHING)] * len(texts)
        for window, logits in zip(windows, self._network.run([window.pair for window in windows]), strict=True):
            span = self._best_span(window, logits)
            if span and span.margin > best[window.text].margin:
                best[window.text] = span
        return best

    def _windows(self, question: str, index: int, text: str) -> list[_Window]:
        """A text too long for the model is read in overlapping pieces."""
        text, windows, start = _encodable(text), [], 0
        while True:
            rest = self._clip(text[start:])
            tokens = self._tokenizer.encode(question, rest)
            offsets = [offset for offset, part in zip(tokens.offsets, tokens.sequence_ids, strict=True) if part == 1]
            whole = len(tokens) < self.model.max_tokens or len(offsets) <= 2 * _WINDOW_OVERLAP
            windows.append(_Window(index, start, (question, rest if whole else rest[: offsets[-1][1]])))
            if whole:
                return windows
            start += max(1, offsets[-_WINDOW_OVERLAP][0])

    def _best_span(self, window: _Window, logits: np.ndarray) -> Span | None:
        tokens = self._tokenizer.encode(*window.pair)
        inside = np.flatnonzero([part == 1 for part in tokens.sequence_ids])
        if not len(inside):
            return None
        length = inside[None, :] - inside[:, None]
        scores = logits[inside, 0][:, None] + logits[inside, 1][None, :]
        scores[(length < 0) | (length >= _MAX_ANSWER_TOKENS)] = -np.inf
        first, last = np.unravel_index(scores.argmax(), scores.shape)
        start, end = tokens.offsets[inside[first]][0], tokens.offsets[inside[last]][1]
        return Span(window.start + start, window.start + end, float(scores[first, last] - logits[0].sum()))

    def _clip(self, text: str) -> str:
        return _encodable(text[: self.model.max_tokens * _CHARACTERS_PER_TOKEN])


def _encodable(text: str) -> str:
    """Tokenizers refuse a lone surrogate. Its replacement is one character, so offsets hold."""
    return text.encode(errors="replace").decode()


class Encoders:
    """Lives in a worker, and keeps the model last used for each role."""

    def __init__(self, device: str) -> None:
        self._device = device
        self._loaded: dict[str, Encoder] = {}

    def load(self, model: Model) -> None:
        if model.role not in self._loaded or self._loaded[model.role].model != model:
            self._loaded.pop(model.role, None)
            try:
                self._loaded[model.role] = Encoder(model, self._device)
            except Exception as error:  # The libraries raise every kind. No document has been near them yet.
                if isinstance(error, Trouble) or self._device != "cpu":  # After a GPU, the caller tries the CPU.
                    raise
                raise Trouble(
                    f"The model {model.name} could not be started ({first_line(error)}). "
                    "Close other programs to free memory, or remove the model and install it again."
                ) from error

    def run(self, model: Model, method: str, *args: object) -> object:
        self.load(model)
        return getattr(self._loaded[model.role], method)(*args)
