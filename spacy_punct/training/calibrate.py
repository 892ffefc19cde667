"""Fit a model's temperature and decision biases on dev text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..inference.constraints import Constraints
from ..inference.decode import decode
from ..inference.engine import Engine
from ..inference.options import Options
from ..inference.predictor import NetworkPredictor
from ..inference.weighing import weigh
from ..lang import ANY, language_code
from ..model.settings import Calibration
from ..text.labels import read_labels
from ..text.marks import NEAREST
from ..text.words import Words
from .evaluation import RememberingPredictor, score
from .references import Reference, total_words

# With fewer words, the biases fit the sample and cost accuracy on other text.
MIN_WORDS = 2000
# The engine reads a text of this many words whole, so that its logits can be used again.
_PART_WORDS = 4000
_TEMPERATURES = np.arange(70, 151, 5) / 100
_BIASES = np.arange(-4, 11) / 5
# A bias moves only for a gain that outweighs this, which is more on less text than this.
_PRICE_OF_BIAS, _AMPLE_WORDS = 0.001, 30_000
# A language's log-odds of a mark move by one of these, under a normal prior of this spread.
_SHIFTS, _SPREAD_OF_SHIFTS = np.arange(-15, 16) / 10, 0.5
# F1 is highest if a mark is written from a probability of half that F1. This bias makes it 0.4.
_BIAS_FOR_F1 = 0.4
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


def calibrate(
    predictor: NetworkPredictor, references: Sequence[Reference], lang: str | None = None
) -> Fit:
    """The biases are those that do best with the references' times and speakers, if they have any.

    `lang` is as in `Options`.
    """
    if (n_words := total_words(references)) < MIN_WORDS:
        raise TooLittleText(
            f"{n_words:,} words are too few to calibrate on, which takes {MIN_WORDS:,}"
        )
    settings, marks = predictor.settings, predictor.marks
    trials = _Trials(predictor, references, Options(lang=lang))
    # A language's own biases were fitted on top of those that change here.
    of_others = {} if lang in (None, ANY) else dict(settings.calibration.language_bias)
    of_others.pop(language_code(lang or ANY), None)
    best = replace(
        settings.calibration,
        temperature=trials.best_temperature(),
        mark_bias=dict.fromkeys(marks, 0.0),
        case_bias=0.0,
        language_bias=of_others,
    )

    def quality(tried: Calibration) -> float:
        f1, price = (
            trials.measure(tried),
            trials.price([*tried.mark_bias.values(), tried.case_bias]),
        )
        return f1.marks + 0.3 * (f1.each_mark + f1.boundary) + f1.upper - price

    for mark in [*marks, *marks]:
        moved = [replace(best, mark_bias=best.mark_bias | {mark: b}) for b in _BIASES.tolist()]
        best = max(moved, key=quality)
    best = max((replace(best, case_bias=bias) for bias in _BIASES.tolist()), key=quality)
    best = _fit_margin(predictor, best, [own.text for own in trials.references], trials.options)
    return Fit(best, trials.measure(settings.calibration), trials.measure(best))


def calibrate_scores(
    predictor: NetworkPredictor, references: Sequence[Reference], lang: str
) -> Calibration:
    """Only the temperature and the margin. The biases stay as they are."""
    trials = _Trials(predictor, references, Options(lang=lang))
    fitted = replace(predictor.settings.calibration, temperature=trials.best_temperature())
    return _fit_margin(predictor, fitted, [own.text for own in trials.references], trials.options)


def calibrate_languages(
    predictor: NetworkPredictor, references: Sequence[Reference]
) -> Calibration:
    """The model's calibration, with further biases for each language that has enough text.

    Languages differ most in how many commas they write.
    """
    calibration, found = predictor.settings.calibration, {}
    for code in sorted({reference.language for reference in references}):
        own = [reference for reference in references if reference.language == code]
        if total_words(own) >= MIN_WORDS:
            found[code] = _fit_language(_Trials(predictor, own, Options(lang=code)), calibration)
    return replace(calibration, language_bias={code: b for code, b in found.items() if b})


class _Trials:
    """Tries calibrations on some references, which the network reads only once."""

    def __init__(
        self, predictor: NetworkPredictor, references: Sequence[Reference], options: Options
    ) -> None:
        self.predictor, self.options = RememberingPredictor.of(predictor), options
        self.references = [part for whole in references for part in whole.parts(_PART_WORDS)]
        self._price = _PRICE_OF_BIAS * max(_AMPLE_WORDS / total_words(references), 1)

    def best_temperature(self) -> float:
        return max(_TEMPERATURES.tolist(), key=lambda each: self.log_likelihood(each, {}))

    def log_likelihood(self, temperature: float, shifts: Mapping[str, float]) -> float:
        """Of the references' marks, from the bare words."""
        logits, gold = self._logits_and_marks
        scaled = logits / temperature + [0, *(shifts.get(m, 0) for m in self.predictor.marks)]
        chosen = scaled[np.arange(len(gold)), gold]
        return float((chosen - np.logaddexp.reduce(scaled, axis=1)).sum())

    @cached_property
    def _logits_and_marks(self) -> tuple[NDArray, NDArray]:
        bare = Words("\n\n".join(own.track.text for own in self.references))
        texts = Words("\n".join(own.text for own in self.references))
        return self.predictor(bare).marks, read_labels(texts, self.predictor.marks).mark

    def measure(self, calibration: Calibration) -> F1:
        settings = replace(self.predictor.settings, calibration=calibration)
        engine = Engine(replace(self.predictor, settings=settings), self.options)
        figures = score(engine, self.references).figures()
        each_mark = fmean(row.f for row in islice(figures.values(), len(settings.marks)))
        return F1(figures["marks"].f, figures["boundary"].f, figures["upper"].f, each_mark)

    def price(self, biases: Iterable[float]) -> float:
        return self._price * sum(bias**2 for bias in biases)


