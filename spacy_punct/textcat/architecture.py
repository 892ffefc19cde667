"""The plain TextCNN as an architecture for spaCy's `textcat` and `textcat_multilabel` factories."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..errors import ConfigError
from ..util.devices import check_device


@registry.architectures("spacy_punct.TextCNN.v1")
def make_textcnn(
    exclusive_classes: bool = True,
    width: int = 300,
    n_filters: int = 100,
    filter_sizes: Sequence[int] = (1, 2, 3),
    dropout: float = 0.5,
    lower: bool = True,
    max_words: int = 100_000,
    device: str = "auto",
    nO: int | None = None,
) -> Model[list[Doc], Floats2d]:
    """`exclusive_classes` is true for `textcat` and false for `textcat_multilabel`."""
    from .shim import TextCNNShim

    if not filter_sizes or min(width, n_filters, max_words, *filter_sizes) < 1:
        raise ConfigError("TextCNN's width, n_filters, filter_sizes and max_words must be above 0")
    shape = {"width": width, "n_filters": n_filters, "filter_sizes": list(filter_sizes)}
    shim = TextCNNShim(
        shape | {"dropout": dropout},
        exclusive=exclusive_classes,
        lower=lower,
        max_words=max_words,
        device=check_device(device),
    )
    # spaCy sets `dropout_rate` to `training.dropout`: the share of words that training hides.
    attrs = {"multi_label": not exclusive_classes, "dropout_rate": 0.0}
    return Model("textcnn", _forward, init=_init, dims={"nO": nO}, shims=[shim], attrs=attrs)


def _init(model: Model, X: list[Doc] | None = None, Y: Floats2d | None = None) -> None:
    if Y is not None:
        model.set_dim("nO", Y.shape[1], force=True)
    model.shims[0].initialize(model.get_dim("nO"))  # type: ignore[attr-defined]


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Floats2d, Callable[..., Any]]:
    shim: Any = model.shims[0]
    shim.word_dropout = model.attrs["dropout_rate"]
    scores, backprop = shim(docs, is_train)
    return model.ops.asarray2f(scores), lambda gradient: backprop(model.ops.to_numpy(gradient))
