"""`spacy-punct distill`"""

import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import ConfigError
from . import common

_SAVE_SECONDS = 120


def distill(
    teacher: Annotated[str, Argument(help="accurate, or a model on a BERT or RoBERTa encoder.")],
    corpus: Annotated[Path, Argument(help="A file or folder of punctuated text.")],
    output: Annotated[Path, Argument(help="The folder for the smaller model.")],
    size: Annotated[float, Option(help="The share of the layers' weights to keep.")] = 0.4,
    steps: Annotated[int, Option(help="Training steps, with the cuts among the first.")] = 1000,
    batch_size: Annotated[int, Option(help="Windows in a step.")] = 8,
    learn_rate: Annotated[float, Option(help="The peak learning rate.")] = 1.2e-4,
    sample: Annotated[int, Option(help="Windows that decide each cut.")] = 96,
    student: Annotated[str | None, Option(help="An earlier output to go on from.")] = None,
    mix: Annotated[
        Path | None, Option(help="A training config whose corpora.train says how to mix the text.")
    ] = None,
    counts: Annotated[
        Path | None, Option(help="The folder of counts, if the teacher's came from this corpus.")
    ] = None,
    seed: Annotated[int, Option(help="Give another when you go on, for other passages.")] = 0,
    device: common.Device = "auto",
) -> None:
    """Make a smaller and faster model from a trained one. It is saved every two minutes."""
    from ..model.store import locate, open_model, trainable
    from ..training.distillation import Plan
    from ..training.distillation import distill as run
    from ..training.documents import Corpus
    from ..training.mix_config import read_mix
    from ..training.passages import Mix, stream_passages

    if output.resolve() == locate(teacher).resolve():
        raise ConfigError(f"{output} is the teacher: choose another output")
    plan = Plan(size, steps, batch_size, learn_rate, sample)
    passages = stream_passages(Corpus.open(corpus), read_mix(mix) if mix else Mix(), seed)
    start = trainable(open_model(student)) if student else None
    model = trainable(open_model(teacher))
    losses, saved_at = [], -float("inf")
    for number, step in enumerate(
        run(model, passages, plan, student=start, device=device, folds=counts), 1
    ):
        losses.append(step.loss)
        if number == steps or time.monotonic() - saved_at > _SAVE_SECONDS:
            step.trainer.to_folder().write(output)
            mean, millions = sum(losses) / len(losses), step.n_weights / 1e6
            print(
                f"step {number}: loss {mean:.4f}, {millions:.1f}M weights in the layers", flush=True
            )
            losses, saved_at = [], time.monotonic()
