"""Run a network on a BERT-like encoder with ONNX Runtime, from a graph written on loading."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from ...util.devices import largest_int8_weight
from ..bert import open_bert_weights
from ..folder import ModelFolder
from ..tokenizers import Tokenizer
from .backend import Batch
from .bert_graph import write_graph
from .onnx_backend import open_session, run_in_threads

_PROBE_PIECES, _COMMON_PIECES = 64, 5000


class BertBackend:
    # A batch is one window, which has no padding.
    budget, slack = 1, 0
    survives_fork = True

    def __init__(self, folder: ModelFolder, tokenizer: Tokenizer) -> None:
        self._weights = open_bert_weights(folder)
        settings, top = folder.settings, largest_int8_weight()
        probe = self._embed(_probe(tokenizer, settings.window))
        self._session = open_session(*write_graph(self._weights, settings.n_features, probe, top))

    def run(self, batches: Iterable[Batch]) -> Iterator[NDArray]:
        return run_in_threads(self._run, batches)

    def _run(self, batch: Batch) -> NDArray:
        inputs = {"embedded": self._embed(batch.ids[0]), "features": batch.features}
        logits: NDArray = self._session.run(None, inputs)[0]
        return logits

    def _embed(self, ids: NDArray) -> NDArray:
        return (self._weights.embed(ids) + self._weights.positions[: len(ids)])[None]


def _probe(tokenizer: Tokenizer, window: int) -> NDArray:
    """A window of assorted common pieces. The channels that peak are the same for any input."""
    last = min(tokenizer.n_pieces, _COMMON_PIECES) - 1
    ids = np.linspace(0, last, min(window, _PROBE_PIECES)).astype(np.int64)
    ids[[0, -1]] = tokenizer.bos, tokenizer.eos
    return ids
