"""SRT and WebVTT. Only the spoken words are restored; all else stays byte for byte."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..text.marks import OPENERS
from ..text.result import Result
from .cues import CLOCK, Cue, find_cues, seconds
from .track import Patch, Span, Track, Transcript

_MARKUP = re.compile(
    rf"<(?P<time>{CLOCK})>"
    r"|<v(?:\.[^\s<>]*)?[ \t](?P<voice>[^<>]*)>"
    r"|(?P<space><br\s*/?>|\\[Nnh])"
    r"|</?[A-Za-z][^<>]*>|\{\\[^{}]*\}|\{[A-Za-z]:[^{}]*\}"
    r"|(?P<entity>&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});)"
)
# Sound descriptions, also those that run over two lines.
_SOUND = re.compile(r"\[[^\[\]]*(?:\]|$)|^[^\[\]]*\]|\([^()]{1,40}\)")
_NAME = r"[^\W\d_][\w.'’-]{0,30}"
_LABEL = re.compile(
    r"\s*(?P<turn>>>+\s*|[-–—](?![-\d])\s*)?"
    rf"(?:(?:\[(?P<boxed>[^\[\]]{{1,40}})\]|"
    rf"(?P<name>{_NAME}(?: (?:{_NAME}|\d+)){{0,2}})):(?!\S)\s*)?"
)


class _Run(NamedTuple):
    """A stretch of a line that shows as `text`, at `offset` in the line without its markup."""

    raw: Span
    offset: int
    text: str
    is_literal: bool


class _Line(NamedTuple):
    text: str
    runs: list[_Run]
    # By offset in `text`.
    times: dict[int, float]
    voices: dict[int, str]


def read_srt(raw: str) -> Transcript:
    return _read(raw, find_cues(raw, is_vtt=False))


def read_vtt(raw: str) -> Transcript:
    return _read(raw, find_cues(raw, is_vtt=True))


def _read(raw: str, cues: list[Cue]) -> Transcript:
    parsed = [
        [line for span in cue.lines if (line := _parse_line(raw, span)).text.strip()]
        for cue in cues
    ]
    names = _speaker_names([line for lines in parsed for line in lines])
    track = Track()
    # Each line, with the offset in the track of each of its characters that is there.
    placed: list[tuple[_Line, dict[int, int]]] = []
    for cue, lines, n_copies in zip(cues, parsed, _count_copies(cues, parsed), strict=True):
        originals = placed[len(placed) - n_copies :]
        for line, (original, places) in zip(lines, originals, strict=False):
            move = _indent(line.text) - _indent(original.text)
            placed.append((line, {offset + move: place for offset, place in places.items()}))
        clock: list[tuple[int, float]] = []
        for line in lines[n_copies:]:
            places = _add_line(track, line, names)
            placed.append((line, places))
            if places and not clock:
                clock.append((min(places.values()), cue.start))
            for offset, time in line.times.items():
                clock += [(places[n], time) for n in (offset, offset + 1) if n in places][:1]
        ticks = [*clock, (track.length, cue.end)]
        for (first, start), (last, end) in zip(ticks, ticks[1:], strict=False):
            track.time(Span(first, last), start, end, is_exact=False)

    def patches(results: Sequence[Result]) -> Iterator[Patch]:
        for line, places in placed:
            for run in line.runs:
                yield from _patch_run(run, places, results[0])

    return Transcript(raw, [track], patches)


def _parse_line(raw: str, span: Span) -> _Line:
    runs: list[_Run] = []
    times, voices = {}, {}
    length = 0

    def add(start: int, end: int, text: str, is_literal: bool) -> None:
        nonlocal length
        if text:
            runs.append(_Run(Span(start, end), length, text, is_literal))
            length += len(text)

    done = span.start
    for match in _MARKUP.finditer(raw, *span):
        add(done, match.start(), raw[done : match.start()], True)
        done = match.end()
        if match["time"]:
            times[length] = seconds(match["time"])
        elif match["voice"]:
            voices[length] = html.unescape(match["voice"].strip())
        elif match["space"] or match["entity"]:
            shown = " " if match["space"] else html.unescape(match[0])
            add(*match.span(), " " if shown.isspace() else shown, False)
    add(done, span.end, raw[done : span.end], True)
    return _Line("".join(run.text for run in runs), runs, times, voices)


def _speaker_names(lines: list[_Line]) -> set[str]:
    """What stands before a colon at the start of a line is a name if it is capitalised or
    numbered, or if it is one word that stands so more than once."""
    seen = Counter(label["name"] for line in lines if (label := _LABEL.match(line.text)))
    return {
        name
        for name, count in seen.items()
        if name
        and (
            all(word[0].isupper() or word.isdigit() for word in name.split())
            or re.fullmatch(r"\S+ ?\d+", name)
            or (count > 1 and " " not in name)
        )
    }


def _count_copies(cues: list[Cue], parsed: list[list[_Line]]) -> list[int]:
    """How many of each cue's first lines repeat the cue before, if the captions roll."""
    counts = [0] * len(cues)
    for number in range(1, len(cues)):
        before = [_plain(line) for line in parsed[number - 1]]
        # A line with word times is being spoken now.
        lines = [None if line.times else _plain(line) for line in parsed[number]]
        sizes = range(min(len(before), len(lines), 4), 0, -1)
        counts[number] = next((n for n in sizes if before[-n:] == lines[:n]), 0)
    scrolls = sum(0 < count < len(lines) for count, lines in zip(counts, parsed, strict=True))
    has_word_times = any(line.times for lines in parsed for line in lines)
    rolls = (has_word_times or scrolls) and sum(map(bool, counts)) >= len(cues) / 4
    return counts if rolls else [0] * len(cues)


def _plain(line: _Line) -> str:
    return re.sub(r"\s", " ", line.text.strip())


def _add_line(track: Track, line: _Line, names: set[str]) -> dict[int, int]:
    start = _indent(line.text)
    if track.length > track.turns[-1].start:
        track.add("\n")
    label = _LABEL.match(line.text)
    assert label is not None
    if name := label["boxed"] or (label["name"] if label["name"] in names else None):
        track.set_speaker(name)
        start = label.end()
    elif label["turn"]:
        track.new_turn()
        start = label.end("turn")
    end = len(line.text.rstrip())
    sounds = [match.span() for match in _SOUND.finditer(line.text[start:end])]
    openings = {start + first for first, _ in sounds}
    cuts = {start, *openings, *(start + last for _, last in sounds), *line.voices}
    edges = [*sorted(cut for cut in cuts if start <= cut < end), end]
    track.set_speaker(next((v for offset, v in line.voices.items() if offset < start), None))
    places: dict[int, int] = {}
    for first, last in zip(edges, edges[1:], strict=False):
        track.set_speaker(line.voices.get(first))
        span = track.add(line.text[first:last], is_speech=first not in openings)
        places.update(zip(range(first, last), range(*span), strict=True))
    return places


def _patch_run(run: _Run, places: dict[int, int], result: Result) -> Iterator[Patch]:
    became = [
        result.restored(places[offset], places[offset] + 1)
        if offset in places and not char.isspace()
        else char
        for offset, char in enumerate(run.text, run.offset)
    ]
    if run.is_literal:
        yield Patch(*run.raw, "".join(became))
        return
    # An entity stays as it is written, and marks go beside it.
    if is_opened := len(became[0]) > 1 and became[0][0] in OPENERS.keys() - {run.text[0]}:
        yield Patch(run.raw.start, run.raw.start, became[0][0])
    if added := became[-1][1 + is_opened :]:
        yield Patch(run.raw.end, run.raw.end, added)


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
