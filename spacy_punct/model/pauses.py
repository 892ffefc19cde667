"""What a text's times say of each word: the silence after it, and how long it was drawn out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.timing import Timing
from ..text.words import Words
from ..util.arrays import shift

# Stored weights depend on all that is computed here, so none of it may change.
_GAP_SCALES = np.array([0.05, 0.15, 0.4, 1.0, 3.0])
N_PAUSE_FEATURES = len(_GAP_SCALES) + 9
# Subtitlers leave a gap between cues where the speaker leaves none.
_MIN_CUE_GAP = 0.7
# In speech whose recogniser reports its pauses, about this share of gaps is longer than this.
_USUAL_PAUSE_SHARE, _PAUSE_SECONDS = 0.15, 0.1
# A word's usual seconds, and those of each of its characters.
_WORD_SECONDS, _CHAR_SECONDS = 0.06, 0.05
# A text's averages are drawn toward zero by this many words, as a short text says little.
_PRIOR_WORDS = 20


class Pauses(NamedTuple):
    """A row for each timed span that another follows, or from `of_words`, a row for each word."""

    # The offset at which the span ends.
    end: NDArray
    # Seconds to the next span.
    silence: NDArray
    # The same, but only between two words that have times of their own.
    word_gap: NDArray
    features: NDArray

    @classmethod
    def join(cls, parts: Sequence["Pauses"]) -> "Pauses":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def moved(self, by: int) -> "Pauses":
        return self._replace(end=self.end + by)

    def of_words(self, words: Words, start: int = 0) -> "Pauses":
        """The rows of the words of an excerpt from that offset, with zeros where there are none."""
        first, last = self.end.searchsorted((start, start + len(words.text)), side="right")
        end, silence, word_gap, features = (column[first:last] for column in self)
        zeros = np.zeros((len(words), N_PAUSE_FEATURES))
        found = Pauses(words.end, np.zeros(len(words)), np.zeros(len(words)), zeros)
        if len(words):
            word = words.end.searchsorted(end - start, side="right") - 1
            # Silence after a sound such as [music] is silence after the word before it too.
            np.add.at(found.silence, word[word >= 0], silence[word >= 0])
            is_own = words.end[word] == end - start
            found.word_gap[word[is_own]] = word_gap[is_own]
            found.features[word[is_own]] = features[is_own]
        return found


def measure_pauses(timings: Sequence[Timing]) -> Pauses:
    """Speakers and recognisers differ, so each feature is taken against its mean in the text.

    So times without gaps, or none at all, move no decision as a whole.
    """
    rows = np.array([(*t.span, t.start, t.end, t.is_exact) for t in timings]).reshape(-1, 5)
    first, last, start, end, is_exact = rows.T
    # A blank line, which a change of speaker brings, ends a sentence whatever the times say.
    goes_on = shift(first, -1, np.inf) <= last + 1
    silence = np.maximum(shift(start, -1) - end, 0) * goes_on
    is_word = goes_on & (is_exact * shift(is_exact, -1) > 0)
    word_gap = silence * is_word

    def against_mean(values: NDArray) -> NDArray:
        return is_word * (values - values @ is_word / (is_word.sum() + _PRIOR_WORDS))

    usual = _WORD_SECONDS + _CHAR_SECONDS * (last - first)
    stretch = np.log(np.clip((end - start) / usual, 0.25, 6))
    stretch -= stretch @ is_word / (is_word.sum() + _PRIOR_WORDS)
    long, short = np.maximum(stretch, 0), np.minimum(stretch, 0)
    share = (word_gap > _PAUSE_SECONDS).sum() / (is_word.sum() + _PRIOR_WORDS) / _USUAL_PAUSE_SHARE
    # Some recognisers count silence into the words beside it, whose length then says more.
    hidden = max(1 - share, 0)
    cue_gap = silence * (~is_word & (silence >= _MIN_CUE_GAP))
    paused = np.minimum(word_gap / _GAP_SCALES[2], 1)
    features = [
        *(
            against_mean(np.minimum(word_gap / s, 1)) + np.minimum(cue_gap / s, 1)
            for s in _GAP_SCALES
        ),
        *map(against_mean, (long, short, hidden * long)),
        *(against_mean(shift(values, -1)) for values in (long, short, hidden * long, paused)),
        against_mean(shift(paused, 1)),
        is_word * min(share, 2),
    ]
    return Pauses(last.astype(np.int64), silence, word_gap, np.column_stack(features))
