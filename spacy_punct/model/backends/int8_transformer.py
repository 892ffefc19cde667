"""A transformer's graph, with its weights inside and its large products in int8.

The fastest kernel takes one scale for its whole input, so the graph must be given one window at a
time: then no text affects another. One scale would also crush all but a transformer's few huge
activations. So the channels that hold those are scaled down, and their weights up to match
(SmoothQuant, Xiao et al. 2023), and each piece's vector is divided by its largest value.
"""

from collections.abc import Iterator

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, helper, numpy_helper

from ...nn.layout import CASE_SLOTS
from ...nn.network import PunctNetwork
from .backend import Batch
from .graphs import trace_network
from .onnx_backend import open_session

_DOMAIN = "com.microsoft"
# Smaller products take little time, and the output layers among them are the most sensitive.
_MIN_WIDTH = 256
_LAST_AXIS = "int8:last"
_TINY = 1e-9


def trace_int8_graph(network: PunctNetwork, n_pieces: int, window: int) -> bytes:
    """`n_pieces` is the size of the vocabulary."""
    model = trace_network(network, with_weights=True)
    graph = model.graph
    weights = {
        t.name: t for t in graph.initializer if len(t.dims) == 2 and min(t.dims) >= _MIN_WIDTH
    }
    products = {
        n.output[0]: n for n in graph.node if n.op_type == "MatMul" and n.input[1] in weights
    }
    inputs = list(dict.fromkeys(node.input[0] for node in products.values()))
    peaks = _measure_peaks(model, inputs, _probe(n_pieces, window, network.n_features))
    # A feed-forward layer's wide activations peak in other channels for every text.
    divisors = {
        name: np.sqrt(np.maximum(peak, np.median(peak) + _TINY))
        for name, peak in peaks.items()
        if len(peak) <= network.encoder.width
    }
    constants = {_LAST_AXIS: np.array([-1])}
    constants |= {f"{name}:factors": 1 / divisor for name, divisor in divisors.items()}
    nodes: list[NodeProto] = []
    for node in graph.node:
        if node.output[0] not in products:
            nodes.append(NodeProto.FromString(node.SerializeToString()))
            continue
        source, target = node.input[0], node.output[0]
        if peaks.pop(source, None) is not None:
            nodes += _level(source, is_smoothed=source in divisors)
        weight = numpy_helper.to_array(weights[node.input[1]])
        if source in divisors:
            weight = weight * divisors[source][:, None]
        steps = np.maximum(np.abs(weight).max(axis=0), _TINY) / 127
        own = {
            f"{target}:values": np.rint(weight / steps).astype(np.int8),
            f"{target}:steps": steps,
        }
        constants |= own
        nodes += [
            helper.make_node(
                "DynamicQuantizeMatMul",
                [f"{source}:level", *own],
                [f"{target}:raw"],
                domain=_DOMAIN,
            ),
            helper.make_node("Mul", [f"{target}:raw", f"{source}:largest"], [target]),
        ]
    constants["int8:tiny"] = np.array(_TINY, dtype=np.float32)
    del graph.node[:]
    graph.node.extend(nodes)
    graph.initializer.extend(map(numpy_helper.from_array, constants.values(), constants))
    used = {name for node in nodes for name in node.input}
    for place in reversed(range(len(graph.initializer))):
        if graph.initializer[place].name not in used:
            del graph.initializer[place]
    model.opset_import.append(helper.make_opsetid(_DOMAIN, 1))
    return model.SerializeToString()


def _level(name: str, *, is_smoothed: bool) -> Iterator[NodeProto]:
    """The nodes that give `name:level`, and `name:largest`, which each row was divided by."""
    smooth = f"{name}:smooth" if is_smoothed else name
    if is_smoothed:
        yield helper.make_node("Mul", [name, f"{name}:factors"], [smooth])
    yield helper.make_node("Abs", [smooth], [f"{name}:size"])
    yield helper.make_node("ReduceMax", [f"{name}:size", _LAST_AXIS], [f"{name}:peak"])
    yield helper.make_node("Add", [f"{name}:peak", "int8:tiny"], [f"{name}:largest"])
    yield helper.make_node("Div", [smooth, f"{name}:largest"], [f"{name}:level"])


def _probe(n_pieces: int, window: int, n_features: int) -> Batch:
    """Random common pieces. The channels that peak are the same for any input."""
    ids = np.random.default_rng(0).integers(min(n_pieces, 5000), size=(2, window))
    return Batch(ids, np.zeros((*ids.shape, n_features + CASE_SLOTS), np.float32), ids >= 0)


def _measure_peaks(model: onnx.ModelProto, names: list[str], batch: Batch) -> dict[str, NDArray]:
    """The largest size that each channel of these tensors takes."""
    if not names:
        return {}
    outputs = model.graph.output
    outputs.extend(onnx.ValueInfoProto(name=name) for name in names)
    values = open_session(model.SerializeToString(), {}).run(names, batch._asdict())
    del outputs[-len(names) :]
    return {name: np.abs(value).max(axis=(0, 1)) for name, value in zip(names, values, strict=True)}
