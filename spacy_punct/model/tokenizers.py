"""Cut words into subword pieces, and keep which characters each piece covers."""

import importlib.util
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from ..errors import ModelError
from .folder import SENTENCEPIECE, TOKENIZER

# The rest of a word that needs more pieces than this is not read.
MAX_WORD_PIECES = 12
_MAX_CACHED_WORDS = 100_000
# SentencePiece's default limit, in characters.
_LONGEST_PIECE = 16
# A form with capitals is a word's usual one if its log-probability is this much higher.
_CASE_MARGIN = 0.5


def require_transformers() -> None:
    if not all(map(importlib.util.find_spec, ("tokenizers", "transformers"))):
        raise ModelError(
            "this model needs the 'transformers' extra: in the project's folder, run "
            "pip install '.[transformers]', or use the model 'balanced'"
        )


class Tokenizer(ABC):
    bos: int
    eos: int
    unknown: int
    n_pieces: int

    def __init__(self) -> None:
        self._cache: dict[str, bytes] = {}

    def __call__(self, words: list[str]) -> tuple[NDArray, NDArray]:
        """Each piece's id and the place of its first character, and each word's first piece."""
        if len(self._cache) > _MAX_CACHED_WORDS:
            self._cache = {}
        cache = self._cache
        if new := list(set(words).difference(cache)):
            for word, (ids, places) in zip(new, self._split(new), strict=True):
                ids, places = ids[:MAX_WORD_PIECES] or [self.unknown], [0, *places[1:]]
                rows = [(id_, places[n], n == 0) for n, id_ in enumerate(ids)]
                cache[word] = np.array(rows, dtype=np.int32).tobytes()
        table = np.frombuffer(b"".join(map(cache.__getitem__, words)), np.int32).reshape(-1, 3)
        return table[:, :2].astype(np.int64), np.append(np.flatnonzero(table[:, 2]), len(table))

    def split_run(self, run: str) -> tuple[list[int], list[int]]:
        """For text without spaces, the ids of its pieces and where each ends."""
        # After a stop, the first piece is not one that starts a word.
        pieces = [(id_, end - 1) for id_, end in self._encode(f"。{run}") if end > 1]
        ids, ends = map(list, zip(*pieces or [(self.unknown, 0)], strict=True))
        return ids, [*ends[:-1], len(run)]

    def usual_forms(self, words: list[str]) -> list[str]:
        """Each lower-case word in the case that the vocabulary finds likeliest, if it can tell."""
        return words

    @abstractmethod
    def _split(self, words: list[str]) -> list[tuple[list[int], list[int]]]:
        """The ids of each word's pieces, and where in the word each starts."""

    @abstractmethod
    def _encode(self, text: str) -> Iterable[tuple[int, int]]:
        """Each piece's id and the offset of its end."""


class SentencePieceTokenizer(Tokenizer):
    def __init__(self, data: bytes) -> None:
        import sentencepiece

        super().__init__()
        self.processor = processor = sentencepiece.SentencePieceProcessor(model_proto=data)
        self.bos, self.eos = processor.bos_id(), processor.eos_id()
        self.unknown, self.n_pieces = processor.unk_id(), processor.get_piece_size()
        self._forms: dict[str, str] = {}

    def usual_forms(self, words: list[str]) -> list[str]:
        if len(self._forms) > _MAX_CACHED_WORDS:
            self._forms = {}
        forms = self._forms
        for word in set(words).difference(forms):
            tried = [*_case_forms(word), *self._mixed_case_pieces(word)]
            forms[word] = max(tried, key=lambda form: self._rate(form, form == word))
        return list(map(forms.__getitem__, words))

    def _mixed_case_pieces(self, word: str) -> list[str]:
        """The word's likes of iPhone, YouTube and iOS that the vocabulary has whole."""
        forms = [
            start + end
            for place in range(1, len(word) if len(word) <= _LONGEST_PIECE else 0)
            for start in (word[:place], word[:place].capitalize())
            for end in (word[place:].capitalize(), word[place:].upper())
        ]
        ids = self.processor.piece_to_id([f"▁{form}" for form in forms])
        found = (form for form, id_ in zip(forms, ids, strict=True) if id_ != self.unknown)
        return [form for form in found if len(form) == len(word)]

    def _rate(self, form: str, is_lower: bool) -> float:
        ids = self.processor.encode(form)
        if self.unknown in ids:
            return -math.inf
        return float(sum(map(self.processor.get_score, ids))) + _CASE_MARGIN * is_lower

    def _split(self, words: list[str]) -> list[tuple[list[int], list[int]]]:
        result = []
        for pieces in self.processor.encode(words, out_type=str, num_threads=1):
            # The first piece begins with a word-start sign that the word does not have.
            places = list(accumulate(map(len, pieces), initial=-1))
            result.append((self.processor.piece_to_id(pieces), places))
        return result

    def _encode(self, text: str) -> Iterable[tuple[int, int]]:
        found = self.processor.encode(text, out_type="offset_mapping")
        return zip(found["ids"], (end for _, end in found["offsets"]), strict=True)


class HuggingFaceTokenizer(Tokenizer):
    def __init__(self, data: bytes) -> None:
        import tokenizers

        super().__init__()
        self._tokenizer = tokenizers.Tokenizer.from_str(data.decode())
        # Some files, such as MiniLM's, switch these on.
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        ends = self._tokenizer.encode("").ids
        if len(ends) != 2:
            raise ModelError("the encoder's tokenizer must put one special token at each end")
        self.bos, self.eos = ends
        self._tokenizer.encode_special_tokens = True
        self.unknown = self._tokenizer.encode(" ?", add_special_tokens=False).ids[-1]
        self.n_pieces = self._tokenizer.get_vocab_size()

    def _split(self, words: list[str]) -> list[tuple[list[int], list[int]]]:
        encodings = (self._tokenizer.encode(f" {w}", add_special_tokens=False) for w in words)
        return [(e.ids, [max(start - 1, 0) for start, _ in e.offsets]) for e in encodings]

    def _encode(self, text: str) -> Iterable[tuple[int, int]]:
        found = self._tokenizer.encode(text, add_special_tokens=False)
        return zip(found.ids, (end for _, end in found.offsets), strict=True)


def _case_forms(word: str) -> list[str]:
    """The word itself, and its likes of Paris, NATO, Jean-Pierre and l'Europe."""
    article, apostrophe, name = word.rpartition("'")
    forms = (
        word,
        word.capitalize(),
        word.upper(),
        word.title(),
        article + apostrophe + name.title(),
    )
    return [form for form in dict.fromkeys(forms) if len(form) == len(word)]


def load_tokenizer(files: dict[str, bytes]) -> Tokenizer:
    if SENTENCEPIECE in files:
        return SentencePieceTokenizer(files[SENTENCEPIECE])
    return HuggingFaceTokenizer(files[TOKENIZER])
