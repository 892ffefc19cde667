"""The default classifier: TextCNN on pretrained subword embeddings, beside naive Bayes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Model, NumpyOps
from thinc.types import Floats2d

from ..errors import ConfigError
from .convolution import make_convolution
from .naive_bayes import NaiveBayes

# The two parts see the same evidence, so the sum of their logits alone would be too sure.
_TEMPERATURE = 1.6


@registry.architectures("spacy_punct.TextCNN.v2")
def make_textcnn_ensemble(
    exclusive_classes: bool = True,
    embeddings: str = "fast",
    n_filters: int = 100,
    filter_sizes: Sequence[int] = (1, 2, 3),
    dropout: float = 0.5,
    bayes_weight: float = 2.0,
    max_ngrams: int = 1_000_000,
    nO: int | None = None,
) -> Model[list[Doc], Floats2d]:
    """`exclusive_classes` is true for `textcat` and false for `textcat_multilabel`.

    The parts learn apart, and a prediction adds their logits. It runs on the CPU.
    """
    if not filter_sizes or min(n_filters, max_ngrams, *filter_sizes) < 1:
        raise ConfigError("TextCNN's n_filters, filter_sizes and max_ngrams must be above 0")
    if not 0 <= dropout < 1 or bayes_weight < 0:
        raise ConfigError("TextCNN's dropout must be from 0 to below 1, and bayes_weight from 0 up")
    convolution = make_convolution(embeddings, n_filters, filter_sizes)
    output = Linear(nO, convolution.get_dim("nO"))
    output.ops = ops = NumpyOps()
    # Thinc saves `attrs`, and those of a saved model would undo an override of the config.
    forward = _Forward(exclusive_classes, dropout, bayes_weight)
    return Model(
        "textcnn",
        forward,
        init=_init,
        dims={"nO": nO},
        layers=[convolution, output],
        shims=[NaiveBayes(exclusive=exclusive_classes, max_ngrams=max_ngrams)],
        attrs={"multi_label": not exclusive_classes},
        ops=ops,
    )


def _init(model: Model, X: list[Doc] | None = None, Y: Floats2d | None = None) -> None:
    if Y is not None:
        model.set_dim("nO", Y.shape[1], force=True)
    convolution, output = model.layers
    convolution.initialize(X=X)
    output.set_dim("nO", model.get_dim("nO"), force=True)
    output.initialize()
    model.shims[0].initialize(model.get_dim("nO"))  # type: ignore[attr-defined]


class _Forward:
    def __init__(self, exclusive: bool, dropout: float, bayes_weight: float) -> None:
        self.exclusive, self.dropout, self.bayes_weight = exclusive, dropout, bayes_weight

    def __call__(
        self, model: Model, docs: list[Doc], is_train: bool
    ) -> tuple[NDArray, Callable[..., Any]]:
        convolution, output = model.layers
        bayes: Any = model.shims[0]
        if not convolution.has_param("W"):
            raise ConfigError("this TextCNN is untrained: call nlp.initialize() first")
        pooled, backprop_convolution = convolution(docs, is_train)
        kept = model.ops.get_dropout_mask(pooled.shape, self.dropout if is_train else None)
        logits, backprop_output = output(pooled * kept, is_train)
        if self.bayes_weight and not is_train:
            logits = (logits + self.bayes_weight * bayes.log_odds(docs)) / _TEMPERATURE
        scores = model.ops.softmax(logits) if self.exclusive else model.ops.sigmoid(logits)

        def backprop(gradient: NDArray) -> list[Doc]:
            # spaCy passes scores less truths: the gradient of cross-entropy at the logits.
            backprop_convolution(backprop_output(gradient / len(docs)) * kept)
            if self.bayes_weight:
                _observe(bayes, docs, scores - gradient)
            return []

        return scores, backprop


def _observe(bayes: NaiveBayes, docs: list[Doc], truths: NDArray) -> None:
    """A label that is missing, or a target of `rehearse`, lies between 0 and 1."""
    present, absent = np.abs(truths - 1) < 1e-6, np.abs(truths) < 1e-6
    for text in np.flatnonzero(present.any(axis=1) | absent.all(axis=1)):
        bayes.observe(docs[text], present[text])
