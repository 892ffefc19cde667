"""A restored track as sentences of words with times and speakers, which conversions start from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...text.result import Result
from ...text.word import Word
from ..track import Track


class TimedWord(NamedTuple):
    word: Word
    # Seconds. Within a cue or segment they are shared out by characters.
    start: float | None
    end: float | None

    @property
    def text(self) -> str:
        return self.word.cased + self.word.punct


class Sentence(NamedTuple):
    words: list[TimedWord]
    speaker: str | None
    # Which track it is in, and which of that track's turns.
    track: int
    turn: int

    @property
    def text(self) -> str:
        return "".join(self.spaced_words).strip()

    @property
    def spaced_words(self) -> list[str]:
        """Each word with a space before it, unless it touches the word before."""
        ends = [None, *(timed.word.end for timed in self.words)]
        return [
            " " * (w.word.start != end) + w.text for w, end in zip(self.words, ends, strict=False)
        ]

    @property
    def start(self) -> float | None:
        return next((word.start for word in self.words if word.start is not None), None)

    @property
    def end(self) -> float | None:
        return next((word.end for word in self.words[::-1] if word.end is not None), None)


def make_sentences(tracks: Sequence[Track], results: Sequence[Result]) -> list[Sentence]:
    """The sentences in order. Those of a recording's channels are merged by time."""
    sentences = []
    for number, (track, result) in enumerate(zip(tracks, results, strict=True)):
        turns = np.searchsorted([turn.start for turn in track.turns], result.rows["start"], "right")
        words: list[TimedWord] = []
        for word, turn in zip(_time_words(track, result), (turns - 1).tolist(), strict=True):
            words.append(word)
            if word.word.ends_sentence:
                sentences.append(Sentence(words, track.turns[turn].speaker, number, turn))
                words = []
    order = {track.name: n for n, track in reversed(list(enumerate(tracks)))}
    if len(order) < len(tracks) and all(sentence.start is not None for sentence in sentences):
        sentences.sort(key=lambda s: (order[tracks[s.track].name], s.start))
    return sentences


def _time_words(track: Track, result: Result) -> list[TimedWord]:
    if not track.timings:
        return [TimedWord(word, None, None) for word in result.words]
    first, last, start, end = np.array([(*t.span, t.start, t.end) for t in track.timings]).T

    def times(offsets: np.ndarray, chars: np.ndarray) -> list[float | None]:
        """The time at each offset, by the timing that holds the character at `chars`."""
        row = first.searchsorted(chars, side="right") - 1
        is_timed = (row >= 0) & (chars < last[row])
        values = start[row] + (end - start)[row] * (offsets - first[row]) / (last - first)[row]
        return [
            round(v, 3) if ok else None for v, ok in zip(values.tolist(), is_timed, strict=True)
        ]

    starts, ends = result.rows["start"], result.rows["end"]
    # A mark that a recogniser lists as an item of its own has no time: use its word's end.
    row = np.maximum(first.searchsorted(ends - 1, side="right") - 1, 0)
    ends = np.where(last[row] > starts, np.minimum(ends, last[row]), ends)
    return list(map(TimedWord, result.words, times(starts, starts), times(ends, ends - 1)))
