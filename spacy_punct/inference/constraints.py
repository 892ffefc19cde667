"""What is known of a text beyond its words."""

from typing import NamedTuple

from numpy.typing import NDArray

from ..model.pauses import Pauses


class Constraints(NamedTuple):
    # False if the text is an excerpt that stops before the real end.
    real_end: bool = True
    # Whether a sentence ends, for as many of the first words as are already decided.
    fixed_boundaries: NDArray | None = None
    # What the times say of each word.
    pauses: Pauses | None = None
    # The labels to use in place of the model's own, to measure the later heads.
    reference_marks: NDArray | None = None
