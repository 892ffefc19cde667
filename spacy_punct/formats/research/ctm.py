"""NIST CTM: `recording channel start duration word [confidence [type speaker]]`."""

import re
from functools import partial
from itertools import islice

from ...text.marks import MARK_SPACE
from ..base import Format
from ..builder import TranscriptBuilder
from ..decoding import error_at
from ..slots import Slot
from ..speech import Speech
from ..times import parse_number
from ..track import Transcript
from .lines import data_lines, first_rows, split_recordings

_NUMBER = re.compile(r"\d+|\d*[.,]\d+")
_FIELD = re.compile(r"\S+")


def _sniff(start: str) -> bool:
    rows = first_rows(start)
    if not all(5 <= len(row) <= 8 and all(map(_NUMBER.fullmatch, row[2:4])) for row in rows):
        return False
    # Two numbers side by side also occur in speech, but hardly two with decimals.
    has_words = not all(_NUMBER.fullmatch(row[4]) or row[4] == "<NA>" for row in rows)
    return has_words and any("." in row[2] and "." in row[3] for row in rows)


def _read(raw: str) -> Transcript:
    builder = TranscriptBuilder(raw)
    for offset, line in data_lines(raw):
        found = list(islice(_FIELD.finditer(line), 8))
        if len(found) < 5:
            problem = "a CTM line needs a recording, a channel, a start, a duration and a word"
            raise error_at(raw, offset, problem)
        builder.recording, channel, *times, word = (field[0] for field in found[:5])
        start, duration = (
            None if time in ("*", "NA", "<NA>") else parse_number(raw, offset, time)
            for time in times
        )
        start, end = (
            (None, None) if start is None or duration is None else (start, start + duration)
        )
        speaker = found[7][0] if len(found) > 7 and found[7][0] not in ("NA", "<NA>") else None
        slot = Slot.of_line(raw, offset, line)._replace(value=word, encode=_write_lines)
        builder.add(Speech(slot, start, end, speaker, channel))
    return builder.build()


def _write_lines(line: str, new: str) -> str:
    """A deleted word has no line, and the words that replace one share its time."""
    start, duration, old = islice(_FIELD.finditer(line), 2, 5)
    # White space parts the fields, so a mark cannot have any before it.
    words, rest = new.replace(MARK_SPACE, "").split(), line[old.end() :]
    if len(words) < 2:
        return "".join(line[: old.start()] + word + rest for word in words)
    times = [(start[0], duration[0])] * len(words)
    if _NUMBER.fullmatch(start[0]) and _NUMBER.fullmatch(duration[0]):
        first, length = (float(time[0].replace(",", ".")) for time in (start, duration))
        share = length / len(words)
        times = [(f"{first + n * share:.3f}", f"{share:.3f}") for n in range(len(words))]
    lines = (
        f"{line[: start.start()]}{a} {b} {w}{rest}" for (a, b), w in zip(times, words, strict=True)
    )
    return ("" if rest.endswith(("\r", "\n")) else "\n").join(lines)


CTM = Format(
    name="ctm",
    description="NIST CTM: a timed word a line",
    extensions=(".ctm",),
    sniff=_sniff,
    has_signature=False,
    read=_read,
    split=partial(split_recordings, _read),
)
