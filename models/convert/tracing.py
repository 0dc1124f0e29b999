"""Records a small model as an ONNX graph for one unpadded input, leaving out work that changes no result."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
import torch
import transformers
from onnx import external_data_helper, numpy_helper
from tokenizers import Tokenizer

from models.encoders.onnx_copy import tokenize
from models.encoders.reference import ReferenceNetwork
from models.model import Model

_PLAIN_ATTENTION = ("bert", "roberta", "xlm-roberta")  # Every token sees every other, with nothing added.
_READ_FIRST_TOKEN = (*_PLAIN_ATTENTION, "deberta-v2")  # When they classify.


def trace(reference: ReferenceNetwork, model: Model, tokenizer: Tokenizer, out: Path) -> None:
    """Alters the reference, which is of no use afterwards."""
    network = getattr(reference.module, "transformers_model", reference.module)
    network.set_input_embeddings(_HalfTable(network.get_input_embeddings()))
    transformers.AttentionInterface.register("one_step", _one_step_attention)
    network.set_attn_implementation("one_step" if network.config.model_type in _PLAIN_ATTENTION else "eager")
    if network.config.model_type in _READ_FIRST_TOKEN and type(network).__name__.endswith("SequenceClassification"):
        # Nothing reads the other tokens after the last attention: a seventh of a six-layer model's work.
        after_attention = network.base_model.encoder.layer[-1].attention.output
        after_attention.register_forward_pre_hook(lambda _, states: tuple(state[:, :1] for state in states))
    example = tokenize(tokenizer, ("A question?", "And a text that is a little longer."))
    if "token_type_ids" not in reference.tokenizer.model_input_names:
        del example["token_type_ids"]
    traced, module = out.with_name("traced.onnx"), _OneInput(reference).eval()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            module,
            tuple(map(torch.from_numpy, example.values())),
            traced,
            input_names=list(example),
            output_names=["output"],
            dynamic_axes={name: {1: "tokens"} for name in example},
            opset_version=17,
            dynamo=False,
            # The exporter would hold several copies of the weights in memory.
            export_params=False,
            do_constant_folding=False,
        )
    _attach_weights(traced, module.state_dict())
    module.to("meta")
    # Work out once whatever does not depend on the input. This level holds nothing particular to one processor.
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(out)
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", weights_of(out).name)
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.log_severity_level = 3
    onnxruntime.InferenceSession(str(traced), options, ["CPUExecutionProvider"])
    weights_of(traced).unlink()


def weights_of(graph: Path) -> Path:
    return graph.with_suffix(".bin")


def _attach_weights(path: Path, weights: Mapping[str, torch.Tensor]) -> None:
    """Those inputs of the graph that are weights go, one at a time, to a file beside it."""
    model = onnx.load(path)
    for given in [one for one in model.graph.input if one.name in weights]:
        tensor = numpy_helper.from_array(weights[given.name].numpy(), given.name)
        external_data_helper.set_external_data(tensor, weights_of(path).name)
        external_data_helper.save_external_data(tensor, str(path.parent))
        tensor.ClearField("raw_data")
        model.graph.initializer.append(tensor)
        model.graph.input.remove(given)
    onnx.save(model, path)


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


class _HalfTable(torch.nn.Module):
    """The table of word vectors is most of a small model's size, and 16 bits are plenty for it."""

    def __init__(self, table: torch.nn.Embedding) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(table.weight.half(), requires_grad=False)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.embedding(ids, self.weight).float()


class _Attention(torch.autograd.Function):
    """Traced as onnxruntime's fused operator, which its own optimizer fails to recognise in these graphs."""

    @staticmethod
    def forward(_: Any, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, heads: int) -> torch.Tensor:
        query, key, value = (part.unflatten(2, (heads, -1)).transpose(1, 2) for part in (query, key, value))
        return torch.nn.functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        return graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads).setType(query.type())


def _one_step_attention(layer: Any, *parts: torch.Tensor, **_: object) -> tuple[torch.Tensor, None]:
    query, key, value = (part.transpose(1, 2).reshape(1, -1, layer.all_head_size) for part in parts[:3])
    return _Attention.apply(query, key, value, layer.num_attention_heads), None
