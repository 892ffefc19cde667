"""The model folder: a `model.json` and the files that it lists with their checksums."""

import hashlib
import json
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..errors import ModelError
from ..nn.encoders.configs import PrunedConfig
from ..util.atomic import atomic_path
from .settings import Settings

FORMAT_VERSION = 2
SHIPPED = Path(__file__).parent.parent / "models"
SHIPPED_NAMES = ("fast", "balanced", "accurate", "multilingual")

MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
GRAPH = "graph.onnx"
INT8_GRAPH = "graph-int8.onnx"
COUNTS = "counts.npz"
SENTENCEPIECE = "pieces.model"
TOKENIZER = "tokenizer.json"
_FILE_NAMES = (WEIGHTS, GRAPH, INT8_GRAPH, COUNTS, SENTENCEPIECE, TOKENIZER)


@dataclass(frozen=True)
class ModelFolder:
    """A model folder's contents, in memory."""

    settings: Settings
    files: dict[str, bytes]
    # The data and models that it was made from, as the "sources" of a spaCy pipeline's meta.
    sources: tuple[dict[str, str], ...] = ()

    @classmethod
    def read(cls, path: Path) -> "ModelFolder":
        def read_file(file: str) -> bytes:
            # Models that sit side by side may share one copy of the counts in their parent.
            shared = file == COUNTS and not (path / file).exists()
            return (path.parent / file if shared else path / file).read_bytes()

        return cls._load(read_file, str(path))

    @classmethod
    def from_files(cls, files: dict[str, bytes]) -> "ModelFolder":
        return cls._load(files.__getitem__, "saved model")

    def without_weights(self) -> "ModelFolder":
        """What still holds once the weights change: not their graphs, nor that they are rounded."""
        settings, stale = self.settings, (WEIGHTS, GRAPH, INT8_GRAPH)
        if isinstance(encoder := settings.encoder, PrunedConfig):
            settings = replace(settings, encoder=replace(encoder, bits=None, vocabulary_bits=None))
        files = {name: data for name, data in self.files.items() if name not in stale}
        return replace(self, settings=settings, files=files)

    def to_files(self) -> dict[str, bytes]:
        manifest = {
            "format": FORMAT_VERSION,
            "settings": self.settings.to_dict(),
            "sources": self.sources,
            "files": {name: sha256(data) for name, data in sorted(self.files.items())},
        }
        return {MANIFEST: (json.dumps(manifest, indent=2) + "\n").encode(), **self.files}

    def write(self, path: Path) -> None:
        """Write the folder. It may replace a model, and other files there, such as a card, stay."""
        files, old = self.to_files(), _listed_files(path)
        taken = [path / name for name in files.keys() - old if (path / name).exists()]
        if taken or path.is_file():
            raise ModelError(
                f"{min(taken or [path])} exists and is not part of a model: choose another path"
            )
        # All is drafted first, so that a full disk leaves the old model whole.
        with ExitStack() as drafts:
            for name, data in files.items():
                drafts.enter_context(atomic_path(path / name)).write_bytes(data)
        for name in old - files.keys():
            (path / name).unlink(missing_ok=True)

    @classmethod
    def _load(cls, read_file: Callable[[str], bytes], where: str) -> "ModelFolder":
        def read(name: str) -> bytes:
            try:
                return read_file(name)
            except (FileNotFoundError, KeyError):
                raise ModelError(f"{where}: the model's file {name} is missing") from None
            except OSError as error:
                raise ModelError(f"{where}: cannot read {name} ({error.strerror})") from error

        try:
            manifest = json.loads(read(MANIFEST))
            if manifest["format"] > FORMAT_VERSION:
                raise ModelError(
                    f"{where}: the model has format {manifest['format']}, and this version reads "
                    f"up to {FORMAT_VERSION}. Upgrade spacy-punct"
                )
            settings = Settings.from_dict(manifest["settings"])
            checksums, sources = dict(manifest["files"]), _sources(manifest)
            if WEIGHTS not in checksums or not {SENTENCEPIECE, TOKENIZER} & set(checksums):
                raise ValueError("it lists no weights or no tokenizer")
            if unknown := set(checksums) - set(_FILE_NAMES):
                raise ValueError(f"it lists an unknown file, {min(unknown)}")
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise ModelError(f"{where}: {MANIFEST} is damaged ({error})") from error
        files = {name: read(name) for name in checksums}
        for name, data in files.items():
            if sha256(data) != checksums[name]:
                raise ModelError(f"{where}: the model's file {name} is damaged (wrong checksum)")
        return cls(settings, files, sources)


def read_sources(path: Path) -> tuple[dict[str, str], ...]:
    """A model's credits, without reading its weights. A damaged model is reported on loading."""
    try:
        return _sources(json.loads((path / MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError, AttributeError):
        return ()


def _sources(manifest: dict[str, Any]) -> tuple[dict[str, str], ...]:
    return tuple(map(dict, manifest.get("sources", ())))


def _listed_files(path: Path) -> set[str]:
    """The names of the files of the model that a folder holds, if it holds one."""
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        listed = set(manifest["files"]) & set(_FILE_NAMES)
    except (OSError, ValueError, KeyError, TypeError):
        return set()
    return listed | {MANIFEST} if WEIGHTS in listed else set()


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
