"""How to read a file and what to write. docs/files.md describes each option."""

import os
from dataclasses import dataclass

from ..errors import ConfigError
from ..formats.decoding import codec_name
from ..formats.registry import check_name
from ..formats.times import UNITS
from ..formats.writers.cue_limits import CueLimits
from ..review.corrections import Corrections
from .convert import WRITERS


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
    cue_seconds: float = CueLimits.cue_seconds
    time_unit: str | None = None
    max_cps: float = CueLimits.max_cps
    # A path is read at once, so that a job is known by what the file says.
    corrections: Corrections | str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        if isinstance(self.corrections, str | os.PathLike):
            object.__setattr__(self, "corrections", Corrections.read(self.corrections))
        if self.format is not None:
            check_name(self.format)
        if self.encoding is not None:
            codec_name(self.encoding)
        if self.to not in (None, *WRITERS):
            problem = f"cannot convert to '{self.to}': give one of {', '.join(WRITERS)}"
            raise ConfigError(problem, option="to")
        if self.time_unit not in (None, *UNITS):
            problem = f"unknown unit of time '{self.time_unit}': give s or ms"
            raise ConfigError(problem, option="time_unit")
        if self.sentences and self.to not in (None, "text"):
            problem = f"`sentences` writes text, so it cannot go with `to={self.to}`"
            raise ConfigError(problem, option="sentences")
        if self.limits != CueLimits() and not (self.to and WRITERS[self.to].makes_cues):
            limits = "`line_chars`, `cue_seconds` and `max_cps`"
            problem = f"{limits} shape new cues: give `to=srt` or `to=vtt`"
            raise ConfigError(problem, option="to")

    @property
    def limits(self) -> CueLimits:
        return CueLimits(self.line_chars, self.cue_seconds, self.max_cps)

    @property
    def target(self) -> str | None:
        """The format to convert to, if any."""
        return self.to or ("text" if self.sentences else None)

    @property
    def may_split(self) -> bool:
        """Whether a file of records or running text can be done part by part."""
        return self.target in (None, "text") and self.corrections is None
