"""Gradient steps on a torch module, in mixed precision where the device has it."""

import math
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .muon import Muon
from .precision import autocast, fast_dtype


class StepSettings(NamedTuple):
    learn_rate: float
    betas: tuple[float, float] = (0.9, 0.98)
    eps: float = 1e-8
    weight_decay: float = 0.0
    grad_clip: float = 1.0
    # The rate of the weights outside `module.encoder`, as a multiple of `learn_rate`.
    head_scale: float = 1.0
    # Whether the encoder's matrices take Muon steps instead of AdamW steps.
    muon: bool = False


class MixedPrecisionOptimizer:
    """Fused AdamW with clipping, which takes a third of the time of Thinc's Adam."""

    def __init__(self, module: nn.Module, device: torch.device) -> None:
        self.module = module.to(device)
        self.device = device
        self.dtype = fast_dtype(device)
        self.n_steps = 0
        self._last_settings: StepSettings | None = None
        self._scaler = torch.amp.GradScaler(device.type, enabled=self.dtype == torch.float16)
        self._optimizers: list[torch.optim.Optimizer] = []
        self._saved_states: list[dict[str, Any]] = []

    def autocast(self) -> torch.autocast:
        return autocast(self.device, self.dtype)

    def backward(self, loss: Tensor) -> None:
        self._scaler.scale(loss).backward()

    def step(self, settings: StepSettings) -> None:
        """Apply the gradients, or drop them if one has overflowed."""
        weights = [weight for weight in self.module.parameters() if weight.grad is not None]
        if not weights:
            return
        if not self._optimizers:
            self._build(settings)
        for optimizer in self._optimizers:
            self._scaler.unscale_(optimizer)
        gradients = [weight.grad for weight in weights if weight.grad is not None]
        dense = [weight for weight in weights if not weight.grad.is_sparse]  # type: ignore[union-attr]
        norm = nn.utils.clip_grad_norm_(dense, settings.grad_clip or math.inf)
        # An overflow anywhere spoils the norm, and through it every optimizer's gradients.
        is_sound = _are_finite([norm, *(g._values() for g in gradients if g.is_sparse)])
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = settings.learn_rate * (settings.head_scale if group["head"] else 1)
            if is_sound:
                optimizer.step()
            optimizer.zero_grad()
        self._scaler.update()
        self.n_steps, self._last_settings = self.n_steps + 1, settings

    def extra_step(self, learn_rate: float, betas: tuple[float, float]) -> None:
        """A step that no schedule counts. It has the last step's settings, or else these."""
        n_steps, last = self.n_steps, self._last_settings
        self.step(last or StepSettings(learn_rate, betas))
        self.n_steps, self._last_settings = n_steps, last

    def state_dict(self) -> dict[str, Any]:
        """The trainable weights and all that the next step depends on."""
        return {
            "weights": {name: weight.data for name, weight in self._trainable().items()},
            "optimizers": [each.state_dict() for each in self._optimizers] or self._saved_states,
            "scaler": self._scaler.state_dict(),
            "n_steps": self.n_steps,
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        shapes = {name: weight.shape for name, weight in self._trainable().items()}
        if shapes != {name: weight.shape for name, weight in state["weights"].items()}:
            raise ValueError("its weights are those of another network")
        self.module.load_state_dict(state["weights"], strict=False)
        self._optimizers, self._saved_states = [], state["optimizers"]
        if state["scaler"]:
            self._scaler.load_state_dict(state["scaler"])
        self.n_steps = state["n_steps"]

    def _trainable(self) -> dict[str, nn.Parameter]:
        return {name: w for name, w in self.module.named_parameters() if w.requires_grad}

    def _build(self, settings: StepSettings) -> None:
        tables = {id(m.weight) for m in self.module.modules() if isinstance(m, nn.Embedding)}
        sparse = [
            m.weight for m in self.module.modules() if isinstance(m, nn.Embedding) and m.sparse
        ]
        matrices, others, heads = [], [], []
        for name, weight in self._trainable().items():
            if any(weight is table for table in sparse):
                continue
            if not name.startswith("encoder."):
                heads.append(weight)
            elif weight.ndim == 2 and id(weight) not in tables:
                matrices.append(weight)
            else:
                others.append(weight)
        decayed = {"params": matrices, "head": False, "weight_decay": settings.weight_decay}
        groups = [{"params": others, "head": False}, {"params": heads, "head": True}]
        if settings.muon:
            self._optimizers.append(Muon([decayed], self.dtype))
        else:
            groups.append(decayed)
        self._optimizers.append(
            torch.optim.AdamW(
                groups, betas=settings.betas, eps=settings.eps, weight_decay=0.0, fused=True
            )
        )
        if sparse:
            rows = [{"params": sparse, "head": False}]
            self._optimizers.append(torch.optim.SparseAdam(rows, betas=settings.betas))
        for optimizer, state in zip(self._optimizers, self._saved_states, strict=False):
            optimizer.load_state_dict(state)
        self._saved_states = []


def _are_finite(tensors: list[Tensor]) -> bool:
    return all(bool(tensor.isfinite().all()) for tensor in tensors)
