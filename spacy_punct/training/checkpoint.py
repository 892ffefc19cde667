"""Checkpoints that let `spacy train` go on after it was killed."""

import pickle
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from spacy.language import Language
from spacy.util import registry

from ..errors import ConfigError
from ..model.folder import sha256
from ..pipeline.punct import Punct
from ..util.atomic import atomic_path
from .documents import find_files

if TYPE_CHECKING:
    from .trainer import Trainer

FORMAT_VERSION = 1


class Progress(NamedTuple):
    n_steps: int = 0
    n_examples: int = 0


def read_progress(path: Path | None) -> Progress:
    if path is None or not Path(path).exists():
        return Progress()
    state = _read(Path(path))
    return Progress(state["stepper"]["n_steps"], state["n_examples"])


@registry.misc("spacy_punct.steps_left.v1")
def steps_left(total_steps: int, checkpoint: Path | None = None) -> int:
    """A value for `training.max_steps`. spaCy counts from 0 in each run, and 0 means no end."""
    return max(total_steps - read_progress(checkpoint).n_steps, 1)


@registry.callbacks("spacy_punct.checkpoint.v1")
def make_checkpointer(
    path: Path | None, total_steps: int, corpus: Path | None = None, seconds: float = 120.0
) -> Callable[[Language, dict[str, Any]], None]:
    """For `training.before_update`: load the checkpoint first, and then renew it regularly.

    A finished run renames it to `*.finished`, so that the next run starts anew.
    """
    saved_at = time.monotonic()

    def before_update(nlp: Language, info: dict[str, Any]) -> None:
        nonlocal saved_at
        if path is None:
            return
        file, trainer = Path(path), _find_punct(nlp).shim.trainer
        if info["step"] == 0 and file.exists():
            _load(trainer, file, _identity(trainer, corpus))
        elif trainer.stepper.n_steps >= total_steps:
            _save(trainer, file.with_suffix(".finished"), _identity(trainer, corpus))
            file.unlink(missing_ok=True)
        elif time.monotonic() - saved_at >= seconds:
            _save(trainer, file, _identity(trainer, corpus))
            saved_at = time.monotonic()

    return before_update


def _identity(trainer: "Trainer", corpus: Path | None) -> str:
    """What must be the same for a run to go on: the vocabulary, the counts and the corpus."""
    files = (
        [(file.name, file.stat().st_size) for file in find_files(Path(corpus))] if corpus else []
    )
    inputs = sorted((name, sha256(data)) for name, data in trainer.inputs.files.items())
    return sha256(repr((files, inputs)).encode())


def _save(trainer: "Trainer", path: Path, identity: str) -> None:
    import torch

    state = {
        "format": FORMAT_VERSION,
        "identity": identity,
        "stepper": trainer.stepper.state_dict(),
        "n_examples": trainer.n_examples,
        "random": torch.get_rng_state(),
    }
    with atomic_path(path) as draft, draft.open("wb") as file:
        torch.save(state, file)


def _load(trainer: "Trainer", path: Path, identity: str) -> None:
    import torch

    state = _read(path, mmap=False)
    try:
        if state["identity"] != identity:
            raise ValueError("it was trained on another corpus")
        trainer.stepper.load_state_dict(state["stepper"])
    except ValueError as error:
        raise ConfigError(f"cannot resume from {path}: {error}. Delete it to start anew") from error
    trainer.n_examples = state["n_examples"]
    torch.set_rng_state(state["random"])
    print(f"Resuming from {path} at step {trainer.stepper.n_steps}", flush=True)


def _read(path: Path, *, mmap: bool = True) -> dict[str, Any]:
    import torch

    try:
        state: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True, mmap=mmap)
        version = state["format"]
    except (OSError, RuntimeError, EOFError, LookupError, pickle.UnpicklingError) as error:
        raise ConfigError(f"{path} is not a checkpoint: delete it to start anew") from error
    if version > FORMAT_VERSION:
        raise ConfigError(f"{path} was written by a later version: upgrade spacy-punct")
    return state


def _find_punct(nlp: Language) -> Punct:
    for _, component in nlp.pipeline:
        if isinstance(component, Punct):
            return component
    raise ConfigError("spacy_punct.checkpoint.v1 needs a punct component in the pipeline")
