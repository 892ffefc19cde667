"""Measure a model on reference texts."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..inference.constraints import Constraints
from ..inference.engine import Engine
from ..text.labels import bare_words, read_labels
from ..text.words import Words
from .metrics import Figures, Tally, as_lines

_N_BINS = 10


@dataclass(frozen=True)
class Report:
    predicted: dict[str, Figures]
    # Boundaries and case, with the later heads told the reference's punctuation.
    given_marks: dict[str, Figures]
    # The mean gap between a word's score and how often such scores are right.
    calibration_error: float
    # The same, over only the words that were given a mark.
    calibration_error_of_marks: float


def evaluate(engine: Engine, references: Iterable[str]) -> Report:
    """Strip and restore texts that have a sentence a line."""
    predictor = engine.predictor
    predicted, given = (Tally(predictor.marks, engine.language.code) for _ in range(2))
    outcomes = []
    for reference in references:
        gold = Words(reference)
        words, labels = (
            Words(" ".join(bare_words(reference))),
            read_labels(gold, predictor.marks).mark,
        )
        engine.check_language(words.text)
        prediction = predictor(words)
        for tally, marks in ((given, labels), (predicted, None)):
            constraints = Constraints(reference_marks=marks)
            decided = predictor.decode(words, prediction, engine.options, constraints)
            output = as_lines(engine.render(words.text, words, decided).sentences)
            is_right = tally.add(reference, output)
        outcomes.append(np.stack([decided.score, is_right, decided.mark > 0]))
    score, is_right, is_marked = np.hstack(outcomes)
    return Report(
        predicted.figures(),
        {name: row for name, row in given.figures().items() if name in ("boundary", "upper")},
        calibration_error(score, is_right),
        calibration_error(score[is_marked > 0], is_right[is_marked > 0]),
    )


def calibration_error(score: NDArray, is_right: NDArray) -> float:
    """The expected calibration error, over ten bins of equal width."""
    bins = np.minimum(score * _N_BINS, _N_BINS - 1).astype(np.int64)
    return float(np.abs(np.bincount(bins, score - is_right)).sum() / max(len(score), 1))
