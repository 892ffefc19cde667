"""From logits to one decision a word: marks and boundaries jointly, then case."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..model.settings import Calibration, Settings
from ..text import chars
from ..text.marks import AMBIGUOUS, DEFAULT_MARKS, label_marks
from ..text.render import Decisions
from ..text.words import Words
from ..util.arrays import shift
from .casing import (
    case_spelled,
    choose_capitals,
    find_spelled,
    inner_letters,
    raise_after_prefixes,
    starts_small,
    unify_names,
)
from .constraints import Constraints
from .finishing import finish
from .options import Options
from .orthography import open_questions, place_capitals, raise_elisions
from .rules import Rules

_ILLEGAL = np.float32(-1e9)
# No sentence runs on across this many seconds of silence, unless the input has it so.
LONG_SILENCE, _LONG_SILENCE_BIAS = 10.0, 30.0


@dataclass(frozen=True)
class Logits:
    """`marks` and `boundary` have a row a word and a column a label ("none" first)."""

    marks: NDArray
    boundary: NDArray
    acronym: NDArray
    # A row a key character: inside a sentence, and if its word starts one.
    upper: NDArray
    # A row a key character: whether it is a capital in its word's usual capitalised form.
    usual: NDArray | None = None
    # A row a word: the finishing head's logits, if it ran.
    finishing: NDArray | None = None


def decode(
    words: Words, logits: Logits, settings: Settings, options: Options, constraints: Constraints
) -> Decisions:
    language = options.language(settings.languages)
    spelled: list[range] = []
    if logits.usual is not None and (spelled := find_spelled(words, language.find_initialisms)):
        inner, goes_on = inner_letters(spelled, len(words)), constraints.goes_on
        constraints = constraints._replace(goes_on=inner if goes_on is None else inner | goes_on)
    rules = Rules(words, settings.marks, options, constraints, language)
    log_p = log_probabilities(logits, settings)
    is_plain = settings.encoder.has_plain_acronyms
    n_letters = rules.acronym_letters(logits.acronym > 0, whole_words=is_plain)
    pairs = _score_pairs(rules, log_p, logits.boundary, settings.calibration)
    if is_plain:
        is_period = np.array(["", *settings.marks]) == "."
        pairs[n_letters > 0, 0, 1:] += _ILLEGAL / 2
        pairs[n_letters > 0, 1] += _ILLEGAL / 2 * ~is_period
    boundary, label = np.divmod(pairs.reshape(len(words), -1).argmax(axis=1), log_p.shape[1])
    boundary = boundary > 0
    _follow_given_marks(words, boundary, logits.boundary[:, rules.is_stop.argmax()])
    rules.constrain(boundary, label, log_p, n_letters)
    label = rules.allowed(label)
    score = np.where(rules.is_closed, 1, np.exp(log_p[np.arange(len(words)), label]))
    mark, n_periods = rules.written(rules.own_codes(label, boundary), n_letters)
    starts = shift(boundary, 1, True) & ~words.resumes
    upper, case_score = rules.keep_case(*_decide_case(rules, logits, starts, settings, spelled))
    if language.elides:
        raise_elisions(words, upper, starts)
    before = open_questions(rules, mark, boundary, upper)
    decisions = Decisions(mark, boundary, n_periods, upper, score, case_score, before)
    if logits.finishing is None:
        return decisions
    return finish(rules, decisions, logits.finishing, settings.finishing)


def log_probabilities(logits: Logits, settings: Settings) -> NDArray:
    scaled = logits.marks / settings.calibration.temperature
    return scaled - np.logaddexp.reduce(scaled, axis=1, keepdims=True)


def _score_pairs(
    rules: Rules, log_p: NDArray, boundary: NDArray, calibration: Calibration
) -> NDArray:
    """The log-probability of each word's (boundary, label) pairs."""
    marks, is_stop, constraints = rules.marks, rules.is_stop, rules.constraints
    either = np.array([False, *(mark in AMBIGUOUS for mark in marks)])
    own = calibration.language_bias.get(rules.language.code, {})
    biases = (calibration.mark_bias.get(m, 0) + own.get(m, 0) + rules.options.bias for m in marks)
    log_p = log_p + [0, *biases]
    log_p[:, 0] += calibration.punctuated_margin * rules.is_finished
    if constraints.reference_marks is not None:
        log_p = _ILLEGAL / 2 * (np.arange(len(is_stop)) != constraints.reference_marks[:, None])
    pairs = np.empty((len(log_p), 2, len(is_stop)))
    goes_on = -np.logaddexp(0, boundary) * either
    pairs[:, 0] = log_p + goes_on + _ILLEGAL * (is_stop & ~either)
    pairs[:, 1] = log_p + goes_on + boundary * either + _ILLEGAL * ~is_stop
    if constraints.pauses is not None:
        is_silent = (constraints.pauses.silence >= LONG_SILENCE) & ~rules.words.is_finished
        pairs[is_silent, 1] += _LONG_SILENCE_BIAS
    pairs[rules.is_closed | rules.in_term, :, 1:] += _ILLEGAL / 2
    pairs[rules.must_end, 0] = -np.inf
    return pairs


