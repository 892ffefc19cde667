"""A plain training loop, for a machine that has torch and no spaCy."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..nn.optimizer import StepSettings
from .checkpoint import Checkpointer
from .documents import Corpus
from .passages import Mix, stream_passages
from .schedule import Schedule
from .trainer import Trainer


def train(
    trainer: Trainer,
    corpus: Corpus,
    mix: Mix,
    schedule: Schedule,
    *,
    batch_size: int,
    settings: StepSettings | None = None,
    dropout: float = 0.0,
    seed: int = 0,
    checkpoint: Path | None = None,
) -> Iterator[float]:
    """Take the schedule's steps and yield each one's loss.

    `settings` are the optimizer's, whose learning rate the schedule replaces.
    """
    settings = settings or StepSettings(schedule.peak)
    checkpointer = checkpoint and Checkpointer(checkpoint, schedule.total_steps, corpus.files)
    if checkpointer:
        checkpointer.resume(trainer)
    passages = stream_passages(corpus, mix, seed, skip=trainer.n_examples)
    for step in range(trainer.optimizer.n_steps, schedule.total_steps):
        loss = trainer.learn(list(islice(passages, batch_size)), dropout)
        trainer.optimizer.step(settings._replace(learn_rate=schedule.rate(step)))
        if checkpointer:
            checkpointer.renew(trainer)
        yield loss
