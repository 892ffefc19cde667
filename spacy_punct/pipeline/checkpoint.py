"""The registered functions that let `spacy train` go on after it was killed."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import registry

from ..errors import ConfigError
from ..training.checkpoint import Checkpointer, read_progress
from .punct import Punct
from .readers import open_corpus


@registry.misc("spacy_punct.steps_left.v1")
def steps_left(total_steps: int, checkpoint: Path | None = None) -> int:
    """A value for `training.max_steps`. spaCy counts from 0 in each run, and 0 means no end."""
    return max(total_steps - read_progress(checkpoint).n_steps, 1)


@registry.callbacks("spacy_punct.checkpoint.v1")
def make_checkpointer(
    path: Path | None, total_steps: int, corpus: Path | None = None, seconds: float = 120.0
) -> Callable[[Language, dict[str, Any]], None]:
    """For `training.before_update`: load the checkpoint first, and then renew it regularly."""
    checkpointer: Checkpointer | None = None

    def before_update(nlp: Language, info: dict[str, Any]) -> None:
        nonlocal checkpointer
        if path is None:
            return
        trainer = _find_punct(nlp).shim.trainer
        if checkpointer is None:
            files = open_corpus(Path(corpus)).files if corpus else []
            checkpointer = Checkpointer(Path(path), total_steps, files, seconds)
        if info["step"] or not checkpointer.resume(trainer):
            checkpointer.renew(trainer)

    return before_update


def _find_punct(nlp: Language) -> Punct:
    for _, component in nlp.pipeline:
        if isinstance(component, Punct):
            return component
    raise ConfigError("spacy_punct.checkpoint.v1 needs a punct component in the pipeline")
