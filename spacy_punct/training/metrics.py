"""Precision, recall and F1 of marks, boundaries and case against reference text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..lang import get_language
from ..text.labels import Labels, read_labels
from ..text.marks import label_marks
from ..text.words import Words

_MARK_NAMES = {".": "period", ",": "comma", "?": "question", "!": "exclamation"}


class Figures(NamedTuple):
    p: float
    r: float
    f: float
    support: int


class Tally:
    """Counts hits and misses over any number of texts, each given as a sentence a line."""

    def __init__(self, marks: Sequence[str], language: str = "en") -> None:
        self._marks, self._titles = marks, get_language(language).titles
        self._counts: dict[str, NDArray] = {}

    def add(self, reference: str, output: str) -> NDArray:
        """Count one text, and return for each word whether its mark is right."""
        (words, gold), (output_words, guess) = self._read(reference), self._read(output)
        if len(words) != len(output_words):
            raise InputError("the restored text does not have the words of its reference")
        for label, mark in enumerate(self._marks, 1):
            for name in (_MARK_NAMES.get(mark, mark), "marks"):
                self._count(name, gold.mark == label, guess.mark == label)
        self._count("acronym", gold.acronym, guess.acronym)
        self._count("boundary", gold.boundary, guess.boundary)
        self._count("upper", gold.upper, align_capitals(output_words, words))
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

    def _read(self, text: str) -> tuple[Words, Labels]:
        words = Words(text)
        keys, labels = words.keys(), read_labels(words, self._marks)
        # Unlike in training, a "…" or "!" inside a sentence counts as its nearest mark too.
        np.copyto(labels.mark, label_marks(words.mark, self._marks), where=words.mark > 0)
        is_title = np.array([key in self._titles for key in keys], dtype=bool)
        labels.mark[is_title & (words.mark == ord(".")) & ~labels.boundary] = 0
        return words, labels

    def _count(self, name: str, gold: NDArray, guess: NDArray) -> None:
        counts = np.array([(gold & guess).sum(), gold.sum(), guess.sum()])
        self._counts[name] = self._counts.get(name, 0) + counts


def as_lines(sentences: Iterable[str]) -> str:
    return "\n".join(" ".join(sentence.split()) for sentence in sentences)


def align_capitals(words: Words, like: Words) -> NDArray:
    """`words.key_upper` with a row for each key character of the same words in another text.

    The keys of a very long word, such as a URL, can be cut at different places.
    """
    places = np.minimum(like.key_place, words.key_lengths[like.key_word] - 1)
    return words.key_upper[words.key_bounds[like.key_word] + places]
