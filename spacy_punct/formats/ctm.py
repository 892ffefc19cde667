"""NIST CTM: `recording channel start duration word [confidence [type speaker]]`."""

import math
import re
from collections.abc import Iterator, Sequence

from ..text.result import Result
from .decoding import error_at
from .track import Patch, Span, Track, Transcript

CTM_LINE = re.compile(r"\s*\S+\s+\S+\s+\d*[.,]?\d+\s+\d*[.,]?\d+\s+\S+(?:\s+\S+){0,3}\s*$")
_LINE = re.compile(r"[^\r\n]+")
_FIELD = re.compile(r"\S+")


def read_ctm(raw: str) -> Transcript:
    """Each channel of each recording is a text of its own."""
    tracks: dict[tuple[str, str], Track] = {}
    words: list[tuple[Span, Track, Span]] = []
    for line in _LINE.finditer(raw):
        fields = list(_FIELD.finditer(raw, *line.span()))
        if not fields or fields[0][0].startswith((";;", "#")):
            continue
        if len(fields) < 5:
            problem = "a CTM line needs a recording, a channel, a start, a duration and a word"
            raise error_at(raw, line.start(), problem)
        recording, channel = fields[0][0], fields[1][0]
        start, duration = (_time(raw, field) for field in fields[2:4])
        if (recording, channel) not in tracks:
            tracks[recording, channel] = Track(recording)
        track = tracks[recording, channel]
        track.set_speaker(fields[7][0] if len(fields) > 7 and fields[7][0] != "NA" else None)
        end = None if start is None or duration is None else start + duration
        words.append((Span(*fields[4].span()), track, track.add_word(fields[4][0], start, end)))
    recordings = [recording for recording, _ in tracks]
    if len(set(recordings)) < len(recordings):
        for (_, channel), track in tracks.items():
            track.turns = [turn._replace(speaker=turn.speaker or channel) for turn in track.turns]

    def patches(results: Sequence[Result]) -> Iterator[Patch]:
        by_track = dict(zip(tracks.values(), results, strict=True))
        return (Patch(*place, by_track[track].restored(*span)) for place, track, span in words)

    return Transcript(raw, list(tracks.values()), patches)


def _time(raw: str, field: re.Match[str]) -> float | None:
    if field[0] in ("*", "NA", "<NA>"):
        return None
    try:
        time = float(field[0].replace(",", "."))
    except ValueError:
        time = math.nan
    if not math.isfinite(time):
        raise error_at(raw, field.start(), f"{field[0][:30]!r} is not a time in seconds")
    return time
