"""Rewrite a graph so that its large products run in int8.

These operators scale activations by their largest value in the whole batch, so a rewritten graph
must be given one window at a time: then no text affects another. The weights are converted by
nodes in the graph, which ONNX Runtime evaluates once, when it loads. How large they may
be depends on the CPU, so that is given to the graph as one more weight.
"""

import numpy as np
import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper

from .graphs import declare_weight
from .onnx_backend import INT8_LIMIT

_DOMAIN = "com.microsoft"
# Smaller products take little time, and the output layers among them are the most sensitive.
_MIN_WEIGHTS = 16_384


def rewrite_int8(data: bytes) -> bytes:
    model = onnx.load_from_string(data)
    graph = model.graph
    large = {
        t.name for t in graph.initializer if len(t.dims) == 2 and np.prod(t.dims) >= _MIN_WEIGHTS
    }
    large |= {n.output[0] for n in graph.node if n.op_type == "Transpose" and n.input[0] in large}
    nodes: list[NodeProto] = []
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in large:
            weight = _quantize(nodes, node.input[1], node.name)
            inputs = [node.input[0], *weight]
            nodes.append(
                helper.make_node("DynamicQuantizeMatMul", inputs, node.output, domain=_DOMAIN)
            )
        elif node.op_type == "LSTM":
            nodes.append(_quantize_lstm(nodes, node))
        else:
            nodes.append(node)
    declare_weight(graph, INT8_LIMIT, (1,))
    constants = {"int8:rows": np.array([-2]), "int8:tiny": np.float32(1e-12)}
    graph.initializer.extend(
        numpy_helper.from_array(np.asarray(v), k) for k, v in constants.items()
    )
    rewritten = [NodeProto.FromString(node.SerializeToString()) for node in nodes]
    del graph.node[:]
    graph.node.extend(rewritten)
    model.opset_import.append(helper.make_opsetid(_DOMAIN, 1))
    return model.SerializeToString()


def _quantize_lstm(nodes: list[NodeProto], node: NodeProto) -> NodeProto:
    matrices, scales = [], []
    for place in (1, 2):
        name = f"{node.name}:{place}"
        nodes.append(helper.make_node("Transpose", [node.input[place]], [name], perm=[0, 2, 1]))
        values, *scale = _quantize(nodes, name, name)
        matrices.append(values)
        scales += scale
    optional = [*node.input[3:], *[""] * (8 - len(node.input))]
    inputs = [node.input[0], *matrices, *optional, *scales]
    lstm = helper.make_node("DynamicQuantizeLSTM", inputs, node.output, domain=_DOMAIN)
    lstm.attribute.extend(node.attribute)
    return lstm


def _quantize(nodes: list[NodeProto], weight: str, prefix: str) -> tuple[str, str, str]:
    """Add the nodes that give a matrix's int8 values, and each column's scale and zero point."""

    def add(op: str, *inputs: str, **attributes: int) -> str:
        output = f"{prefix}:{len(nodes)}"
        nodes.append(helper.make_node(op, inputs, [output], **attributes))  # type: ignore[arg-type]
        return output

    largest = add("Max", add("ReduceMax", add("Abs", weight), "int8:rows"), "int8:tiny")
    step = add("Div", largest, INT8_LIMIT)
    values = add("Cast", add("Round", add("Div", weight, step)), to=TensorProto.INT8)
    scale = add("Squeeze", step, "int8:rows")
    return values, scale, add("Cast", add("Sub", scale, scale), to=TensorProto.INT8)
