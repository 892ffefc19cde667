"""A frozen linear layer that multiplies in int8 on the way forward and back.

With VNNI such products are twice as fast as in bfloat16. Each row of an input has its own scale.
A transformer's few huge channels are first centred and scaled down, with their weights scaled up
to match (SmoothQuant, Xiao et al. 2023). They are the same for any text, so one batch shows them.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..util.devices import FULL_INT8

_TINY = 1e-30
# A channel's spread over the median one's, to this power, moves into the weights.
_SMOOTHING, _MOST_SPREAD = 0.7, 1000


def has_int8_products(device: torch.device) -> bool:
    """Without AVX-512 VNNI, torch falls back on a plain loop."""
    return device.type == "cpu" and torch.cpu._is_vnni_supported()


class Int8Linear(nn.Module):
    """It is exact outside training."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.weight, self.bias = weight, bias
        self.ahead: _Product | None = None
        self.back: _Product | None = None

    def forward(self, rows: Tensor) -> Tensor:
        if not self.training:
            return functional.linear(rows, self.weight, self.bias)
        outputs: Tensor = _Through.apply(rows, self)
        return outputs


class _Through(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, layer: Int8Linear) -> Tensor:
        context.layer = layer
        if layer.ahead is None:
            layer.ahead = _Product(layer.weight.T, rows, layer.bias)
        return layer.ahead(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        layer = context.layer
        if layer.back is None:
            layer.back = _Product(layer.weight, gradient, None)
        return layer.back(gradient), None


class _Product:
    """Rows times a matrix, for rows that are like those of `sample`."""

    def __init__(self, matrix: Tensor, sample: Tensor, bias: Tensor | None) -> None:
        matrix, sample = matrix.float(), sample.float()
        means = sample.mean(0) * (bias is not None)
        spreads = (sample - means).square().mean(0).sqrt()
        divisors = (spreads / (spreads.median() + _TINY)).clamp(1, _MOST_SPREAD) ** _SMOOTHING
        self.factors, self.shifts = 1 / divisors, -means / divisors
        self.bias = (means[:, None] * matrix).sum(0) + (0 if bias is None else bias)
        matrix = matrix * divisors[:, None]
        self.steps = matrix.abs().amax(0) / FULL_INT8 + _TINY
        self.values = (matrix / self.steps).round().to(torch.int8).contiguous()

    def __call__(self, rows: Tensor) -> Tensor:
        level = torch.addcmul(self.shifts, rows, self.factors)
        steps = level.abs().amax(1, keepdim=True) / FULL_INT8 + _TINY
        sums = torch._int_mm(level.div_(steps).round_().to(torch.int8), self.values)
        outputs = torch.empty_like(sums, dtype=rows.dtype)
        return torch.addcmul(self.bias, sums.float().mul_(steps), self.steps, out=outputs)
