"""The model that a language gets when none is named."""

import os

# The name that leaves the choice to the language.
AUTO = "auto"
ENGLISH_MODEL = "balanced"
MULTILINGUAL_MODEL = "multilingual"


def default_model(lang: str | None) -> str:
    return ENGLISH_MODEL if lang in (None, "en") else MULTILINGUAL_MODEL


def choose_model(name: str | os.PathLike[str], lang: str | None) -> str | os.PathLike[str]:
    return default_model(lang) if name == AUTO else name
