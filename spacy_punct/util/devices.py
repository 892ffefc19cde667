"""Choose a device, without importing torch on a machine that has no GPU."""

import ctypes
import os
import re
import sys
from functools import cache
from pathlib import Path

from ..errors import ConfigError

FULL_INT8 = 127


def check_device(device: str) -> str:
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", device):
        raise ConfigError(f"unknown device '{device}': give auto, cpu, cuda or mps")
    return device


def resolve_device(device: str, *, try_mps: bool = True) -> str:
    """Turn `auto` into a device, and check that a named one is there."""
    if check_device(device) == "cpu":
        return device
    if device == "auto":
        if _has_cuda_driver() and not device_problem("cuda"):
            return "cuda"
        return (
            "mps" if try_mps and sys.platform == "darwin" and not device_problem("mps") else "cpu"
        )
    if problem := device_problem(device):
        raise ConfigError(f"device '{device}' {problem}: use cpu or auto")
    return device


def device_problem(device: str) -> str | None:
    """Why torch cannot compute on a GPU, if it cannot."""
    import torch

    if device == "mps":
        is_there = torch.backends.mps.is_available()
    else:
        is_there = int(device.partition(":")[2] or 0) < torch.cuda.device_count()
    if not is_there:
        return "is not available to torch here"
    try:
        # A card that is too old or too new for this build of torch fails only when a kernel runs.
        (torch.ones(2, device=device) + 1).sum().item()
    except (RuntimeError, AssertionError) as error:
        return f"cannot be used by this build of torch ({str(error).splitlines()[0]})"
    return None


def n_cores() -> int:
    """How many threads to compute on: `OMP_NUM_THREADS`, or the cores that we may use."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdigit() and int(limit):
        return int(limit)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def largest_int8_weight() -> int | None:
    """How large a weight may be in an int8 product, or None if the user wants float32.

    Without VNNI, products of a weight and a byte are summed in pairs, which must fit in 16 bits.
    """
    if os.environ.get("SPACY_PUNCT_INT8") == "0":
        return None
    return FULL_INT8 if _has_vnni() else 64


def _has_vnni() -> bool:
    try:
        with Path("/proc/cpuinfo").open() as lines:
            flags = next((line for line in lines if line.startswith("flags")), "").split()
    except OSError:
        return False
    return "avx512_vnni" in flags or "avx_vnni" in flags


@cache
def _has_cuda_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
