"""When the parts of a text were spoken."""

from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int


class Timing(NamedTuple):
    """When a span was spoken, in seconds."""

    span: Span
    start: float
    end: float
    # Whether these are a word's own times, not those of a cue or segment.
    is_exact: bool
