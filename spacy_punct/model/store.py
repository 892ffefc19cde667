"""Open a model by name or path, whichever of the two layouts it has."""

import os
from pathlib import Path

from ..errors import ModelError
from .folder import MANIFEST, SHIPPED, SHIPPED_NAMES, ModelFolder
from .punctuators import CONFIG, PUBLISHED, PunctuatorsFolder, is_hub_name

StoredModel = ModelFolder | PunctuatorsFolder


def open_model(name: str | os.PathLike[str]) -> StoredModel:
    """A shipped model, a model folder, the model in a saved pipeline, or one from the hub."""
    if is_hub_name(name):
        return PunctuatorsFolder.download(str(name))
    path = locate(name)
    if not name or not path.is_dir():
        names = ", ".join([*SHIPPED_NAMES, *PUBLISHED])
        raise ModelError(f"unknown model '{name}': give {names} or the path of a model folder")
    is_ours = (path / MANIFEST).exists() or not any(path.glob("*.yaml"))
    return ModelFolder.read(path) if is_ours else PunctuatorsFolder.read(path)


def locate(name: str | os.PathLike[str]) -> Path:
    """The folder that a local model's files would be in."""
    if isinstance(name, str) and name in SHIPPED_NAMES:
        return SHIPPED / name
    path = Path(name).expanduser()
    if (path / "config.cfg").exists():
        inside = [file for n in (MANIFEST, CONFIG) for file in sorted(path.glob(f"*/model/{n}"))]
        return inside[0].parent if inside else path
    return path


def model_from_files(files: dict[str, bytes]) -> StoredModel:
    return PunctuatorsFolder(files) if CONFIG in files else ModelFolder.from_files(files)


def trainable(model: StoredModel) -> ModelFolder:
    if not isinstance(model, ModelFolder):
        raise ModelError("a punctuators model has no torch weights to train or export")
    return model