def _fit_language(trials: _Trials, calibration: Calibration) -> dict[str, float]:
    """By likelihood: on a few thousand words, a search for the best F1 does worse on other text
    than no bias at all. There are too few questions to fit their bias on."""

    def log_posterior(shifts: dict[str, float]) -> float:
        prior = sum((shift / _SPREAD_OF_SHIFTS) ** 2 for shift in shifts.values()) / 2
        return trials.log_likelihood(calibration.temperature, shifts) - prior

    best: dict[str, float] = {}
    for mark in [mark for mark in trials.predictor.marks if NEAREST[mark] != "?"] * 2:
        best = max((best | {mark: shift} for shift in _SHIFTS.tolist()), key=log_posterior)
    # The decoder adds a language's biases to the model's.
    own = {m: round(best[m] + _BIAS_FOR_F1 - calibration.mark_bias.get(m, 0), 2) for m in best}
    return {mark: bias for mark, bias in own.items() if bias}


def _fit_margin(
    predictor: NetworkPredictor,
    calibration: Calibration,
    references: Sequence[str],
    options: Options,
) -> Calibration:
    """The least margin at which the punctuated references are left almost as they are.

    Long texts are of other kinds than short ones, so each half of the words must pass.
    """
    texts = sorted((" ".join(text.split()) for text in references), key=len)
    words = Words("\n\n".join(texts))
    settings, constraints = predictor.settings, Constraints()
    logits = predictor(words.without_marks_and_capitals())
    language = options.language(settings.languages)
    logits, is_bare, _ = weigh(predictor.layer, words, logits, settings, constraints, language)
    constraints = constraints._replace(is_bare=is_bare)
    for margin in _MARGINS.tolist():
        calibration = replace(calibration, punctuated_margin=margin)
        tried = replace(settings, calibration=calibration)
        decided = decode(words, logits, tried, options, constraints)
        is_changed = (decided.mark > 0) | (words.count(decided.upper != words.key_upper) > 0)
        halves = np.array_split(is_changed & words.is_finished, 2)
        if max(half.mean() for half in halves) <= _TOLERATED_CHANGES:
            break
    return calibration
