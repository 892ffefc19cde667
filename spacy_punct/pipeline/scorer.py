"""The registered scorer of the `punct` component."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.training import Example
from spacy.util import registry

from ..inference.engine import Engine
from ..text.marks import DEFAULT_MARKS
from ..training.metrics import Tally, as_lines, restore_given_marks

_HEADLINES = ("marks", "boundary", "upper")


@registry.scorers("spacy_punct.scorer.v1")
def make_scorer(given_marks: bool = True) -> Callable[..., dict[str, Any]]:
    return score_punct if given_marks else _score_predictions


def score_punct(
    examples: Iterable[Example], *, engine: Engine | None = None, **_: Any
) -> dict[str, Any]:
    """Score the predictions, and with the component's `engine` also its boundaries and case
    given the reference's punctuation. Examples without `doc._.punct_gold` are skipped."""
    examples = list(examples)
    scores = _score_predictions(examples, engine=engine)
    if engine is not None and scores["punct_per_type"]:
        tally = Tally(engine.predictor.settings.marks)
        for example in examples:
            if gold := example.reference._.punct_gold:
                tally.add(gold, as_lines(restore_given_marks(engine, gold).sentences))
        figures = tally.figures()
        scores["punct_given_marks"] = {name: figures[name]._asdict() for name in _HEADLINES[1:]}
    return scores


def _score_predictions(
    examples: Iterable[Example], *, engine: Engine | None = None, **_: Any
) -> dict[str, Any]:
    tally = Tally(DEFAULT_MARKS if engine is None else engine.predictor.settings.marks)
    for example in examples:
        if gold := example.reference._.punct_gold:
            tally.add(gold, as_lines(example.predicted._.restored_sents))
    figures = tally.figures()
    scores: dict[str, Any] = {
        f"punct_{name}_{letter}": getattr(figures[name], letter) if figures else None
        for name in _HEADLINES
        for letter in "prf"
    }
    return scores | {"punct_per_type": {k: row._asdict() for k, row in figures.items()} or None}
