import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from models.convert.blocks import quantize_blocks


def test_a_graph_in_blocks_of_eight_bits_is_much_smaller_and_gives_nearly_the_same(tmp_path):
    chance = np.random.default_rng(0)
    weight, given = chance.normal(size=(256, 64)).astype(np.float32), chance.normal(size=(1, 5, 256)).astype(np.float32)
    values = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in "xy"]
    layer, weights = helper.make_node("MatMul", ["x", "w"], ["y"]), [numpy_helper.from_array(weight, "w")]
    graph = helper.make_graph([layer], "layer", values[:1], values[1:], weights)
    exact = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    onnx.save(exact, tmp_path / "exact.onnx", save_as_external_data=True)

    copy = quantize_blocks(tmp_path / "exact.onnx").SerializeToString()

    (found,), expected = onnxruntime.InferenceSession(copy).run(None, {"x": given}), given @ weight
    assert len(copy) < weight.nbytes / 3 and np.abs(found - expected).mean() < 0.02 * np.abs(expected).mean()
