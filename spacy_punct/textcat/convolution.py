"""The filters and max pooling of Kim (2014), as a Thinc layer over fixed word vectors."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IS_SPACE, NORM
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from ..errors import ModelError
from .embeddings import SubwordEmbeddings, static_vectors

# Training never hides a text's first words, as a short text may owe its label to one of them.
_SPARED_WORDS = 10


def make_convolution(
    embeddings: str, n_filters: int, filter_sizes: Sequence[int]
) -> Model[list[Doc], NDArray]:
    """For each text, each filter's strongest response.

    `nM` is the width of the pipeline's own vectors, which go beside the subword embeddings. The
    layer's `dropout_rate`, which spaCy sets, is the share of words that training hides.
    """
    return Model(
        "convolution",
        _forward,
        init=_init,
        dims={"nO": n_filters * len(filter_sizes), "nM": None},
        params={"W": None, "b": None},
        attrs={"filter_sizes": sorted(filter_sizes), "dropout_rate": 0.0},
        shims=[SubwordEmbeddings(embeddings)],
        ops=NumpyOps(),
    )


def _init(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    embeddings: Any = model.shims[0]
    embeddings.initialize()
    model.set_dim("nM", X[0].vocab.vectors_length if X else 0, force=True)
    width, sizes = embeddings.width + model.get_dim("nM"), _sizes(model)
    bounds = np.concatenate([(width * sizes[first:]) ** -0.5 for first, _ in _taps(model)])
    weights: Any = np.random.uniform(-1, 1, (len(bounds), width)) * bounds[:, None]
    model.set_param("W", weights.astype(np.float32))
    model.set_param("b", model.ops.alloc1f(len(sizes)))


def _sizes(model: Model) -> NDArray:
    sizes = model.attrs["filter_sizes"]
    return np.repeat(sizes, model.get_dim("nO") // len(sizes))


def _taps(model: Model) -> list[tuple[int, slice]]:
    """For each place in a filter: the first filter that is so long, and their rows of `W`."""
    sizes, taps, end = _sizes(model), [], 0
    for place in range(sizes[-1]):
        first = int(np.searchsorted(sizes, place, side="right"))
        taps.append((first, slice(end, end := end + len(sizes) - first)))
    return taps


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[NDArray, Callable[..., Any]]:
    """Each different word of the batch is multiplied with the filters once. A filter's response
    at a word is then a sum of looked-up products."""
    taps = _taps(model)
    gap = len(taps) - 1
    vectors, rows, bounds = _look_up(model, docs, gap)
    if is_train and (rate := model.attrs["dropout_rate"]):
        places = np.arange(len(rows)) - np.repeat(bounds[:-1], np.diff(bounds))
        rows[(np.random.random(len(rows)) < rate) & (places > _SPARED_WORDS)] = len(vectors) - 1
    products = vectors @ model.get_param("W").T
    pooled = np.empty((len(docs), model.get_dim("nO")), np.float32)
    winners = np.empty(pooled.shape, np.intp)
    for text, (start, end) in enumerate(zip(bounds[:-1], bounds[1:] - gap, strict=True)):
        responses = products[rows[start:end], taps[0][1]]
        for place, (first, columns) in enumerate(taps[1:], 1):
            responses[:, first:] += products[rows[start + place : end + place], columns]
        pooled[text] = responses.max(axis=0)
        if is_train:
            winners[text] = start + responses.argmax(axis=0)
    pooled = np.maximum(pooled + model.get_param("b"), 0)

    def backprop(d_pooled: NDArray) -> list[Doc]:
        d_pooled = d_pooled * (pooled > 0)
        d_products = np.zeros_like(products)
        for place, (first, columns) in enumerate(taps):
            cells = rows[winners[:, first:] + place] * products.shape[1] + np.r_[columns]
            np.add.at(d_products.ravel(), cells.ravel(), d_pooled[:, first:].ravel())
        model.inc_grad("W", d_products.T @ vectors)
        model.inc_grad("b", d_pooled.sum(axis=0))
        return []

    return pooled, backprop


def _look_up(model: Model, docs: list[Doc], gap: int) -> tuple[NDArray, NDArray, NDArray]:
    """The vectors of the different words and then a zero vector, the row of each word with the
    texts laid end to end, and where each text starts.

    A text opens with the empty word, so that filters can tell its start, and ends in `gap` zeros.
    """
    vocab, opening = docs[0].vocab, np.zeros(1, np.uint64)
    tables = (doc.to_array([NORM, IS_SPACE]).reshape(-1, 2) for doc in docs)
    texts = [np.concatenate([opening, table[table[:, 1] == 0, 0]]) for table in tables]
    keys, inverse = np.unique(np.concatenate(texts), return_inverse=True)
    embeddings: Any = model.shims[0]
    vectors = embeddings.look_up(keys.tolist(), vocab)
    if width := model.get_dim("nM"):
        if vocab.vectors_length != width:
            raise ModelError(
                f"this classifier was trained with word vectors of width {width}, and the "
                "pipeline lacks them: keep it in a pipeline with the same vectors"
            )
        vectors = np.hstack([vectors, static_vectors(keys.tolist(), vocab)])
    lengths = np.array([len(text) for text in texts])
    bounds = np.concatenate([[0], np.cumsum(lengths + gap)])
    rows = np.full(bounds[-1], len(keys))
    rows[np.arange(len(inverse)) + gap * np.repeat(np.arange(len(docs)), lengths)] = inverse
    return np.pad(vectors, ((0, 1), (0, 0))), rows, bounds
