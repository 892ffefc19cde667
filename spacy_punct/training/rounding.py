"""Train a pruned encoder on its weights as four bits will store them."""

from collections.abc import Iterator
from contextlib import contextmanager

from torch import Tensor, nn

from ..model.weights import GROUP_SIZE, LEAST_SCALE, TOP_LEVEL, suits_four_bits


def to_four_bits(weight: Tensor) -> Tensor:
    groups = weight.unflatten(1, (-1, GROUP_SIZE))
    scale = (groups.abs().amax(2, keepdim=True) / TOP_LEVEL).clamp(min=LEAST_SCALE).half().float()
    levels = (groups / scale + TOP_LEVEL).round_().clamp_(0, 2 * TOP_LEVEL)
    return ((levels - TOP_LEVEL) * scale).flatten(1)


def round_frozen(network: nn.Module) -> None:
    for weight in _stored_in_four_bits(network):
        if not weight.requires_grad:
            weight.data = to_four_bits(weight.data)


@contextmanager
def rounded(network: nn.Module) -> Iterator[None]:
    """Gradients are taken at the rounded weights, and then move the exact ones."""
    exact = [(w, w.data) for w in _stored_in_four_bits(network) if w.requires_grad]
    for weight, values in exact:
        weight.data = to_four_bits(values)
    try:
        yield
    finally:
        for weight, values in exact:
            weight.data = values


def _stored_in_four_bits(network: nn.Module) -> list[nn.Parameter]:
    return [w for name, w in network.named_parameters() if suits_four_bits(name, tuple(w.shape))]
