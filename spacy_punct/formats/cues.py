"""Find the cues of an SRT or WebVTT file, and where their lines of text sit."""

import re
from typing import NamedTuple

from ..errors import InputError
from .decoding import error_at
from .track import Span

CLOCK = r"(?:\d{1,6}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,6})?"
TIMING_LINE = re.compile(rf"\s*({CLOCK})\s*-->\s*({CLOCK})(?!\S)")
# A line that was meant as a cue's times, whether or not it can be read.
_NEAR_TIMING = re.compile(r"\s*-?\d\S*:\S+\s*-->|\s*\d+:\d+\S*\s*[-–—=>→]+\s*\d+:\d+[:.,]\d")
_LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|\Z)")
_VTT_BLOCK = re.compile(r"NOTE(?!\S)|(?:STYLE|REGION)\s*$")


class Cue(NamedTuple):
    start: float
    end: float
    # The lines that are not blank.
    lines: list[Span]


def seconds(clock: str) -> float:
    parts = clock.replace(",", ".").split(":")
    return sum(float(part) * 60**power for power, part in enumerate(reversed(parts)))


def find_cues(raw: str, *, is_vtt: bool) -> list[Cue]:
    """Cues are found by their times, so stray or missing blank lines do no harm."""
    cues: list[Cue] = []
    after_gap, in_note = True, False
    # The last line of text, if it could be the number or name of the next cue.
    could_be_name = False
    for match in _LINE.finditer(raw):
        line = match[1]
        if timing := TIMING_LINE.match(line):
            if could_be_name:
                cues[-1].lines.pop()
            cues.append(Cue(seconds(timing[1]), seconds(timing[2]), []))
            could_be_name = in_note = False
        elif _NEAR_TIMING.match(line) and not in_note:
            raise error_at(raw, match.start(), f"cannot read the cue's times in {line[:60]!r}")
        elif not line.strip():
            in_note = False
            could_be_name = could_be_name and _is_number(raw, cues[-1].lines[-1])
        elif in_note or (is_vtt and after_gap and _VTT_BLOCK.match(line)):
            in_note, could_be_name = True, False
        elif cues:
            lines = cues[-1].lines
            lines.append(Span(*match.span(1)))
            is_number = _is_number(raw, lines[-1])
            could_be_name = (is_vtt or is_number) if after_gap else is_number and not is_vtt
            could_be_name = could_be_name and (after_gap or _follows(raw, lines[-1], len(cues)))
        after_gap = not line.strip()
    if not cues and raw.strip() and not (is_vtt and raw.lstrip().startswith("WEBVTT")):
        raise InputError("line 1: no cue with times such as 00:00:01,000 --> 00:00:02,500")
    return cues


def _is_number(raw: str, line: Span) -> bool:
    return raw[line.start : line.end].strip(" \t\ufeff").isdecimal()


def _follows(raw: str, line: Span, n_cues: int) -> bool:
    """Whether a number with no blank line before it is that of the next cue."""
    return raw[line.start : line.end].strip() == str(n_cues + 1)
