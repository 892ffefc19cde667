"""A linear classifier head on the mean of another layer's token vectors."""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Logistic, Model, Softmax, chain, list2ragged, reduce_mean
from thinc.types import Floats2d


@registry.architectures("spacy_punct.PooledTextCat.v1")
def make_pooled_textcat(
    tok2vec: Model, exclusive_classes: bool = True, scale: float = 20.0, nO: int | None = None
) -> Model[list[Doc], Floats2d]:
    """spaCy trains a head at its encoder's rate, which is far too low for new weights.
    Multiplying the head's input by `scale` makes it learn that many times faster."""
    output = Softmax(nO) if exclusive_classes else Linear(nO)
    scaling: Model = Model("scale", _scale, attrs={"scale": scale})
    pooled: Model = chain(tok2vec, list2ragged(), reduce_mean(), scaling)
    model: Model = chain(pooled, output) if exclusive_classes else chain(pooled, output, Logistic())
    model.set_ref("tok2vec", tok2vec)
    model.attrs["multi_label"] = not exclusive_classes
    return model


def _scale(model: Model, vectors: Any, is_train: bool) -> tuple[Any, Callable[[Any], Any]]:
    scale = model.attrs["scale"]
    return vectors * scale, lambda gradient: gradient * scale
