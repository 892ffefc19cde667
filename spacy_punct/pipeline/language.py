"""The language of a spaCy pipeline."""

from contextlib import suppress

from spacy.language import Language

from ..errors import ConfigError
from ..lang import language_code


def language_of(nlp: Language) -> str | None:
    """A custom class with a name such as "custom_en" has the language of the one it extends."""
    for owner in (nlp, *type(nlp).__mro__):
        with suppress(ConfigError):
            return language_code(getattr(owner, "lang", ""))
    return None
