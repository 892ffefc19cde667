"""From scores to one decision a word: marks and boundaries jointly, then case."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.settings import Labelling
from ..text.glossary import Matches
from ..text.marks import (
    AMBIGUOUS,
    DEFAULT_MARKS,
    MAX_ACRONYM_LETTERS,
    OPENERS,
    is_stop,
    label_marks,
)
from ..text.render import Decisions
from ..text.words import Words
from ..util.arrays import offsets, shift
from ..util.cuts import cheapest_cuts
from .casing import choose_capitals
from .options import Options
from .predictor import Logits

_ILLEGAL = np.float32(-1e9)
# No mark is added after a word that ends in one of these.
_OPEN_ENDS = np.array([ord(char) for char in "-–/([{“‘«「『（《"])


class Constraints(NamedTuple):
    """What is known of a text beyond its words."""

    # False if the text is an excerpt that stops before the real end.
    real_end: bool = True
    # Whether a sentence ends, for as many of the first words as are already decided.
    fixed_boundaries: NDArray | None = None
    # Added to each word's log-odds of ending a sentence.
    boundary_bias: NDArray | None = None
    # The labels to use in place of the model's own, to measure the later heads.
    reference_marks: NDArray | None = None


def _fits(starts: list[int], ends: list[int], limit: int, first: int, last: int) -> bool:
    return ends[last] - starts[first] <= limit


@dataclass
class Decider:
    words: Words
    scores: Logits
    settings: Labelling
    options: Options
    context: Constraints

    def __call__(self) -> Decisions:
        words, options = self.words, self.options
        terms = options.terms.match(words) if options.terms else None
        logits = self.scores.marks / self.settings.calibration.temperature
        log_p = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        closed = (words.mark > 0) | (words.codes[words.end - 1, None] == _OPEN_ENDS).any(axis=1)
        n_letters = self._find_acronyms(terms)
        pairs = self._score_pairs(log_p, closed, terms)
        if self.settings.has_plain_acronyms:
            is_period = np.array(["", *self.settings.marks]) == "."
            pairs[n_letters > 0, 0, 1:] += _ILLEGAL / 2
            pairs[n_letters > 0, 1] += _ILLEGAL / 2 * ~is_period
        boundary, label = np.divmod(pairs.reshape(len(words), -1).argmax(axis=1), log_p.shape[1])
        boundary = boundary > 0
        self._follow_given_marks(boundary, terms)
        if self.context.fixed_boundaries is not None:
            boundary[: len(self.context.fixed_boundaries)] = self.context.fixed_boundaries
        if options.max_sentence_chars:
            cuts = self._cut_long_sentences(
                log_p, boundary, (label > 0) & ~closed, n_letters, terms
            )
            boundary[cuts] = True
            label[cuts] = np.where(self._can_end, log_p[cuts], _ILLEGAL).argmax(axis=1)
        score = np.where(closed, 1, np.exp(log_p[np.arange(len(words)), label]))
        mark = self._allowed_marks()[label * ~closed]
        # An acronym's last period is written once, also where it ends the sentence.
        is_whole = n_letters == words.core_end - words.core_start
        has_period = words.code_at(words.core_end) == ord(".")
        mark[(mark == ord(".")) & (is_whole | has_period)] = 0
        upper, case_score = self._decide_case(shift(boundary, 1, True), terms)
        n_periods = n_letters - (is_whole & has_period)
        return Decisions(mark, boundary, n_periods, upper, score, case_score, self._openers())

    @property
    def _can_end(self) -> NDArray:
        return np.array([False, *map(is_stop, self.settings.marks)])

    @property
    def _must_close(self) -> NDArray:
        closes = self.words.closes.copy()
        words = self.words
        closes[-1] = self.context.real_end or (words.blank_lines >= words.end[-1]).any()
        return closes

    def _score_pairs(self, log_p: NDArray, closed: NDArray, terms: Matches | None) -> NDArray:
        """The log-probability of each word's (boundary, label) pairs."""
        marks, biases = self.settings.marks, self.settings.calibration.mark_bias
        can_end = self._can_end
        either = np.array([False, *(mark in AMBIGUOUS for mark in marks)])
        if self.scores.is_decided:
            can_end = either = np.ones_like(can_end)
        log_p = log_p + [0, *(biases.get(mark, 0) + self.options.bias for mark in marks)]
        log_p[:, 0] += self.settings.calibration.punctuated_margin * self.words.is_finished
        if self.context.reference_marks is not None:
            log_p = (
                _ILLEGAL / 2 * (np.arange(len(can_end)) != self.context.reference_marks[:, None])
            )
        pairs = np.empty((len(log_p), 2, len(can_end)))
        goes_on = -np.logaddexp(0, self.scores.boundary) * either
        pairs[:, 0] = log_p + goes_on + _ILLEGAL * (can_end & ~either)
        pairs[:, 1] = log_p + goes_on + self.scores.boundary * either + _ILLEGAL * ~can_end
        if self.context.boundary_bias is not None:
            pairs[:, 1] += self.context.boundary_bias[:, None]
        pairs[closed if terms is None else closed | terms.inner, :, 1:] += _ILLEGAL / 2
        pairs[self._must_close, 0] = -np.inf
        return pairs

    def _follow_given_marks(self, boundary: NDArray, terms: Matches | None) -> None:
        words = self.words
        given = np.flatnonzero(words.mark)
        if not len(given):
            return
        codes = words.mark[given]
        stops = np.isin(label_marks(codes, DEFAULT_MARKS), (1, 3))
        # The model judges "Mr." and "...", and a "?" that a quotation mark follows.
        ends = words.end[given]
        inner = (words.codes[ends - 1] != codes) & (words.core_end[given] < ends)
        doubtful = np.isin(codes, [ord(mark) for mark in AMBIGUOUS]) | inner
        # A model that gives decisions was not shown the mark, so its view of it counts for nothing.
        doubtful &= not self.scores.is_decided
        first_stop = self._can_end.argmax()
        boundary[given] = stops & (~doubtful | (self.scores.boundary[given, first_stop] > 0))
        if terms is not None:
            boundary &= ~terms.inner
        boundary |= self._must_close

    def _find_acronyms(self, terms: Matches | None) -> NDArray:
        """For each word, how many of its first letters form an acronym with periods."""
        words = self.words
        chosen = self.scores.acronym > 0
        if chosen.any():
            chosen &= words.count(words.key_upper) == 0
        if terms is not None:
            chosen = np.where(terms.matched, terms.dotted, chosen)
        if not chosen.any() or not self.options.allows("."):
            return np.zeros(len(words), dtype=np.int64)
        n_letters = words.n_initial_letters
        after = words.core_start + n_letters
        stands_apart = after == words.core_end
        if not self.settings.has_plain_acronyms:
            stands_apart |= np.isin(words.code_at(after), [ord(char) for char in "-'’"])
        fits = (n_letters >= 2) & (n_letters <= MAX_ACRONYM_LETTERS)
        return n_letters * (chosen & fits & stands_apart & ~words.dotted & ~words.is_address)

    def _cut_long_sentences(
        self,
        log_p: NDArray,
        boundary: NDArray,
        marked: NDArray,
        n_letters: NDArray,
        terms: Matches | None,
    ) -> list[int]:
        words, limit = self.words, self.options.max_sentence_chars or 0
        added = offsets(marked + n_letters)
        last_chunk = words.chunk_start.searchsorted(words.limit) - 1
        paragraph_start = np.append(0, words.blank_lines)[
            words.blank_lines.searchsorted(words.start)
        ]
        lead = np.maximum(shift(words.limit, 1), paragraph_start)
        starts = words.chunk_start[words.chunk_start.searchsorted(lead)] + added[:-1]
        # A word that a cut follows gets a mark, if it has none.
        ends = words.chunk_end[last_chunk] + added[1:] + (~marked & (words.mark == 0))
        # A comma is the next best place to a stop, and fewer cuts are better than more.
        costs = 1 - np.log(np.exp(log_p[:, 1:]) @ np.where(self._can_end[1:], 1, 0.3) + 1e-9)
        costs[words.mark > 0] = 2
        if terms is not None:
            costs[terms.inner] = 1e3
        if self.context.fixed_boundaries is not None:
            costs[: len(self.context.fixed_boundaries)] = 1e6
        lasts = np.append(np.flatnonzero(boundary[:-1]), len(words) - 1)
        firsts = shift(lasts + 1, 1)
        too_long = ends[lasts] - starts[firsts] > limit
        cuts = []
        for first, last in zip(firsts[too_long].tolist(), lasts[too_long].tolist(), strict=True):
            span = slice(first, last + 1)
            fits = partial(_fits, starts[span].tolist(), ends[span].tolist(), limit)
            cuts += [first + cut for cut in cheapest_cuts(costs[span].tolist(), fits)]
        return cuts

    def _allowed_marks(self) -> NDArray:
        """The code point to write for each label. A suppressed stop becomes a period."""
        allows = self.options.allows
        fallback = ord(".") if allows(".") else 0
        codes = [ord(m) if allows(m) else fallback * is_stop(m) for m in self.settings.marks]
        return np.array([0, *codes], dtype=np.uint32)

    def _openers(self) -> NDArray | None:
        words, before = self.words, self.scores.before
        if before is None:
            return None
        codes = [c for c in np.unique(before) if self.options.allows(OPENERS.get(chr(c), chr(c)))]
        # A word that has one already, or any other sign before it, gets none.
        is_plain = (words.core_start == words.start) & (words.code_at(words.start - 1) != before)
        return before * (np.isin(before, codes) & is_plain & ~words.is_address)

    def _decide_case(self, starts: NDArray, terms: Matches | None) -> tuple[NDArray, NDArray]:
        words = self.words
        logits = np.where(starts[words.key_word], self.scores.upper[:, 1], self.scores.upper[:, 0])
        logits = (
            logits
            - self.settings.calibration.punctuated_margin
            * (words.is_finished & ~starts)[words.key_word]
        )
        bias = self.settings.calibration.case_bias
        upper = choose_capitals(words, logits + bias, self.scores.usual)
        first = words.key_bounds[:-1]
        # A sentence starts with a capital, unless its first word has one inside, as iPhone has.
        if not self.scores.is_decided:
            upper[first[starts & (words.count(upper) == 0)]] = True
        sureness = np.where(words.key_letter, np.where(upper, logits, -logits), 30)
        score = np.exp(-np.logaddexp(0, -np.minimum.reduceat(sureness, first)))
        fixed = (words.count(words.key_upper) > 0) | words.is_address
        upper = np.where(fixed[words.key_word], words.key_upper, upper)
        if terms is not None:
            upper = np.where(terms.matched[words.key_word], terms.upper, upper)
            fixed |= terms.matched
        return upper, np.where(fixed, 1, score)
