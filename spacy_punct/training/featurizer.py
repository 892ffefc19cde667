"""How one model reads a training passage."""

from pathlib import Path

from ..inference.loading import load_counts
from ..model.counts import Counts, fold_file
from ..model.features import Shown
from ..model.folder import COUNTS, SENTENCEPIECE, TOKENIZER, ModelFolder
from ..model.pieces import Pieces, make_pieces
from ..model.tokenizers import load_tokenizer
from ..text.words import Words


class Featurizer:
    """`folds` is the folder of the counts that each leave out a part of the corpus."""

    def __init__(self, folder: ModelFolder, folds: Path | None = None) -> None:
        self.settings = settings = folder.settings
        self.tokenizer, self.counts = load_tokenizer(folder.files), load_counts(folder)
        self.folds = folds if self.counts else None
        self._fold_counts: dict[int, Counts] = {}
        # Two models for which this is equal are given the same input.
        self.identity = (
            *map(folder.files.get, (SENTENCEPIECE, TOKENIZER, COUNTS)),
            *(settings.features, settings.recase, settings.vocabulary_case),
        )

    def __call__(self, words: Words, fold: int | None, shown: Shown) -> Pieces:
        return make_pieces(words, self.settings, self.tokenizer, self.counts_without(fold), shown)

    def counts_without(self, fold: int | None) -> Counts | None:
        if fold is None or self.folds is None:
            return self.counts
        if fold not in self._fold_counts:
            self._fold_counts[fold] = Counts.from_bytes(fold_file(self.folds, fold).read_bytes())
        return self._fold_counts[fold]
