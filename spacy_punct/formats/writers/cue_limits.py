"""The limits on a new cue."""

from dataclasses import dataclass

from ...errors import ConfigError


@dataclass(frozen=True)
class CueLimits:
    """A cue has at most two lines."""

    line_chars: int = 42
    cue_seconds: float = 7.0
    # The reading speed, in characters a second.
    max_cps: float = 20.0

    def __post_init__(self) -> None:
        for option, value in vars(self).items():
            if not value > 0:
                raise ConfigError(f"`{option}` must be above 0", option=option)
