"""The mean of runs that went on from one model, which is often better than each of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..errors import ModelError
from ..model.folder import WEIGHTS, ModelFolder
from ..model.settings import Calibration
from ..model.weights import dump_weights, load_weights

# Matrices that began as different random ones stay near 0, and those with one start near 1.
_LEAST_COSINE = 0.3


def average_models(models: Sequence[ModelFolder]) -> ModelFolder:
    """The result is not calibrated, and has the credits of all."""
    first, *others = (_design(model) for model in models)
    if any(other != first for other in others):
        raise ModelError("models to average must have the same settings, vocabulary and counts")
    weights = [load_weights(model.files[WEIGHTS]) for model in models]
    if any(_likeness(weights[0], other) < _LEAST_COSINE for other in weights[1:]):
        raise ModelError("models to average must have been trained on from the same model")
    mean = {
        name: np.asarray(np.mean([each[name] for each in weights], axis=0, dtype=np.float32))
        for name in weights[0]
    }
    credits = {frozenset(source.items()): source for model in models for source in model.sources}
    files = first.files | {WEIGHTS: dump_weights(mean)}
    return ModelFolder(first.settings, files, tuple(credits.values()))


def _design(model: ModelFolder) -> ModelFolder:
    bare = model.without_weights()
    return ModelFolder(replace(bare.settings, calibration=Calibration()), bare.files)


def _likeness(first: dict[str, NDArray], second: dict[str, NDArray]) -> float:
    """The median cosine between two models' matrices."""
    pairs = [(values, second[name]) for name, values in first.items() if values.ndim == 2]
    cosines = [np.vdot(a, b) / max(np.linalg.norm(a) * np.linalg.norm(b), 1e-12) for a, b in pairs]
    return float(np.median(cosines))
