"""Make the tables of docs/classifier-results.md.

    python benchmarks/textcat_tables.py {tune,aeda,robust,reddit} DATA [--work DIR]

DATA has a folder for each set, holding train.tsv and test.tsv with lines of label, tab and text.
Models are trained by spaCy's own loop from the shipped configs and kept in the work folder, so a
second table, or a command that was stopped, reuses them.
"""

import argparse
import contextlib
import random
import re
import statistics
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.cli.train import train
from spacy.training import Example

from spacy_punct import Restorer
from spacy_punct.formats.labelled import Columns, Row, read_labelled
from spacy_punct.text.labels import bare_words
from spacy_punct.textcat.dataset import split_rows
from spacy_punct.textcat.docbins import rows_to_docs, write_docs
from spacy_punct.textcat.scorer import score_cats

CONFIGS = Path(__file__).parent.parent / "configs"
SEEDS = (0, 1, 2)
SMALL_SETS, FULL_SETS = ("sst2", "cr", "subj", "trec", "pc"), ("trec", "sst2")
SAMPLE_SIZE, MAX_SMALL_DEV = 500, 300
# Epochs of two versions an example. Early stopping is off, so both arms get the same updates.
EPOCHS = {"small": 10, "full": 4}
PEAK_RATES = (0.0003, 0.001, 0.003)
# The plain arm sees each example twice an epoch, where AEDA sees it and a copy.
ARMS: dict[str, dict[str, Any]] = {
    "plain": {"corpora.train.augmenter.level": 0.0, "corpora.train.repeats": 2},
    "AEDA": {},
}


class Run(NamedTuple):
    name: str
    size: str
    arm: str
    seed: int = 0
    peak: float | None = None


def detokenize(text: str) -> str:
    for old, new in (("-lrb- ", "("), (" -rrb-", ")"), ("`` ", '"'), (" ''", '"'), ("` ", "'")):
        text = text.replace(old, new)
    text = re.sub(r" (n't|'(?:s|re|ve|ll|d|m)\b|[.,?!;:%)]|'(?!\w))", r"\1", text)
    return re.sub(r"([($]) ", r"\1", text)


def make_bare(texts: Sequence[str]) -> list[str]:
    return [" ".join(bare_words(text)) for text in texts]


def make_noisy(texts: Sequence[str]) -> list[str]:
    """Of the marks, drop a quarter, swap a quarter for another and move a quarter to another
    word. Then attach a stray mark to one word in ten."""
    rng, result = random.Random(0), []
    for text in texts:
        words = [word.rstrip(".,?!;:") for word in text.split()]
        tails = [""] * len(words)
        for place, word in enumerate(text.split()):
            if mark := word[len(words[place]) :]:
                fate = rng.choice(("keep", "drop", "swap", "move"))
                if fate == "swap":
                    mark = rng.choice([other for other in ".,?!" if other != mark])
                if fate != "drop":
                    tails[rng.randrange(len(words)) if fate == "move" else place] = mark
        tails = [tail or (rng.choice(".,?") if rng.random() < 0.1 else "") for tail in tails]
        result.append(" ".join(word + tail for word, tail in zip(words, tails, strict=True)))
    return result


