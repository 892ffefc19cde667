"""The places in a file that hold words, and how restored words get back into them."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..text.result import Result
from .track import Patch, Track, Transcript

_BREAK = re.compile(r"\r{0,2}\n|\r")


def verbatim(old: str, new: str) -> str:
    return new


def double_quotes(old: str, new: str) -> str:
    return new.replace('"', '""')


def _line_or_nothing(old: str, new: str) -> str:
    return new + old[len(old.rstrip("\r\n")) :] if new.strip() else ""


class Slot(NamedTuple):
    """`start:end` of the file holds the text `value`: a line, a cell or a JSON string."""

    start: int
    end: int
    value: str
    # From what the file has there and a new value, to what it is to have.
    encode: Callable[[str, str], str] = verbatim

    @classmethod
    def at(cls, start: int, text: str) -> "Slot":
        return cls(start, start + len(text), text)

    @classmethod
    def of_line(cls, raw: str, start: int, line: str) -> "Slot":
        """A line with its break, which goes too if all its words are deleted."""
        line_break = _BREAK.match(raw, start + len(line))
        return cls(start, line_break.end() if line_break else len(raw), line, _line_or_nothing)

    def patch(self, raw: str, new: str) -> Patch:
        return Patch(self.start, self.end, self.encode(raw[self.start : self.end], new))


def independent_texts(raw: str, slots: Sequence[Slot], tracks: list[Track]) -> Transcript:
    """A file in which each slot holds the whole text of one track."""

    def patches(results: Sequence[Result]) -> Iterator[Patch]:
        for slot, result in zip(slots, results, strict=True):
            if result.text != slot.value:
                yield slot.patch(raw, result.text)

    return Transcript(raw, tracks, patches)
