"""Find repetition loops: a phrase that a recogniser wrote over and over, as Whisper may."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from .chars import UNSPACED_RANGES
from .track import Span, Timing
from .words import BLANK_LINE

_MAX_PHRASE_WORDS, _SHOWN_CHARS = 60, 50
# People repeat themselves too. So a loop has this many copies, and this many words in all.
_MIN_COPIES, _MIN_WORDS = 3, 18
# Or it has this many of each.
_MANY_COPIES, _FEW_WORDS = 5, 10
# Only letters and digits are compared. In a script without spaces, each letter is a word.
_WORD = re.compile(
    rf"[{UNSPACED_RANGES}]|[^\W{UNSPACED_RANGES}]+(?:[^\w\s]+[^\W{UNSPACED_RANGES}]+)*"
)


class Loop(NamedTuple):
    """`source[start:end]` is `n_copies` of a phrase. Times are seconds, and None if unknown."""

    phrase: str
    n_copies: int
    start: int
    end: int
    start_time: float | None = None
    end_time: float | None = None

    def __str__(self) -> str:
        phrase = self.phrase[:_SHOWN_CHARS] + "…" * (len(self.phrase) > _SHOWN_CHARS)
        times = [] if self.start_time is None else [self.start_time, self.end_time or 0]
        when = " to ".join(str(timedelta(seconds=round(seconds))) for seconds in times)
        return f'"{phrase}" {self.n_copies} times in a row' + (when and f", from {when}")

    def moved(self, by: int) -> "Loop":
        return self._replace(start=self.start + by, end=self.end + by)


def find_loops(
    text: str, timings: Sequence[Timing] = (), label_changes: Iterable[int] = ()
) -> Iterator[Loop]:
    for copies in find_copies(text, label_changes):
        start, end = copies[0].start, copies[-1].end
        own = [timing for timing in timings if timing.span.end > start and timing.span.start < end]
        times = (own[0].start, own[-1].end) if own else (None, None)
        yield Loop(" ".join(text[start : copies[0].end].split()), len(copies), start, end, *times)


def find_copies(text: str, label_changes: Iterable[int] = ()) -> Iterator[list[Span]]:
    """Each loop's copies, from first letter to last. None spans speakers, as a roll call does."""
    edges = sorted({0, len(text), *label_changes, *(m.start() for m in BLANK_LINE.finditer(text))})
    for start, end in zip(edges, edges[1:], strict=False):
        words = [word.lower() for word in _WORD.findall(text, start, end)]
        spans: list[tuple[int, int]] = []
        for first, size, n_copies in _repeats(words):
            # A run of digits may well be meant.
            if any(map(str.isalpha, "".join(words[first : first + size]))):
                spans = spans or [word.span() for word in _WORD.finditer(text, start, end)]
                starts = range(first, first + size * n_copies, size)
                yield [Span(spans[n][0], spans[n + size - 1][1]) for n in starts]


def _repeats(words: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Each loop's first word, how many its phrase has, and how many whole copies."""
    last_seen: dict[str, int] = {}
    done = 0
    for place, word in enumerate(words):
        size = place - last_seen.get(word, -_MAX_PHRASE_WORDS - 1)
        last_seen[word] = place
        if size > _MAX_PHRASE_WORDS or place < done:
            continue
        first, end = place - size, place
        while end < len(words) and words[end] == words[end - size]:
            end += 1
        while first > done and words[first - 1] == words[first - 1 + size]:
            first -= 1
        first = max(first, done)
        n_copies = (end - first) // size
        is_long = n_copies >= _MIN_COPIES and n_copies * size >= _MIN_WORDS
        if is_long or (n_copies >= _MANY_COPIES and n_copies * size >= _FEW_WORDS):
            yield first, size, n_copies
            done = first + size * n_copies
