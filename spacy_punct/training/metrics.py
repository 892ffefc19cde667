"""Precision, recall and F1 of marks, boundaries and case against reference text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..inference.decode import Constraints
from ..inference.engine import Engine
from ..text.labels import Labels, read_labels
from ..text.marks import label_marks
from ..text.result import Result
from ..text.words import Words

_MARK_NAMES = {".": "period", ",": "comma", "?": "question", "!": "exclamation"}
# House styles differ on the periods of these words, so those are not scored within a sentence.
_TITLES = frozenset("mr mrs ms dr st jr sr prof inc vs".split())


class Figures(NamedTuple):
    p: float
    r: float
    f: float
    support: int


class Tally:
    """Counts hits and misses over any number of texts, each given as a sentence a line."""

    def __init__(self, marks: Sequence[str]) -> None:
        self._marks = marks
        self._counts: dict[str, NDArray] = {}

    def add(self, reference: str, output: str) -> NDArray:
        """Count one text, and return for each word whether its mark is right."""
        (keys, gold), (output_keys, guess) = self._read(reference), self._read(output)
        if keys != output_keys:
            raise InputError("the restored text does not have the words of its reference")
        for label, mark in enumerate(self._marks, 1):
            for name in (_MARK_NAMES.get(mark, mark), "marks"):
                self._count(name, gold.mark == label, guess.mark == label)
        self._count("acronym", gold.acronym, guess.acronym)
        self._count("boundary", gold.boundary, guess.boundary)
        self._count("upper", gold.upper, guess.upper)
        return np.equal(gold.mark, guess.mark)

    def figures(self) -> dict[str, Figures]:
        """Figures between 0 and 1, with "marks" pooling all the marks."""
        result = {}
        for name in sorted(
            self._counts, key=lambda n: n in ("marks", "acronym", "boundary", "upper")
        ):
            hits, n_gold, n_guessed = self._counts[name].tolist()
            p, r = hits / max(n_guessed, 1), hits / max(n_gold, 1)
            result[name] = Figures(p, r, 2 * hits / max(n_gold + n_guessed, 1), n_gold)
        return result

    def _read(self, text: str) -> tuple[list[str], Labels]:
        words = Words(text)
        keys, labels = words.keys(), read_labels(words, self._marks)
        # Unlike in training, a "…" or "!" inside a sentence counts as its nearest mark too.
        np.copyto(labels.mark, label_marks(words.mark, self._marks), where=words.mark > 0)
        is_title = np.array([key in _TITLES for key in keys], dtype=bool)
        labels.mark[is_title & (words.mark == ord(".")) & ~labels.boundary] = 0
        return keys, labels

    def _count(self, name: str, gold: NDArray, guess: NDArray) -> None:
        counts = np.array([(gold & guess).sum(), gold.sum(), guess.sum()])
        self._counts[name] = self._counts.get(name, 0) + counts


def as_lines(sentences: Iterable[str]) -> str:
    return "\n".join(" ".join(sentence.split()) for sentence in sentences)


def restore_given_marks(engine: Engine, reference: str) -> Result:
    """Restore a reference's bare words, with the later heads told its punctuation."""
    gold = Words(reference)
    words = Words(" ".join(gold.keys()))
    labels = read_labels(gold, engine.predictor.settings.marks)
    decisions = engine.decide(words, Constraints(reference_marks=labels.mark))
    return engine.render(words.text, words, decisions)
