"""A plain training loop, for a machine that has torch and no spaCy."""

from collections.abc import Iterator
from pathlib import Path

from ..nn.optimizer import StepSettings
from .checkpoint import Checkpointer
from .documents import Corpus
from .feed import Feed
from .passages import Mix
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
    workers: int = 0,
    minutes: float | None = None,
) -> Iterator[float]:
    """Take the schedule's steps, or as many as fit in `minutes`, and yield each one's loss.

    `settings` are the optimizer's, whose learning rate the schedule replaces.
    """
    settings, optimizer = settings or StepSettings(schedule.peak), trainer.optimizer
    checkpointer = checkpoint and Checkpointer(checkpoint, schedule.total_steps, corpus.files)
    if checkpointer:
        checkpointer.resume(trainer)
    feed = Feed(corpus, mix, batch_size, seed, workers).steps(trainer.batcher, trainer.n_examples)
    for batches, step in zip(feed, schedule.steps(optimizer.n_steps, minutes), strict=False):
        loss = trainer.accumulate(batches, dropout, trainer.gold_loss)
        optimizer.n_steps, trainer.n_examples = step, trainer.n_examples + batch_size
        optimizer.step(settings._replace(learn_rate=schedule.rate(step)))
        if checkpointer:
            checkpointer.renew(trainer)
        yield float(loss)
