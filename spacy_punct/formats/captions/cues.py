"""Cues as one track. Labels, sounds, lyrics and the copies in rolling captions are not speech."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..builder import Piece, TranscriptBuilder
from ..times import time_to_say
from ..track import Span, Track, Transcript, find_non_speech
from .labels import LABEL, looks_like_name, speaker_names, speaker_of
from .lines import Cue, Line

# A song's notes may stand on different lines of a cue, if it has no more lines than this.
_MAX_SONG_LINES = 4
_LEADING_ELLIPSIS = re.compile(r"""["“'‘]?(?:\.\.\.|…)""")


class _Stretch(NamedTuple):
    """`start:end` of a line's text is at `place` in the track."""

    start: int
    end: int
    place: int


def read_cues(
    raw: str, cues: Sequence[Cue], warnings: Iterable[str] = (), *, expects_labels: bool = False
) -> Transcript:
    builder = TranscriptBuilder(raw)
    track = builder.tracks[builder.track_number()]
    cues = _with_ends(_without_name_lines(cues))
    texts = (line.text for cue in cues for line in cue.lines)
    writer = _TrackWriter(track, speaker_names(texts, expects_labels=expects_labels))
    before: list[tuple[Line, list[_Stretch]]] = []
    for cue, n_copies in zip(cues, _count_copies(cues), strict=True):
        placed = []
        for line, (original, stretches) in zip(
            cue.lines, before[len(before) - n_copies :], strict=False
        ):
            move = _indent(line.text) - _indent(original.text)
            placed.append(
                (line, [_Stretch(a + move, b + move, place) for a, b, place in stretches])
            )
        placed += writer.add_cue(cue._replace(lines=cue.lines[n_copies:]))
        for line, stretches in placed:
            _link(builder, line, stretches)
        before = placed
    return builder.build(warnings)


class _TrackWriter:
    def __init__(self, track: Track, names: set[str]) -> None:
        self._track, self._names = track, names
        # The ellipsis that the last line ended with, if it did.
        self._ellipsis: Span | None = None

    def add_cue(self, cue: Cue) -> list[tuple[Line, list[_Stretch]]]:
        track = self._track
        track.set_speaker(cue.speaker)
        placed = [(line, self._add_line(line)) for line in cue.lines]
        spoken = [stretch for _, stretches in placed for stretch in stretches]
        if not spoken:
            return placed
        size = _MAX_SONG_LINES if len(placed) <= _MAX_SONG_LINES else 1
        for first in range(0, len(placed), size):
            self._mask(placed[first : first + size])
        if cue.start is None:
            return placed
        ticks: list[tuple[int, float | None]] = [(spoken[0].place, cue.start)]
        for line, stretches in placed:
            ticks += _word_times(line, stretches)
        for (first, start), (last, end) in pairwise([*ticks, (track.length, cue.end)]):
            track.time(Span(first, last), start, end, is_exact=False)
        return placed

    def _add_line(self, line: Line) -> list[_Stretch]:
        track, start, end = self._track, _indent(line.text), len(line.text.rstrip())
        label = LABEL.match(line.text)
        assert label is not None
        if line.opens:
            track.new_turn(track.turns[-1].speaker)
        if name := speaker_of(label, self._names):
            track.set_speaker(name)
            start = label.end()
        elif label["turn"]:
            track.new_turn()
            start = label.end("turn")
        voices = {max(offset, start): voice for offset, voice in line.voices if offset < end}
        stretches = []
        for first, last in pairwise([*sorted({start, *voices}), end] if start < end else []):
            track.set_speaker(voices.get(first))
            if first == start and track.length > track.turns[-1].start:
                track.add("\n")
                if self._ellipsis and _LEADING_ELLIPSIS.match(line.text, start):
                    # The sentence goes on, as it would after a dash.
                    track.mask(*self._ellipsis, stand_in="—")
            stretches.append(_Stretch(first, last, track.add(line.text[first:last]).start))
        spoken = line.text[start:end]
        n_dots = len(spoken) - len(spoken.rstrip(".…")) if spoken.endswith(("...", "…")) else 0
        self._ellipsis = Span(track.length - n_dots, track.length) if n_dots else None
        return stretches

    def _mask(self, placed: Sequence[tuple[Line, list[_Stretch]]]) -> None:
        """Hide the sounds and lyrics of these lines, which lie side by side in the track."""
        parts = [
            (s.place, line.text[s.start : s.end]) for line, stretches in placed for s in stretches
        ]
        if not parts:
            return
        ends = [parts[0][0], *(place + len(text) for place, text in parts)]
        text = "".join(
            "\n" * (place - end) + text for (place, text), end in zip(parts, ends, strict=False)
        )
        for start, end in find_non_speech(text):
            self._track.mask(ends[0] + start, ends[0] + end)


