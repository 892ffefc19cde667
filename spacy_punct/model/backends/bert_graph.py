"""Write the graph of `PunctNetwork` on a BERT-like encoder, with its large products in int8.

The fastest kernel takes one scale for its whole input, so the graph is given one window at a time:
then no text affects another. One scale would also crush all but a transformer's few huge
activations. Among the states those are always in the same channels, which are centred and scaled
down, with their weights scaled up to match (SmoothQuant, Xiao et al. 2023). Among a feed-forward
block's units they are not, so there each piece's vector is divided by its largest value.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...nn.layout import CASE_SLOTS, EXTRA_SCALE
from ..bert import BertWeights, Block, Layer
from .graph_writer import GraphWriter
from .onnx_backend import open_session

_INT8_PRODUCT = "com.microsoft.DynamicQuantizeMatMul"
# GELU gives nothing under -0.17, so with this a piece's largest unit is above 0.
_GELU_MARGIN = np.array(0.35, dtype=np.float32)
_LAST_AXIS = np.array([-1])
_TINY = 1e-9


class _Smoothing(NamedTuple):
    """What is taken from each channel of a block's input, and what it is then multiplied by."""

    means: NDArray
    factors: NDArray


def write_graph(
    weights: BertWeights, n_features: int, probe: NDArray, top: int | None
) -> tuple[bytes, dict[str, NDArray]]:
    """The graph and its weights. It takes one window's `embedded` pieces and `features`.

    `probe` is such an embedded window, which shows the channels that peak. `top` is the largest
    int8 weight, and with None the graph computes in float32.
    """
    graph, eps = GraphWriter(), weights.norm_eps
    embedded, features = graph.input("embedded"), graph.input("features")
    general, usual = _split(graph, features, n_features, CASE_SLOTS)
    inject = Layer(*(EXTRA_SCALE * weights.take(f"inject.{part}") for part in ("weight", "bias")))
    states = graph.add("Add", embedded, _linear(graph, general, inject))
    states = graph.add("LayerNormalization", states, *weights.norm, epsilon=eps)
    probe = _try_block(probe, Block(0, [], None, weights.norm), eps, None)
    for block in weights.blocks():
        smoothing = None
        if top:
            block, smoothing = _quantize_block(block, probe[0], top)
            probe = _try_block(probe, block, eps, smoothing)
        states = _block(graph, states, block, eps, smoothing)
    logits = _heads(graph, graph.add("Concat", states, general, axis=-1), usual, weights)
    return graph.to_bytes(logits), graph.weights


def _quantize_block(block: Block, states: NDArray, top: int) -> tuple[Block, _Smoothing | None]:
    if block.out is None:
        return block, None
    means = states.mean(axis=0)
    peaks = np.abs(states - means).max(axis=0)
    divisors = np.sqrt(np.maximum(peaks, np.median(peaks) + _TINY))
    into = [
        _quantize(layer.weight * divisors, layer.bias + np.einsum("oi,i", layer.weight, means), top)
        for layer in block.into
    ]
    out = _quantize(block.out.weight, block.out.bias, top)
    return block._replace(into=into, out=out), _Smoothing(means, 1 / divisors)


def _quantize(weight: NDArray, bias: NDArray, top: int) -> Layer:
    steps = np.maximum(np.abs(weight).max(axis=1), _TINY) / top
    values = np.rint(weight / steps[:, None]).astype(np.int8)
    # Its transpose goes into two graphs, and is now in order for both.
    return Layer(np.asfortranarray(values), bias, steps)


def _try_block(states: NDArray, block: Block, eps: float, smoothing: _Smoothing | None) -> NDArray:
    graph = GraphWriter()
    output = _block(graph, graph.input("states"), block, eps, smoothing)
    session = open_session(graph.to_bytes(output), graph.weights)
    found: NDArray = session.run(None, {"states": states})[0]
    return found


def _block(
    graph: GraphWriter, states: str, block: Block, eps: float, smoothing: _Smoothing | None
) -> str:
    if block.out is not None:
        smooth = states
        if smoothing:
            smooth = graph.add("Mul", graph.add("Sub", states, smoothing.means), smoothing.factors)
        parts = [_linear(graph, smooth, layer) for layer in block.into]
        if block.n_heads:
            mixed = graph.add("com.microsoft.MultiHeadAttention", *parts, num_heads=block.n_heads)
            change = _linear(graph, mixed, block.out)
        else:
            change = _levelled_linear(graph, graph.add("Gelu", *parts), block.out)
        states = graph.add("Add", states, change)
    # On a CPU, the fused SkipLayerNormalization is slower than these two.
    return graph.add("LayerNormalization", states, *block.norm, epsilon=eps)


def _linear(graph: GraphWriter, inputs: str, layer: Layer) -> str:
    if layer.steps is None:
        return graph.add("Add", graph.add("MatMul", inputs, layer.weight.T), layer.bias)
    return graph.add(_INT8_PRODUCT, inputs, layer.weight.T, layer.steps, "", layer.bias)


def _levelled_linear(graph: GraphWriter, units: str, layer: Layer) -> str:
    if layer.steps is None:
        return _linear(graph, units, layer)
    largest = graph.add("Add", graph.add("ReduceMax", units, _LAST_AXIS), _GELU_MARGIN)
    level = graph.add("Div", units, largest)
    product = graph.add(_INT8_PRODUCT, level, layer.weight.T, layer.steps)
    return graph.add("Add", graph.add("Mul", product, largest), layer.bias)


def _heads(graph: GraphWriter, states: str, usual: str, weights: BertWeights) -> str:
    def linear(name: str, *inputs: str) -> str:
        joined = graph.add("Concat", *inputs, axis=-1) if len(inputs) > 1 else inputs[0]
        return _linear(graph, joined, weights.take_layer(name))

    def with_rows(values: str) -> str:
        return graph.add("Unsqueeze", values, np.array([2]))

    def given_each(head: str, *inputs: str) -> str:
        """A head's output for each value of the label before it."""
        hidden = with_rows(linear(f"{head}_hidden", *inputs))
        hidden = graph.add("Relu", graph.add("Add", hidden, weights.take(f"{head}_given")))
        return linear(f"{head}_out", hidden)

    def pieces_from(first: int) -> str:
        return graph.add("Slice", states, np.array([first]), np.array([2**31]), np.array([1]))

    following = graph.add("Concat", pieces_from(1), pieces_from(-1), axis=1)
    hidden = graph.add("Relu", linear("mark_hidden", states, following))
    case, trust = _split(graph, given_each("case", states, usual), CASE_SLOTS, 1)
    case = graph.add("Add", case, graph.add("Mul", trust, with_rows(usual)))
    given = (given_each("boundary", hidden), case)
    flat = [graph.add("Reshape", values, np.array([0, 0, -1])) for values in given]
    return graph.add("Concat", linear("mark_out", hidden), *flat, axis=-1)


def _split(graph: GraphWriter, values: str, *widths: int) -> list[str]:
    return graph.add_with_outputs(len(widths), "Split", values, np.array(widths), axis=-1)