class Experiments:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work

    def rows(self, name: str, split: str) -> list[Row]:
        raw = (self.data / name / f"{split}.tsv").read_text(encoding="utf-8")
        rows, _ = read_labelled(raw, f"{split}.tsv", Columns(["2"], "1"))
        return [Row(detokenize(r.text), r.labels) for r in rows] if name in FULL_SETS else rows

    def model(self, run: Run) -> Path:
        folder = self.work / "-".join(map(str, run))
        if (folder / "done").exists():
            return folder / "model-best"
        rows, dev = split_rows(self.rows(run.name, "train"), 0.1, seed=0)
        labels = sorted({label for row in rows for label in row.labels})
        if run.size == "small":
            # The sample is drawn before augmenting, and both arms get the same one.
            rows = random.Random(run.seed).sample(rows, SAMPLE_SIZE)
            dev = random.Random(0).sample(dev, MAX_SMALL_DEV)
        overrides: dict[str, Any] = {"system.seed": run.seed}
        for split, part in (("train", rows), ("dev", dev)):
            write_docs(folder / f"{split}.spacy", rows_to_docs(part, labels, "en"))
            overrides[f"paths.{split}"] = str(folder / f"{split}.spacy")
        if run.arm in ARMS:
            overrides |= ARMS[run.arm] | {"vars.epochs": EPOCHS[run.size], "vars.patience": 0}
        else:
            overrides["vars.epochs"] = 1
        if run.peak:
            overrides["training.optimizer.learn_rate.peak"] = run.peak
        config = CONFIGS / ("textcnn.cfg" if run.arm in ARMS else "textcat_transformer.cfg")
        print(f"training {folder.name}", file=sys.stderr, flush=True)
        with (folder / "log").open("w") as log, contextlib.redirect_stdout(log):
            train(config, folder, overrides=overrides)
        (folder / "done").touch()
        return folder / "model-best"

    def scores(self, run: Run, versions: Sequence[Sequence[str]], metric: str) -> list[float]:
        """The run's score on each version of its test texts."""
        nlp, rows = spacy.load(self.model(run)), self.rows(run.name, "test")
        labels = nlp.get_pipe("textcat").labels  # type: ignore[attr-defined]
        gold = list(rows_to_docs(rows, labels, "en"))
        return [
            100 * score_cats(map(Example, nlp.pipe(texts), gold), labels=labels)[metric]
            for texts in versions
        ]

    def test_texts(self, name: str) -> list[str]:
        return [row.text for row in self.rows(name, "test")]

    def tune(self) -> None:
        print_head("Dev weighted F1", *(f"peak {peak}" for peak in PEAK_RATES))
        for name in FULL_SETS:
            runs = (Run(name, "small", "plain", 0, peak) for peak in PEAK_RATES)
            metas = (spacy.util.load_meta(self.model(run) / "meta.json") for run in runs)
            print_row(name, *(f"{100 * m['performance']['cats_weighted_f']:.1f}" for m in metas))

    def aeda(self) -> None:
        print_head("Accuracy", *ARMS, "gain")
        for size, names in (("small", SMALL_SETS), ("full", FULL_SETS)):
            for name in names:
                texts = [self.test_texts(name)]
                plain, augmented = (
                    [self.scores(Run(name, size, arm, s), texts, "cats_accuracy")[0] for s in SEEDS]
                    for arm in ARMS
                )
                gains = [after - before for before, after in zip(plain, augmented, strict=True)]
                title = f"`{name}`, {SAMPLE_SIZE if size == 'small' else 'all'} examples"
                print_row(title, spread(plain), spread(augmented), spread(gains, "+"))

    def robust(self) -> None:
        restorer = Restorer()
        changes: dict[str, Callable[[Sequence[str]], list[str]]] = {
            "clean": list,
            "bare": make_bare,
            "noisy": make_noisy,
            "restored": lambda texts: [result.text for result in restorer.pipe(make_bare(texts))],
        }
        print_head("Accuracy", *changes)
        for name in FULL_SETS:
            versions = [change(self.test_texts(name)) for change in changes.values()]
            for arm in ARMS:
                runs = [Run(name, "full", arm, seed) for seed in SEEDS]
                by_seed = [self.scores(run, versions, "cats_accuracy") for run in runs]
                print_row(f"`{name}`, {arm}", *map(spread, zip(*by_seed, strict=True)))

    def reddit(self) -> None:
        print_head("Head", "Weighted F1")
        texts = [self.test_texts("reddit10")]
        for arm in ("transformer", *ARMS):
            (score,) = self.scores(Run("reddit10", "full", arm), texts, "cats_weighted_f")
            print_row(f"TextCNN, {arm}" if arm in ARMS else arm, f"{score:.1f}")


def spread(values: Sequence[float], sign: str = "") -> str:
    return f"{statistics.mean(values):{sign}.1f} ± {statistics.stdev(values):.1f}"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(*cells: str) -> None:
    print_row(*cells)
    print("|---|" + "--:|" * (len(cells) - 1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table", choices=("tune", "aeda", "robust", "reddit"))
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=Path("training/textcat-tables"))
    arguments = parser.parse_args()
    getattr(Experiments(arguments.data, arguments.work), arguments.table)()
