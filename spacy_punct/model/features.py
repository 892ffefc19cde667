"""The features that a network can read of a word. A model's settings name those that it does."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.marks import DEFAULT_MARKS, label_marks
from ..text.words import Words
from .counts import N_COUNT_FEATURES

_COUNT_SCALE = 0.25
_GIVEN_MARKS = (*DEFAULT_MARKS, "…")


class Shown(NamedTuple):
    """For each word, whether the model may see its mark and its capitals."""

    marks: NDArray
    case: NDArray


class Evidence(NamedTuple):
    """All that features are computed from."""

    words: Words
    # Each word's log-odds in the corpus, from `Counts.look_up`.
    odds: NDArray
    # None shows everything.
    shown: Shown | None


class Feature(NamedTuple):
    width: int
    # A row for each word. Stored models depend on its values, so a change needs a new name.
    compute: Callable[[Evidence], NDArray]


def _counts(evidence: Evidence) -> NDArray:
    return evidence.odds * _COUNT_SCALE


def _given(evidence: Evidence) -> NDArray:
    """The input's own marks, whether a word starts with a capital or has another, and whether
    it is an acronym with periods."""
    words, shown = evidence.words, evidence.shown
    marks = label_marks(words.mark, _GIVEN_MARKS)[:, None] == np.arange(1, len(_GIVEN_MARKS) + 1)
    capital = words.key_upper[words.key_bounds[:-1]]
    case = np.column_stack([capital, words.count(words.key_upper) > capital])
    dotted = words.dotted
    if shown is not None:
        marks, dotted = marks & shown.marks[:, None], dotted & shown.marks
        case &= shown.case[:, None]
    return np.column_stack([marks, case, dotted])


FEATURES = {
    "counts": Feature(N_COUNT_FEATURES, _counts),
    "given": Feature(len(_GIVEN_MARKS) + 3, _given),
}
