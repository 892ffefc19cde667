"""Weights as a safetensors file, with large matrices optionally stored in eight or four bits."""

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

_SCALE = ":scale"
# Smaller tensors take little room, and the output layers among them are the most sensitive.
_MIN_QUANTIZED_SIZE = 16_384
# In four bits, each run of this many weights in a row has a float16 scale, and the 16 values stand
# for -7.5 to 7.5 times that. A byte holds two neighbours, the first in its low half.
GROUP_SIZE, TOP_LEVEL = 64, 7.5
LEAST_SCALE = 1e-7


def suits_four_bits(name: str, shape: tuple[int, ...]) -> bool:
    """Whether this is a pruned encoder's vocabulary, or a matrix of one of its layers."""
    is_large = len(shape) == 2 and shape[0] * shape[1] >= _MIN_QUANTIZED_SIZE
    is_named = name.startswith(("encoder.embed.", "encoder.blocks."))
    return is_large and is_named and shape[1] % GROUP_SIZE == 0


def dump_weights(
    weights: dict[str, NDArray], *, int8: bool = False, bits: int | None = None
) -> bytes:
    """With `bits=4`, the matrices that do not suit four bits are stored as int8."""
    stored = {}
    for name, values in weights.items():
        if bits == 4 and suits_four_bits(name, values.shape):
            values, stored[name + _SCALE] = _pack(values)
        elif (int8 or bits) and values.ndim == 2 and values.size >= _MIN_QUANTIZED_SIZE:
            scale = np.maximum(np.abs(values).max(axis=1, keepdims=True), 1e-12) / 127
            stored[name + _SCALE] = scale.astype(np.float32)
            values = np.rint(values / scale).astype(np.int8)
        stored[name] = np.ascontiguousarray(values)
    return safetensors.numpy.save(stored)


def load_weights(data: bytes) -> dict[str, NDArray]:
    stored = safetensors.numpy.load(data)
    return {
        name: widen(values, stored.get(name + _SCALE))
        for name, values in stored.items()
        if not name.endswith(_SCALE)
    }


def widen(values: NDArray, scale: NDArray | None) -> NDArray:
    """Stored rows, with their scales if they have any, as floats."""
    if scale is None:
        return values
    if values.dtype != np.uint8:
        return values * scale
    levels = np.stack([values & 15, values >> 4], axis=-1) - np.float32(TOP_LEVEL)
    return (levels.reshape(*scale.shape, GROUP_SIZE) * scale[..., None]).reshape(len(values), -1)


def _pack(values: NDArray) -> tuple[NDArray, NDArray]:
    groups = values.reshape(len(values), -1, GROUP_SIZE)
    scale = np.maximum(np.abs(groups).max(axis=2) / TOP_LEVEL, LEAST_SCALE).astype(np.float16)
    levels = np.rint(groups / scale[..., None] + TOP_LEVEL).clip(0, 15).astype(np.uint8)
    levels = levels.reshape(values.shape)
    return levels[:, ::2] | (levels[:, 1::2] << 4), scale
