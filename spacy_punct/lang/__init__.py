"""A module for each language, and the registry of them."""

from importlib import import_module

from ..errors import ConfigError
from .language import Language

# Each is the name of a module here that defines `LANGUAGE`.
CODES = ("en",)


def get_language(code: str) -> Language:
    if code not in CODES:
        raise ConfigError(f"no rules for the language '{code}': give one of {', '.join(CODES)}")
    language: Language = import_module(f".{code}", __name__).LANGUAGE
    return language
