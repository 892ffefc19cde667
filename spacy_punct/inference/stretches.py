"""Find the stretches of a punctuated text that have lost their marks.

A model that is shown marks nearby takes a stretch without any for one long sentence. So such a
stretch is read a second time with all marks and capitals hidden. It counts as bare if the model
then finds it very unlikely that nobody would have put a mark in it.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..lang.language import Language
from ..text.marks import is_stop
from ..text.words import Words
from ..util.arrays import offsets, ranges, shift
from .decode import Logits, log_probabilities
from .predictor import LogitPredictor

# A bare stretch has this many words, and this much surprise (in nats) at its lack of marks.
_MIN_WORDS, _MIN_SURPRISE = 20, 7.0
# Further from a mark than this many words, the first reading is already that of bare text.
_REACH = 200
_CONTEXT_WORDS = 20
# A capital on a word that is no name adds up to this much to the log-odds of a stop before it.
_CAPITAL_BIAS = 5.0


class Runs(NamedTuple):
    """A text cut after each mark and paragraph, with a row a run."""

    first: NDArray
    length: NDArray
    # For each word, whether it has a mark other than the period of a title.
    is_marked: NDArray

    @classmethod
    def of(cls, words: Words, language: Language) -> "Runs":
        is_marked = (words.mark > 0) & ~words.is_among(language.titles)
        first = np.flatnonzero(words.opens | shift(is_marked, 1))
        return cls(first, np.diff(first, append=len(words)), is_marked)

    def sum(self, values: NDArray) -> NDArray:
        """For each word, the sum of a value over its run."""
        return np.repeat(np.add.reduceat(values, self.first), self.length)


def reread_bare_stretches(
    predictor: LogitPredictor,
    words: Words,
    logits: Logits,
    language: Language,
    real_start: bool,
    real_end: bool,
) -> tuple[Logits, NDArray | None]:
    """The logits with those of bare stretches replaced, and whether each word is in one."""
    if not words.mark.any():
        return logits, None
    runs = Runs.of(words, language)
    is_long = np.repeat(runs.length >= _MIN_WORDS, runs.length)
    is_suspect = is_long & _near(words, runs.is_marked, _REACH)
    if not is_suspect.any():
        return logits, None
    is_read = _near(words, is_suspect, _CONTEXT_WORDS)
    second = predictor(
        _excerpts(words, is_read).without_marks_and_capitals(),
        real_start=real_start or not is_read[0],
        real_end=real_end or not is_read[-1],
    )
    second = _replace_rows(logits, words, is_read, second)
    log_p = log_probabilities(second, predictor.settings)
    is_bare = is_long & find_bare(words, runs, log_p, _MIN_WORDS, _MIN_SURPRISE)
    is_bare &= runs.sum(is_suspect.astype(np.int64)) > 0
    second = favour_stops_before_capitals(second, words, predictor, is_bare)
    is_taken = is_bare & is_suspect & ~runs.is_marked
    return _replace_rows(logits, words, is_taken, _rows(second, words, is_taken)), is_bare


def find_bare(
    words: Words, runs: Runs, log_p: NDArray, min_words: int, min_surprise: float
) -> NDArray:
    """Whether each word is in a bare stretch, by a reading with the marks hidden."""
    surprise = runs.sum(-log_p[:, 0] * ((words.mark == 0) & ~words.closes))
    return np.repeat(runs.length >= min_words, runs.length) & (surprise > min_surprise)


def favour_stops_before_capitals(
    logits: Logits, words: Words, predictor: LogitPredictor, where: NDArray
) -> Logits:
    """Give back what hidden capitals said: text may lose its marks and keep its sentences' case."""
    first = words.key_bounds[:-1]
    starts = words.key_upper[first] & (words.count(words.key_upper) == 1) & ~words.opens
    surprise = starts * np.clip(-logits.upper[first, 0], 0, _CAPITAL_BIAS)
    stops = np.array([False, *map(is_stop, predictor.marks)])
    bias = np.outer(shift(surprise, -1) * where, stops)
    return replace(logits, marks=logits.marks + bias.astype(logits.marks.dtype))


def _near(words: Words, flags: NDArray, reach: int) -> NDArray:
    """Whether each word has a flagged one within reach in its own paragraph."""
    firsts = np.flatnonzero(words.opens)
    lengths, number = np.diff(firsts, append=len(words)), np.arange(len(words))
    low = np.maximum(number - reach, np.repeat(firsts, lengths))
    high = np.minimum(number + reach + 1, np.repeat(firsts + lengths, lengths))
    counts = offsets(flags)
    return counts[high] > counts[low]


def _excerpts(words: Words, chosen: NDArray) -> Words:
    """The chosen words alone, with a paragraph for each run of them."""
    firsts = np.flatnonzero(chosen & (words.opens | ~shift(chosen, 1)))
    lasts = np.flatnonzero(chosen & (words.closes | ~shift(chosen, -1)))
    spans = zip(words.start[firsts].tolist(), words.end[lasts].tolist(), strict=True)
    return Words("\n\n".join(words.text[start:end] for start, end in spans))


def _rows(logits: Logits, words: Words, chosen: NDArray) -> Logits:
    by_word = {name: getattr(logits, name)[chosen] for name in ("marks", "boundary", "acronym")}
    return replace(logits, **by_word, upper=logits.upper[chosen[words.key_word]])


def _replace_rows(logits: Logits, words: Words, chosen: NDArray, rows: Logits) -> Logits:
    """`rows` has the logits of the chosen words alone."""
    keys = ranges(words.key_bounds[:-1][chosen], words.key_lengths[chosen])
    columns = {}
    for name in ("marks", "boundary", "acronym", "upper"):
        columns[name] = getattr(logits, name).copy()
        columns[name][keys if name == "upper" else chosen] = getattr(rows, name)
    return replace(logits, **columns)
