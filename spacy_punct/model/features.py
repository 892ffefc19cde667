"""Words as the network's input: pieces, corpus counts, and the marks and capitals given."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..nn.layout import CASE_SLOTS, FIRST_PIECE, LAST_PIECE, N_FEATURES
from ..text.marks import DEFAULT_MARKS, label_marks
from ..text.words import Words
from .counts import N_COUNT_FEATURES, WORD_COLUMNS, Counts
from .tokenizers import Tokenizer

# The counts come first, then these.
_PERIOD, _COMMA, _QUESTION, _ELLIPSIS, _CAPITAL, _INNER_CAPITAL, _DOTTED = range(
    N_COUNT_FEATURES, FIRST_PIECE
)
_COUNT_SCALE = 0.25
# With `recase`, a word whose log-odds of a capital are above this is read with its capitals.
_RECASE_ODDS = 1.0


class Shown(NamedTuple):
    """For each word, whether the model may see its mark and its capitals."""

    marks: NDArray
    case: NDArray


@dataclass(frozen=True)
class Pieces:
    """`ids` and `features` end with two more rows, for the two ends of a window."""

    ids: NDArray
    features: NDArray
    # Where each word's pieces start, and last where the final word's end.
    word_bounds: NDArray
    # For each key character, its piece and its case slot there; -1 past the last slot.
    char_piece: NDArray
    char_slot: NDArray
    # For each key character, whether it is a capital in its word's usual capitalised form.
    usual: NDArray


def make_pieces(
    words: Words,
    tokenizer: Tokenizer,
    counts: Counts | None,
    *,
    recase: bool = False,
    shown: Shown | None = None,
) -> Pieces:
    by_word = np.zeros((len(words), N_FEATURES + CASE_SLOTS), dtype=np.float32)
    usual = np.zeros(len(words.key_codes), dtype=bool)
    upper = None
    if counts is not None:
        odds, usual = counts.look_up(words)
        by_word[:, :N_COUNT_FEATURES] = odds * _COUNT_SCALE
        if recase:
            upper = usual & (odds[:, WORD_COLUMNS.index("capital")] > _RECASE_ODDS)[words.key_word]
    _add_given(by_word, words, shown)
    table, bounds = tokenizer(words.keys(upper))
    piece_word = np.repeat(np.arange(len(words)), np.diff(bounds))
    features = np.zeros((len(table) + 2, by_word.shape[1]), dtype=np.float32)
    features[:-2] = by_word[piece_word]
    features[bounds[:-1], FIRST_PIECE] = 1
    features[bounds[1:] - 1, LAST_PIECE] = 1
    places = np.minimum(table[:, 1], words.key_lengths[piece_word] - 1)
    first_char = words.key_bounds[piece_word] + places
    every_char = np.arange(len(usual))
    char_piece = first_char.searchsorted(every_char, side="right") - 1
    char_slot = every_char - first_char[char_piece]
    char_slot[char_slot >= CASE_SLOTS] = -1
    usual &= char_slot >= 0
    features[char_piece[usual], N_FEATURES + char_slot[usual]] = 1
    ids = np.append(table[:, 0], [tokenizer.bos, tokenizer.eos])
    return Pieces(ids, features, bounds, char_piece, char_slot, usual)


def _add_given(features: NDArray, words: Words, shown: Shown | None) -> None:
    if words.mark.any() or words.dotted.any():
        labels = label_marks(words.mark, (*DEFAULT_MARKS, "…"))
        marked = np.flatnonzero(labels)
        features[marked, _PERIOD + labels[marked] - 1] = 1
        features[:, _DOTTED] = words.dotted
    if words.key_upper.any():
        features[:, _CAPITAL] = words.key_upper[words.key_bounds[:-1]]
        features[:, _INNER_CAPITAL] = words.count(words.key_upper) > features[:, _CAPITAL]
    if shown is not None:
        features[:, [_PERIOD, _COMMA, _QUESTION, _ELLIPSIS, _DOTTED]] *= shown.marks[:, None]
        features[:, [_CAPITAL, _INNER_CAPITAL]] *= shown.case[:, None]
