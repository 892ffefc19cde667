"""Helpers for runs of items that are laid end to end in one array."""

import numpy as np
from numpy.typing import NDArray


def offsets(lengths: NDArray) -> NDArray:
    """Where each run starts, and last where the final one ends."""
    result = np.zeros(len(lengths) + 1, dtype=np.int64)
    np.cumsum(lengths, out=result[1:])
    return result


def ranges(starts: NDArray, lengths: NDArray) -> NDArray:
    """`range(start, start + length)` for each run, concatenated."""
    bounds = offsets(lengths)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], lengths)


def shift(values: NDArray, by: int, fill: object = 0) -> NDArray:
    """Move rows later by `by` places (earlier if negative)."""
    result = np.full_like(values, fill)
    if by > 0:
        result[by:] = values[:-by]
    else:
        result[:by] = values[-by:]
    return result
