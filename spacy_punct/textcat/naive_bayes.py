"""Complement naive Bayes (Rennie et al. 2003) over words and word pairs, counted in training."""

import hashlib
from itertools import repeat

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IS_PUNCT, IS_SPACE, NORM
from spacy.tokens import Doc
from thinc.api import Optimizer, Shim

from .storage import dump_message, load_message

FORMAT_VERSION = 1
_SMOOTHING = 0.2
# Any large odd number: it mixes the keys of two words into one.
_PAIR_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_EDGE = np.ones(1, np.uint64)


def ngram_keys(doc: Doc) -> NDArray:
    """The text's different words and pairs of words. Marks are passed over."""
    table: NDArray = doc.to_array([NORM, IS_PUNCT, IS_SPACE]).reshape(-1, 3)
    words = table[(table[:, 1] | table[:, 2]) == 0, 0]
    edged = np.concatenate([_EDGE, words, _EDGE])
    return np.unique(np.concatenate([words, edged[:-1] * _PAIR_FACTOR + edged[1:]]))


class NaiveBayes(Shim):
    """It learns a text once, however many epochs and copies with other marks show it."""

    def __init__(self, *, exclusive: bool, max_ngrams: int) -> None:
        super().__init__(None)
        self._exclusive, self._max_ngrams = exclusive, max_ngrams
        self.initialize(0)

    def initialize(self, n_labels: int) -> None:
        self._rows: dict[int, int] = {}
        # For each n-gram: its weight under each label, in all, and the number of its texts.
        self._counts = np.zeros((0, n_labels + 2), np.float32)
        self._totals = np.zeros(n_labels + 2)
        self._learned: set[int] = set()
        self._pending: list[tuple[NDArray, NDArray]] = []

    def log_odds(self, docs: list[Doc]) -> NDArray:
        """For each text and label, the mean evidence of its n-grams, weighted by their rarity."""
        scores = np.zeros((len(docs), self._counts.shape[1] - 2), np.float32)
        totals = self._totals.astype(np.float32)
        share = (totals[:-2] + 1) / (totals[-2] + 2)
        others = totals[-2] - totals[:-2] + _SMOOTHING * len(self._rows)
        for text, doc in enumerate(docs):
            rows = self._find(ngram_keys(doc))
            counts = self._counts[rows[rows >= 0]]
            if not len(counts):
                continue
            inside, outside = counts[:, :-2], counts[:, -2:-1] - counts[:, :-2]
            if self._exclusive:
                evidence = np.log(others / (outside + _SMOOTHING))
            else:
                # Each label stands against its absence, smoothed in proportion to their sizes.
                evidence = np.log(inside / share + 2 * _SMOOTHING)
                evidence -= np.log(outside / (1 - share) + 2 * _SMOOTHING)
            idf = np.log((1 + len(self._learned)) / (1 + counts[:, -1])) + 1
            scores[text] = idf @ evidence / np.linalg.norm(idf)
        return scores

    def observe(self, doc: Doc, labels: NDArray) -> None:
        """Note which labels a text has, for the next `finish_update`."""
        self._pending.append((ngram_keys(doc), labels))

    def finish_update(self, optimizer: Optimizer) -> None:
        for keys, labels in self._pending:
            digest = hashlib.blake2b(keys.astype("<u8").tobytes() + labels.tobytes(), digest_size=8)
            if (fingerprint := int.from_bytes(digest.digest())) not in self._learned:
                self._learned.add(fingerprint)
                self._count(keys, labels)
        self._pending = []

    def to_device(self, device_type: str, device_id: int) -> None:
        """It stays on the CPU."""

    def to_bytes(self) -> bytes:
        counts = self._counts[: len(self._rows)]
        fields = {
            "ngrams": np.fromiter(self._rows, "<u8").tobytes(),
            "texts": np.array(sorted(self._learned), "<u8").tobytes(),
            # Most n-grams occur under one label, so only the counts above zero are stored.
            "is_counted": np.packbits(counts > 0).tobytes(),
            "counts": counts[counts > 0].astype("<f4").tobytes(),
            "totals": self._totals.tolist(),
        }
        return dump_message(FORMAT_VERSION, fields)

    def from_bytes(self, data: bytes) -> "NaiveBayes":
        message = load_message(data, FORMAT_VERSION)
        self.initialize(len(message["totals"]) - 2)
        self._totals[:] = message["totals"]
        keys = np.frombuffer(message["ngrams"], "<u8").tolist()
        self._rows = dict(zip(keys, range(len(keys)), strict=True))
        self._learned = set(np.frombuffer(message["texts"], "<u8").tolist())
        self._counts = counts = np.zeros((len(keys), len(self._totals)), np.float32)
        bits = np.unpackbits(np.frombuffer(message["is_counted"], np.uint8), count=counts.size)
        counts[bits.reshape(counts.shape) > 0] = np.frombuffer(message["counts"], "<f4")
        return self

    def _find(self, keys: NDArray) -> NDArray:
        return np.fromiter(map(self._rows.get, keys.tolist(), repeat(-1)), np.intp, len(keys))

    def _count(self, keys: NDArray, labels: NDArray) -> None:
        for key in keys[self._find(keys) < 0][
            : max(self._max_ngrams - len(self._rows), 0)
        ].tolist():
            self._rows[key] = len(self._rows)
        if len(self._rows) > len(self._counts):
            room = min(2 * len(self._rows), self._max_ngrams) - len(self._counts)
            self._counts = np.pad(self._counts, ((0, room), (0, 0)))
        rows = self._find(keys)
        # A long text's n-grams count for less each.
        weight = len(keys) ** -0.5
        step = np.append(labels * weight, [weight, 1]).astype(np.float32)
        self._counts[rows[rows >= 0]] += step
        self._totals += step * np.count_nonzero(rows >= 0)
