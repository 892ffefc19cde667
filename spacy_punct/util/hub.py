"""Files from the Hugging Face hub."""

from pathlib import Path

from ..errors import ModelError


def download(repository: str, name: str, revision: str = "main") -> Path:
    """The cached copy if there is one. The error's message is only the kind of failure."""
    import huggingface_hub as hub

    try:
        if isinstance(
            cached := hub.try_to_load_from_cache(repository, name, revision=revision), str
        ):
            return Path(cached)
        # This fails at once without a network, where a download retries for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(repository, name, revision=revision))
        return Path(hub.hf_hub_download(repository, name, revision=revision))
    except Exception as error:  # The client raises those of several HTTP libraries.
        raise ModelError(type(error).__name__) from error
