"""Fixed word vectors, made of a restoring model's subword embeddings."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.vocab import Vocab
from thinc.api import Optimizer, Shim, to_numpy

from ..errors import ModelError
from .storage import dump_message, load_message

FORMAT_VERSION = 1
_TABLE = "encoder.embed.weight"
_MAX_CACHED_WORDS = 50_000
# The typical size of a value in the subword table, to which all other vectors are scaled.
_SCALE = 0.33


class SubwordEmbeddings(Shim):
    """It is saved with a copy of the pieces and their table, and never reads `source` again."""

    def __init__(self, source: str) -> None:
        super().__init__(None)
        self._source = source
        self._files: dict[str, bytes] = {}
        self._cache: dict[int, NDArray] = {}

    @property
    def width(self) -> int:
        return int(self._table.shape[1])

    def initialize(self) -> None:
        from ..model.folder import SENTENCEPIECE, WEIGHTS
        from ..model.store import open_model, trainable
        from ..model.weights import dump_weights, load_weights

        files = trainable(open_model(self._source)).files
        table = load_weights(files[WEIGHTS]).get(_TABLE)
        if table is None or SENTENCEPIECE not in files:
            raise ModelError(
                f"the model '{self._source}' has no subword embeddings of its own: "
                "set embeddings to fast, or to a model that was trained from scratch"
            )
        weights = dump_weights({"table": table * (_SCALE / table.std())}, int8=True)
        self._open({"pieces": files[SENTENCEPIECE], "weights": weights})

    def look_up(self, keys: list[int], vocab: Vocab) -> NDArray:
        """A vector for each key of the vocab's strings."""
        if len(self._cache) > _MAX_CACHED_WORDS:
            self._cache = {}
        cache = self._cache
        for key in keys:
            if key not in cache:
                cache[key] = self._embed(vocab.strings[key].lower())
        return np.stack([cache[key] for key in keys])

    def finish_update(self, optimizer: Optimizer) -> None:
        """Training leaves the vectors as they are."""

    def to_device(self, device_type: str, device_id: int) -> None:
        """They stay on the CPU."""

    def to_bytes(self) -> bytes:
        return dump_message(FORMAT_VERSION, {"files": self._files})

    def from_bytes(self, data: bytes) -> "SubwordEmbeddings":
        if files := load_message(data, FORMAT_VERSION)["files"]:
            self._open(files)
        return self

    def _open(self, files: dict[str, bytes]) -> None:
        import sentencepiece

        from ..model.weights import load_weights

        self._files, self._cache = files, {}
        self._pieces: Any = sentencepiece.SentencePieceProcessor(model_proto=files["pieces"])
        self._table = load_weights(files["weights"])["table"]

    def _embed(self, word: str) -> NDArray:
        ids = self._pieces.encode(word)
        if any(map(str.isalnum, word)) and self._pieces.unk_id() not in ids:
            return self._table[ids].sum(axis=0) / np.float32(len(ids) ** 0.5)
        # Marks, emoji and other scripts have no pieces. Each gets a random vector of its own.
        noise = np.frombuffer(hashlib.shake_128(word.encode()).digest(self.width), np.int8)
        return noise * np.float32(_SCALE / 128)


def static_vectors(keys: list[int], vocab: Vocab) -> NDArray:
    """spaCy's vectors, all of one length. A word without a vector gets zeros."""
    vectors = np.stack([to_numpy(vocab.get_vector(key)) for key in keys])
    sizes = np.sqrt(np.mean(vectors**2, axis=1, keepdims=True))
    return vectors * (_SCALE / np.maximum(sizes, 1e-9))
