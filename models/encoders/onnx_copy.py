"""Runs the ONNX copy of a small model on the CPU, without importing torch."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from models.hardware import describe
from models.model import ONNX, Model

GRAPH = "model.onnx"


def load_tokenizer(model: Model) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(model.tokenizer))
    tokenizer.encode_special_tokens = True  # "[SEP]" in a document is text.
    tokenizer.enable_truncation(model.max_tokens)
    return tokenizer


def tokenize(tokenizer: Tokenizer, given: str | tuple[str, str]) -> dict[str, np.ndarray]:
    tokens = tokenizer.encode(given) if isinstance(given, str) else tokenizer.encode(*given)
    return {"input_ids": np.array([tokens.ids], np.int64), "token_type_ids": np.array([tokens.type_ids], np.int64)}


def graph_path(model: Model) -> Path:
    return model.folder / ONNX / GRAPH


class OnnxNetwork:
    """Each input runs alone, on one core, with as many at once as there are cores.

    Nothing is padded and no thread waits for another. Above all, int8 takes its scale from the whole batch, so in a
    batch a text's score would depend on its neighbours.
    """

    def __init__(self, model: Model, tokenizer: Tokenizer) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for every length of input.
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(str(graph_path(model)), options, ["CPUExecutionProvider"])
        self._names = [given.name for given in self._session.get_inputs()]
        self._tokenizer = tokenizer
        self._threads = ThreadPoolExecutor(describe().cores)

    def run(self, inputs: Sequence[str | tuple[str, str]]) -> list[np.ndarray]:
        # Longest first, so that the cores finish together.
        unique = sorted(set(inputs), key=lambda given: -len("".join(given)))
        outputs = dict(zip(unique, self._threads.map(self._run_one, unique), strict=True))
        return [outputs[given] for given in inputs]

    def _run_one(self, given: str | tuple[str, str]) -> np.ndarray:
        tokens = tokenize(self._tokenizer, given)
        return self._session.run(None, {name: tokens[name] for name in self._names})[0][0].copy()
