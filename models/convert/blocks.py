"""Makes a graph multiply in eight bits with a scale for each short block, which is slower than one scale but truer."""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.external_data_helper import load_external_data_for_model

_BLOCK, _DOMAIN = 32, "com.microsoft"
_IN_EIGHT_BITS = 4  # onnxruntime's "accuracy level" at which the inputs are rounded too, block by block.


def quantize_blocks(exact: Path) -> onnx.ModelProto:
    """One layer is in memory at a time, so the largest model fits."""
    graph = onnx.load(exact, load_external_data=False)
    weights = {one.name: one for one in graph.graph.initializer if len(one.dims) == 2 and not one.dims[0] % _BLOCK}
    others = {name for node in graph.graph.node for name in node.input[:: 2 if node.op_type == "MatMul" else 1]}
    done = set[str]()
    for node in graph.graph.node:
        if node.op_type != "MatMul" or (name := node.input[1]) not in weights or name in others:
            continue
        if name not in done:
            done.add(name)
            graph.graph.initializer.extend(_rounded(name, numpy_helper.to_array(weights[name], str(exact.parent))))
            weights[name].ClearField("raw_data")
        (rows, columns), inputs = weights[name].dims, [node.input[0], f"{name}/blocks", f"{name}/scales"]
        shape = {"K": rows, "N": columns, "bits": 8, "block_size": _BLOCK, "accuracy_level": _IN_EIGHT_BITS}
        node.CopyFrom(helper.make_node("MatMulNBits", inputs, list(node.output), node.name, domain=_DOMAIN, **shape))
    for name in done:
        graph.graph.initializer.remove(weights[name])
    if all(one.domain != _DOMAIN for one in graph.opset_import):
        graph.opset_import.append(helper.make_opsetid(_DOMAIN, 1))
    load_external_data_for_model(graph, str(exact.parent))
    return graph


def _rounded(name: str, weight: np.ndarray) -> list[onnx.TensorProto]:
    blocks = weight.T.reshape(weight.shape[1], -1, _BLOCK)
    scales = np.maximum(np.abs(blocks).max(axis=2), 1e-12) / np.float32(127)
    rounded = (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8)
    return [numpy_helper.from_array(rounded, f"{name}/blocks"), numpy_helper.from_array(scales, f"{name}/scales")]
