"""Build a model to be trained, with what it takes from a corpus and from pretrained models."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import ConfigError, ModelError
from ..inference.loading import load_counts
from ..model.base_model import describe_base
from ..model.counts import fold_file
from ..model.folder import COUNTS, SENTENCEPIECE, TOKENIZER, ModelFolder
from ..model.settings import Settings
from ..model.store import open_model, trainable
from ..model.tokenizers import SentencePieceTokenizer, require_transformers
from ..nn.encoders.configs import HuggingFaceConfig, SentencePieceConfig
from ..util.hub import download
from .embeddings import borrow_embeddings
from .vocabulary import renumber_for_xlm_roberta

if TYPE_CHECKING:
    from ..nn.network import PunctNetwork

_XLM_PIECES = "sentencepiece.bpe.model"


@dataclass(frozen=True)
class Resources:
    """What a new model starts from, as `[initialize.components.punct]` names it."""

    # A SentencePiece model or its file, for an encoder that is trained from scratch.
    vocabulary: Path | bytes | None = None
    # The folder of corpus counts.
    counts: Path | None = None
    # A Hugging Face model whose word embeddings that encoder starts from.
    embeddings: str | None = None
    # A trained model of the same shape and vocabulary, to go on from.
    weights: str | None = None

    def count_files(self) -> dict[str, bytes]:
        if self.counts is None:
            return {}
        if not (file := fold_file(self.counts, None)).is_file():
            raise ConfigError(f"{file} is missing: run 'spacy-punct prepare' first")
        return {COUNTS: file.read_bytes()}


def build_untrained(settings: Settings, resources: Resources) -> tuple[ModelFolder, "PunctNetwork"]:
    """The folder lacks weights, which are the network's."""
    from ..model.networks import load_own_weights

    if resources.counts and "counts" not in settings.features:
        raise ConfigError("this model reads no counts: set 'counts' to null")
    folder = ModelFolder(settings, resources.count_files())
    if isinstance(settings.encoder, HuggingFaceConfig):
        if resources.vocabulary or resources.embeddings:
            raise ConfigError("a Hugging Face encoder has its own vocabulary and embeddings")
        folder, network = _build_on_pretrained(folder, settings.encoder)
    else:
        assert isinstance(settings.encoder, SentencePieceConfig)
        if settings.vocabulary_case:
            raise ConfigError("vocabulary_case needs an XLM-RoBERTa encoder")
        folder, network = _build_from_scratch(folder, settings.encoder, resources)
    if resources.weights:
        trained = trainable(open_model(resources.weights))
        if any(trained.files.get(n) != folder.files.get(n) for n in (SENTENCEPIECE, TOKENIZER)):
            raise ConfigError(f"'{resources.weights}' has another vocabulary")
        load_own_weights(network, trained)
        folder = replace(folder, sources=trained.sources or folder.sources)
    return folder, network


def _build_from_scratch(
    folder: ModelFolder, encoder: SentencePieceConfig, resources: Resources
) -> tuple[ModelFolder, "PunctNetwork"]:
    import torch

    from ..model.networks import build_network

    vocabulary = resources.vocabulary
    if not isinstance(vocabulary, bytes):
        if vocabulary is None or not vocabulary.is_file():
            raise ConfigError(
                f"no vocabulary at {vocabulary}: run 'spacy-punct prepare', and name its "
                "pieces.model as 'vocabulary' under [initialize.components.punct]"
            )
        vocabulary = vocabulary.read_bytes()
    tokenizer = SentencePieceTokenizer(vocabulary)
    settings = replace(folder.settings, encoder=replace(encoder, n_pieces=tokenizer.n_pieces))
    network = build_network(settings)
    if resources.embeddings:
        table = network.get_parameter("encoder.embed.weight")
        donor = _load_pretrained(resources.embeddings)
        vectors = borrow_embeddings(*donor, tokenizer, load_counts(folder), table.shape[1])
        table.data[:, : vectors.shape[1]] = torch.from_numpy(vectors) * table.data.std()
    files = folder.files | {SENTENCEPIECE: vocabulary}
    return ModelFolder(settings, files, _credit(resources.embeddings)), network


def _build_on_pretrained(
    folder: ModelFolder, encoder: HuggingFaceConfig
) -> tuple[ModelFolder, "PunctNetwork"]:
    from ..model.networks import build_network

    name = encoder.name or ""
    transformer, tokenizer = _load_pretrained(name)
    base = describe_base(name) if encoder.adapter_rank else None
    encoder = replace(encoder, config=transformer.config.to_diff_dict(), base=base, name=None)
    settings = replace(folder.settings, encoder=encoder)
    if settings.vocabulary_case:
        files = folder.files | {SENTENCEPIECE: _scored_pieces(name, transformer.config.model_type)}
    else:
        files = folder.files | {TOKENIZER: tokenizer.backend_tokenizer.to_str().encode()}
    return ModelFolder(settings, files, _credit(name)), build_network(settings, transformer)


def _scored_pieces(name: str, model_type: str) -> bytes:
    if model_type != "xlm-roberta":
        raise ConfigError("vocabulary_case needs an XLM-RoBERTa encoder")
    file = Path(name, _XLM_PIECES) if Path(name).is_dir() else download(name, _XLM_PIECES)
    return renumber_for_xlm_roberta(file.read_bytes())


def _load_pretrained(name: str) -> tuple[Any, Any]:
    """A Hugging Face model and its tokenizer."""
    require_transformers()
    import transformers

    from ..model.networks import load_pretrained

    try:
        return load_pretrained(name), transformers.AutoTokenizer.from_pretrained(name)
    except (ImportError, OSError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise ModelError(f"cannot load the encoder '{name}': {reason}") from error


def _credit(name: str | None) -> tuple[dict[str, str], ...]:
    return ({"name": Path(name).name if Path(name).is_dir() else name},) if name else ()
