"""Gives a small model the quickest ONNX copy that still behaves like the original."""

import dataclasses
import logging
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import onnx
from tokenizers import Tokenizer

from models.convert.blocks import quantize_blocks
from models.convert.int8 import quantize
from models.convert.tracing import trace, weights_of
from models.encoders.onnx_copy import OnnxNetwork, graph_path, load_tokenizer, tokenize
from models.encoders.probes import agree, probes
from models.encoders.reference import ReferenceNetwork
from models.model import ONNX, Model
from models.trouble import Trouble, first_line

_WEIGHTS = "weights.bin"
_LARGEST_QUANTIZED = 1_000_000_000  # Bytes.
_log = logging.getLogger(__name__)


def add_onnx_copy(model: Model) -> Model:
    """Write the copy beside the original. Returns the model with its runtime and limits filled in."""
    try:
        reference = ReferenceNetwork(model)
        expected = reference.run(probes(model))
        tokenizer = Tokenizer.from_str(reference.tokenizer.backend_tokenizer.to_str())
    except Exception as error:  # The libraries raise every kind for a folder they cannot use.
        reason = first_line(error)
        raise Trouble(f"{model.name} cannot be loaded ({reason}). Copy or download the model again.") from error
    if model.job == "reranker" and expected[0].shape != (1,):
        raise Trouble(f"{model.name} sorts texts into classes and gives no single score. Choose a reranker.")
    labels = tuple(label.lower() for _, label in sorted(reference.config.id2label.items()))
    prompts = getattr(reference.module, "prompts", None) or {}
    model = dataclasses.replace(
        model,
        max_tokens=reference.max_tokens,
        dimensions=len(expected[0]) if model.role == "embedder" else 0,
        labels=labels if model.job == "entailer" else (),
        question_prefix=model.question_prefix or prompts.get("query") or "",
        passage_prefix=model.passage_prefix or prompts.get("document") or prompts.get("passage") or "",
    )
    (model.folder / ONNX).mkdir()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(model.tokenizer), pretty=False)
    tokenizer = load_tokenizer(model)
    try:
        with tempfile.TemporaryDirectory(dir=model.folder.parent) as scratch:
            for runtime, graph in _candidates(reference, model, tokenizer, Path(scratch)):
                _discard_graph(model)
                # Apart from the graph, so that they are mapped: only the rows of words that occur are ever read.
                onnx.save(graph, graph_path(model), save_as_external_data=True, location=_WEIGHTS)
                (model.folder / ONNX / _WEIGHTS).chmod(graph_path(model).stat().st_mode)
                if agree(model.job, expected, OnnxNetwork(model, tokenizer).run(probes(model))):
                    return dataclasses.replace(model, runtime=runtime)
    except OSError:
        raise
    except Exception:  # Not every architecture can be traced; the original still runs.
        _log.info("No ONNX copy of %s", model.name, exc_info=True)
    _discard_graph(model)
    return dataclasses.replace(model, runtime="torch")


def _discard_graph(model: Model) -> None:
    graph_path(model).unlink(missing_ok=True)
    (model.folder / ONNX / _WEIGHTS).unlink(missing_ok=True)


def _candidates(
    reference: ReferenceNetwork, model: Model, tokenizer: Tokenizer, scratch: Path
) -> Iterator[tuple[Literal["int8", "fp32"], onnx.ModelProto]]:
    exact = scratch / "fp32.onnx"
    trace(reference, model, tokenizer, exact)
    # Every third probe, so that the copy is also judged on texts that it was not tuned to.
    samples = [tokenize(tokenizer, probe) for probe in probes(model)[::3]]
    if weights_of(exact).stat().st_size < _LARGEST_QUANTIZED:
        yield from (("int8", quantize(exact, samples, spare_narrowing)) for spare_narrowing in (False, True))
    else:  # That holds about six copies in memory, which for a large model is more than a laptop has.
        yield "int8", quantize_blocks(exact)
    yield "fp32", onnx.load(exact)
