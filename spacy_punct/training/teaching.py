"""The losses that draw a student toward a teacher, whichever pieces each cuts words into."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ..nn.layout import CASE_SLOTS, LAST_PIECE, OutputLayout
from ..nn.network import PunctNetwork
from .batches import TrainingBatch

# States are compared after every third layer, counted from the last. A layer is two blocks.
_STATE_STRIDE = 6


def output_loss(
    layout: OutputLayout, logits: Tensor, expected: Tensor, batch: TrainingBatch
) -> Tensor:
    """Each head's divergence from the teacher's logits, summed over the places that decoding reads.

    Case is compared at the text's own sentence starts, the only ones that the teacher has learned.
    """
    targets, theirs = batch.targets, batch.teacher or batch
    case = _case(layout, expected, theirs.targets.starts)
    has_case = targets.upper >= 0
    if batch.links is not None:
        last, slots = batch.links[..., :1].clamp(min=0) // CASE_SLOTS, batch.links[..., 1:]
        expected = expected.take_along_dim(last, dim=1)
        case = case.flatten(1).gather(1, slots.clamp(min=0).flatten(1)).view_as(slots)
        has_case = has_case & (slots >= 0)
    log_p = expected[..., layout.marks].log_softmax(-1)
    marks = log_p.exp() * (log_p - logits[..., layout.marks].log_softmax(-1))
    boundary = log_p.exp() * _divergence(
        logits[..., layout.boundary], expected[..., layout.boundary]
    )
    # No sentence ends at a word without a mark, so that logit means nothing.
    of_words = (marks.sum(-1) + boundary[..., 1:].sum(-1)) * batch.features[..., LAST_PIECE]
    acronym = _divergence(logits[..., layout.acronym], expected[..., layout.acronym])
    upper = _divergence(_case(layout, logits, targets.starts), case) * has_case
    return of_words.sum() + (acronym * (targets.acronym >= 0)).sum() + 0.5 * upper.sum()


@contextmanager
def recorded_states(*networks: PunctNetwork) -> Iterator[list[Tensor]]:
    """A list to which these pruned encoders add some of their layers' outputs as they run."""
    states: list[Tensor] = []
    encoders: list[Any] = [network.encoder for network in networks]
    hooks = [
        block.register_forward_hook(lambda _, __, output: states.append(output))
        for encoder in encoders
        for block in list(encoder.blocks)[::-_STATE_STRIDE]
    ]
    try:
        yield states
    finally:
        for hook in hooks:
            hook.remove()


def state_loss(states: list[Tensor], mask: Tensor) -> Tensor:
    """The relative squared error of the student's states, which are the first half of the list."""
    half = len(states) // 2
    gaps = [
        ((ours.float() - theirs).square().mean(2) * mask).sum() / theirs.float().square().mean()
        for ours, theirs in zip(states[:half], states[half:], strict=True)
    ]
    return torch.stack(gaps).mean()


def _case(layout: OutputLayout, logits: Tensor, starts: Tensor) -> Tensor:
    inside, at_start = logits[..., layout.case].chunk(2, dim=-1)
    return torch.where(starts[..., None] > 0, at_start, inside)


def _divergence(logits: Tensor, expected: Tensor) -> Tensor:
    soft, entropy = expected.sigmoid(), functional.binary_cross_entropy_with_logits
    return entropy(logits, soft, reduction="none") - entropy(expected, soft, reduction="none")
