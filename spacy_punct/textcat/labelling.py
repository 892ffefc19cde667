"""Give texts their labels with a pipeline's classifier."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.language import Language
from spacy.pipeline import MultiLabel_TextCategorizer, TextCategorizer

from ..errors import ConfigError


class Classifier(NamedTuple):
    labels: list[str]
    # The score from which a text has a label, or None if it has only its best one.
    threshold: float | None


def find_classifier(nlp: Language) -> Classifier:
    component = next((p for _, p in nlp.pipeline if isinstance(p, TextCategorizer)), None)
    if component is None:
        raise ConfigError("this pipeline has no textcat or textcat_multilabel component")
    is_multi = isinstance(component, MultiLabel_TextCategorizer)
    return Classifier(list(component.labels), component.cfg["threshold"] if is_multi else None)


def label_texts(nlp: Language, texts: Iterable[str]) -> Iterator[dict[str, float]]:
    """The labels of each text and their scores, best first. An empty text has none."""
    labels, threshold = find_classifier(nlp)
    for doc in nlp.pipe(texts):
        ranked = sorted(labels, key=doc.cats.__getitem__, reverse=True) if len(doc) else []
        given = ranked[:1] if threshold is None else [x for x in ranked if doc.cats[x] >= threshold]
        yield {label: doc.cats[label] for label in given}
