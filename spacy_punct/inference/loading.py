"""Make a model folder ready to score, on the back end that suits it and the device."""

from functools import lru_cache
from importlib.util import find_spec
from typing import Any

from ..model.backends.backend import Backend
from ..model.counts import Counts
from ..model.folder import COUNTS, GRAPH, INT8_GRAPH, WEIGHTS, ModelFolder
from ..model.store import StoredModel
from ..model.tokenizers import Tokenizer, load_tokenizer
from ..model.weights import load_weights
from ..util.devices import resolve_device
from .predictor import NetworkPredictor, Predictor


def load_predictor(folder: StoredModel, device: str) -> Predictor[Any]:
    if not isinstance(folder, ModelFolder):
        from .punctuators.predictor import PunctuatorsPredictor

        return PunctuatorsPredictor(folder, device)
    return load_network_predictor(folder, device)


def load_network_predictor(folder: ModelFolder, device: str) -> NetworkPredictor:
    tokenizer = load_tokenizer(folder.files)
    return NetworkPredictor(
        folder.settings, tokenizer, load_counts(folder), _load_backend(folder, tokenizer, device)
    )


def load_counts(folder: ModelFolder) -> Counts | None:
    return _parse_counts(folder.files[COUNTS]) if COUNTS in folder.files else None


_parse_counts = lru_cache(maxsize=1)(Counts.from_bytes)


def _load_backend(folder: ModelFolder, tokenizer: Tokenizer, device: str) -> Backend:
    encoder = folder.settings.encoder
    # On a GPU an adapter needs the extra, which a CPU does without.
    if device == "auto" and encoder.is_adapter and not find_spec("transformers"):
        device = "cpu"
    device = resolve_device(device, try_mps=False)
    if device == "cpu" and GRAPH in folder.files:
        from ..model.backends.onnx_backend import open_exported

        weights = load_weights(folder.files[WEIGHTS])
        return open_exported(folder.files[GRAPH], folder.files.get(INT8_GRAPH), weights)
    if device == "cpu" and encoder.is_bert_like:
        from ..model.backends.bert_backend import BertBackend

        return BertBackend(folder, tokenizer)
    from ..model.backends.torch_backend import TorchBackend
    from ..model.networks import load_merged_network

    return TorchBackend(load_merged_network(folder), device)
