"""How to read a file and what to write. docs/files.md describes each option."""

from dataclasses import dataclass

from ..errors import ConfigError
from ..formats.decoding import codec_name
from ..formats.registry import check_name
from ..formats.times import UNITS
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
    time_unit: str | None = None

    def __post_init__(self) -> None:
        if self.format is not None:
            check_name(self.format)
        if self.encoding is not None:
            codec_name(self.encoding)
        if self.to not in (None, *TARGETS):
            raise ConfigError(f"cannot convert to '{self.to}': give one of {', '.join(TARGETS)}")
        if self.time_unit not in (None, *UNITS):
            raise ConfigError(f"unknown unit of time '{self.time_unit}': give s or ms")
        if self.sentences and self.to not in (None, "text"):
            raise ConfigError(f"--sentences writes text, so it cannot go with --to {self.to}")
        if self.limits != CueLimits() and self.to not in ("srt", "vtt"):
            raise ConfigError(
                "--line-length and --cue-seconds shape new cues: give --to srt or --to vtt"
            )

    @property
    def limits(self) -> CueLimits:
        return CueLimits(self.line_chars, self.cue_seconds)

    @property
    def target(self) -> str | None:
        """The format to convert to, if any."""
        return self.to or ("text" if self.sentences else None)
