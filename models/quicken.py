"""Gives a small model the quickest ONNX copy that still behaves like the original."""

import dataclasses
import logging
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer

from models.model import QUICK, Model
from models.probes import agree, probes
from models.quick import QuickNetwork, graph_path, load_tokenizer
from models.reference import ReferenceNetwork
from models.trouble import Trouble

_WEIGHTS = "weights.bin"
_log = logging.getLogger(__name__)


def quicken(model: Model) -> Model:
    """Write the copy beside the original. Returns the model with its runtime and limits filled in."""
    try:
        reference = ReferenceNetwork(model)
        expected = reference.run(probes(model.role))
        tokenizer = Tokenizer.from_str(reference.tokenizer.backend_tokenizer.to_str())
    except Exception as error:  # The libraries raise every kind for a folder they cannot use.
        reason = str(error).strip().partition("\n")[0][:200]
        raise Trouble(f"{model.name} cannot be loaded ({reason}). Copy or download the model again.") from error
    if model.role.endswith("reranker") and expected[0].shape != (1,):
        raise Trouble(f"{model.name} sorts texts into classes and gives no single score. Choose a reranker.")
    labels = tuple(label.lower() for _, label in sorted(reference.config.id2label.items()))
    prompts = getattr(reference.module, "prompts", None) or {}
    model = dataclasses.replace(
        model,
        max_tokens=reference.max_tokens,
        dimensions=len(expected[0]) if model.role == "embedder" else 0,
        labels=labels if model.role == "entailer" else (),
        question_prefix=model.question_prefix or prompts.get("query") or "",
        passage_prefix=model.passage_prefix or prompts.get("document") or prompts.get("passage") or "",
    )
    (model.folder / QUICK).mkdir()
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
                (model.folder / QUICK / _WEIGHTS).chmod(graph_path(model).stat().st_mode)
                if agree(model.role, expected, QuickNetwork(model, tokenizer).run(probes(model.role))):
                    return dataclasses.replace(model, runtime=runtime)
    except OSError:
        raise
    except Exception:  # Not every architecture can be traced; the original still runs.
        _log.info("No ONNX copy of %s", model.name, exc_info=True)
    _discard_graph(model)
    return dataclasses.replace(model, runtime="torch")


def _discard_graph(model: Model) -> None:
    graph_path(model).unlink(missing_ok=True)
    (model.folder / QUICK / _WEIGHTS).unlink(missing_ok=True)


def _candidates(
    reference: ReferenceNetwork, model: Model, tokenizer: Tokenizer, scratch: Path
) -> Iterator[tuple[Literal["int8", "fp32"], onnx.ModelProto]]:
    exact, small = scratch / "fp32.onnx", scratch / "int8.onnx"
    _export(reference, model, tokenizer, exact)
    for spared in ([], _narrowing_layers(onnx.load(exact))):
        logging.disable(logging.WARNING)  # The quantizer gives advice through the root logger.
        try:
            # Seven-bit weights, because without VNNI the sum of two eight-bit products can saturate.
            quantize_dynamic(
                exact, small, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8,
                nodes_to_exclude=spared,
            )  # fmt: skip
        finally:
            logging.disable(logging.NOTSET)
        yield "int8", onnx.load(small)
    yield "fp32", onnx.load(exact)


def _narrowing_layers(graph: onnx.ModelProto) -> list[str]:
    """The second half of each feed-forward block, whose inputs have outliers that eight bits cannot span."""
    narrowing = {w.name for w in graph.graph.initializer if len(w.dims) == 2 and w.dims[0] > w.dims[1]}
    return [node.name for node in graph.graph.node if node.op_type == "MatMul" and node.input[1] in narrowing]


class _HalfTable(torch.nn.Module):
    """The table of word vectors is most of a small model's size, and loses nothing in 16 bits."""

    def __init__(self, table: torch.nn.Embedding) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(table.weight.half(), requires_grad=False)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.embedding(ids, self.weight).float()


class _OneInput(torch.nn.Module):
    def __init__(self, reference: ReferenceNetwork) -> None:
        super().__init__()
        self.module = reference.module
        self._forward = reference.forward

    def forward(self, input_ids: torch.Tensor, token_type_ids: torch.Tensor | None = None) -> torch.Tensor:
        tokens = {"input_ids": input_ids}  # One input has no padding, so it needs no mask.
        if token_type_ids is not None:
            tokens["token_type_ids"] = token_type_ids
        return self._forward(tokens)


def _export(reference: ReferenceNetwork, model: Model, tokenizer: Tokenizer, out: Path) -> None:
    inner = getattr(reference.module, "transformers_model", reference.module)
    inner.set_input_embeddings(_HalfTable(inner.get_input_embeddings()))
    inner.set_attn_implementation("eager")
    tokens = tokenizer.encode("A question?", "And a text that is a little longer.")
    example = {"input_ids": torch.tensor([tokens.ids])}
    if "token_type_ids" in reference.tokenizer.model_input_names and model.role != "embedder":
        example["token_type_ids"] = torch.tensor([tokens.type_ids])
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _OneInput(reference).eval(),
            tuple(example.values()),
            out,
            input_names=list(example),
            output_names=["output"],
            dynamic_axes={name: {1: "tokens"} for name in example},
            opset_version=17,
            dynamo=False,
        )
