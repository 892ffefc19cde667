"""Checkpoints that let a run go on after it was killed."""

import pickle
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import ConfigError
from ..model.folder import sha256
from ..util.atomic import atomic_path

if TYPE_CHECKING:
    from .trainer import Trainer

FORMAT_VERSION = 1
# The key of the weights and the optimizer's state.
_STATE = "stepper"


class Progress(NamedTuple):
    n_steps: int = 0
    n_examples: int = 0


def read_progress(path: Path | None) -> Progress:
    if path is None or not Path(path).exists():
        return Progress()
    state = _read(Path(path))
    return Progress(state[_STATE]["n_steps"], state["n_examples"])


class Checkpointer:
    """A finished run renames its checkpoint to `*.finished`, so that the next run starts anew."""

    def __init__(
        self, path: Path, total_steps: int, corpus: Sequence[Path] = (), seconds: float = 120.0
    ) -> None:
        self._path, self._total_steps, self._seconds = path, total_steps, seconds
        self._corpus = corpus
        self._saved_at = time.monotonic()

    def resume(self, trainer: "Trainer") -> bool:
        """Load the checkpoint, if there is one."""
        import torch

        if not self._path.exists():
            return False
        state = _read(self._path, mmap=False)
        try:
            if state["identity"] != self._identity(trainer):
                raise ValueError("it was trained on another corpus")
            trainer.optimizer.load_state_dict(state[_STATE])
        except ValueError as error:
            raise ConfigError(
                f"cannot resume from {self._path}: {error}. Delete it to start anew"
            ) from error
        trainer.n_examples = state["n_examples"]
        torch.set_rng_state(state["random"])
        print(f"Resuming from {self._path} at step {trainer.optimizer.n_steps}", flush=True)
        return True

    def renew(self, trainer: "Trainer") -> None:
        """Save the run if that is due."""
        if trainer.optimizer.n_steps >= self._total_steps:
            self._save(trainer, self._path.with_suffix(".finished"))
            self._path.unlink(missing_ok=True)
        elif time.monotonic() - self._saved_at >= self._seconds:
            self._save(trainer, self._path)
            self._saved_at = time.monotonic()

    def _identity(self, trainer: "Trainer") -> str:
        """What must be the same for a run to go on: the vocabulary, the counts and the corpus."""
        files = [(file.name, file.stat().st_size) for file in self._corpus]
        inputs = sorted((name, sha256(data)) for name, data in trainer.inputs.files.items())
        return sha256(repr((files, inputs)).encode())

    def _save(self, trainer: "Trainer", path: Path) -> None:
        import torch

        state = {
            "format": FORMAT_VERSION,
            "identity": self._identity(trainer),
            _STATE: trainer.optimizer.state_dict(),
            "n_examples": trainer.n_examples,
            "random": torch.get_rng_state(),
        }
        with atomic_path(path) as draft, draft.open("wb") as file:
            torch.save(state, file)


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
