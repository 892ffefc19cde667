"""Build an untrained model, with what it takes from pretrained ones."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..errors import ConfigError, ModelError
from ..model.base_model import describe_base
from ..model.counts import Counts, fold_file
from ..model.folder import SENTENCEPIECE, TOKENIZER, ModelFolder
from ..model.settings import Settings
from ..model.tokenizers import SentencePieceTokenizer, require_transformers
from ..pipeline.shim import Resources
from ..text.words import Words

if TYPE_CHECKING:
    from ..nn.network import PunctNetwork


def build_untrained(settings: Settings, resources: Resources) -> tuple[ModelFolder, "PunctNetwork"]:
    if settings.encoder["kind"] == "huggingface":
        return _build_on_pretrained(settings)
    import torch

    from ..model.networks import build_network

    if resources.vocabulary is None or not resources.vocabulary.is_file():
        raise ConfigError(
            f"no vocabulary at {resources.vocabulary}: run 'spacy-punct prepare', and name its "
            "pieces.model as 'vocabulary' under [initialize.components.punct]"
        )
    vocabulary = resources.vocabulary.read_bytes()
    tokenizer = SentencePieceTokenizer(vocabulary)
    settings = replace(settings, encoder=settings.encoder | {"n_pieces": tokenizer.n_pieces})
    network = build_network(settings)
    if resources.embeddings:
        table = network.get_parameter("encoder.embed.weight")
        vectors = _borrow_embeddings(resources, tokenizer, table.shape[1])
        table.data[:, : vectors.shape[1]] = torch.from_numpy(vectors) * table.data.std()
    return ModelFolder(settings, {SENTENCEPIECE: vocabulary}), network


def _load_pretrained(name: str, config: dict[str, Any]) -> Any:
    require_transformers()
    try:
        from spacy_transformers.layers.transformer_model import huggingface_from_pretrained

        return huggingface_from_pretrained(name, {"use_fast": True}, config)
    except (ImportError, OSError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise ModelError(f"cannot load the encoder '{name}': {reason}") from error


def _build_on_pretrained(settings: Settings) -> tuple[ModelFolder, "PunctNetwork"]:
    import torch

    from ..model.networks import build_network

    name, rank = settings.encoder["name"], settings.encoder["adapter_rank"]
    dropout = settings.encoder["dropout"]
    loaded = _load_pretrained(name, {})
    for module in loaded.transformer.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = dropout
    config = loaded.transformer.config.to_diff_dict()
    config |= {key: dropout for key in loaded.transformer.config.to_dict() if "dropout" in key}
    encoder = {"kind": "huggingface", "adapter_rank": rank, "config": config}
    if rank:
        encoder["base"] = describe_base(name)
    settings = replace(settings, encoder=encoder)
    files = {TOKENIZER: loaded.tokenizer.backend_tokenizer.to_str().encode()}
    return ModelFolder(settings, files), build_network(settings, loaded.transformer.float())


def _borrow_embeddings(
    resources: Resources, tokenizer: SentencePieceTokenizer, width: int
) -> NDArray:
    """Spell each piece in a pretrained model's embeddings, in lower case and in its usual case,
    and keep their principal components, scaled to a variance of 1."""
    loaded = _load_pretrained(resources.embeddings or "", {})
    table = loaded.transformer.get_input_embeddings().weight.detach().float().cpu().numpy()
    pieces = tokenizer.processor.id_to_piece(list(range(tokenizer.n_pieces)))
    lower = [piece.replace("▁", " ") for piece in pieces]
    cased, share = list(lower), np.zeros((len(pieces), 1), dtype=np.float32)
    if resources.counts is not None:
        counts = Counts.from_bytes(fold_file(resources.counts, None).read_bytes())
        rows = [n for n, piece in enumerate(lower) if piece[0] == " " and piece[1:].isalpha()]
        words = Words("".join(lower[row] for row in rows))
        odds, usual = counts.look_up(words)
        for row, form in zip(rows, words.keys(usual), strict=True):
            cased[row] = " " + form
        share[rows, 0] = 1 / (1 + np.exp(-odds[:, 1]))

    def embed(forms: list[str]) -> NDArray:
        spellings = loaded.tokenizer(forms, add_special_tokens=False)["input_ids"]
        return np.stack([table[ids or [0]].mean(axis=0) for ids in spellings])

    vectors = share * embed(cased) + (1 - share) * embed(lower)
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ axes[:, ::-1][:, :width]
    # Half whitened, so that the few largest components do not drown the rest.
    reduced /= np.sqrt(reduced.std(axis=0) + 1e-9)
    return (reduced / reduced.std()).astype(np.float32)
