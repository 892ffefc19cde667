"""The `[paths]` of a training config."""

from pathlib import Path

from ..errors import ConfigError


def required_corpus(path: Path | None) -> Path:
    if path is None:
        raise ConfigError("no corpus is set: pass --paths.train and --paths.dev")
    return Path(path)
