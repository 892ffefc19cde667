"""Weights as a safetensors file, with large matrices optionally stored in eight bits or fewer."""

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

_SCALE = ":scale"
# Smaller tensors take little room, and the output layers among them are the most sensitive.
_MIN_QUANTIZED_SIZE = 16_384
# In fewer than eight bits, each run of this many weights in a row has a float16 scale, and the
# values stand for evenly spaced multiples of it: -7.5 to 7.5 in four bits. A row is packed as one
# string of bits, which fills each byte from its low end.
GROUP_SIZE = 64
LEAST_SCALE = 1e-7
VOCABULARY = "encoder.embed.weight"


def top_level(bits: int) -> float:
    """The largest multiple of a group's scale that this many bits can store."""
    return ((1 << bits) - 1) / 2


def can_be_packed(name: str, shape: tuple[int, ...]) -> bool:
    """Whether this is a pruned encoder's vocabulary, or a matrix of one of its layers."""
    is_large = len(shape) == 2 and shape[0] * shape[1] >= _MIN_QUANTIZED_SIZE
    is_named = name == VOCABULARY or name.startswith("encoder.blocks.")
    return is_large and is_named and shape[1] % GROUP_SIZE == 0


def dump_weights(
    weights: dict[str, NDArray],
    *,
    int8: bool = False,
    bits: int | None = None,
    vocabulary_bits: int | None = None,
) -> bytes:
    """With `bits`, the matrices that cannot be packed are stored as int8."""
    stored = {}
    for name, values in weights.items():
        if bits and can_be_packed(name, values.shape):
            own_bits = vocabulary_bits if vocabulary_bits and name == VOCABULARY else bits
            values, stored[name + _SCALE] = _pack(values, own_bits)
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
    bits = 8 * values.shape[1] // (GROUP_SIZE * scale.shape[1])
    levels = _unpack(values, bits) - np.float32(top_level(bits))
    return (levels.reshape(*scale.shape, GROUP_SIZE) * scale[..., None]).reshape(len(values), -1)


def _pack(values: NDArray, bits: int) -> tuple[NDArray, NDArray]:
    groups, top = values.reshape(len(values), -1, GROUP_SIZE), top_level(bits)
    scale = np.maximum(np.abs(groups).max(axis=2) / top, LEAST_SCALE).astype(np.float16)
    levels = np.rint(groups / scale[..., None] + top).clip(0, 2 * top).astype(np.uint8)
    digits = np.unpackbits(levels[..., None], axis=-1, count=bits, bitorder="little")
    return np.packbits(digits.reshape(len(values), -1), axis=1, bitorder="little"), scale


def _unpack(packed: NDArray, bits: int) -> NDArray:
    """Every `bits` bytes hold eight levels. This is several times faster than `np.unpackbits`."""
    runs = packed.reshape(-1, bits).T.copy()
    levels = np.empty((runs.shape[1], 8), dtype=np.uint8)
    for place in range(8):
        byte, shift = divmod(place * bits, 8)
        level = runs[byte] >> shift
        if shift + bits > 8:
            level |= runs[byte + 1] << (8 - shift)
        levels[:, place] = level & ((1 << bits) - 1)
    return levels
