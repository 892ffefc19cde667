"""Muon (Jordan et al. 2024): momentum steps whose singular values are all near one.

`torch.optim.Muon` always computes in bfloat16, which a CPU without that type emulates so slowly
that the step outlasts the backward pass. This one takes the type, and shares its state's layout.
"""

from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.95
_ITERATIONS = 5
# The published odd polynomial that each iteration applies to the singular values.
_LINEAR, _CUBIC, _QUINTIC = 3.4445, -4.7750, 2.0315
# The usual root mean square of an AdamW step, so that one learning rate serves both optimizers.
_STEP_SIZE = 0.2


class Muon(torch.optim.Optimizer):
    def __init__(self, groups: list[dict[str, Any]], dtype: torch.dtype) -> None:
        super().__init__(groups, {"lr": 1e-3, "weight_decay": 0.0})
        self.dtype = dtype

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is None:
                    continue
                state = self.state[weight]
                if not state:
                    state["momentum_buffer"] = torch.zeros_like(weight)
                average = state["momentum_buffer"].lerp_(weight.grad, 1 - _MOMENTUM)
                direction = _orthogonalize(weight.grad.lerp(average, _MOMENTUM), self.dtype)
                rate = group["lr"] * _STEP_SIZE * max(weight.shape) ** 0.5
                weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(direction, alpha=rate)


def _orthogonalize(matrix: Tensor, dtype: torch.dtype) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalize(matrix.T, dtype).T
    rows = (matrix / matrix.norm().clamp(min=1e-7)).to(dtype)
    for _ in range(_ITERATIONS):
        square = rows @ rows.T
        higher = square.addmm(square, square, beta=_CUBIC, alpha=_QUINTIC)
        rows = rows.addmm(higher, rows, beta=_LINEAR)
    return rows
