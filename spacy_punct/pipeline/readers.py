"""The registered corpus readers, which turn punctuated text into spaCy Examples."""

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from ..lang.en.asr_noise import add_asr_noise
from ..text.labels import bare_words
from ..training.checkpoint import read_progress
from ..training.documents import find_files, read_documents
from ..training.passages import Mix, Passage, sentences_of, stream_passages
from .extensions import register_extensions
from .paths import required_corpus

Reader = Callable[[Language], Iterable[Example]]
# [pattern, value] pairs. A config may not keep the order of a table, and order matters here.
Pairs = list[list[Any]]


def make_example(vocab: Vocab, sentences: list[str], fold: int | None = None) -> Example:
    """Both Docs hold the bare words, and the reference holds the sentences too."""
    if not Doc.has_extension("punct_gold"):
        register_extensions()
    gold = "\n".join(" ".join(sentence.split()) for sentence in sentences)
    words = bare_words(gold)
    spaces = [number < len(words) for number in range(1, len(words) + 1)]
    predicted = Doc(vocab, words=words, spaces=spaces)
    reference = predicted.copy()
    reference._.punct_gold, reference._.punct_fold = gold, fold
    return Example(predicted, reference)


class TrainingCorpus:
    """Each call is an epoch: the next `epoch_size` examples of an endless stream."""

    def __init__(
        self, path: Path, mix: Mix, *, spoken: float, seed: int, epoch_size: int, skip: int
    ) -> None:
        self._passages = islice(enumerate(stream_passages(path, mix, seed)), skip, None)
        self._spoken, self._seed, self._epoch_size = spoken, seed, epoch_size

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for number, passage in islice(self._passages, self._epoch_size):
            yield make_example(nlp.vocab, self._sentences(number, passage), passage.fold)

    def _sentences(self, number: int, passage: Passage) -> list[str]:
        rng = random.Random(f"{self._seed} {number}")
        is_spoken = rng.random() < self._spoken
        return add_asr_noise(passage.sentences, rng) if is_spoken else passage.sentences


@registry.readers("spacy_punct.Corpus.v1")
def make_training_corpus(
    path: Path | None,
    words: int = 100,
    weights: Pairs | None = None,
    shuffled: Pairs | None = None,
    replies: Pairs | None = None,
    short: float = 0.1,
    prefer_questions: float = 0.0,
    spoken: float = 0.15,
    seed: int = 0,
    epoch_size: int = 20_000,
    checkpoint: Path | None = None,
    mend: bool = False,
    run_ons: Pairs | None = None,
    prefer_plain: float = 0.0,
) -> Reader:
    """Training passages. docs/training.md describes the settings."""
    mix = Mix(
        words=words,
        weights=_table(weights),
        shuffled=_table(shuffled),
        replies=_table(replies),
        short=short,
        prefer_questions=prefer_questions,
        mend=mend,
        run_ons=_table(run_ons),
        prefer_plain=prefer_plain,
    )
    skip = read_progress(checkpoint).n_examples
    return TrainingCorpus(
        required_corpus(path), mix, spoken=spoken, seed=seed, epoch_size=epoch_size, skip=skip
    )


def _table(pairs: Pairs | None) -> dict[str, float]:
    return {pair[0]: pair[1] for pair in pairs or ()}


@registry.readers("spacy_punct.DevCorpus.v1")
def make_dev_corpus(path: Path | None, max_words: int = 20_000, text_words: int = 500) -> Reader:
    """The same texts on every call, taken from each file in turn until `max_words` are read."""
    folder = required_corpus(path)

    def read(nlp: Language) -> Iterator[Example]:
        n_words = 0
        for texts in zip_longest(*(_texts(file, text_words) for file in find_files(folder))):
            for sentences in filter(None, texts):
                example = make_example(nlp.vocab, sentences)
                yield example
                n_words += len(example)
                if n_words >= max_words:
                    return

    return read


def _texts(file: Path, text_words: int) -> Iterator[list[str]]:
    for document in read_documents(file):
        text: list[str] = []
        n_words = 0
        for sentence in sentences_of(document):
            text.append(sentence)
            n_words += sentence.count(" ") + 1
            if n_words >= text_words:
                yield text
                text, n_words = [], 0
        if text:
            yield text
