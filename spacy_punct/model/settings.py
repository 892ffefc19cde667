"""What a model's `model.json` says about its network, its inputs and its decoding."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from ..errors import ConfigError
from ..text.marks import NEAREST, is_stop


@dataclass(frozen=True)
class Calibration:
    """Corrections that are fitted on dev data after training."""

    # Mark logits are divided by this, so that scores are probabilities.
    temperature: float = 1.0
    # These are added to log-probabilities when deciding, to trade precision for recall.
    mark_bias: dict[str, float] = field(default_factory=dict)
    case_bias: float = 0.0
    # In a sentence that is already punctuated, a change needs this much more in log-odds.
    punctuated_margin: float = 0.0


class Labelling(Protocol):
    """What decoding needs to know of a model."""

    @property
    def marks(self) -> list[str]: ...
    @property
    def calibration(self) -> Calibration: ...
    @property
    def has_plain_acronyms(self) -> bool: ...


@dataclass(frozen=True)
class Settings:
    marks: list[str]
    # "kind", and the keyword arguments of that kind of encoder.
    encoder: dict[str, Any]
    head_width: int
    # The most pieces that the encoder sees at once, with the two at its ends.
    window: int
    # How many pieces neighbouring windows share.
    overlap: int
    # Whether words are cut into pieces in their usual case, which suits a cased encoder.
    recase: bool = False
    calibration: Calibration = field(default_factory=Calibration)

    @property
    def has_plain_acronyms(self) -> bool:
        """In the published design "acronym" is one of the marks: it covers a whole word, and no
        comma or question mark can follow it."""
        return bool(self.encoder["kind"] == "transformer")

    def __post_init__(self) -> None:
        unknown = [mark for mark in self.marks if mark not in NEAREST]
        if unknown or len(set(self.marks)) < len(self.marks):
            raise ConfigError(f"marks must be distinct, and some of: {' '.join(NEAREST)}")
        if not any(map(is_stop, self.marks)):
            raise ConfigError("marks must include one that ends a sentence, such as '.'")
        if self.window < 16 or not 0 <= self.overlap < self.window - 2:
            raise ConfigError("window must be at least 16, and overlap less than window - 2")
