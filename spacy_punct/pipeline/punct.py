"""The `punct` component, which annotates a Doc in place."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..errors import ConfigError, InputError
from ..inference.engine import Engine
from ..inference.options import Options
from ..model.store import open_model
from ..text.result import Result
from ..util.devices import check_device
from .extensions import register_extensions, store_result
from .shim import PunctShim, Resources


class Punct(TrainablePipe):
    """Restores punctuation, sentence boundaries and case."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "punct",
        *,
        options: Options | None = None,
        device: str = "auto",
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg: dict[str, Any] = {}
        self.options = options or Options()
        self.train_window: int | None = None
        self.shim.device = check_device(device)
        register_extensions()

    @property
    def shim(self) -> PunctShim:
        if not self.model.shims or not isinstance(self.model.shims[0], PunctShim):
            raise ConfigError(
                "punct's model must be spacy_punct.Pretrained.v1 or spacy_punct.Network.v1"
            )
        return self.model.shims[0]

    @property
    def engine(self) -> Engine:
        return Engine(self.shim.predictor, self.options)

    def predict(self, docs: Iterable[Doc]) -> list[Result]:
        return list(self.engine.restore_texts(doc.text for doc in docs))

    def set_annotations(self, docs: Iterable[Doc], results: Sequence[Result]) -> None:
        for doc, result in zip(docs, results, strict=True):
            if "boundaries" in self.options.restore:
                if doc.has_annotation("DEP") and len(doc):
                    raise ConfigError(
                        f"'{self.name}' sets sentence starts, so it must come before the parser: "
                        "use nlp.add_pipe('punct', first=True)"
                    )
                set_sentence_starts(doc, result.sentence_spans[:, 0])
            store_result(doc, result)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        vocabulary: str | Path | None = None,
        counts: str | Path | None = None,
        embeddings: str | None = None,
        weights: str | None = None,
        train_window: int | None = None,
    ) -> None:
        """Draw fresh weights for a new model. A trained one keeps its own.

        vocabulary: the SentencePiece model of an encoder that is trained from scratch.
        counts: the folder of corpus counts.
        embeddings: a Hugging Face model whose word embeddings that encoder starts from.
        weights: a trained model of the same shape and vocabulary, to go on from.
        train_window: pieces in a training window, if fewer than the model's `window`.
        """
        if train_window is not None and train_window < 16:
            raise ConfigError("train_window must be at least 16")
        self.train_window = train_window
        pieces, folder = (Path(path) if path else None for path in (vocabulary, counts))
        self.shim.initialize(Resources(pieces, folder, embeddings, weights))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        passages = [(eg.reference._.punct_gold, eg.reference._.punct_fold) for eg in examples]
        if any(gold is None for gold, _ in passages):
            raise InputError(
                "an example has no doc._.punct_gold: read the corpus with spacy_punct.Corpus.v1 "
                f"and no augmenter, or list '{self.name}' in training.frozen_components"
            )
        loss = self.shim.trainer.learn(passages, self.train_window) if passages else 0.0
        losses[self.name] = losses.get(self.name, 0.0) + loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, engine=self.engine, **kwargs) if self.scorer else {}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.shim.to_bytes()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "Punct":
        self.shim.from_bytes(bytes_data)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        if self.shim.has_weights:
            self.shim.folder.write(Path(path, "model"))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Punct":
        if self.shim.has_weights or Path(path, "model").exists():
            self.shim.folder = open_model(Path(path, "model"))
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state["attributes"])
        self.vocab, self.model, self.name, self.cfg, self.scorer = state["slots"]
        register_extensions()

    def __reduce__(self) -> tuple[Any, ...]:
        slots = (self.vocab, self.model, self.name, self.cfg, self.scorer)
        return type(self).__new__, (type(self),), {"attributes": vars(self), "slots": slots}


def set_sentence_starts(doc: Doc, offsets: Sequence[int] | np.ndarray) -> None:
    """Start a sentence at each offset but the first, whose sentence takes any space before it."""
    if not len(doc):
        return
    starts = np.full(len(doc), -1, dtype=np.int64)
    token_offsets = doc.to_array("IDX").astype(np.int64)
    starts[token_offsets.searchsorted(offsets[1:], side="right") - 1] = starts[0] = 1
    # One array, because setting `is_sent_start` token by token takes quadratic time.
    column: Any = starts.astype(np.uint64)
    doc.from_array(["SENT_START"], column)
