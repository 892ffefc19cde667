"""Remove a transformer's weakest heads and feed-forward units, and make up for them."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ..nn.encoders.base import attention_bias
from ..nn.encoders.pruned import Block
from ..nn.network import PunctNetwork, Targets

Batches = Sequence[tuple[list[Tensor], Targets]]
# How firmly a refitted matrix is held to its old values, as a share of its inputs' mean square.
_RIDGE = 0.02


def prune(student: PunctNetwork, teacher: PunctNetwork, batches: Batches, n_weights: int) -> None:
    """Cut the student's layers to that many weights. Both networks have a `PrunedEncoder`."""
    blocks = [block for block in _blocks(student) if block.n_parts]
    worth = _fisher_information(student.eval(), blocks, batches)
    costs = torch.cat([torch.full((block.n_parts,), block.part_weights) for block in blocks])
    order = (torch.cat(worth).cpu() / costs).argsort(descending=True)
    is_kept = torch.zeros(len(costs), dtype=torch.bool)
    is_kept[order[costs[order].cumsum(0) <= n_weights]] = True
    for block, own in zip(blocks, is_kept.split([block.n_parts for block in blocks]), strict=True):
        block.keep(own.nonzero()[:, 0].to(block.norm.weight.device))
    _refit(student, teacher.eval(), batches)


def _blocks(network: PunctNetwork) -> list[Block]:
    encoder: Any = network.encoder
    return list(encoder.blocks)


def _fisher_information(
    network: PunctNetwork, blocks: Sequence[Block], batches: Batches
) -> list[Tensor]:
    """For each part, the squared gradient of a window's loss at a gate on that part, summed over
    the windows (Kwon et al. 2022)."""
    seen: list[Tensor] = []
    hooks = [
        block.out.register_forward_pre_hook(lambda _, x: seen.append(x[0])) for block in blocks
    ]
    totals = [block.norm.weight.new_zeros(block.n_parts) for block in blocks]
    for inputs, targets in batches:
        seen.clear()
        gradients = torch.autograd.grad(network.loss(network(*inputs), targets), seen)
        for total, values, gradient in zip(totals, seen, gradients, strict=True):
            at_gates = (values.detach() * gradient).sum(1).unflatten(1, (len(total), -1)).sum(2)
            total += at_gates.square().sum(0)
    for hook in hooks:
        hook.remove()
    return totals


@torch.no_grad()
def _refit(student: PunctNetwork, teacher: PunctNetwork, batches: Batches) -> None:
    """Fit each block's output matrix in turn by ridge regression, to give the teacher's state."""
    masks = [inputs[-1] for inputs, _ in batches]
    ours, theirs = ([_embed(net, *inputs) for inputs, _ in batches] for net in (student, teacher))
    biases = [attention_bias(mask, ours[0]) for mask in masks]
    for block, model in zip(_blocks(student), _blocks(teacher), strict=True):
        wanted = list(map(model.summed, theirs, biases))
        theirs = list(map(model.norm, wanted))
        if block.n_parts:
            found = list(map(block.activations, ours, biases))
            rows = zip(wanted, ours, found, masks, strict=True)
            errors = torch.cat([(goal - old - block.out(x))[mask] for goal, old, x, mask in rows])
            inputs = functional.pad(
                torch.cat(list(map(Tensor.__getitem__, found, masks))), (0, 1), value=1
            )
            square = (inputs.T @ inputs).double()
            square.diagonal().add_(_RIDGE * square.diagonal().mean())
            change = torch.linalg.solve(square, (inputs.T @ errors).double()).float()
            block.out.weight.add_(change[:-1].T)
            block.out.bias.add_(change[-1])
            ours = [old + block.out(x) for old, x in zip(ours, found, strict=True)]
        ours = list(map(block.norm, ours))


def _embed(network: PunctNetwork, ids: Tensor, features: Tensor, _: Tensor) -> Tensor:
    encoder: Any = network.encoder
    states: Tensor = encoder.embedded(ids, network.inject(features[..., : network.n_features]))
    return states