def _follow_given_marks(words: Words, boundary: NDArray, after_stop: NDArray) -> None:
    """`after_stop` is each word's logit of a boundary, given that a stop follows it."""
    given = np.flatnonzero(words.mark)
    if not len(given):
        return
    codes = words.mark[given]
    stops = np.isin(label_marks(codes, DEFAULT_MARKS), (1, 3))
    # The model judges "Mr." and "...", and a "?" that a quotation mark or a dash follows.
    ends = words.end[given]
    inner = ((words.classes[ends - 1] & chars.MARK) == 0) & (words.core_end[given] < ends)
    chunk = words.chunk_start.searchsorted(words.limit[given]) - 1
    inner |= np.isin(words.codes[words.chunk_end[chunk] - 1], [*map(ord, "»—–")])
    doubtful = np.isin(codes, [ord(mark) for mark in AMBIGUOUS]) | inner
    boundary[given] = stops & (~doubtful | (after_stop[given] > 0))


def _decide_case(
    rules: Rules, all_logits: Logits, starts: NDArray, settings: Settings, spelled: list[range]
) -> tuple[NDArray, NDArray]:
    """Whether each key character is a capital, and each word's score for its most doubtful one."""
    words, calibration, (inside, at_start) = rules.words, settings.calibration, all_logits.upper.T
    takes_capital = starts
    if all_logits.usual is not None:
        takes_capital = starts & ~starts_small(words, all_logits.usual, inside)
    logits = np.where(takes_capital[words.key_word], at_start, inside)
    logits = logits - calibration.punctuated_margin * (rules.is_finished & ~starts)[words.key_word]
    upper = choose_capitals(words, logits + calibration.case_bias, all_logits.usual)
    first = words.key_bounds[:-1]
    # A sentence starts with a capital, unless its first word has one inside, as iPhone has.
    upper[first[starts & (words.count(upper) == 0)]] = True
    if all_logits.usual is not None:
        is_name = upper[first] & (inside[first] + calibration.case_bias > 0)
        prefixes = rules.language.name_prefixes
        raise_after_prefixes(words, upper, is_name, all_logits.usual, prefixes)
        biased, texts = logits + calibration.case_bias, rules.constraints.text_numbers(words)
        unify_names(words, upper, biased, all_logits.usual, starts, texts)
        case_spelled(words, spelled, upper, biased, starts)
    place_capitals(words, upper, starts, rules.language)
    has_case = chars.to_upper(words.key_codes) != words.key_codes
    sureness = np.where(has_case, np.where(upper, logits, -logits), 30)
    return upper, np.exp(-np.logaddexp(0, -np.minimum.reduceat(sureness, first)))
