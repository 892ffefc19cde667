"""The fastest floating-point type that a device computes in."""

from functools import partial

import torch


def fast_dtype(device: torch.device) -> torch.dtype:
    if device.type == "cuda":
        has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if has_bf16 else torch.float16
    if device.type == "mps":
        # Its half-precision kernels depend on the version of macOS, and gain little.
        return torch.float32
    has_bf16 = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return torch.bfloat16 if has_bf16 else torch.float32


def autocast(device: torch.device, dtype: torch.dtype) -> torch.autocast:
    enabled = dtype != torch.float32
    return torch.autocast(device.type, dtype if enabled else None, enabled=enabled)


def speed_up_linear_layers(module: torch.nn.Module) -> None:
    """Make the linear layers that are on a CPU multiply in its fastest type.

    Unlike autocast around the whole module, this leaves all outputs in float32 for NumPy.
    """
    cpu = torch.device("cpu")
    for layer in module.modules():
        if isinstance(layer, torch.nn.Linear) and layer.weight.device == cpu:
            layer.forward = partial(_run_linear, layer, fast_dtype(cpu))  # type: ignore[method-assign]


def _run_linear(layer: torch.nn.Linear, dtype: torch.dtype, input: torch.Tensor) -> torch.Tensor:
    with autocast(input.device, dtype):
        return torch.nn.functional.linear(input, layer.weight, layer.bias).float()
