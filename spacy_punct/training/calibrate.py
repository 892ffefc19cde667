"""Fit a model's temperature and decision biases on dev text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..inference.decode import Constraints, Decider
from ..inference.options import Options
from ..inference.predictor import Predictor
from ..model.settings import Calibration, Settings
from ..text.labels import read_labels
from ..text.words import Words

_TEMPERATURES = np.arange(70, 151, 5) / 100
_BIASES = np.arange(-4, 11) / 5
# A rare mark's bias would fit noise, so it moves only for a gain that outweighs this.
_PRICE_OF_BIAS = 0.001
_MAX_DEFERENCE, _TOLERATED_CHANGES = 5, 0.0025


def calibrate(predictor: Predictor, settings: Settings, references: Sequence[str]) -> Calibration:
    """Each reference is a text with a sentence a line."""
    marks = settings.marks
    gold = read_labels(Words("\n\n".join(references)), marks)
    words = Words("\n\n".join(" ".join(Words(text).keys()) for text in references))
    scores = predictor(words)
    labels = np.array([0, *map(ord, marks)])[gold.mark]

    def likelihood(temperature: float) -> float:
        logits = scores.marks / temperature
        chosen = logits[np.arange(len(words)), gold.mark]
        return float((chosen - np.logaddexp.reduce(logits, axis=1)).mean())

    def quality(calibration: Calibration) -> float:
        tried = replace(settings, calibration=calibration)
        decided = Decider(words, scores, tried, Options(), Constraints())()
        # References differ on the period of "Mr.", so only periods that end a sentence count.
        guess = np.where(decided.boundary & (decided.mark == 0), ord("."), decided.mark)
        guess = guess * (decided.boundary | (guess != ord(".")))
        truth = labels * (gold.boundary | (labels != ord(".")))
        each_mark = np.mean([_f1(truth == ord(mark), guess == ord(mark)) for mark in marks])
        price = sum(bias**2 for bias in (*calibration.mark_bias.values(), calibration.case_bias))
        return float(
            _f1(truth, guess)
            + 0.3 * (each_mark + _f1(gold.boundary, decided.boundary))
            + _f1(gold.upper, decided.upper)
            - _PRICE_OF_BIAS * price
        )

    best = Calibration(max(_TEMPERATURES.tolist(), key=likelihood), dict.fromkeys(marks, 0.0))
    for mark in [*marks, *marks]:
        options = [replace(best, mark_bias=best.mark_bias | {mark: b}) for b in _BIASES.tolist()]
        best = max(options, key=quality)
    best = max((replace(best, case_bias=bias) for bias in _BIASES.tolist()), key=quality)
    return _fit_deference(predictor, replace(settings, calibration=best), references)


def _fit_deference(
    predictor: Predictor, settings: Settings, references: Sequence[str]
) -> Calibration:
    """The least margin at which the punctuated references are left almost as they are."""
    words = Words("\n\n".join(" ".join(text.split()[:300]) for text in references[:40]))
    scores = predictor(words)
    for punctuated_margin in range(_MAX_DEFERENCE + 1):
        tried = replace(
            settings, calibration=replace(settings.calibration, punctuated_margin=punctuated_margin)
        )
        decided = Decider(words, scores, tried, Options(), Constraints())()
        is_changed = (decided.mark > 0) | (words.count(decided.upper != words.key_upper) > 0)
        if (is_changed & words.is_finished).mean() <= _TOLERATED_CHANGES:
            break
    return tried.calibration


def _f1(truth: NDArray, guess: NDArray) -> float:
    hits = np.count_nonzero((truth == guess) & (truth > 0))
    return float(2 * hits / (np.count_nonzero(truth) + np.count_nonzero(guess) or 1))
