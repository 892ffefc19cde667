"""spaCy's classification scores, with accuracy and weighted F1 added."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.scorer import Scorer
from spacy.training import Example
from spacy.util import registry


@registry.scorers("spacy_punct.textcat_scorer.v1")
def make_textcat_scorer() -> Callable[..., dict[str, Any]]:
    """The scores of `textcat`, with `cats_accuracy` and `cats_weighted_f`."""
    return score_cats


@registry.scorers("spacy_punct.textcat_multilabel_scorer.v1")
def make_multilabel_scorer() -> Callable[..., dict[str, Any]]:
    """The scores of `textcat_multilabel`, with `cats_accuracy` and `cats_weighted_f`."""
    return score_multilabel


def score_cats(
    examples: Iterable[Example], *, labels: Sequence[str], multi_label: bool = False, **cfg: Any
) -> dict[str, Any]:
    examples = list(examples)
    scores = Scorer.score_cats(examples, "cats", labels=labels, multi_label=multi_label, **cfg)
    truth, guess = decisions(
        examples, labels, (cfg.get("threshold") or 0.5) if multi_label else None
    )
    support = truth.sum(axis=0)
    f1 = np.array([scores["cats_f_per_type"][label]["f"] for label in labels])
    scores["cats_weighted_f"] = float(f1 @ support / max(support.sum(), 1))
    scores["cats_accuracy"] = float((truth == guess).all(axis=1).sum() / max(len(truth), 1))
    return scores


def score_multilabel(examples: Iterable[Example], **cfg: Any) -> dict[str, Any]:
    return score_cats(examples, multi_label=True, **cfg)


def decisions(
    examples: Sequence[Example], labels: Sequence[str], threshold: float | None
) -> tuple[NDArray, NDArray]:
    """Whether each example has each label, and whether it was given it.

    Without a threshold, the one best label is given.
    """
    truth, scores = (
        np.array([[doc.cats.get(label, 0.0) for label in labels] for doc in docs]).reshape(
            len(examples), len(labels)
        )
        for docs in ([eg.reference for eg in examples], [eg.predicted for eg in examples])
    )
    if threshold is None:
        return truth > 0.5, np.eye(len(labels), dtype=bool)[scores.argmax(axis=1)]
    return truth > 0.5, scores >= threshold
