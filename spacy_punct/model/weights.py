"""Weights as a safetensors file, with large matrices optionally stored as int8."""

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

_SCALE = ":scale"
# Smaller tensors take little room, and the output layers among them are the most sensitive.
_MIN_QUANTIZED_SIZE = 16_384


def dump_weights(weights: dict[str, NDArray], *, int8: bool = False) -> bytes:
    stored = {}
    for name, values in weights.items():
        if int8 and values.ndim == 2 and values.size >= _MIN_QUANTIZED_SIZE:
            scale = np.maximum(np.abs(values).max(axis=1, keepdims=True), 1e-12) / 127
            stored[name + _SCALE] = scale.astype(np.float32)
            values = np.rint(values / scale).astype(np.int8)
        stored[name] = np.ascontiguousarray(values)
    return safetensors.numpy.save(stored)


def load_weights(data: bytes) -> dict[str, NDArray]:
    stored = safetensors.numpy.load(data)
    return {
        name: values * stored[name + _SCALE] if name + _SCALE in stored else values
        for name, values in stored.items()
        if not name.endswith(_SCALE)
    }
