"""Round a pruned encoder's weights to what four bits can store, at little cost in accuracy."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..model.weights import GROUP_SIZE, LEAST_SCALE, TOP_LEVEL, suits_four_bits
from ..nn.network import PunctNetwork
from ..nn.precision import autocast, fast_dtype
from .batches import TrainingBatch

# This share of the inputs' median square is added to each one's, so that few rows do no harm.
_DAMPING = 0.02


@torch.no_grad()
def round_vocabulary(network: PunctNetwork) -> None:
    """These vectors are never trained, so the layers can adapt to their rounding from the start."""
    weight = network.get_parameter("encoder.embed.weight")
    if suits_four_bits("encoder.embed.weight", tuple(weight.shape)):
        weight.copy_(_nearest(weight, _scales(weight)))


@torch.no_grad()
def round_layers(network: PunctNetwork, batches: Sequence[TrainingBatch]) -> None:
    """Round the layers' matrices, and freeze them.

    RoBERTa has a few very large activations, so that taking each weight's nearest value costs about
    ten points of F1. Instead each column's error is made up for by the columns that are still exact
    and by the bias (GPTQ; Frantar et al. 2023).
    """
    layers = [
        layer
        for name, layer in network.named_modules()
        if isinstance(layer, nn.Linear) and suits_four_bits(name, tuple(layer.weight.shape))
    ]
    for layer, moments in _input_moments(network, layers, batches).items():
        _round_layer(layer, moments)
        layer.weight.requires_grad_(False)


def _input_moments(
    network: PunctNetwork, layers: list[nn.Linear], batches: Sequence[TrainingBatch]
) -> dict[nn.Linear, Tensor]:
    """For each layer, the summed products of its inputs, the last of which is the bias's 1."""
    moments = {layer: layer.bias.new_zeros(2 * [layer.in_features + 1]) for layer in layers}
    seen: dict[nn.Module, Tensor] = {}
    hooks = [
        layer.register_forward_pre_hook(lambda own, x: seen.update({own: x[0]})) for layer in layers
    ]
    network.eval()
    for batch in batches:
        with autocast(batch.ids.device, fast_dtype(batch.ids.device)):
            network(*batch.inputs)
        for layer, total in moments.items():
            rows = functional.pad(seen[layer][batch.mask].float(), (0, 1), value=1)
            total.addmm_(rows.T, rows)
    for hook in hooks:
        hook.remove()
    return moments


def _round_layer(layer: nn.Linear, moments: Tensor) -> None:
    weight, n_inputs = layer.weight, layer.in_features
    # The largest inputs go first, while most columns can still make up for them.
    order = moments.diagonal()[:n_inputs].argsort(descending=True)
    with_bias = functional.pad(order, (0, 1), value=n_inputs)
    moments = moments[with_bias][:, with_bias].double()
    moments.diagonal().add_(_DAMPING * moments.diagonal().median() + LEAST_SCALE)
    spread = torch.linalg.cholesky(moments.inverse(), upper=True).float()
    spread = spread / spread.diagonal()[:, None]
    scales = _scales(weight)
    # A group's largest weight gives its scale when it is stored, so it must stay at the top level.
    is_largest = weight.abs() == _group_maxima(weight)
    nearest, scales, is_largest = (
        each.T[order] for each in (_nearest(weight, scales), scales, is_largest)
    )
    columns = torch.cat([weight.T[order], layer.bias[None]])
    for place, column in enumerate(columns[:-1]):
        rounded = torch.where(is_largest[place], nearest[place], _nearest(column, scales[place]))
        columns[place + 1 :].addr_(spread[place, place + 1 :], rounded - column)
        column.copy_(rounded)
    weight[:, order] = columns[:-1].T
    layer.bias.copy_(columns[-1])


def _group_maxima(weight: Tensor) -> Tensor:
    return weight.unflatten(1, (-1, GROUP_SIZE)).abs().amax(2).repeat_interleave(GROUP_SIZE, dim=1)


def _scales(weight: Tensor) -> Tensor:
    return (_group_maxima(weight) / TOP_LEVEL).clamp(min=LEAST_SCALE).half().float()


def _nearest(values: Tensor, scales: Tensor) -> Tensor:
    return ((values / scales + TOP_LEVEL).round_().clamp_(0, 2 * TOP_LEVEL) - TOP_LEVEL) * scales
