"""From words to a model's opinion of each: pieces, windows, the network and back."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from ..model.backends.backend import Backend
from ..model.counts import Counts
from ..model.pieces import make_pieces
from ..model.settings import Settings
from ..model.tokenizers import Tokenizer
from ..nn.layout import CASE_SLOTS, OutputLayout
from ..text.render import Decisions
from ..text.words import Words
from .constraints import Constraints
from .decode import Logits, decode
from .options import Options
from .windows import Windows, cut_windows, fuse, group_windows, make_batch

_NEVER = -20.0
_Prediction = TypeVar("_Prediction")


class Predictor(ABC, Generic[_Prediction]):
    """A model that is ready to run, with the decoder that suits what it predicts."""

    # Whether each letter of a script without spaces is a word to it.
    splits_unspaced = False
    # Whether it gives probabilities, which biases can act on, and not only decisions.
    has_probabilities = True

    @property
    @abstractmethod
    def marks(self) -> Sequence[str]: ...

    @property
    def survives_fork(self) -> bool:
        return True

    @abstractmethod
    def __call__(
        self, words: Words, *, real_start: bool = True, real_end: bool = True
    ) -> _Prediction:
        """Predict for each paragraph on its own. The flags are false for an excerpt."""

    @abstractmethod
    def decode(
        self, words: Words, prediction: _Prediction, options: Options, constraints: Constraints
    ) -> Decisions: ...


class LogitPredictor(Predictor[Logits]):
    settings: Settings

    @property
    def marks(self) -> Sequence[str]:
        return self.settings.marks

    def decode(
        self, words: Words, prediction: Logits, options: Options, constraints: Constraints
    ) -> Decisions:
        return decode(words, prediction, self.settings, options, constraints)


@dataclass
class NetworkPredictor(LogitPredictor):
    settings: Settings
    tokenizer: Tokenizer
    counts: Counts | None
    backend: Backend

    @property
    def survives_fork(self) -> bool:
        return self.backend.survives_fork

    def __call__(self, words: Words, *, real_start: bool = True, real_end: bool = True) -> Logits:
        settings, backend = self.settings, self.backend
        pieces = make_pieces(words, settings, self.tokenizer, self.counts)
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
        usual = None if settings.encoder.has_plain_acronyms else pieces.usual
        marks, boundary = last[:, layout.marks], last[:, layout.boundary]
        return Logits(marks, boundary, logits[first, layout.acronym], upper, usual=usual)
