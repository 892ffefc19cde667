"""Train one of the shipped models on a GPU, in a set time.

    python scripts/train_shipped.py MODEL CORPUS OUTPUT [--minutes N]

MODEL is teacher, accurate, balanced or fast, each of which reads the one that it learns from in
OUTPUT, or multilingual. CORPUS is a folder that `spacy-punct prepare` wrote. The script runs in a
checkout on a bare machine: with torch and transformers, but without spaCy or this package.
"""

import argparse
import os
import statistics
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

from spacy_punct.lang import CODES  # noqa: E402
from spacy_punct.model.folder import ModelFolder  # noqa: E402
from spacy_punct.model.settings import Settings  # noqa: E402
from spacy_punct.model.store import open_model, trainable  # noqa: E402
from spacy_punct.nn.encoders.configs import HuggingFaceConfig  # noqa: E402
from spacy_punct.nn.network import PunctNetwork  # noqa: E402
from spacy_punct.nn.optimizer import StepSettings  # noqa: E402
from spacy_punct.text.marks import DEFAULT_MARKS  # noqa: E402
from spacy_punct.training.distillation import Plan, Step, as_pruned, distill  # noqa: E402
from spacy_punct.training.documents import Corpus  # noqa: E402
from spacy_punct.training.feed import Feed  # noqa: E402
from spacy_punct.training.loop import train  # noqa: E402
from spacy_punct.training.mix_config import read_mix  # noqa: E402
from spacy_punct.training.schedule import Schedule  # noqa: E402
from spacy_punct.training.trainer import Trainer  # noqa: E402
from spacy_punct.training.untrained import Resources, build_untrained  # noqa: E402

# More than any run takes: the clock sets the pace.
STEPS = 100_000
WINDOW, OVERLAP, HEAD_WIDTH = 256, 32, 256


class Recipes:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.counts = args, args.corpus / "counts"

    def teacher(self) -> Iterator[Step]:
        """roberta-large, tuned whole. It is too large to ship."""
        encoder = HuggingFaceConfig(0, name=self.args.start or "FacebookAI/roberta-large")
        settings = Settings(list(DEFAULT_MARKS), encoder, HEAD_WIDTH, WINDOW, OVERLAP, recase=True)
        model = as_pruned(*build_untrained(settings, Resources(counts=self.counts)))
        optimizer = StepSettings(5e-5, weight_decay=0.01, head_scale=20)
        return self._train(*model, self._feed("accurate", 96), optimizer, dropout=0.05)

    def accurate(self) -> Iterator[Step]:
        student = self._start("accurate")
        student = replace(student, settings=replace(student.settings, window=WINDOW))
        plan = Plan(None, optimizer=StepSettings(4e-4, head_scale=1.5))
        return self._distill("teacher", student, self._feed("accurate", 96), plan)

    def balanced(self) -> Iterator[Step]:
        optimizer = StepSettings(2e-4, weight_decay=0.01, head_scale=2)
        plan = Plan(0.34, optimizer=optimizer, n_cuts=10, sample=384, four_bits=True)
        return self._distill("accurate", None, self._feed("accurate", 160), plan)

    def fast(self) -> Iterator[Step]:
        optimizer = StepSettings(2e-3, weight_decay=0.03, head_scale=0.7, muon=True)
        plan = Plan(None, optimizer=optimizer, dropout=0.05)
        return self._distill("accurate", self._start("fast"), self._feed("accurate", 256), plan)

    def multilingual(self) -> Iterator[Step]:
        encoder = HuggingFaceConfig(48, name=self.args.start or "FacebookAI/xlm-roberta-base")
        settings = Settings(list(DEFAULT_MARKS), encoder, HEAD_WIDTH, WINDOW, OVERLAP)
        settings = replace(settings, features=("given",), vocabulary_case=True, languages=CODES)
        model = build_untrained(settings, Resources())
        optimizer = StepSettings(7e-4, weight_decay=0.01, head_scale=1.5)
        return self._train(*model, self._feed("multilingual", 96), optimizer, dropout=0.1)

    def _start(self, name: str) -> ModelFolder:
        return trainable(open_model(self.args.start or name))

    def _feed(self, config: str, batch_size: int) -> Feed:
        args, mix = self.args, read_mix(ROOT / f"configs/{config}.cfg")
        corpus, seed = Corpus.open(args.corpus / "train"), MODELS.index(args.model)
        return Feed(corpus, mix, args.batch_size or batch_size, seed, args.workers)

    def _distill(
        self, teacher: str, student: ModelFolder | None, feed: Feed, plan: Plan
    ) -> Iterator[Step]:
        model = ModelFolder.read(self.args.output / teacher)
        plan = replace(plan, steps=STEPS, minutes=self.args.minutes)
        return distill(model, feed, plan, student=student, folds=self.counts)

    def _train(
        self,
        folder: ModelFolder,
        network: PunctNetwork,
        feed: Feed,
        optimizer: StepSettings,
        dropout: float,
    ) -> Iterator[Step]:
        trainer = Trainer(folder, network, folds=self.counts)
        schedule = Schedule.of(optimizer.learn_rate, STEPS, STEPS // 20, 0.8)
        for loss in train(
            trainer,
            feed.corpus,
            feed.mix,
            schedule,
            batch_size=feed.batch_size,
            settings=optimizer,
            dropout=dropout,
            seed=feed.seed,
            workers=feed.workers,
            minutes=self.args.minutes,
        ):
            yield Step(trainer.optimizer.n_steps, loss, trainer)


MODELS = [name for name in vars(Recipes) if not name.startswith("_")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--start", help="another folder for the model or encoder to start from")
    parser.add_argument("--batch-size", type=int, help="fewer windows a step, for a smaller GPU")
    parser.add_argument("--workers", type=int, default=max((os.cpu_count() or 1) - 2, 0))
    args = parser.parse_args()
    if args.start and args.model == "balanced":
        parser.error("balanced starts from OUTPUT/accurate")
    # cuDNN plans attention anew for each number of windows, which takes longer than a step.
    torch.backends.cuda.enable_cudnn_sdp(False)
    start, losses, tenths = time.monotonic(), [], -1
    for n_steps, step in enumerate(getattr(Recipes(args), args.model)(), 1):
        losses.append(step.loss)
        if 10 * step.number // STEPS > tenths:
            seconds, loss = time.monotonic() - start, statistics.fmean(losses)
            print(f"{args.model}: {seconds:.0f} s, {n_steps} steps, loss {loss:.4f}", flush=True)
            losses, tenths = [], 10 * step.number // STEPS
    step.trainer.to_folder().write(args.output / args.model)


if __name__ == "__main__":
    main()
