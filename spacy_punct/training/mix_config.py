"""A `Mix` from the settings of the reader `spacy_punct.Corpus.v1`, with or without spaCy."""

import configparser
import json
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..errors import ConfigError
from .passages import Mix

# The reader's defaults, where they are not those of `Mix`.
_DEFAULTS: dict[str, Any] = {"spoken": 0.15}


def make_mix(*, mend: bool = False, normalize: bool = False, **settings: Any) -> Mix:
    """Tables come as [pattern, value] pairs, since a config may not keep the order of a table."""
    settings |= {key: dict(value) for key, value in settings.items() if isinstance(value, list)}
    return Mix(normalize=normalize or mend, **settings)


def read_mix(config: Path) -> Mix:
    """The mix of a training config's `[corpora.train]`."""
    parser, names = configparser.ConfigParser(interpolation=None), [f.name for f in fields(Mix)]
    try:
        parser.read_string(config.read_text(encoding="utf-8"))
        section = parser["corpora.train"]
        found = {name: json.loads(section[name]) for name in [*names, "mend"] if name in section}
        return make_mix(**_DEFAULTS | found)
    except (configparser.Error, KeyError, TypeError, ValueError) as error:
        raise ConfigError(f"{config}: cannot read [corpora.train] ({error})") from error
