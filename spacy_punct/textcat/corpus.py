"""The registered reader, labels and schedule that give each epoch fresh marks and order.

With `max_epochs >= 0` spaCy runs an augmenter once and reuses its output. With -1 it runs it each
epoch, but no longer shuffles, finds the labels or counts epochs. These functions do.
"""

import math
import random
from collections.abc import Callable, Iterator
from itertools import count, repeat
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..errors import ConfigError
from ..pipeline.paths import required_corpus
from .augmenter import Augmenter
from .docbins import read_docbins, read_docs

# Examples are augmented this many at a time, as spaCy starts several epochs only to see a few.
_BLOCK = 1000


@registry.readers("spacy_punct.ShuffledCorpus.v1")
def make_shuffled_corpus(
    path: Path | None, augmenter: Augmenter | None = None, repeats: int = 1, seed: int = 0
) -> Callable[[Language], Iterator[Example]]:
    """Each call is an epoch: `repeats` passes over the examples, shuffled and augmented."""
    file, rng = required_corpus(path), random.Random(seed)
    originals: list[Example] = []

    def read(nlp: Language) -> Iterator[Example]:
        if not originals or originals[0].x.vocab is not nlp.vocab:
            originals[:] = [Example(nlp.make_doc(d.text), d) for d in read_docs(file, nlp.vocab)]
        epoch = originals * repeats
        rng.shuffle(epoch)
        for start in range(0, len(epoch), _BLOCK):
            block = epoch[start : start + _BLOCK]
            if augmenter is not None:
                block = [version for example in block for version in augmenter(nlp, example)]
                rng.shuffle(block)
            yield from block

    return read


@registry.misc("spacy_punct.corpus_labels.v1")
def corpus_labels(path: Path | None) -> list[str]:
    """The labels of a .spacy corpus, for `[initialize.components.textcat]`."""
    return sorted(
        {
            label
            for docs in read_docbins(required_corpus(path))
            for cats in docs.cats
            for label in cats
        }
    )


@registry.misc("spacy_punct.epoch_steps.v1")
def epoch_steps(
    path: Path | None,
    batch_size: int | str,
    epochs: int | str = 1,
    versions: int | str = 1,
    minimum: int | str = 0,
    steps: int | str = 0,
) -> int:
    """The steps in some epochs, where each example occurs in `versions` versions.

    If `steps` is above 0, it is the answer. An answer of 0 means that there is no end.
    """
    values = (batch_size, epochs, versions, minimum, steps)
    # `nlp.initialize()` and `nlp.resume_training()` make an optimizer from a config whose variables
    # they have not filled in, for the caller's own loop.
    if any(str(value).startswith("${") for value in (path, *values)):
        return 0
    if not all(str(value).isdecimal() for value in values) or not int(batch_size):
        raise ConfigError("batch_size must be above 0, and epochs, versions and steps from 0 up")
    batch_size, epochs, versions, minimum, steps = map(int, values)
    if steps > 0:
        return steps
    n_examples = sum(map(len, read_docbins(required_corpus(path))))
    return max(epochs * math.ceil(n_examples * versions / batch_size), minimum) if epochs else 0


@registry.schedules("spacy_punct.one_cycle.v1")
def one_cycle(peak: float, total_steps: int, rising_share: float = 0.25) -> Iterator[float]:
    """Rise along a cosine from a 25th of the peak, and fall along another to nearly 0.

    With `total_steps` 0 the run has no known end, and the rate stays at the peak.
    """
    if not total_steps:
        yield from repeat(peak)
    turn = max(rising_share * total_steps, 1)
    for step in count():
        if step < turn:
            low, phase = peak / 25, step / turn
        else:
            low, phase = peak / 1e5, 1 - min((step - turn) / max(total_steps - turn, 1), 1)
        yield low + (peak - low) * (1 - math.cos(math.pi * phase)) / 2
