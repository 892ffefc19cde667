"""From words to the model's opinion of each: pieces, windows, the network and back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..model.counts import Counts
from ..model.features import make_pieces
from ..model.settings import Labelling, Settings
from ..model.tokenizers import Tokenizer
from ..nn.layout import CASE_SLOTS, OutputLayout
from ..text.words import Words
from .windows import Batch, Windows, cut_windows, fuse, group_windows, make_batch

_NEVER = -20.0


class Backend(Protocol):
    # The most pieces in a batch, and the most of those that may be padding.
    budget: int
    slack: int
    survives_fork: bool

    def run(self, batches: Iterable[Batch]) -> Iterator[NDArray]:
        """The network's logits for each batch, in order."""


@dataclass(frozen=True)
class Logits:
    """Logits. `marks` and `boundary` have a row a word and a column a label ("none" first)."""

    marks: NDArray
    boundary: NDArray
    acronym: NDArray
    # A row a key character: inside a sentence, and if its word starts one.
    upper: NDArray
    # The code point of the mark before each word, or 0, from a model that writes such marks.
    before: NDArray | None = None
    # True if the logits stand for a model's own decisions. Such a model was not shown the given
    # marks, and may pair any mark with a boundary.
    is_decided: bool = False
    # A row a key character: whether it is a capital in its word's usual capitalised form.
    usual: NDArray | None = None


class Predictor(Protocol):
    @property
    def settings(self) -> Labelling: ...
    @property
    def splits_unspaced(self) -> bool: ...
    @property
    def survives_fork(self) -> bool: ...
    def __call__(
        self, words: Words, *, real_start: bool = True, real_end: bool = True
    ) -> Logits: ...


@dataclass(frozen=True)
class NetworkPredictor:
    settings: Settings
    tokenizer: Tokenizer
    counts: Counts | None
    backend: Backend
    splits_unspaced = False

    @property
    def survives_fork(self) -> bool:
        return self.backend.survives_fork

    def __call__(self, words: Words, *, real_start: bool = True, real_end: bool = True) -> Logits:
        """Score each paragraph on its own. The flags are false where the text is an excerpt."""
        settings, backend = self.settings, self.backend
        pieces = make_pieces(words, self.tokenizer, self.counts, recase=settings.recase)
        bounds = pieces.word_bounds
        edges = bounds[np.append(np.flatnonzero(words.opens), len(words))]
        starts, ends = np.ones((2, len(edges) - 1), dtype=bool)
        starts[0], ends[-1] = real_start, real_end
        paragraphs = Windows(edges[:-1], np.diff(edges), starts, ends)
        windows = cut_windows(paragraphs, settings.window - 2, settings.overlap)
        groups = list(group_windows(windows, backend.budget, slack=backend.slack))
        outputs = backend.run(make_batch(pieces.ids, pieces.features, group) for group in groups)
        layout = OutputLayout(len(settings.marks) + 1)
        logits = fuse(zip(groups, outputs, strict=True), bounds[-1], layout.width)

        first, last = bounds[:-1], logits[bounds[1:] - 1, : layout.case.start]
        # Only a sentence's first piece is told that it starts one.
        column = layout.case.start + pieces.char_slot
        at_start = column + CASE_SLOTS * (pieces.char_piece == first[words.key_word])
        upper = logits[pieces.char_piece[:, None], np.stack([column, at_start], axis=1)]
        upper[pieces.char_slot < 0] = _NEVER
        # The published design must decide as its export to `punctuators` does.
        usual = None if settings.has_plain_acronyms else pieces.usual
        marks, boundary = last[:, layout.marks], last[:, layout.boundary]
        return Logits(marks, boundary, logits[first, layout.acronym], upper, usual=usual)
