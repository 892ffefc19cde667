"""The columns of the network's input and output, which NumPy and torch code both rely on."""

from dataclasses import dataclass

# Case is predicted for this many characters of a piece.
CASE_SLOTS = 16
# The input of a piece is this many features, then the usual case of each of its characters.
N_FEATURES = 34
# The last four features: a piece's place in its word, and at a window's ends, its place in a text.
FIRST_PIECE, LAST_PIECE, REAL_START, REAL_END = range(N_FEATURES - 4, N_FEATURES)


@dataclass(frozen=True)
class OutputLayout:
    """A piece's logits. `n_labels` counts the marks and "none"."""

    n_labels: int

    @property
    def marks(self) -> slice:
        return slice(0, self.n_labels)

    @property
    def acronym(self) -> int:
        return self.n_labels

    @property
    def boundary(self) -> slice:
        """Whether a sentence ends here, given each mark in turn."""
        return slice(self.n_labels + 1, 2 * self.n_labels + 1)

    @property
    def case(self) -> slice:
        """Each slot's case inside a sentence, then each slot's case at the start of one."""
        return slice(2 * self.n_labels + 1, self.width)

    @property
    def width(self) -> int:
        return 2 * self.n_labels + 1 + 2 * CASE_SLOTS
