"""Teach a student to follow a trained model, and prune it in a few cuts on the way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from torch import Tensor

from ..errors import ConfigError, ModelError
from ..model.folder import ModelFolder
from ..model.networks import load_merged_network, load_network
from ..nn.encoders.configs import PrunedConfig
from ..nn.encoders.huggingface import HuggingFaceEncoder
from ..nn.encoders.pruned import can_be_pruned, from_transformer
from ..nn.network import PunctNetwork
from ..nn.optimizer import MixedPrecisionOptimizer, StepSettings
from .batches import TrainingBatch
from .featurizer import Featurizer
from .feed import Feed
from .lessons import Lesson, Teacher, repeat
from .pruning import prune
from .rounding import round_layers, round_vocabulary
from .schedule import Schedule
from .teaching import output_loss, recorded_states, state_loss
from .trainer import Trainer

# The cuts are spread over this share of the steps, and the rate falls over the rest.
_CUTTING_SHARE = 0.35
# By this share of the steps the teacher's states no longer count.
_STATE_SHARE = 0.6
# After this share the matrices are rounded, and the last steps train the other weights.
_ROUNDING_SHARE = 0.94
# Beside the teacher's output: the first weight of its states, and that of the text's own marks.
_STATE_WEIGHT, _GOLD_WEIGHT = 0.5, 0.15
_WARMUP_STEPS = 20
# About four bits a weight in all. A bit taken from roberta-base's vocabulary costs a fifth of what
# one given to the layers gains.
_BITS, _VOCABULARY_BITS = 5, 3


@dataclass(frozen=True)
class Plan:
    # The share of the teacher's layer weights to cut the student to. None makes no cuts.
    size: float | None = 0.4
    steps: int = 1000
    optimizer: StepSettings = StepSettings(1.2e-4, weight_decay=0.01)
    n_cuts: int = 4
    # How many windows decide each cut, and the rounding.
    sample: int = 96
    dropout: float = 0.0
    # Whether a pruned student is rounded to be stored in about four bits a weight.
    four_bits: bool = False
    # Steps are skipped so that the run ends in this time.
    minutes: float | None = None
    # How many steps use each of the teacher's outputs, once its states no longer count.
    repeats: int = 1
    # Whether a student of the teacher's width and depth first follows its states too.
    states: bool = True

    def __post_init__(self) -> None:
        is_share = self.size is None or 0 < self.size <= 1
        if not is_share or min(self.steps, self.n_cuts, self.sample, self.repeats) < 1:
            raise ConfigError("size must be above 0 and at most 1, and the counts at least 1")
        if not 0 <= self.dropout < 1:
            raise ConfigError("dropout must be at least 0 and below 1")


class Step(NamedTuple):
    number: int
    loss: float
    # `trainer.to_folder()` gives the student as it now is.
    trainer: Trainer


def distill(
    teacher: ModelFolder,
    feed: Feed,
    plan: Plan,
    *,
    student: ModelFolder | None = None,
    device: str = "auto",
    folds: Path | None = None,
) -> Iterator[Step]:
    """Take the plan's steps. Without a `student`, a copy of the teacher is the student."""
    start = student or teacher
    if start.settings.marks != teacher.settings.marks:
        raise ModelError("the student must have the teacher's marks")
    shape, network = as_pruned(teacher, load_merged_network(teacher))
    trainer = _start(start, plan, device, folds)
    model = Teacher(teacher, network, trainer.optimizer.device)
    reader, batcher = Featurizer(teacher, folds), trainer.batcher
    batcher = replace(batcher, window=min(batcher.window, teacher.settings.window))
    if reader.identity != batcher.student.identity:
        batcher = replace(batcher, teacher=reader)
    has_states = plan.states and not batcher.teacher and _have_one_shape(shape, trainer.inputs)
    cuts, stream = _plan_cuts(trainer.inputs, shape, plan), feed.steps(batcher)
    lessons = repeat(map(model.lesson, stream), plan.repeats, feed.seed)
    schedule = Schedule.of(plan.optimizer.learn_rate, plan.steps, 0, 1 - _CUTTING_SHARE)

    def sample() -> list[TrainingBatch]:
        steps = islice(stream, -(-plan.sample // feed.batch_size))
        return [batch.to(trainer.optimizer.device) for batch in chain.from_iterable(steps)]

    for number in schedule.steps(0, plan.minutes):
        progress, is_last = number / plan.steps, number == plan.steps - 1
        while cuts and (progress >= cuts[0][0] or is_last):
            _cut(trainer, sample(), cuts.pop(0)[1])
        is_late = progress >= _ROUNDING_SHARE or is_last
        if plan.four_bits and is_late and not (config := _config(trainer.inputs)).bits:
            round_layers(trainer.network, sample(), _BITS)
            config = replace(config, bits=_BITS, vocabulary_bits=_VOCABULARY_BITS)
            trainer.inputs = _with_encoder(trainer.inputs, config)
        if state_weight := has_states * _STATE_WEIGHT * max(1 - progress / _STATE_SHARE, 0):
            loss = _follow_states(trainer, model, next(stream), plan.dropout, state_weight)
        else:
            loss = _follow(trainer, next(lessons), plan.dropout)
        # Each cut starts a new optimizer, whose first steps are too large.
        rate = schedule.rate(number) * min((trainer.optimizer.n_steps + 1) / _WARMUP_STEPS, 1)
        trainer.optimizer.step(plan.optimizer._replace(learn_rate=rate))
        yield Step(number + 1, float(loss), trainer)


def as_pruned(folder: ModelFolder, network: PunctNetwork) -> tuple[ModelFolder, PunctNetwork]:
    """A merged BERT or RoBERTa model with an encoder that can be pruned. Others are unchanged."""
    encoder, settings = network.encoder, folder.settings
    if isinstance(encoder, HuggingFaceEncoder) and can_be_pruned(encoder.transformer):
        config, network.encoder = from_transformer(encoder.transformer, settings.window)
        folder = replace(folder, settings=replace(settings, encoder=config))
    return folder, network


def _start(folder: ModelFolder, plan: Plan, device: str, folds: Path | None) -> Trainer:
    if plan.size is None and not plan.four_bits:
        return Trainer(folder, load_network(folder), device, folds)
    folder, network = as_pruned(folder, load_merged_network(folder))
    _config(folder)  # It refuses other encoders.
    trainer = Trainer(folder, network, device, folds)
    if plan.four_bits:
        round_vocabulary(network, _VOCABULARY_BITS)
    return trainer


def _plan_cuts(student: ModelFolder, teacher: ModelFolder, plan: Plan) -> list[tuple[float, int]]:
    """For each cut, the share of the steps before it and the weights that it leaves."""
    if plan.size is None:
        return []
    start, goal = _config(student).n_layer_weights, plan.size * _config(teacher).n_layer_weights
    return [
        (_CUTTING_SHARE * n / plan.n_cuts, round(start * (goal / start) ** ((n + 1) / plan.n_cuts)))
        for n in range(plan.n_cuts if goal < start else 0)
    ]


def _cut(trainer: Trainer, sample: Sequence[TrainingBatch], n_weights: int) -> None:
    network: Any = trainer.network
    prune(network, sample, n_weights)
    sizes = [block.n_parts for block in network.encoder.blocks]
    config = replace(_config(trainer.inputs), heads=sizes[::2], units=sizes[1::2])
    trainer.inputs = _with_encoder(trainer.inputs, config)
    trainer.optimizer = MixedPrecisionOptimizer(network, trainer.optimizer.device)


def _follow(trainer: Trainer, lesson: Lesson, dropout: float) -> Tensor:
    """Add the gradient toward the teacher's output."""
    expected = iter(lesson.logits)

    def loss(logits: Tensor, batch: TrainingBatch) -> Tensor:
        return _loss(trainer, logits, next(expected).float(), batch)

    return trainer.accumulate(lesson.batches, dropout, loss)


def _follow_states(
    trainer: Trainer,
    teacher: Teacher,
    batches: Sequence[TrainingBatch],
    dropout: float,
    state_weight: float,
) -> Tensor:
    """Add the gradient toward the teacher's output and states."""

    def loss(logits: Tensor, batch: TrainingBatch) -> Tensor:
        total = _loss(trainer, logits, teacher.logits(batch), batch)
        total = total + state_weight * state_loss(states, batch.mask)
        states.clear()
        return total

    with recorded_states(trainer.network, teacher.network) as states:
        return trainer.accumulate(batches, dropout, loss)


def _loss(trainer: Trainer, logits: Tensor, expected: Tensor, batch: TrainingBatch) -> Tensor:
    gap = output_loss(trainer.network.layout, logits, expected, batch)
    return gap + _GOLD_WEIGHT * trainer.gold_loss(logits, batch)


def _have_one_shape(*folders: ModelFolder) -> bool:
    first, second = (folder.settings.encoder for folder in folders)
    if not isinstance(first, PrunedConfig) or not isinstance(second, PrunedConfig):
        return False
    return (first.width, len(first.heads)) == (second.width, len(second.heads))


def _with_encoder(folder: ModelFolder, config: PrunedConfig) -> ModelFolder:
    return replace(folder, settings=replace(folder.settings, encoder=config))


def _config(folder: ModelFolder) -> PrunedConfig:
    if not isinstance(folder.settings.encoder, PrunedConfig):
        raise ModelError(
            "only a model on a BERT or RoBERTa encoder, such as 'accurate', can be pruned or "
            "stored in four bits"
        )
    return folder.settings.encoder
