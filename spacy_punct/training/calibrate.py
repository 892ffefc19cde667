"""Fit a model's temperature and decision biases on dev text."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..inference.constraints import Constraints
from ..inference.decode import decode
from ..inference.options import Options
from ..inference.predictor import LogitPredictor
from ..model.settings import Calibration
from ..text.labels import bare_words, read_labels
from ..text.words import Words
from .metrics import align_capitals

# With fewer words, the biases fit the sample and cost accuracy on other text.
MIN_WORDS = 2000
_TEMPERATURES = np.arange(70, 151, 5) / 100
_BIASES = np.arange(-4, 11) / 5
# A bias moves only for a gain that outweighs this, which is more on less text than this.
_PRICE_OF_BIAS, _AMPLE_WORDS = 0.001, 30_000
# The margin is the least of these at which no more than this share of punctuated words changes.
# Text of another kind than the dev text changes several times as much.
_MARGINS, _TOLERATED_CHANGES = np.arange(13) / 2, 0.0005


class TooLittleText(InputError):
    pass


class F1(NamedTuple):
    marks: float
    boundary: float
    upper: float
    # The mean over the marks, in which a rare one counts as much as a common one.
    each_mark: float


class Fit(NamedTuple):
    calibration: Calibration
    # On the dev text, with the model's former calibration and with the new one.
    before: F1
    after: F1


def calibrate(predictor: LogitPredictor, references: Sequence[str], lang: str | None = None) -> Fit:
    """Each reference is a text with a sentence a line. `lang` is as in `Options`."""
    settings, marks, options = predictor.settings, predictor.marks, Options(lang=lang)
    gold_words = Words("\n\n".join(references))
    if len(gold_words) < MIN_WORDS:
        raise TooLittleText(
            f"{len(gold_words):,} words are too few to calibrate on, which takes {MIN_WORDS:,}"
        )
    words = Words("\n\n".join(" ".join(bare_words(text)) for text in references))
    gold, gold_upper = read_labels(gold_words, marks), align_capitals(gold_words, words)
    logits = predictor(words)
    labels = np.array([0, *map(ord, marks)])[gold.mark]
    # References differ on the period of "Mr.", so only periods that end a sentence count.
    truth = labels * (gold.boundary | (labels != ord(".")))
    price = _PRICE_OF_BIAS * max(_AMPLE_WORDS / len(words), 1)

    def likelihood(temperature: float) -> float:
        scaled = logits.marks / temperature
        chosen = scaled[np.arange(len(words)), gold.mark]
        return float((chosen - np.logaddexp.reduce(scaled, axis=1)).mean())

    def measure(calibration: Calibration) -> F1:
        tried = replace(settings, calibration=calibration)
        decided = decode(words, logits, tried, options, Constraints())
        guess = np.where(decided.boundary & (decided.mark == 0), ord("."), decided.mark)
        guess = guess * (decided.boundary | (guess != ord(".")))
        each_mark = float(np.mean([_f1(truth == ord(m), guess == ord(m)) for m in marks]))
        boundary, upper = _f1(gold.boundary, decided.boundary), _f1(gold_upper, decided.upper)
        return F1(_f1(truth, guess), boundary, upper, each_mark)

    def quality(calibration: Calibration) -> float:
        f1 = measure(calibration)
        size = sum(bias**2 for bias in (*calibration.mark_bias.values(), calibration.case_bias))
        return f1.marks + 0.3 * (f1.each_mark + f1.boundary) + f1.upper - price * size

    best = replace(
        settings.calibration,
        temperature=max(_TEMPERATURES.tolist(), key=likelihood),
        mark_bias=dict.fromkeys(marks, 0.0),
        case_bias=0.0,
    )
    for mark in [*marks, *marks]:
        moved = [replace(best, mark_bias=best.mark_bias | {mark: b}) for b in _BIASES.tolist()]
        best = max(moved, key=quality)
    best = max((replace(best, case_bias=bias) for bias in _BIASES.tolist()), key=quality)
    best = _fit_margin(predictor, best, references, options)
    return Fit(best, measure(settings.calibration), measure(best))


def _fit_margin(
    predictor: LogitPredictor, calibration: Calibration, references: Sequence[str], options: Options
) -> Calibration:
    """The least margin at which the punctuated references are left almost as they are.

    Long texts are of other kinds than short ones, so each half of the words must pass.
    """
    texts = sorted((" ".join(text.split()) for text in references), key=len)
    words = Words("\n\n".join(texts))
    logits = predictor(words)
    for margin in _MARGINS.tolist():
        calibration = replace(calibration, punctuated_margin=margin)
        tried = replace(predictor.settings, calibration=calibration)
        decided = decode(words, logits, tried, options, Constraints())
        is_changed = (decided.mark > 0) | (words.count(decided.upper != words.key_upper) > 0)
        halves = np.array_split(is_changed & words.is_finished, 2)
        if max(half.mean() for half in halves) <= _TOLERATED_CHANGES:
            break
    return calibration


def _f1(truth: NDArray, guess: NDArray) -> float:
    hits = np.count_nonzero((truth == guess) & (truth > 0))
    return float(2 * hits / (np.count_nonzero(truth) + np.count_nonzero(guess) or 1))
