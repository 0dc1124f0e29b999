"""Makes a graph multiply in eight bits."""

import logging
from collections import defaultdict
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

# How much of a loud channel's size moves into the weights. The default embedder's worst cosine to the original, on
# pages of reports: 0.981 with none, 0.994 with 0.5, 0.996 with 0.8; the extra step costs 3% of the time.
_SHIFT = 0.8
_QUIET = 0.9  # The share of channels left alone, since a few short samples say little about them.

Samples = list[dict[str, np.ndarray]]


def quantize(exact: Path, samples: Samples, spare_narrowing: bool) -> onnx.ModelProto:
    """`spare_narrowing` keeps the second half of each feed-forward block, the touchiest part, in full precision."""
    graph, out = onnx.load(exact), exact.with_name("int8.onnx")
    weights = {weight.name: weight for weight in graph.graph.initializer if len(weight.dims) == 2}
    layers = [node for node in graph.graph.node if node.op_type == "MatMul" and node.input[1] in weights]
    if spare_narrowing:
        layers = [node for node in layers if weights[node.input[1]].dims[0] <= weights[node.input[1]].dims[1]]
    _smooth(graph, layers, samples)
    onnx.save(graph, out)
    logging.disable(logging.WARNING)  # The quantizer gives advice through the root logger.
    try:
        quantize_dynamic(
            out,
            out,
            ["MatMul"],
            nodes_to_quantize=[node.name for node in layers],
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,  # Seven-bit weights: without VNNI, the sum of two eight-bit products can saturate.
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    finally:
        logging.disable(logging.NOTSET)
    return onnx.load(out)


def _smooth(graph: onnx.ModelProto, layers: list[onnx.NodeProto], samples: Samples) -> None:
    """A few channels are far louder than the rest, and would leave them only a step or two of the 256.

    Turn those down before each multiplication and their weights up to match, which leaves the product as it was.
    """
    readers = defaultdict(list)
    for node in layers:
        readers[node.input[0]].append(node)
    weights = {weight.name: weight for weight in graph.graph.initializer}
    for name, peaks in _peaks(graph, list(readers), samples).items():
        scale = np.maximum(peaks, max(np.quantile(peaks, _QUIET), 1e-6)).astype(np.float32) ** _SHIFT
        graph.graph.initializer.append(numpy_helper.from_array(1 / scale, f"{name}/turn_down"))
        place = [node.name for node in graph.graph.node].index(readers[name][0].name)
        for node in readers[name]:
            louder = numpy_helper.to_array(weights[node.input[1]]) * scale[:, None]
            weights[node.input[1]].CopyFrom(numpy_helper.from_array(louder, node.input[1]))
            node.input[0] = f"{name}/even"
        graph.graph.node.insert(place, helper.make_node("Mul", [name, f"{name}/turn_down"], [f"{name}/even"]))


def _peaks(graph: onnx.ModelProto, names: list[str], samples: Samples) -> dict[str, np.ndarray]:
    """The largest size that each channel of the named values reaches on the samples."""
    graph.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(graph.SerializeToString(), options, ["CPUExecutionProvider"])
    del graph.graph.output[-len(names) :]
    peaks: dict[str, np.ndarray] = {}
    for sample in samples:
        values = session.run(names, {given.name: sample[given.name] for given in session.get_inputs()})
        for name, value in zip(names, values, strict=True):
            peaks[name] = np.maximum(peaks.get(name, 0), np.abs(value).reshape(-1, value.shape[-1]).max(axis=0))
    return peaks
