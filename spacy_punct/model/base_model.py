"""Fetch and check the pretrained weights that an adapter was trained on."""

import hashlib
from pathlib import Path

from ..errors import ModelError
from ..util.hub import download
from .tokenizers import require_transformers

BASE_WEIGHTS = "model.safetensors"


def describe_base(name: str) -> dict[str, str]:
    """What identifies a base model: its name, its revision and its weights' checksum."""
    file = _fetch(name, "main")
    if Path(name).is_dir():
        return {"name": str(Path(name).resolve()), "revision": "", "sha256": _checksum(file)}
    return {"name": name, "revision": file.parent.name, "sha256": _checksum(file)}


def fetch_base(base: dict[str, str]) -> Path:
    """The folder that holds a base model's weights, downloaded if need be."""
    file = _fetch(base["name"], base["revision"])
    if _checksum(file) != base["sha256"]:
        raise ModelError(
            f"{file.resolve()} is not the copy of {base['name']} that this model was trained on "
            "(wrong checksum): delete it so that it is downloaded again"
        )
    return file.parent


def _fetch(name: str, revision: str) -> Path:
    require_transformers()
    if Path(name).is_absolute() or Path(name).is_dir():
        if not (file := Path(name, BASE_WEIGHTS)).is_file():
            raise ModelError(f"the base model's file {file} is missing")
        return file
    try:
        return download(name, BASE_WEIGHTS, revision)
    except ModelError as error:
        raise ModelError(
            f"{name} is not in the Hugging Face cache and cannot be downloaded "
            f"({error}): run once with a network, copy the cache (HF_HOME) from "
            "another machine, or use the model 'fast'"
        ) from error


def _checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
