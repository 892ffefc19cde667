"""The registered architectures of the `punct` component and its encoders."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model

from ..errors import ConfigError
from ..inference.defaults import AUTO
from ..lang import language_code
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
def pretrained(name: str | Path = AUTO) -> Model:
    """A shipped model or the path of a model folder. `auto` is the default of `nlp.lang`."""
    return _wrap(PunctShim(name=str(name)))


@registry.architectures("spacy_punct.Network.v1")
def network(
    encoder: Any,
    marks: Sequence[str] = DEFAULT_MARKS,
    head_width: int = 256,
    window: int = 128,
    overlap: int = 32,
    recase: bool = False,
    vocabulary_case: bool = False,
    languages: Sequence[str] = ("en",),
) -> Model:
    """A model to be trained from the start, on text in `languages`. `window` and `overlap` count
    subword pieces. `recase` shows a cased encoder each name in its usual case by the corpus counts.
    `vocabulary_case` does so by XLM-RoBERTa's vocabulary, and the model then reads no counts."""
    config = encoder if isinstance(encoder, EncoderConfig) else read_encoder_config(encoder)
    settings = Settings(list(marks), config, head_width, window, overlap, recase)
    if isinstance(languages, str) or not languages:
        raise ConfigError('languages must be a list of codes, such as ["en", "de"]')
    settings = replace(settings, languages=tuple(map(language_code, languages)))
    if vocabulary_case:
        if recase:
            raise ConfigError("give recase or vocabulary_case, not both")
        settings = replace(settings, vocabulary_case=True, features=("given",))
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
