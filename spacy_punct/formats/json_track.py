"""A track made of a JSON file's strings, and the other strings that repeat its words."""

import re
from collections.abc import Iterator, Sequence

from ..text.result import Result
from ..text.word import Word
from .json_source import Located, replace_string
from .track import Patch, Span, Track

# How many words a repeat may add or leave out at one place and still be followed.
_MAX_SKIP = 30
_CHUNK = re.compile(r"\S+")


class JsonTrack(Track):
    def __init__(self, raw: str) -> None:
        super().__init__()
        self._raw = raw
        self._own: list[tuple[Located, Span]] = []
        self._repeats: list[tuple[Sequence[Located], int, int | None]] = []

    def add_string(
        self, value: Located, start: float | None, end: float | None, *, joins: bool = False
    ) -> Span:
        """Add a word, or a segment that has no list of words."""
        text = value.strip()
        if len(text.split()) > 1:
            self.add(" " * bool(self.length))
            span = self.add_annotated(text)
            self.time(span, start, end, is_exact=False)
        else:
            span = self.add_word(text, start, end, joins=joins or not text)
        self._own.append((value, span))
        return span

    def add_repeat(self, values: Sequence[object], start: int = 0, end: int | None = None) -> None:
        """Note strings that together say again what `start:end` of the track says."""
        self._repeats.append(([v for v in values if isinstance(v, Located)], start, end))

    def patches(self, results: Sequence[Result]) -> Iterator[Patch]:
        (result,) = results
        for value, span in self._own:
            lead = len(value) - len(value.lstrip())
            new = value[:lead] + result.restored(*span) + value[lead + span.end - span.start :]
            yield from replace_string(self._raw, value, new)
        starts = result.rows["start"]
        for values, start, end in self._repeats:
            first, last = starts.searchsorted((start, self.length if end is None else end))
            for value, new in zip(values, _follow(values, result.words[first:last]), strict=True):
                yield from replace_string(self._raw, value, new)


def _follow(values: Sequence[str], words: Sequence[Word]) -> Iterator[str]:
    """Give each word of `values` the form of its counterpart in `words`, if it has one."""
    keys = [_key(word.text) for word in words]
    own = [_key(chunk) for value in values for chunk in value.split()]
    counterparts = iter(_align(own, keys))

    def restore(chunk: re.Match[str]) -> str:
        place = next(counterparts)
        if place is None:
            return chunk[0]
        word = words[place]
        if chunk[0] == word.text:
            return word.cased + word.punct
        # The repeat has marks or capitals of its own, which stay.
        lead, found, rest = chunk[0].partition(word.text)
        return lead + word.cased + (rest or word.punct) if found else chunk[0]

    return (_CHUNK.sub(restore, value) for value in values)


def _key(chunk: str) -> str:
    return "".join(filter(str.isalnum, chunk.lower())) or chunk


def _align(own: list[str], others: list[str]) -> list[int | None]:
    """Pair equal words in order, in linear time."""
    result: list[int | None] = []
    place = 0
    for number, key in enumerate(own):
        pair = own[number : number + 2]
        for found in range(place, min(place + _MAX_SKIP, len(others))):
            # After a skip, one equal word is not evidence enough.
            if others[found] == key and (found <= place + 1 or others[found : found + 2] == pair):
                result.append(found)
                place = found + 1
                break
        else:
            result.append(None)
    return result
