"""What is known of a text beyond its words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.pauses import Pauses
from ..text.words import Words


class Constraints(NamedTuple):
    # False if the text is an excerpt that stops before the real end.
    real_end: bool = True
    # Whether a sentence ends, for as many of the first words as are already decided.
    fixed_boundaries: NDArray | None = None
    # What the times say of each word.
    pauses: Pauses | None = None
    # The labels to use in place of the model's own, to measure the later heads.
    reference_marks: NDArray | None = None
    # Whether each word is in a stretch that lacks its marks, however much it looks like a sentence.
    is_bare: NDArray | None = None
    # Whether each word is in a written form such as "4:05 p.m.", and in one that goes on after it.
    is_written: NDArray | None = None
    goes_on: NDArray | None = None
    # Where each text after the first starts, if several are restored as one.
    text_starts: NDArray | None = None

    def text_numbers(self, words: Words) -> NDArray:
        """Which text each word is in."""
        starts = np.zeros(0) if self.text_starts is None else self.text_starts
        return np.searchsorted(starts, words.start, side="right")
