"""`spacy-punct distill`"""

import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import ConfigError
from . import common

_SAVE_SECONDS = 120


def distill(
    teacher: Annotated[str, Argument(help="The model to learn from, such as accurate.")],
    corpus: Annotated[Path, Argument(help="A file or folder of punctuated text.")],
    output: Annotated[Path, Argument(help="The folder for the student.")],
    size: Annotated[
        float | None,
        Option(
            help="The share of the teacher's layer weights to keep. Default: 0.4, or with "
            "--student no cuts."
        ),
    ] = None,
    student: Annotated[
        str | None, Option(help="A model to teach, such as fast or an earlier output.")
    ] = None,
    steps: Annotated[int, Option(help="Training steps, with the cuts among the first.")] = 1000,
    minutes: Annotated[float | None, Option(help="Skip steps so as to end in this time.")] = None,
    batch_size: Annotated[int, Option(min=1, help="Windows in a step.")] = 8,
    learn_rate: Annotated[float, Option(min=0, help="The peak learning rate.")] = 1.2e-4,
    dropout: Annotated[float, Option(help="The student's dropout.")] = 0.0,
    sample: Annotated[
        int | None, Option(help="Windows that decide each cut, and the rounding. Default: 96.")
    ] = None,
    four_bits: Annotated[
        bool, Option("--four-bits", help="Round it, to be exported in about 4 bits a weight.")
    ] = False,
    mix: Annotated[
        Path | None, Option(help="A training config whose corpora.train says how to mix the text.")
    ] = None,
    counts: Annotated[
        Path | None, Option(help="The folder of counts, if the teacher's came from this corpus.")
    ] = None,
    lang: Annotated[
        str, Option(help="The language of the files outside subfolders such as de/ and fr/.")
    ] = "en",
    seed: Annotated[int, Option(min=0, help="Give another when you go on, for other text.")] = 0,
    workers: Annotated[int, Option(min=0, help="Processes that make batches, for a GPU.")] = 0,
    device: common.Device = "auto",
    muon: Annotated[
        bool, Option("--muon", help="Muon steps in place of AdamW's, which suit fast.")
    ] = False,
    repeats: Annotated[
        int, Option(min=1, help="Steps that use each of the teacher's outputs, to save its time.")
    ] = 1,
    states: Annotated[
        bool, Option(help="At first, follow the teacher's states too, if the student's are alike.")
    ] = True,
) -> None:
    """Make a smaller and faster model from a trained one. It is saved every two minutes."""
    from ..model.store import locate, open_model, trainable
    from ..nn.encoders.configs import PrunedConfig
    from ..training.distillation import Plan
    from ..training.distillation import distill as run
    from ..training.documents import Corpus
    from ..training.feed import Feed
    from ..training.mix_config import read_mix
    from ..training.passages import Mix

    if output.resolve() == locate(teacher).resolve():
        raise ConfigError(f"{output} is the teacher: choose another output")
    if student and size is None and not four_bits and sample is not None:
        raise ConfigError("with --student, --sample needs --size or --four-bits")
    plan = Plan(
        size=Plan.size if size is None and not student else size,
        steps=steps,
        optimizer=Plan.optimizer._replace(learn_rate=learn_rate, muon=muon),
        sample=Plan.sample if sample is None else sample,
        dropout=dropout,
        four_bits=four_bits,
        minutes=minutes,
        repeats=repeats,
        states=states,
    )
    feed = Feed(
        Corpus.open(corpus, lang), read_mix(mix) if mix else Mix(), batch_size, seed, workers
    )
    start = trainable(open_model(student)) if student else None
    model = trainable(open_model(teacher))
    losses, saved_at = [], -float("inf")
    for step in run(model, feed, plan, student=start, device=device, folds=counts):
        losses.append(step.loss)
        if step.number == steps or time.monotonic() - saved_at > _SAVE_SECONDS:
            step.trainer.to_folder().write(output)
            line = f"step {step.number}: loss {sum(losses) / len(losses):.4f}"
            if isinstance(encoder := step.trainer.inputs.settings.encoder, PrunedConfig):
                line += f", {encoder.n_layer_weights / 1e6:.1f}M weights in the layers"
            print(line, flush=True)
            losses, saved_at = [], time.monotonic()
