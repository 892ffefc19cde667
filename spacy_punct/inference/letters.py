"""Spelled letters, as in "f b i", take one case and no mark between them."""

import numpy as np
from numpy.typing import NDArray

from ..lang.language import WrittenForms
from ..text.words import Words
from ..util.arrays import ranges, shift

# The words on each side that show whether "a" and "i" are letters or words.
_CONTEXT_WORDS = 3


def find_spelled(words: Words, written_forms: WrittenForms | None) -> list[range]:
    """The runs of words that are each one letter of an initialism."""
    first = words.key_bounds[:-1]
    goes_on = ~words.closes & (words.mark == 0)
    is_letter = words.key_letter[first] & (words.key_lengths == 1)
    is_pair = is_letter & goes_on & shift(is_letter, -1)
    if written_forms is None or not is_pair.any():
        return []
    keys, runs = words.keys(), []
    edges = np.append(0, np.flatnonzero(~goes_on) + 1)
    starts, stops = (np.flatnonzero(is_pair & ~shift(is_pair, by)) for by in (1, -1))
    for start, stop in zip(starts.tolist(), (stops + 2).tolist(), strict=True):
        phrase = edges.searchsorted(start, side="right")
        left = max(start - _CONTEXT_WORDS, int(edges[phrase - 1]))
        for form in written_forms(keys[left : min(stop + _CONTEXT_WORDS, edges[phrase])]):
            runs.append(range(max(left + form.first, start), min(left + form.stop, stop)))
    return [run for run in runs if len(run) > 1]


def inner_letters(runs: list[range], n_words: int) -> NDArray:
    """Whether each word is a spelled letter that another follows."""
    starts, lengths = np.array([(run.start, len(run) - 1) for run in runs], int).reshape(-1, 2).T
    return np.isin(np.arange(n_words), ranges(starts, lengths))


def case_spelled(
    words: Words, runs: list[range], upper: NDArray, logits: NDArray, starts: NDArray
) -> None:
    """Give each run the case that its letters together make likelier, or the one that it has."""
    for run in runs:
        rows = words.key_bounds[run]
        upper[rows] = logits[rows].sum() > 0 or starts[run.start] or words.key_upper[rows].any()
