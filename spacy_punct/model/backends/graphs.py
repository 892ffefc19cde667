"""Trace a network into an ONNX graph."""

import io
import warnings

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from ...nn.encoders.huggingface import HuggingFaceEncoder
from ...nn.layout import CASE_SLOTS
from ...nn.network import PunctNetwork
from .backend import Batch

_OPSET = 20
# Weights, and the activations that meet them, share an int8 scale in blocks of this many.
_BLOCK = 128


def trace_graph(network: PunctNetwork) -> bytes:
    """A graph that names its weights but does not hold them, so that one file of weights
    serves both ONNX Runtime and torch."""
    model = _trace(network, with_weights=False)
    graph = model.graph
    inputs = [value for value in graph.input if value.name in Batch._fields]
    del graph.input[:]
    graph.input.extend(inputs)
    for name, weight in network.named_parameters():
        tensor = graph.initializer.add(name=name, data_type=onnx.TensorProto.FLOAT)
        tensor.dims.extend(weight.shape)
        tensor.data_location = onnx.TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="weights.safetensors")
    return model.SerializeToString()


def trace_int8_graph(network: PunctNetwork) -> bytes:
    """A graph that holds its weights, and runs its large products in int8.

    Activations are scaled by block within a row, so a text never affects others in its batch,
    as it would with the usual one scale a tensor.
    """
    model = _trace(network, with_weights=True)
    graph = model.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        tensor = tensors.get(node.input[1]) if node.op_type == "MatMul" else None
        if (
            tensor is None
            or len(tensor.dims) != 2
            or tensor.dims[0] % _BLOCK
            or tensor.dims[1] < 256
        ):
            continue
        n_in, n_out = tensor.dims
        values, scales = _quantize(numpy_helper.to_array(tensor))
        names = [f"{node.name}:values", f"{node.name}:scales"]
        graph.initializer.extend(map(numpy_helper.from_array, (values, scales), names))
        sizes = {"K": n_in, "N": n_out, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
        inputs, outputs = [node.input[0], *names], list(node.output)
        node.CopyFrom(
            helper.make_node(
                "MatMulNBits", inputs, outputs, node.name, None, "com.microsoft", **sizes
            )
        )
    used = {name for node in graph.node for name in node.input}
    for place in reversed(range(len(graph.initializer))):
        if graph.initializer[place].name not in used:
            del graph.initializer[place]
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return model.SerializeToString()


def _quantize(weight: NDArray) -> tuple[NDArray, NDArray]:
    blocks = weight.T.reshape(weight.shape[1], -1, _BLOCK)
    scales = np.maximum(np.abs(blocks).max(axis=2, keepdims=True), 1e-12) / 127
    return (np.rint(blocks / scales) + 128).astype(np.uint8), scales.astype(np.float32).ravel()


def _trace(network: PunctNetwork, *, with_weights: bool) -> onnx.ModelProto:
    if isinstance(network.encoder, HuggingFaceEncoder):
        network.encoder.transformer.set_attn_implementation("eager")
    # The example has padding, so that no shortcut for unpadded input is traced.
    mask = torch.arange(7) < torch.tensor([[7], [5]])
    example = (mask.long(), torch.zeros(2, 7, network.n_features + CASE_SLOTS), mask)
    inputs = dict(zip(Batch._fields, example, strict=True))
    return trace(network, inputs, ["logits"], with_weights=with_weights)


def trace(
    module: torch.nn.Module,
    inputs: dict[str, torch.Tensor],
    outputs: list[str],
    *,
    with_weights: bool,
) -> onnx.ModelProto:
    """A graph whose inputs and outputs have a row a window and a column a piece."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {0: "windows", 1: "pieces"} for name in (*inputs, *outputs)},
            export_params=with_weights,
            do_constant_folding=with_weights,
            opset_version=_OPSET,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())
