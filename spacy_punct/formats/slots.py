"""The places in a file that hold words, and how restored words get back into them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..text.result import Result
from .track import Patch, Track, Transcript


def verbatim(old: str, new: str) -> str:
    return new


def double_quotes(old: str, new: str) -> str:
    return new.replace('"', '""')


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

    def patch(self, raw: str, new: str) -> Patch:
        return Patch(self.start, self.end, self.encode(raw[self.start : self.end], new))


def independent_texts(raw: str, slots: Sequence[Slot], tracks: list[Track]) -> Transcript:
    """A file in which each slot holds the whole text of one track."""

    def patches(results: Sequence[Result]) -> Iterator[Patch]:
        for slot, result in zip(slots, results, strict=True):
            if result.text != slot.value:
                yield slot.patch(raw, result.text)

    return Transcript(raw, tracks, patches)
