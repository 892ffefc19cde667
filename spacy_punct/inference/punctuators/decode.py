"""Follow the decisions of a `punctuators` graph, as far as our rules allow."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...text.marks import DEFAULT_MARKS, OPENERS, label_marks
from ...text.render import Decisions
from ..rules import Rules

# Where a sentence must be cut, this is the log-probability of the labels that were not chosen.
_UNCHOSEN = -20.0


class Choices(NamedTuple):
    """A row a word, but a row a key character in `upper`. Any label may go with a boundary."""

    label: NDArray
    boundary: NDArray
    acronym: NDArray
    upper: NDArray
    # The code point of the mark before the word, or 0.
    before: NDArray


def decode_choices(choices: Choices, rules: Rules) -> Decisions:
    words, reference = rules.words, rules.constraints.reference_marks
    label = (choices.label if reference is None else reference) * ~rules.in_term
    # The graph was not shown the given marks, so its view of them counts for nothing.
    is_given_stop = np.isin(label_marks(words.mark, DEFAULT_MARKS), (1, 3))
    boundary = np.where(words.mark > 0, is_given_stop, choices.boundary)
    n_letters = rules.acronym_letters(choices.acronym)
    log_p = _UNCHOSEN * (np.arange(len(rules.marks) + 1) != label[:, None])
    rules.constrain(boundary, label, log_p, n_letters)
    mark, n_periods = rules.written(rules.allowed(label), n_letters)
    upper, sure = rules.keep_case(choices.upper & words.key_letter, np.ones(len(words)))
    return Decisions(mark, boundary, n_periods, upper, sure, sure, _openers(choices.before, rules))


def _openers(before: NDArray, rules: Rules) -> NDArray:
    words = rules.words
    codes = [c for c in np.unique(before) if rules.options.allows(OPENERS.get(chr(c), chr(c)))]
    # A word that has one already, or any other sign before it, gets none.
    is_plain = (words.core_start == words.start) & (words.code_at(words.start - 1) != before)
    return before * (np.isin(before, codes) & is_plain & ~words.is_address)
