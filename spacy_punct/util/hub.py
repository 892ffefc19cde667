"""Files from the Hugging Face hub."""

import sys
from http import HTTPStatus
from pathlib import Path

from ..errors import ModelError

# The hub answers with the first two for a repository that does not exist, too.
_MISSING = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
_LARGE_BYTES = 50_000_000


class NotOnHub(ModelError):
    """The hub answered that it has no such file, or none that this user may read."""


def download(repository: str, name: str, revision: str = "main") -> Path:
    """The cached copy if there is one. An error's message gives only the cause."""
    import huggingface_hub as hub

    try:
        if isinstance(
            cached := hub.try_to_load_from_cache(repository, name, revision=revision), str
        ):
            return Path(cached)
        # This fails at once without a network, where a download retries for half a minute.
        size = hub.get_hf_file_metadata(hub.hf_hub_url(repository, name, revision=revision)).size
        if size and size >= _LARGE_BYTES:
            # On a terminal, the client adds a progress bar.
            print(f"Downloading {repository} once ({size / 1e6:,.0f} MB)", file=sys.stderr)
        return Path(hub.hf_hub_download(repository, name, revision=revision))
    except Exception as error:  # The client raises those of several HTTP libraries.
        raise _explain(error) from error


def _explain(error: BaseException) -> ModelError:
    from huggingface_hub.errors import HFValidationError

    if isinstance(error, HFValidationError):
        return NotOnHub("that is no valid name of a repository")
    # A download that fails is reported as a missing cache entry, with the answer as its cause.
    responses = (getattr(each, "response", None) for each in (error, error.__cause__))
    status = next((each.status_code for each in responses if each is not None), None)
    if status in _MISSING:
        return NotOnHub(f"the hub has no such file, or it is private: HTTP {status}")
    if status is not None:
        return ModelError(f"the hub is busy or down: HTTP {status}. Try again later")
    if isinstance(error, OSError) and error.filename:
        return ModelError(f"{error.filename}: {error.strerror}")
    return ModelError(f"the hub cannot be reached: {type(error).__name__}")
