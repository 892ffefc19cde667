"""Make the tables of docs/classifier-results.md.

    OMP_NUM_THREADS=1 python benchmarks/textcat_tables.py TABLE DATA [--work DIR]

TABLE is compare, speed or robust. DATA has a folder for each set, holding train.tsv and
test.tsv with lines of label, tab and text. Models are trained by spaCy's own loop and kept in the
work folder, so a second table, or a command that was stopped, reuses them. The SVM needs
scikit-learn.
"""

import argparse
import contextlib
import pickle
import random
import re
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score, f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from spacy.cli.train import train
from thinc.api import Dropout, Model, Softmax, chain, concatenate

from spacy_punct import Restorer
from spacy_punct.formats.labelled import Columns, Row, read_labelled
from spacy_punct.text.labels import bare_words
from spacy_punct.textcat.convolution import make_convolution
from spacy_punct.textcat.dataset import split_rows
from spacy_punct.textcat.docbins import rows_to_docs, write_docs
from spacy_punct.textcat.labelling import label_texts

CONFIG = Path(__file__).parent.parent / "configs/textcnn.cfg"
SEEDS = (0, 1, 2)
FULL_SETS, TOKENIZED_SETS = ("reddit10", "trec", "sst2"), ("trec", "sst2")
_NO_AEDA = {"corpora.train.augmenter.level": 0.0}
# Changes to the default config. Without AEDA an epoch holds each example twice, where with it
# it holds the example and a copy, so that both get the same number of updates.
ARMS: dict[str, dict[str, Any]] = {
    "default": {},
    "plain": _NO_AEDA | {"corpora.train.repeats": 2},
    "spacy": _NO_AEDA | {"vars.versions": 1, "vars.batch_size": 32, "vars.epochs": 5},
    "paired": _NO_AEDA | {"corpora.train.repeats": 2},
}
# Each row of the first two tables: its arm, its seeds, and overrides for loading.
MODELS: dict[str, tuple[str, Sequence[int], dict[str, Any]]] = {
    "`textcnn`, the default": ("default", SEEDS, {}),
    "its network alone": ("default", SEEDS, {"components.textcat.model.bayes_weight": 0.0}),
    "TF-IDF and a linear SVM": ("svm", SEEDS[:1], {}),
    "spaCy's default `textcat`": ("spacy", SEEDS[:1], {}),
    "the network with `spacy.TextCatBOW`": ("paired", SEEDS[:1], {}),
}

Labeller = Callable[[Sequence[str]], Sequence[str]]


class Run(NamedTuple):
    name: str
    arm: str
    seed: int = 0


