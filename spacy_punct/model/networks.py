"""Build the torch network that a model's settings describe, and move weights in and out."""

from typing import Any

import torch
from numpy.typing import NDArray

from ..errors import ModelError
from ..nn.adapter import add_adapters, merge_adapters
from ..nn.encoders import BiLSTMEncoder, Encoder, HuggingFaceEncoder, TransformerEncoder
from ..nn.network import PunctNetwork
from .base_model import fetch_base
from .folder import WEIGHTS, ModelFolder
from .settings import Settings
from .tokenizers import require_transformers
from .weights import load_weights


def build_network(settings: Settings, transformer: Any = None) -> PunctNetwork:
    """A network with fresh weights, around a Hugging Face `transformer` if one is given."""
    options = dict(settings.encoder)
    kind = options.pop("kind")
    encoder: Encoder
    if kind == "bilstm":
        encoder = BiLSTMEncoder(**options)
    elif kind == "transformer":
        encoder = TransformerEncoder(max_pieces=settings.window, **options)
    elif kind == "huggingface":
        encoder = HuggingFaceEncoder(transformer=transformer or _load_transformer(options))
        if options["adapter_rank"]:
            add_adapters(encoder.transformer, options["adapter_rank"])
    else:
        raise ModelError(f"unknown kind of encoder '{kind}': upgrade spacy-punct")
    n_labels = len(settings.marks) + 1
    return PunctNetwork(encoder=encoder, n_labels=n_labels, head_width=settings.head_width).eval()


def load_network(folder: ModelFolder) -> PunctNetwork:
    # Fresh weights are drawn and then replaced, which must not move the caller's generator.
    with torch.random.fork_rng(devices=[]):
        network = build_network(folder.settings)
    load_own_weights(network, folder)
    return network


def load_own_weights(network: PunctNetwork, folder: ModelFolder) -> None:
    weights = load_weights(folder.files[WEIGHTS])
    expected = own_weights(network, folder.settings)
    if {k: v.shape for k, v in weights.items()} != {k: v.shape for k, v in expected.items()}:
        raise ModelError(f"the model's {WEIGHTS} does not fit the network's settings")
    network.load_state_dict({k: torch.tensor(v) for k, v in weights.items()}, strict=False)


def load_merged_network(folder: ModelFolder) -> PunctNetwork:
    """A network for inference only."""
    network = load_network(folder)
    merge_adapters(network)
    return network


def own_weights(network: PunctNetwork, settings: Settings) -> dict[str, NDArray]:
    """The weights that a model stores, which are all but those of an adapter's base."""
    return {
        name: weight.detach().float().cpu().numpy()
        for name, weight in network.named_parameters()
        if weight.requires_grad or "base" not in settings.encoder
    }


def _load_transformer(options: dict[str, Any]) -> Any:
    require_transformers()
    import transformers

    config = transformers.AutoConfig.for_model(**options["config"])
    if "base" not in options:
        return transformers.AutoModel.from_config(config)
    folder = fetch_base(options["base"])
    # The loader would report the language-model head that we leave out as a problem.
    logging = transformers.utils.logging
    verbosity, had_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return transformers.AutoModel.from_pretrained(folder, config=config)
    finally:
        logging.set_verbosity(verbosity)
        if had_bar:
            logging.enable_progress_bar()
