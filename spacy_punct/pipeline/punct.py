"""The `punct` component, which annotates a Doc in place."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
from ..inference.languages import LanguageCheck
from ..inference.options import Options
from ..model.folder import ModelFolder, read_sources
from ..model.store import locate, open_model
from ..nn.encoders.configs import SentencePieceConfig
from ..text.result import Result
from ..training.documents import group_sentences
from ..training.passages import Passage
from ..training.untrained import Resources
from ..util.devices import check_device
from .examples import gold_sentences
from .extensions import PARAGRAPHS, register_extensions, spans_at, store_result
from .saved import check_settings, names_another_model
from .shim import PunctShim

# A long Doc is cut into passages of this many words, as one window is drawn from each.
_PASSAGE_WORDS = 100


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
        is_saved: bool = False,
    ) -> None:
        """`is_saved` says that its config is a saved pipeline's, with any overrides."""
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg: dict[str, Any] = {}
        self.options = options or Options()
        self._is_saved = is_saved
        # `nlp.resume_training()` puts a copy of the model here.
        self._rehearsal_model: Model | None = None
        self._language_check = LanguageCheck()
        self.shim.device, self.shim.lang = check_device(device), self.options.lang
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
        return Engine(self.shim.predictor, self.options, self._language_check)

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
            if self.options.paragraphs:
                doc.spans[PARAGRAPHS] = spans_at(doc, result.paragraph_spans)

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
        train_int8: bool = False,
    ) -> None:
        """Draw fresh weights for a new model. A trained one keeps its own.

        vocabulary: the SentencePiece model of an encoder that is trained from scratch. Without
            one, it is learned from the examples.
        counts: the folder of corpus counts.
        embeddings: a Hugging Face model whose word embeddings that encoder starts from.
        weights: a trained model of the same shape and vocabulary, to go on from.
        train_window: pieces in a training window, if fewer than the model's `window`.
        train_int8: whether an adapter's base multiplies in int8 while it learns on a CPU.
        """
        if train_window is not None and train_window < 16:
            raise ConfigError("train_window must be at least 16")
        pieces: Path | bytes | None = Path(vocabulary) if vocabulary else None
        settings = self.shim.settings
        if pieces is None and settings and isinstance(settings.encoder, SentencePieceConfig):
            from ..training.vocabulary import learn_pieces

            pieces = learn_pieces(passage.text for passage in self._passages(get_examples()))
        resources = Resources(pieces, Path(counts) if counts else None, embeddings, weights)
        self.shim.initialize(resources, train_window, train_int8)
        if nlp is not None:
            self.credit_sources(nlp)

    def credit_sources(self, nlp: Language) -> None:
        """Add the model's credits to the pipeline's meta, which `spacy package` passes on."""
        shim = self.shim
        if (name := shim.chosen_name) is not None:
            sources = read_sources(locate(name))
        else:
            sources = shim.trainer.inputs.sources if shim.has_weights else ()
        listed = nlp.meta.get("sources") or []
        if new := [source for source in sources if source not in listed]:
            nlp.meta["sources"] = [*listed, *new]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from each reference's punctuated text. The predicted Docs are not read."""
        losses, examples = {} if losses is None else losses, list(examples)
        passages = list(self._passages(examples))
        if examples and not passages and not self.shim.trainer.n_examples:
            raise InputError(
                "these examples have neither marks, capitals nor doc._.punct_gold: train on "
                f"punctuated text, or list '{self.name}' in training.frozen_components"
            )
        loss = self.shim.trainer.learn(passages, drop or 0.0) if passages else 0.0
        if passages:
            self.shim.note_language()
        losses[self.name] = losses.get(self.name, 0.0) + loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def rehearse(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Any = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Step toward what the model gave for these texts when training was resumed."""
        losses = {} if losses is None else losses
        if self._rehearsal_model is None:
            raise ConfigError("there is no earlier model to rehearse: call nlp.resume_training()")
        earlier: Any = self._rehearsal_model.shims[0]
        words = (example.predicted.text.split() for example in examples)
        runs = [run for text in words for run in group_sentences(text, _PASSAGE_WORDS)]
        trainer = self.shim.trainer
        loss = trainer.imitate(
            [Passage([" ".join(run)]) for run in runs], earlier.trainer.network, drop
        )
        losses[self.name] = losses.get(self.name, 0.0) + loss
        if sgd is not None:
            # spaCy passes a stand-in for the optimizer, which has only these settings.
            trainer.optimizer.extra_step(sgd.learn_rate, (sgd.b1, sgd.b2))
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
        if self._is_saved and names_another_model(Path(path), self.shim.name):
            return self
        if self.shim.has_weights or Path(path, "model").exists():
            folder = open_model(Path(path, "model"))
            if self._is_saved and self.shim.settings and isinstance(folder, ModelFolder):
                check_settings(self.shim.settings, folder.settings)
            self.shim.load(folder)
        return self

    def _passages(self, examples: Iterable[Example]) -> Iterator[Passage]:
        for example in examples:
            reference = example.reference
            sentences = gold_sentences(reference, self.options.lang)
            if reference._.punct_gold is not None:
                yield Passage(sentences, reference._.punct_fold)
            else:
                yield from map(Passage, group_sentences(sentences, _PASSAGE_WORDS))

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update({"_language_check": LanguageCheck()} | state["attributes"])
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
