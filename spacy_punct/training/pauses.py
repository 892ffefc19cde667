"""Learn what pauses and drawn-out words add to a finished model's log-odds of each mark."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from ..errors import InputError
from ..inference.predictor import LogitPredictor
from ..model.pauses import N_PAUSE_FEATURES, measure_pauses
from ..text.marks import label_marks
from ..text.words import Words
from .timed import Recording

MIN_WORDS = 5000
# The weight of the squared weights, beside the summed loss.
_PENALTY = 2.0


class Observations(NamedTuple):
    """A row for each word that the same speaker follows."""

    logits: NDArray
    features: NDArray
    labels: NDArray


def observe(predictor: LogitPredictor, recordings: Sequence[Recording]) -> Observations:
    parts = []
    for recording in recordings:
        words = Words(recording.bare)
        logits = predictor(words).marks / predictor.settings.calibration.temperature
        features = measure_pauses(recording.timings).of_words(words).features
        labels = label_marks(Words(recording.reference).mark, predictor.marks)
        parts.append([column[~words.closes] for column in (logits, features, labels)])
    return Observations(*map(np.concatenate, zip(*parts, strict=True)))


def fit_pause_weights(
    sources: Sequence[Observations], marks: Sequence[str]
) -> dict[str, list[float]]:
    """A logistic regression on top of the model's logits.

    Each source's transcribers have their own habits, which are not the pauses' doing. So a bias
    and a scale of the logits are first fitted for each without the times, and then left out.
    """
    if (n_words := sum(len(source.labels) for source in sources)) < MIN_WORDS:
        raise InputError(f"{n_words:,} timed words are too few to learn from: give {MIN_WORDS:,}")
    logits, scales = map(torch.cat, zip(*map(_adapted, sources), strict=True))
    features = torch.from_numpy(np.concatenate([source.features for source in sources]))
    labels = torch.from_numpy(np.concatenate([source.labels for source in sources]))
    weights = torch.zeros(N_PAUSE_FEATURES, len(marks), dtype=torch.float64)

    def loss() -> torch.Tensor:
        # The model is too sure on such speech. Making up for half of that does best on dev.
        moved = logits + scales.sqrt() * functional.pad(features @ weights, (1, 0))
        fit = functional.cross_entropy(moved, labels, reduction="sum")
        return (fit + _PENALTY * weights.square().sum()) / n_words

    _minimize(loss, [weights])
    return dict(zip(marks, weights.detach().T.numpy().round(3).tolist(), strict=True))


def _adapted(source: Observations) -> tuple[torch.Tensor, torch.Tensor]:
    """Its logits with the scale and bias that suit it, and that scale for each word."""
    logits, labels = torch.from_numpy(source.logits).double(), torch.from_numpy(source.labels)
    scale, bias = logits.new_ones(1), logits.new_zeros(logits.shape[1])
    _minimize(lambda: functional.cross_entropy(scale * logits + bias, labels), [scale, bias])
    return (scale * logits + bias).detach(), scale.detach().expand(len(logits), 1)


def _minimize(loss: Callable[[], torch.Tensor], weights: list[torch.Tensor]) -> None:
    trainable = [weight.requires_grad_() for weight in weights]
    optimizer = torch.optim.LBFGS(trainable, max_iter=200, line_search_fn="strong_wolfe")

    def evaluate() -> float:
        optimizer.zero_grad()
        (value := loss()).backward()
        return value.item()

    optimizer.step(evaluate)