@spacy.registry.architectures("benchmark.Paired.v1")
def make_paired() -> Model:
    """Our filters and spaCy's bag of words under one softmax, as in `spacy.TextCatEnsemble`."""
    bag = spacy.registry.architectures.get("spacy.TextCatBOW.v3")(True, 2, False)
    dropout = Dropout(0.5)
    # Kim's rate, which `training.dropout` must not replace.
    fixed = Model("dropout", lambda _, values, is_train: dropout(values, is_train))
    network = chain(make_convolution("fast", 100, (1, 2, 3)), fixed)
    model: Model = chain(concatenate(bag, network), Softmax())

    def initialize(model: Model, X: Any, Y: Any) -> None:
        bag.initialize(X, Y)
        network.initialize(X)
        model.layers[1].initialize(model.layers[0].predict(X), Y)

    model.init, model.attrs["multi_label"] = initialize, False
    return model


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
        self.rows, self.work = cache(lambda *part: read_rows(data, *part)), work

    def trained(self, run: Run) -> Path:
        """The run's folder. Its file `seconds` holds the CPU time that training took."""
        folder = self.work / "-".join(map(str, run))
        if not (folder / "seconds").exists():
            print(f"training {folder.name}", file=sys.stderr, flush=True)
            folder.mkdir(parents=True, exist_ok=True)
            fit = self._svm_fit(run, folder) if run.arm == "svm" else self._spacy_fit(run, folder)
            start = time.process_time()
            with (folder / "log").open("w") as log, contextlib.redirect_stdout(log):
                fit()
            (folder / "seconds").write_text(str(time.process_time() - start))
        return folder

    def _svm_fit(self, run: Run, folder: Path) -> Callable[[], object]:
        """It chooses no epoch, so it learns from the dev rows too."""
        rows = self.rows(run.name, "train")
        svm = make_pipeline(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC(random_state=run.seed)
        )
        texts, labels = [row.text for row in rows], [row.labels[0] for row in rows]
        return lambda: (folder / "svm").write_bytes(pickle.dumps(svm.fit(texts, labels)))

    def _spacy_fit(self, run: Run, folder: Path) -> Callable[[], object]:
        rows, dev = split_rows(self.rows(run.name, "train"), 0.1, seed=0)
        labels = sorted({label for row in rows for label in row.labels})
        overrides = ARMS[run.arm] | {"system.seed": run.seed}
        for split, part in (("train", rows), ("dev", dev)):
            if not (path := self.work / run.name / f"{split}.spacy").exists():
                write_docs(path, rows_to_docs(part, labels, "en"))
            overrides[f"paths.{split}"] = str(path)
        config = spacy.util.load_config(CONFIG)
        if run.arm == "spacy":
            del config["components"]["textcat"]["model"]
        elif run.arm == "paired":
            config["components"]["textcat"]["model"] = {"@architectures": "benchmark.Paired.v1"}
        config.to_disk(folder / "config.cfg", interpolate=False)
        return lambda: train(folder / "config.cfg", folder, overrides=overrides)

    def load(self, run: Run, overrides: dict[str, Any] | None = None) -> Labeller:
        folder = self.trained(run)
        if run.arm == "svm":
            return pickle.loads((folder / "svm").read_bytes()).predict
        nlp = spacy.load(folder / "model-best", config=overrides or {})
        return lambda texts: [next(iter(labels), "") for labels in label_texts(nlp, texts)]

    def test_texts(self, name: str) -> list[str]:
        return [row.text for row in self.rows(name, "test")]

    def score(self, name: str, labeller: Labeller, texts: Sequence[str] = ()) -> float:
        """Weighted F1 on reddit10 and accuracy on the others, on a version of the test texts."""
        gold = [row.labels[0] for row in self.rows(name, "test")]
        guesses = labeller(texts or self.test_texts(name))
        if name == "reddit10":
            return 100 * f1_score(gold, guesses, average="weighted")
        return 100 * accuracy_score(gold, guesses)

    def compare(self) -> None:
        print_head("Model", *(f"`{name}`" for name in FULL_SETS))
        for title, (arm, seeds, overrides) in MODELS.items():
            scores = (
                [self.score(name, self.load(Run(name, arm, seed), overrides)) for seed in seeds]
                for name in FULL_SETS
            )
            print_row(title, *map(spread, scores))

    def speed(self) -> None:
        """One pass over the test texts by a model that was just loaded, tokenizing included."""
        print_head("Texts a second (training)", *(f"`{name}`" for name in FULL_SETS))
        for title, (arm, seeds, overrides) in MODELS.items():
            cells = []
            for run in (Run(name, arm) for name in FULL_SETS):
                labeller, texts = self.load(run, overrides), self.test_texts(run.name)
                start = time.process_time()
                labeller(texts)
                rate = len(texts) / (time.process_time() - start)
                folders = (self.trained(run._replace(seed=seed)) for seed in seeds)
                seconds = statistics.median(float((f / "seconds").read_text()) for f in folders)
                cells.append(f"{float(f'{rate:.2g}'):,.0f} ({seconds:.1f} s)")
            print_row(title, *cells)

    def robust(self) -> None:
        restorer = Restorer("fast")
        changes: dict[str, Callable[[Sequence[str]], list[str]]] = {
            "clean": list,
            "bare": make_bare,
            "noisy": make_noisy,
            "restored": lambda texts: [result.text for result in restorer.pipe(make_bare(texts))],
        }
        print_head("Accuracy", *changes)
        for name in TOKENIZED_SETS:
            versions = [change(self.test_texts(name)) for change in changes.values()]
            for arm, title in (("plain", "without AEDA"), ("default", "with AEDA")):
                labellers = [self.load(Run(name, arm, seed)) for seed in SEEDS]
                scores = ([self.score(name, f, texts) for f in labellers] for texts in versions)
                print_row(f"`{name}`, {title}", *map(spread, scores))


def read_rows(data: Path, name: str, split: str) -> list[Row]:
    raw = (data / name / f"{split}.tsv").read_text(encoding="utf-8")
    rows, _ = read_labelled(raw, f"{split}.tsv", Columns(["2"], "1"))
    return [Row(detokenize(r.text), r.labels) for r in rows] if name in TOKENIZED_SETS else rows


def spread(values: Sequence[float]) -> str:
    mean = f"{statistics.mean(values):.1f}"
    return f"{mean} ± {statistics.stdev(values):.1f}" if len(values) > 1 else mean


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(*cells: str) -> None:
    print_row(*cells)
    print("|---|" + "--:|" * (len(cells) - 1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table", choices=("compare", "speed", "robust"))
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=Path("training/textcat-tables"))
    arguments = parser.parse_args()
    getattr(Experiments(arguments.data, arguments.work), arguments.table)()
