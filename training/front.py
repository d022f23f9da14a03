"""Speeds up what a quantised detector does before its first convolution, with the same results.

Colour and depth features are joined in 8 bits and not in floating point, and a frame without depth
skips the depth features.
"""

import numpy as np
import onnx
from onnx import helper, numpy_helper

DEPTH_CHANNELS = 5


def _leading_to(graph: onnx.GraphProto, names: list[str]) -> list[onnx.NodeProto]:
    """The nodes from which these values are computed, in their order."""
    wanted = set(names)
    nodes = []
    for node in reversed(graph.node):
        if wanted.intersection(node.output):
            wanted.update(node.input)
            nodes.append(node)
    return nodes[::-1]


def _branch(name: str, nodes: list[onnx.NodeProto]) -> onnx.GraphProto:
    output = helper.make_tensor_value_info(nodes[-1].output[0], onnx.TensorProto.UINT8, None)
    return helper.make_graph(nodes, name, [], [output])


def quicken(graph: onnx.GraphProto) -> None:
    """Replaces all that leads up to the first layer's 8-bit input."""
    join = next(n for n in graph.node if n.op_type == "Concat" and "Div" in n.input[0])
    quantise = next(node for node in graph.node if join.output[0] in node.input)
    *centring, divide = _leading_to(graph, [join.input[0]])
    steps = quantise.input[1:]
    values = {item.name: numpy_helper.to_array(item) for item in graph.initializer}
    constants = {
        "color_step": np.array(values[steps[0]] * values[divide.input[1]]),
        "no_depth": np.array(0, np.float32),
        "depth_channels": np.array([0, 0, 0, 0, 0, DEPTH_CHANNELS, 0, 0], np.int64),
    }
    graph.initializer.extend(numpy_helper.from_array(v, name) for name, v in constants.items())
    graph.initializer.remove(next(i for i in graph.initializer if i.name == divide.input[1]))
    node = helper.make_node
    features = join.input[1:]
    with_depth = [
        *_leading_to(graph, features),
        *(node("QuantizeLinear", [name, *steps], [f"{name}_8"]) for name in sorted(set(features))),
        node("Concat", ["color_8", *(f"{name}_8" for name in features)], ["joined"], axis=1),
    ]
    without_depth = [node("Pad", ["color_8", "depth_channels", steps[1]], ["padded"])]
    front = [
        *centring,
        node("QuantizeLinear", [divide.input[0], "color_step", steps[1]], ["color_8"]),
        node("ReduceMax", ["depth"], ["farthest"], keepdims=0),
        node("Greater", ["farthest", "no_depth"], ["has_depth"]),
        node(
            "If",
            ["has_depth"],
            quantise.output,
            then_branch=_branch("with_depth", with_depth),
            else_branch=_branch("without_depth", without_depth),
        ),
    ]
    replaced = _leading_to(graph, list(quantise.output))
    nodes = front + [each for each in graph.node if each not in replaced]
    del graph.node[:]
    graph.node.extend(nodes)
