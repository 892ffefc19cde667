"""The `repair` option: the input's marks and capitals as evidence that can be overruled.

The model reads the bare words. The input is taken for a noisy copy of the right marks, and how
noisy is estimated for each text: one with a stop at every pause loses many of them, and one that
is well punctuated hardly any.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..lang.language import Language
from ..text import chars
from ..text.marks import DEFAULT_MARKS, label_marks
from ..text.render import PLACEHOLDER
from ..text.words import Words
from ..util.arrays import ranges, shift
from .constraints import Constraints
from .decode import LONG_SILENCE, Logits, log_probabilities
from .languages import choose_language
from .options import Options
from .predictor import LogitPredictor
from .stretches import Runs, favour_stops_before_capitals, find_bare

# How often a right mark (a row) is given as each mark (a column), before the text is seen.
# Both are in the order none, period, comma, question mark.
_PRIOR_NOISE = np.array(
    [
        [0.940, 0.050, 0.009, 0.001],
        [0.020, 0.950, 0.020, 0.010],
        [0.150, 0.080, 0.769, 0.001],
        [0.020, 0.100, 0.020, 0.860],
    ]
)
# Each row counts for as much as this many words of the text.
_PRIOR_WORDS = np.array([20, 40, 20, 20])
_N_ESTIMATES = 8
# The model is surer than it should be of text unlike its corpus, so its logits are flattened.
_TEMPERATURE = 1.2
# A given mark is overruled only by one that is this much likelier, in log-odds.
_MARK_MARGIN = 0.5
# In a sentence that stays as it is, a new capital needs this much in log-odds.
_CASE_MARGIN = 4.0
_MIN_BARE_WORDS, _MIN_BARE_SURPRISE = 12, 6.0
# A run in capitals is recased at this length. It may be a list of acronyms, so without a function
# word it must be longer. So must a run in title case, which may be a title.
_MIN_CAPITALS, _MIN_ACRONYMS, _MIN_TITLE_CASE = 2, 8, 10
_ORDINAL_DIGITS = 3
_NEVER = 50.0


def repair(
    predictor: LogitPredictor,
    words: Words,
    options: Options,
    constraints: Constraints,
    real_start: bool,
) -> tuple[Words, Logits, Constraints]:
    """The words less the marks and capitals that are overruled, and what to decode them with."""
    settings = predictor.settings
    language = choose_language(options.lang, settings.languages)
    bare = words.without_marks_and_capitals()
    logits = predictor(bare, real_start=real_start, real_end=constraints.real_end)
    text = constraints.text_numbers(words)
    is_recased = _in_capitals(words, language)
    runs = Runs.of(words, language)
    log_p = log_probabilities(logits, settings)
    is_bare = find_bare(words, runs, log_p, _MIN_BARE_WORDS, _MIN_BARE_SURPRISE) | is_recased
    is_bare |= (np.bincount(text, runs.is_marked) == 0)[text]
    is_evidence = ~is_bare | (words.mark > 0)

    kinds = np.append(0, label_marks(np.array([*map(ord, settings.marks)]), DEFAULT_MARKS))
    given = label_marks(words.mark, DEFAULT_MARKS)
    evidence = _weigh(log_p, kinds, given, text, is_evidence & ~words.closes)
    evidence *= is_evidence[:, None]
    scores = log_p / _TEMPERATURE + evidence + _MARK_MARGIN * (kinds == given[:, None])
    is_removed = _is_removable(words, language, constraints) & (kinds[scores.argmax(1)] != given)
    is_removed &= "marks" in options.restore
    was_stop = np.isin(given, (1, 3))
    if (fixed := constraints.fixed_boundaries) is not None:
        done = slice(len(fixed))
        is_removed[done] = np.where(given[done] == 1, ~fixed, is_removed[done])
        is_removed &= _is_removable(words, language, constraints)

    codes = words.codes.copy()
    codes[words.end[is_removed] - 1] = PLACEHOLDER
    is_inside = shift(is_removed & was_stop, 1) & ~is_recased
    is_lowered = is_recased | (is_inside & ~_is_name(words, was_stop, text))
    is_lowered &= ~words.is_address & ("case" in options.restore)
    places = ranges(words.start[is_lowered], (words.end - words.start)[is_lowered])
    codes[places] = language.typography.to_lower(codes[places])
    repaired = Words(chars.decode(codes))

    logits = favour_stops_before_capitals(logits, repaired, predictor, words.mark == 0)
    scale = np.where(is_evidence, _TEMPERATURE, 1)[:, None]
    evidence -= _NEVER * (is_removed[:, None] & (kinds == given[:, None]))
    marks = logits.marks / scale + evidence * settings.calibration.temperature
    upper = logits.upper.copy()
    upper[:, 0] -= _CASE_MARGIN * (words.is_finished & ~is_bare & ~is_lowered)[words.key_word]
    # The evidence takes the place of the model's own margin for punctuated sentences.
    constraints = constraints._replace(is_bare=np.ones(len(words), dtype=bool))
    return repaired, replace(logits, marks=marks, upper=upper), constraints


def _weigh(
    log_p: NDArray, kinds: NDArray, given: NDArray, text: NDArray, counted: NDArray
) -> NDArray:
    """The log-likelihood of each word's given mark under each label, by expectation maximisation.

    `kinds` and `given` number marks as `_PRIOR_NOISE` does.
    """
    p = np.exp(log_p / _TEMPERATURE) @ (kinds[:, None] == np.arange(len(_PRIOR_NOISE)))
    noise = np.tile(_PRIOR_NOISE, (text[-1] + 1, 1, 1))
    for _ in range(_N_ESTIMATES):
        posterior = p * noise[text, :, given]
        posterior *= (counted / posterior.sum(axis=1))[:, None]
        noise[:] = _PRIOR_NOISE * _PRIOR_WORDS[:, None]
        np.add.at(noise.transpose(0, 2, 1), (text, given), posterior)
        noise /= noise.sum(axis=2, keepdims=True)
    return np.log(noise[text, :, given][:, kinds])


def _is_removable(words: Words, language: Language, constraints: Constraints) -> NDArray:
    """A lone period or comma that does not close an abbreviation, a paragraph or a silence."""
    is_period = words.mark == ord(".")
    is_lone = (words.end == words.core_end + 1) & (words.codes[words.end - 1] == words.mark)
    is_initial = (words.key_lengths == 1) & ~words.is_among(language.function_words)
    is_short = is_initial | words.dotted | words.is_among(language.abbreviations)
    if language.dotted_ordinals:
        is_short |= (words.count(words.key_letter) == 0) & (words.key_lengths <= _ORDINAL_DIGITS)
    found = is_lone & ((is_period & ~is_short) | (words.mark == ord(","))) & ~words.closes
    if constraints.pauses is not None:
        found &= constraints.pauses.silence < LONG_SILENCE
    return found


def _is_name(words: Words, is_stop: NDArray, text: NDArray) -> NDArray:
    """Whether a word has capitals that a sentence's start does not explain: one after its first
    letter, or its first where it stands inside a sentence of the same text."""
    has_capital = words.key_upper[words.key_bounds[:-1]]
    is_inside = ~(words.opens | shift(is_stop, 1))
    keys = list(zip(text.tolist(), words.keys(), strict=True))
    names = {keys[n] for n in np.flatnonzero(is_inside & has_capital).tolist()}
    names -= {keys[n] for n in np.flatnonzero(~has_capital).tolist()}
    return (words.count(words.key_upper) > has_capital) | np.array([key in names for key in keys])


def _in_capitals(words: Words, language: Language) -> NDArray:
    """Whether each word is in a run whose case says nothing: all capitals, or title case."""
    n_upper, n_letters = words.count(words.key_upper), words.count(words.key_letter)
    is_common = words.is_among(language.function_words) & (n_letters > 1)
    capitals = _run_sums(words, n_upper == n_letters, [n_letters > 1, is_common])
    found = (capitals[0] >= _MIN_ACRONYMS) | ((capitals[0] >= _MIN_CAPITALS) & (capitals[1] > 0))
    has_capital = words.key_upper[words.key_bounds[:-1]]
    titled = _run_sums(words, has_capital, [n_upper == 1, is_common & (n_upper == 1)])
    is_titled = (titled[0] >= _MIN_TITLE_CASE) & (3 * titled[1] >= titled[0])
    return found | (is_titled & (n_upper == 1))


def _run_sums(words: Words, member: NDArray, values: Sequence[NDArray]) -> list[NDArray]:
    """For each member, the sums of the values over its unbroken run of members."""
    run = np.cumsum(words.opens | ~member | ~shift(member, 1)) - 1
    return [np.bincount(run, value & member)[run] * member for value in values]
