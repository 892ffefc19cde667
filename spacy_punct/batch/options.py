"""How to read a file and what to write. docs/files.md describes each option."""

from dataclasses import dataclass

from ..errors import ConfigError
from ..formats.detect import FORMATS
from ..formats.writers.convert import TARGETS
from ..formats.writers.subtitles import CueLimits


@dataclass(frozen=True)
class FileOptions:
    format: str | None = None
    to: str | None = None
    field: str | None = None
    encoding: str | None = None
    lines: bool = False
    sentences: bool = False
    pauses: bool = True
    line_chars: int = CueLimits.line_chars
    cue_seconds: float = CueLimits.seconds

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise ConfigError(f"unknown format '{self.format}': give one of {', '.join(FORMATS)}")
        if self.to not in (None, *TARGETS):
            raise ConfigError(f"cannot convert to '{self.to}': give one of {', '.join(TARGETS)}")
        if self.sentences and self.to not in (None, "text"):
            raise ConfigError(f"--sentences writes text, so it cannot go with --to {self.to}")
        _ = self.limits  # Raises now for a bad limit.

    @property
    def limits(self) -> CueLimits:
        return CueLimits(self.line_chars, self.cue_seconds)

    @property
    def target(self) -> str | None:
        """The format to convert to, if any."""
        return self.to or ("text" if self.sentences else None)
