"""The registered architectures of the `punct` component and its encoders."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model

from ..model.settings import Settings
from ..nn.encoders.configs import (
    BiLSTMConfig,
    EncoderConfig,
    HuggingFaceConfig,
    TransformerConfig,
    read_encoder_config,
)
from ..text.marks import DEFAULT_MARKS
from ..text.words import Words
from .shim import PunctShim


@registry.architectures("spacy_punct.Pretrained.v1")
def pretrained(name: str | Path = "fast") -> Model:
    """A trained model: `fast`, `accurate`, or the path of a model folder."""
    return _wrap(PunctShim(name=str(name)))


@registry.architectures("spacy_punct.Network.v1")
def network(
    encoder: Any,
    marks: Sequence[str] = DEFAULT_MARKS,
    head_width: int = 256,
    window: int = 128,
    overlap: int = 32,
    recase: bool = False,
) -> Model:
    """A model to be trained from the start. `window` and `overlap` count subword pieces, and
    `recase` shows a cased encoder each name in its usual case."""
    config = encoder if isinstance(encoder, EncoderConfig) else read_encoder_config(encoder)
    settings = Settings(list(marks), config, head_width, window, overlap, recase)
    return _wrap(PunctShim(settings=settings))


@registry.architectures("spacy_punct.BiLSTMEncoder.v1")
def bilstm_encoder(width: int = 256, hidden_width: int = 192, depth: int = 4) -> EncoderConfig:
    """Bidirectional LSTM layers, as in `fast`."""
    return BiLSTMConfig(width, hidden_width, depth)


@registry.architectures("spacy_punct.TransformerEncoder.v1")
def transformer_encoder(width: int = 512, depth: int = 6, n_heads: int = 8) -> EncoderConfig:
    """A transformer that is trained from scratch, as in the `punctuators` package."""
    return TransformerConfig(width, depth, n_heads)


@registry.architectures("spacy_punct.HuggingFaceEncoder.v1")
def huggingface_encoder(name: str, adapter_rank: int = 0, dropout: float = 0.0) -> EncoderConfig:
    """A pretrained encoder, tuned whole if `adapter_rank` is 0. A `dropout` above 0 takes the
    place of `training.dropout` inside it."""
    return HuggingFaceConfig(adapter_rank, name=name, dropout=dropout or None)


def _wrap(shim: PunctShim) -> Model:
    return Model("spacy_punct", _forward, shims=[shim])


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], None]:
    """The prediction for each Doc with words. `Punct.update` computes the gradient, in torch."""
    shim = model.shims[0]
    assert isinstance(shim, PunctShim)
    texts = (Words(doc.text) for doc in docs)
    return [shim.predictor(words) if len(words) else None for words in texts], None
