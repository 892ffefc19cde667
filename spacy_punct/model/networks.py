"""Build the torch network that a model's settings describe, and move weights in and out."""

from typing import Any

import torch
from numpy.typing import NDArray

from ..errors import ModelError
from ..nn.adapter import merge_adapters
from ..nn.encoders.configs import HuggingFaceConfig
from ..nn.network import PunctNetwork
from .base_model import fetch_base
from .folder import WEIGHTS, ModelFolder
from .settings import Settings
from .tokenizers import require_transformers
from .weights import load_weights


def build_network(settings: Settings, transformer: Any = None) -> PunctNetwork:
    """A network with fresh weights, around a Hugging Face `transformer` if one is given."""
    if transformer is None and isinstance(settings.encoder, HuggingFaceConfig):
        transformer = _load_transformer(settings.encoder)
    return PunctNetwork(
        encoder=settings.encoder.build(settings.window, transformer),
        n_features=settings.n_features,
        n_labels=len(settings.marks) + 1,
        head_width=settings.head_width,
    ).eval()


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
        if weight.requires_grad or not settings.encoder.is_adapter
    }


def _load_transformer(encoder: HuggingFaceConfig) -> Any:
    require_transformers()
    import transformers

    config = transformers.AutoConfig.for_model(**encoder.config)
    if encoder.base is None:
        return transformers.AutoModel.from_config(config)
    return load_pretrained(str(fetch_base(encoder.base)), config=config)


def load_pretrained(name: str, **options: Any) -> Any:
    """A Hugging Face encoder in float32."""
    import transformers

    # The loader would report the language-model head that we leave out as a problem.
    logging = transformers.utils.logging
    verbosity, had_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return transformers.AutoModel.from_pretrained(name, **options).float()
    finally:
        logging.set_verbosity(verbosity)
        if had_bar:
            logging.enable_progress_bar()
