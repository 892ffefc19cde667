"""Lay timed sentences out as SRT or WebVTT cues."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...errors import ConfigError, InputError
from ...text.marks import NEAREST
from ...util.cuts import cheapest_cuts
from .timeline import Sentence

# A shorter cue stays on screen for this long, if the next leaves room.
_MIN_SECONDS = 1.0
# A phrase starts with one of these, so a cut is better before it than after it.
_PHRASE_OPENERS = frozenset(
    """a about after an and as at because before but by for from if in into of on or our so than
    that the their to when where which while who with""".split()
)


@dataclass(frozen=True)
class CueLimits:
    """A cue has at most two lines."""

    line_chars: int = 42
    seconds: float = 7.0

    def __post_init__(self) -> None:
        if self.line_chars < 1 or not self.seconds > 0:
            raise ConfigError("the line length and the cue duration must be above 0")


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]
    speaker: str | None


def write_cues(sentences: Sequence[Sentence], limits: CueLimits, *, is_vtt: bool) -> str:
    if sentences and all(sentence.start is None for sentence in sentences):
        raise InputError("subtitles need times, and this input has none")
    times = iter(_fill_times(sentences))
    cues: list[_Cue] = []
    speaker = None
    for sentence in sentences:
        texts = sentence.spaced_words
        if sentence.speaker and sentence.speaker != speaker and not is_vtt:
            texts[0] = f"{' '.join(sentence.speaker.split())}:{texts[0]}"
        speaker = sentence.speaker
        cues += _cut(texts, [next(times) for _ in texts], speaker, limits)
    cues.sort(key=lambda cue: cue.start)
    blocks = ["WEBVTT\n"] if is_vtt else []
    for number, cue in enumerate(cues, 1):
        room = cues[number].start if number < len(cues) else float("inf")
        end = max(cue.end, min(cue.start + min(_MIN_SECONDS, limits.seconds), room))
        end = max(min(end, cue.start + limits.seconds), cue.start + 0.001)
        timing = " --> ".join(_clock(time, "." if is_vtt else ",") for time in (cue.start, end))
        text = "\n".join(_escape(line, is_vtt) for line in cue.lines)
        if is_vtt and cue.speaker:
            text = f"<v {html.escape(' '.join(cue.speaker.split()), quote=False)}>{text}"
        blocks.append(f"{timing}\n{text}\n" if is_vtt else f"{number}\n{timing}\n{text}\n")
    return "\n".join(blocks)


def _fill_times(sentences: Sequence[Sentence]) -> list[tuple[float, float]]:
    """A word without times is given the moment at which the word before it ends."""
    words = [word for sentence in sentences for word in sentence.words]
    now = next((word.start for word in words if word.start is not None), 0.0)
    times = []
    for word in words:
        start = now if word.start is None else word.start
        now = start if word.end is None else word.end
        times.append((start, now))
    return times


def _cut(
    texts: list[str], times: list[tuple[float, float]], speaker: str | None, limits: CueLimits
) -> Iterator[_Cue]:
    def fits(first: int, last: int) -> bool:
        if times[last][1] - times[first][0] > limits.seconds:
            return False
        return _wrap(texts[first : last + 1], limits.line_chars) is not None

    costs = [1 + 4 * _awkwardness(*pair) for pair in zip(texts, [*texts[1:], ""], strict=True)]
    for place in range(len(texts) - 1):
        costs[place] -= min(max(times[place + 1][0] - times[place][1], 0), 0.9)
        # Keep a sentence's first and last words from standing alone.
        costs[place] += 2 * (min(place + 1, len(texts) - place - 1) < 3)
        # A sound such as [Music] has a cue of its own.
        if texts[place].endswith("]"):
            costs[place] = -1
    edges = [0, *(cut + 1 for cut in cheapest_cuts(costs, fits)), len(texts)]
    for first, end in zip(edges, edges[1:], strict=False):
        lines = _wrap(texts[first:end], limits.line_chars) or [texts[first].strip()]
        yield _Cue(times[first][0], times[end - 1][1], lines, speaker)


def _awkwardness(word: str, following: str) -> float:
    """From 0 at the end of a clause to 1.5 right after a word that opens a phrase."""
    if word[-1:] in NEAREST:
        return 0
    if word.strip().lower() in _PHRASE_OPENERS:
        return 1.5
    return 0.5 if following.strip().lower() in _PHRASE_OPENERS else 1


def _wrap(texts: list[str], width: int) -> list[str] | None:
    """One line, or the best two, or None if the words do not fit."""
    whole = "".join(texts).lstrip()
    if len(whole) <= width:
        return [whole]
    options, length = [], -texts[0].startswith(" ")
    for word, following in zip(texts, texts[1:], strict=False):
        length += len(word)
        rest = len(whole) - length - following.startswith(" ")
        if max(length, rest) <= width:
            options.append((abs(length - rest) / width + _awkwardness(word, following), length))
    if not options:
        return None
    _, length = min(options)
    return [whole[:length], whole[length:].lstrip()]


def _escape(line: str, is_vtt: bool) -> str:
    if is_vtt:
        line = html.escape(line, quote=False)
    else:
        # SRT has no escapes of its own, so use them only where a player would see markup.
        line = re.sub(r"&(?=#?\w+;)", "&amp;", line).replace("-->", "--&gt;")
        line = re.sub(r"<(?=[A-Za-z/!\d])", "&lt;", line)
    return re.sub(r"\{(?=\\|\w:)|\\(?=[Nnh])", lambda match: f"&#{ord(match[0])};", line)


def _clock(time: float, separator: str) -> str:
    seconds, millis = divmod(max(round(time * 1000), 0), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{separator}{millis:03}"
