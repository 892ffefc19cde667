"""Prune a copy of a trained transformer in a few cuts, and teach it to follow the original."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..errors import ConfigError, ModelError
from ..model.folder import TOKENIZER, ModelFolder
from ..model.networks import load_merged_network
from ..nn.encoders.configs import PrunedConfig
from ..nn.encoders.huggingface import HuggingFaceEncoder
from ..nn.encoders.pruned import from_transformer
from ..nn.network import PunctNetwork, Targets
from ..nn.optimizer import StepSettings
from .passages import Passage
from .pruning import prune
from .schedule import Schedule
from .trainer import Trainer

# The cuts are spread over this share of the steps, and each keeps at least this share of weights.
_CUTTING_SHARE, _LEAST_KEPT = 0.3, 0.75
# Beside the teacher's output: the weight of its hidden states, and that of the text's own marks.
_STATE_WEIGHT, _GOLD_WEIGHT = 1.0, 0.1
# The windows that a cut looks at go through the network in groups of this many, to bound memory.
_GROUP_WINDOWS = 16
_WARMUP_STEPS = 20


@dataclass(frozen=True)
class Plan:
    # The share of the teacher's layer weights to keep.
    size: float = 0.4
    steps: int = 1000
    batch_size: int = 8
    learn_rate: float = 1.2e-4
    # How many windows decide each cut.
    sample: int = 96

    def __post_init__(self) -> None:
        if not 0 < self.size <= 1 or min(self.steps, self.batch_size, self.sample) < 1:
            raise ConfigError("size must be above 0 and at most 1, and the counts at least 1")


class Step(NamedTuple):
    loss: float
    n_weights: int
    # `trainer.to_folder()` gives the student as it now is.
    trainer: Trainer


def distill(
    teacher: ModelFolder,
    passages: Iterator[Passage],
    plan: Plan,
    *,
    student: ModelFolder | None = None,
    device: str = "auto",
    folds: Path | None = None,
) -> Iterator[Step]:
    """Take the plan's steps. `student` is an earlier result of this teacher's, to go on from."""
    folder, model = _as_pruned(teacher)
    full_size = _config(folder).n_layer_weights
    if student is None:
        network = deepcopy(model)
    else:
        _check_student(student, folder)
        folder, network = _as_pruned(student)
    trainer = Trainer(folder, network, device, folds)
    model.to(trainer.optimizer.device).eval()
    cuts = _plan_cuts(_config(folder).n_layer_weights, round(plan.size * full_size), plan.steps)
    schedule, last_cut = Schedule.of(plan.learn_rate, plan.steps, 0, 1 - _CUTTING_SHARE), 0
    for step in range(plan.steps):
        for n_weights in cuts.get(step, ()):
            sample = list(islice(passages, plan.sample))
            trainer, last_cut = _cut(trainer, model, sample, n_weights, folds), step
        loss = _follow(trainer, model, list(islice(passages, plan.batch_size)))
        # Each cut starts a new optimizer, whose first steps are too large.
        rate = schedule.rate(step) * min((step - last_cut + 1) / _WARMUP_STEPS, 1)
        trainer.optimizer.step(StepSettings(rate, weight_decay=0.01))
        yield Step(loss, _config(trainer.inputs).n_layer_weights, trainer)


def _plan_cuts(start: int, goal: int, n_steps: int) -> dict[int, list[int]]:
    """By step, the sizes to cut to before it."""
    n_cuts = max(int(np.ceil(np.log(goal / start) / np.log(_LEAST_KEPT))), 0) if start else 0
    cuts: dict[int, list[int]] = {}
    for number in range(n_cuts):
        size = round(start * (goal / start) ** ((number + 1) / n_cuts))
        cuts.setdefault(int(_CUTTING_SHARE * n_steps * number / n_cuts), []).append(size)
    return cuts


def _cut(
    trainer: Trainer,
    teacher: PunctNetwork,
    sample: list[Passage],
    n_weights: int,
    folds: Path | None,
) -> Trainer:
    groups = (sample[n : n + _GROUP_WINDOWS] for n in range(0, len(sample), _GROUP_WINDOWS))
    network: Any = trainer.network
    prune(network, teacher, [b for group in groups for b in trainer.batches(group)], n_weights)
    sizes = [block.n_parts for block in network.encoder.blocks]
    config = replace(_config(trainer.inputs), heads=sizes[::2], units=sizes[1::2])
    folder = replace(trainer.inputs, settings=replace(trainer.inputs.settings, encoder=config))
    new = Trainer(folder, network, str(trainer.optimizer.device), folds)
    new.n_examples = trainer.n_examples
    return new


def _follow(trainer: Trainer, teacher: PunctNetwork, passages: Sequence[Passage]) -> float:
    """Add the gradient toward the teacher's output and its states after every layer."""
    states: list[Tensor] = []
    encoders: list[Any] = [trainer.network.encoder, teacher.encoder]
    hooks = [
        block.register_forward_hook(lambda _, __, output: states.append(output))
        for encoder in encoders
        for block in encoder.blocks[1::2]
    ]

    def loss(logits: Tensor, inputs: Sequence[Tensor], gold: Targets) -> Tensor:
        with torch.no_grad(), trainer.optimizer.autocast():
            expected = teacher(*inputs)
        mask, network = inputs[-1], trainer.network
        ours, theirs = torch.stack(states)[:, mask].float().chunk(2)
        states.clear()
        gaps = (ours - theirs).square().mean(2) / theirs.square().mean((1, 2))[:, None]
        return (
            network.distillation_loss(logits, expected, mask)
            + _STATE_WEIGHT * gaps.mean(0).sum()
            + _GOLD_WEIGHT * network.loss(logits, gold)
        )

    try:
        return trainer.accumulate(passages, 0.0, loss)
    finally:
        trainer.n_examples += len(passages)
        for hook in hooks:
            hook.remove()


def _as_pruned(folder: ModelFolder) -> tuple[ModelFolder, PunctNetwork]:
    """The model with an encoder that can be pruned, and that holds all its own weights."""
    network, settings = load_merged_network(folder), folder.settings
    if isinstance(network.encoder, HuggingFaceEncoder):
        config, network.encoder = from_transformer(network.encoder.transformer, settings.window)
        return replace(folder, settings=replace(settings, encoder=config)), network
    if not isinstance(settings.encoder, PrunedConfig):
        raise ModelError(
            "only a model on a Hugging Face encoder, such as 'accurate', can be pruned"
        )
    return folder, network


def _check_student(student: ModelFolder, teacher: ModelFolder) -> None:
    def shape(folder: ModelFolder) -> tuple[object, ...]:
        settings, config = folder.settings, _config(folder)
        return (
            settings.marks,
            settings.window,
            config.width,
            len(config.heads),
            folder.files[TOKENIZER],
        )

    if not isinstance(student.settings.encoder, PrunedConfig) or shape(student) != shape(teacher):
        raise ModelError("the student must have been distilled from a model of the teacher's shape")


def _config(folder: ModelFolder) -> PrunedConfig:
    assert isinstance(folder.settings.encoder, PrunedConfig)
    return folder.settings.encoder
