"""The Thinc shim that holds a model: stored, ready to score, or under training."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import srsly
from thinc.api import Optimizer, Shim

from ..errors import ConfigError
from ..inference.loading import load_predictor
from ..inference.predictor import Predictor
from ..model.counts import fold_file
from ..model.folder import COUNTS, ModelFolder
from ..model.store import StoredModel, model_from_files, open_model, trainable
from .devices import spacy_device
from .optimizer import step_settings

if TYPE_CHECKING:
    from ..nn.network import PunctNetwork
    from ..training.trainer import Trainer


@dataclass(frozen=True)
class Resources:
    """What `[initialize.components.punct]` names."""

    vocabulary: Path | None = None
    counts: Path | None = None
    embeddings: str | None = None
    weights: str | None = None


Builder = Callable[[Resources], tuple[ModelFolder, "PunctNetwork"]]


class PunctShim(Shim):
    """Holds either the name of a trained model or a builder of fresh ones.

    A factory cannot tell `add_pipe` from `spacy.load`, so a named model is read on first use,
    by which time a saved pipeline has put its own copy in its place.
    """

    def __init__(self, *, name: str | None = None, builder: Builder | None = None) -> None:
        super().__init__(None)
        self.device = "auto"
        self._name, self._builder = name, builder
        self._folder: StoredModel | None = None
        self._predictor: Predictor | None = None
        self._trainer: Trainer | None = None
        self._folds: Path | None = None

    @property
    def folder(self) -> StoredModel:
        if self._trainer is not None:
            return self._trainer.to_folder()
        if self._folder is None:
            if self._name is None:
                raise ConfigError("this punct model is untrained: call nlp.initialize() first")
            self._folder = open_model(self._name)
        return self._folder

    @folder.setter
    def folder(self, folder: StoredModel) -> None:
        self._folder, self._predictor, self._trainer = folder, None, None

    @property
    def has_weights(self) -> bool:
        return any(part is not None for part in (self._name, self._folder, self._trainer))

    @property
    def predictor(self) -> Predictor:
        if self._trainer is not None:
            return self._trainer.predictor
        if self._predictor is None:
            self._predictor = load_predictor(self.folder, spacy_device(self.device))
        return self._predictor

    @property
    def trainer(self) -> "Trainer":
        if self._trainer is None:
            from ..model.networks import load_network

            folder = trainable(self.folder)
            self._start_learning(folder, load_network(folder))
        assert self._trainer is not None
        return self._trainer

    def initialize(self, resources: Resources) -> None:
        """Draw fresh weights, unless the model is a trained one."""
        counts = {}
        if resources.counts is not None:
            if not (file := fold_file(resources.counts, None)).is_file():
                raise ConfigError(f"{file} is missing: run 'spacy-punct prepare' first")
            counts[COUNTS] = file.read_bytes()
        self._folds = resources.counts
        if self._builder is not None:
            folder, network = self._builder(resources)
            if resources.weights:
                from ..model.networks import load_own_weights

                trained = trainable(open_model(resources.weights))
                if any(trained.files.get(name) != data for name, data in folder.files.items()):
                    raise ConfigError(f"'{resources.weights}' has another vocabulary")
                load_own_weights(network, trained)
            self._start_learning(ModelFolder(folder.settings, folder.files | counts), network)
        elif counts:
            folder = trainable(self.folder)
            self.folder = ModelFolder(folder.settings, folder.files | counts)

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._trainer is not None:
            stepper = self._trainer.stepper
            stepper.step(step_settings(optimizer, stepper.n_steps))

    def to_device(self, device_type: str, device_id: int) -> None:
        self.device = f"cuda:{device_id}" if device_type == "gpu" else "cpu"
        if self._predictor is not None or self._trainer is not None:
            self.folder = self.folder

    def to_bytes(self) -> bytes:
        data: bytes = srsly.msgpack_dumps(self.folder.to_files() if self.has_weights else {})
        return data

    def from_bytes(self, data: bytes) -> "PunctShim":
        if files := srsly.msgpack_loads(data):
            self.folder = model_from_files(files)
        return self

    def __getstate__(self) -> dict[str, Any]:
        folder = self.folder if self.has_weights else None
        return vars(self) | {"_folder": folder, "_predictor": None, "_trainer": None}

    def _start_learning(self, folder: ModelFolder, network: "PunctNetwork") -> None:
        from ..training.trainer import Trainer

        self._trainer = Trainer(folder, network, spacy_device(self.device), self._folds)
        self._predictor = None