def _word_times(line: Line, stretches: list[_Stretch]) -> Iterator[tuple[int, float]]:
    starts = [stretch.start for stretch in stretches]
    for offset, time in line.times if stretches else ():
        stretch = stretches[max(bisect_right(starts, offset) - 1, 0)]
        if offset < stretch.end:
            yield stretch.place + max(offset - stretch.start, 0), time


def _link(builder: TranscriptBuilder, line: Line, stretches: list[_Stretch]) -> None:
    ends = [stretch.end for stretch in stretches]
    for run in line.runs:
        for number in range(bisect_right(ends, run.offset), len(stretches)):
            start, end, place = stretches[number]
            first, last = max(start, run.offset), min(end, run.offset + run.length)
            if first >= last:
                break
            piece = Piece(0, place + first - start, place + last - start)
            if run.is_literal:
                move = run.start - run.offset
                builder.link(run.slot, first + move, last + move, piece)
            elif last - first == run.length:
                builder.link(run.slot, run.start, run.end, piece, is_literal=False)


def _without_name_lines(cues: Sequence[Cue]) -> Sequence[Cue]:
    """Teams gives the speaker the first line of every cue, with no colon."""
    if len(cues) < 2 or not all(len(cue.lines) > 1 for cue in cues):
        return cues
    names = [cue.lines[0].text.strip() for cue in cues]
    is_bare = all(name[0].isalpha() and name[-1] not in ".,?!:" for name in names)
    if not is_bare or not all(looks_like_name(name, 5) for name in names):
        return cues
    # Captions in capitals look like names, but do not recur.
    if len(set(names)) > len(names) / 2 and any(name.isupper() for name in names):
        return cues
    return [
        cue._replace(lines=cue.lines[1:], speaker=name)
        for cue, name in zip(cues, names, strict=True)
    ]


def _with_ends(cues: Sequence[Cue]) -> list[Cue]:
    """A cue without an end lasts until the next. So does one that, like most of its file's,
    stays on screen after the next has begun."""
    nexts = [*(cue.start for cue in cues[1:]), None]
    pairs = list(zip(cues, nexts, strict=False))
    overlaps = [
        cue.start is not None and following is not None and cue.start < following < (cue.end or 0)
        for cue, following in pairs
    ]
    lingers = 2 * sum(overlaps) >= len(cues)
    done = []
    for (cue, following), is_overlap in zip(pairs, overlaps, strict=True):
        if cue.start is not None and (cue.end is None or (is_overlap and lingers)):
            if following is None or following <= cue.start:
                last = max([cue.start, *(time for line in cue.lines for _, time in line.times)])
                n_chars = sum(len(line.text) for line in cue.lines) * (last == cue.start)
                following = last + time_to_say(n_chars)
            cue = cue._replace(end=following)
        done.append(cue)
    return done


def _count_copies(cues: Sequence[Cue]) -> list[int]:
    """How many of each cue's first lines repeat the cue before, if the captions roll."""
    counts = [0] * len(cues)
    for number, (last, cue) in enumerate(pairwise(cues), 1):
        before = [line.text.strip() for line in last.lines[-4:]]
        # A line with word times is being spoken now.
        lines = [None if line.times else line.text.strip() for line in cue.lines[:4]]
        sizes = range(min(len(before), len(lines)), 0, -1)
        counts[number] = next((n for n in sizes if before[-n:] == lines[:n]), 0)
    scrolls = any(0 < count < len(cue.lines) for count, cue in zip(counts, cues, strict=True))
    has_word_times = any(line.times for cue in cues for line in cue.lines)
    rolls = (has_word_times or scrolls) and sum(map(bool, counts)) >= len(cues) / 4
    return counts if rolls else [0] * len(cues)


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
