"""The model folder: a `model.json` and the files that it lists with their checksums."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from ..errors import ModelError
from ..util.atomic import atomic_path
from .settings import Calibration, Settings

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent.parent / "models"
SHIPPED_NAMES = ("fast", "accurate")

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

    def to_files(self) -> dict[str, bytes]:
        manifest = {
            "format": FORMAT_VERSION,
            "settings": asdict(self.settings),
            "files": {name: sha256(data) for name, data in sorted(self.files.items())},
        }
        return {MANIFEST: (json.dumps(manifest, indent=2) + "\n").encode(), **self.files}

    def write(self, path: Path) -> None:
        """Write the folder. Files in it that are not the model's, such as a card, are kept."""
        ours = (MANIFEST, *_FILE_NAMES)
        others = [file for file in path.glob("*") if file.name not in ours]
        if path.is_file() or any(file.is_dir() for file in others):
            raise ModelError(f"{path} exists and is not a model folder: choose another path")
        with atomic_path(path) as draft:
            draft.mkdir()
            for name, data in self.to_files().items():
                (draft / name).write_bytes(data)
            for file in others:
                (draft / file.name).write_bytes(file.read_bytes())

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
            fields = dict(manifest["settings"])
            calibration = dict(fields["calibration"])
            if "deference" in calibration:
                calibration["punctuated_margin"] = calibration.pop("deference")
            fields["calibration"] = Calibration(**calibration)
            settings = Settings(**fields)
            checksums = dict(manifest["files"])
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
        return cls(settings, files)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
