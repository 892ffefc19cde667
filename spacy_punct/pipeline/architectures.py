"""The registered architectures of the `punct` component and its encoders."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..model.settings import Settings
from ..text.marks import DEFAULT_MARKS
from ..text.words import Words
from ..training.untrained import build_untrained
from .shim import PunctShim


@registry.architectures("spacy_punct.Pretrained.v1")
def pretrained(name: str | Path = "fast") -> Model:
    """A trained model: `fast`, `accurate`, or the path of a model folder."""
    return _wrap(PunctShim(name=str(name)))


@registry.architectures("spacy_punct.Network.v1")
def network(
    encoder: dict[str, Any],
    marks: Sequence[str] = DEFAULT_MARKS,
    head_width: int = 256,
    window: int = 128,
    overlap: int = 32,
    recase: bool = False,
) -> Model:
    """A model to be trained from the start."""
    settings = Settings(list(marks), encoder, head_width, window, overlap, recase)
    return _wrap(PunctShim(builder=partial(build_untrained, settings)))


@registry.architectures("spacy_punct.BiLSTMEncoder.v1")
def bilstm_encoder(width: int = 256, hidden_width: int = 192, depth: int = 4) -> dict[str, Any]:
    return {"kind": "bilstm", "width": width, "hidden_width": hidden_width, "depth": depth}


@registry.architectures("spacy_punct.TransformerEncoder.v1")
def transformer_encoder(width: int = 512, depth: int = 6, n_heads: int = 8) -> dict[str, Any]:
    return {"kind": "transformer", "width": width, "depth": depth, "n_heads": n_heads}


@registry.architectures("spacy_punct.HuggingFaceEncoder.v1")
def huggingface_encoder(name: str, adapter_rank: int = 0, dropout: float = 0.0) -> dict[str, Any]:
    """A pretrained encoder. It is tuned whole if `adapter_rank` is 0."""
    return {"kind": "huggingface", "name": name, "adapter_rank": adapter_rank, "dropout": dropout}


def _wrap(shim: PunctShim) -> Model:
    return Model("spacy_punct", _forward, shims=[shim])


def _forward(model: Model, words: Words, is_train: bool) -> tuple[Any, Any]:
    """Score words. The loss and its gradient are computed in torch, by `Punct.update`."""
    shim = model.shims[0]
    assert isinstance(shim, PunctShim)
    return shim.predictor(words), None
