"""The words of a file as texts to restore, with their times and speakers."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..text import chars
from ..text.marks import UNKNOWN_WORD
from ..text.result import Result
from ..text.timing import Span, Timing

# A recogniser's token for something that is not speech, such as [noise] or <unk>.
NON_SPEECH = re.compile(r"\s*(?:\[.*\]|<.*>|\(.*\)|\{.*\})\s*")
# Stands in for what must stay as it is. It is no letter, so the model does not see it.
MASK = "░"
# Sound descriptions, also those that run over two lines.
_SOUND = re.compile(r"\[[^\[\]\n]*(?:\]|$)|^[^\[\]\n]*\]|\([^()\n]{1,40}\)", re.MULTILINE)
_NOTE = re.compile("[♩-♬🎵🎶]")
# No recording lasts this many seconds.
_MAX_TIME = 10_000_000


class Turn(NamedTuple):
    start: int
    speaker: str | None


class Track:
    """One text, assembled from parts of a file. Context is shared within it and not beyond."""

    def __init__(self, name: str | None = None, *, keeps_layout: bool = False) -> None:
        self.name = name
        # Whether the text's white space is the author's, rather than that of cues or tokens.
        self.keeps_layout = keeps_layout
        self.timings: list[Timing] = []
        self.turns = [Turn(0, None)]
        self.length = 0
        # The first time that was left out because it cannot be right.
        self.absurd_time: float | None = None
        self._parts: list[str] = []
        self._masked: list[tuple[int, int, int]] = []

    @classmethod
    def of(cls, text: str, name: str | None = None) -> "Track":
        track = cls(name, keeps_layout=True)
        track.add(text)
        return track

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def add(self, text: str, non_speech: Iterable[tuple[int, int]] = ()) -> Span:
        """Add text, of which the spans in `non_speech` are to stay as they are."""
        span = Span(self.length, self.length + len(text))
        self._parts.append(text)
        self.length = span.end
        for start, end in non_speech:
            self.mask(span.start + start, span.start + end)
        return span

    def mask(self, start: int, end: int, stand_in: str = MASK) -> None:
        """Show the model `stand_in` for each character of a span, which then stays as it is."""
        self._masked.append((start, end, ord(stand_in)))

    def add_word(
        self, word: str, start: float | None, end: float | None, *, joins: bool = False
    ) -> Span:
        """Add a recogniser's word. One that `joins` continues the word before it."""
        if self.length and not joins:
            self.add(" ")
        span = self.add(word, [(0, len(word))] if NON_SPEECH.fullmatch(word) else ())
        self.time(span, start, end, is_exact=True)
        return span

    def time(self, span: Span, start: float | None, end: float | None, *, is_exact: bool) -> None:
        if start is None or end is None or span.end <= span.start:
            return
        if abs(start) < _MAX_TIME and abs(end) < _MAX_TIME:
            self.timings.append(Timing(span, max(start, 0.0), max(start, end, 0.0), is_exact))
        elif self.absurd_time is None:
            self.absurd_time = end if abs(start) < _MAX_TIME else start

    def set_speaker(self, speaker: str | None) -> None:
        """A speaker other than the last ends the sentence. None keeps the last."""
        if speaker is not None and speaker != self.turns[-1].speaker:
            self.new_turn(speaker)

    def new_turn(self, speaker: str | None = None) -> None:
        if self.length > self.turns[-1].start:
            self.add("\n\n")
        else:
            self.turns.pop()
        self.turns.append(Turn(self.length, speaker))

    def masked_text(self, *, shows_unknown: bool = False) -> str:
        """The text for the model, in which all that is not speech is hidden.

        `shows_unknown` leaves a token such as <unk>, for an option that is to drop it.
        """
        if not self._masked:
            return self.text
        codes = chars.encode(text := self.text).copy()
        is_space = (chars.classify(codes) & chars.SPACE) > 0
        for start, end, stand_in in self._masked:
            if not (shows_unknown and UNKNOWN_WORD.fullmatch(text, start, end)):
                codes[start:end][~is_space[start:end]] = stand_in
        return chars.decode(codes)

    def unmask(self, result: Result) -> Result:
        return unmask(result, self.text) if self._masked else result


def unmask(result: Result, source: str) -> Result:
    """The result for `source`, from that for a copy of it in which some characters were masked."""
    if source == result.source:
        return result
    original, offsets = chars.encode(source), result.offsets
    places = np.flatnonzero(original != chars.encode(result.source))
    places = places[offsets[places + 1] > offsets[places]]
    codes = chars.encode(result.text).copy()
    codes[offsets[places]] = original[places]
    return replace(result, source=source, text=chars.decode(codes))


def find_non_speech(text: str) -> list[tuple[int, int]]:
    """The sounds and the lyrics of a cue or segment."""
    spans = [match.span() for match in _SOUND.finditer(text)]
    notes = [match.start() for match in _NOTE.finditer(text)]
    spans += [(first, last + 1) for first, last in zip(notes[::2], notes[1::2], strict=False)]
    if len(notes) % 2:
        # The song goes on in the next cue, or began in an earlier one.
        opens = len(notes) > 1 or any(map(str.isalnum, text[notes[-1] :]))
        spans.append((notes[-1], len(text)) if opens else (0, notes[-1] + 1))
    return spans


class Patch(NamedTuple):
    """Replace `start:end` of the file."""

    start: int
    end: int
    text: str


@dataclass
class Transcript:
    """A parsed file. `patches` turns a result for each track into changes to `raw`."""

    raw: str
    tracks: list[Track] = field(default_factory=list)
    patches: Callable[[Sequence[Result]], Iterable[Patch]] = lambda results: ()
    # What the user should hear of, such as a cue that was skipped.
    warnings: list[str] = field(default_factory=list)
    # Why the file's times cannot be trusted, if they cannot.
    time_problem: str | None = None
    # For a file whose items are numbered again around new marks: the same without that step,
    # which the review page takes for itself.
    unnumbered: "Transcript | None" = None

    def __post_init__(self) -> None:
        for track in self.tracks:
            if track.absurd_time is not None and self.time_problem is None:
                self.time_problem = f"{track.absurd_time:g} seconds is no time in a recording"

    def rewrite(self, results: Sequence[Result]) -> str:
        return apply_patches(self.raw, self.patches(results))


def apply_patches(text: str, patches: Iterable[Patch]) -> str:
    parts, done = [], 0
    for start, end, new in sorted(patches):
        # A file that lists one word under two speakers or channels has it patched twice.
        if start >= done:
            parts += [text[done:start], new]
            done = end
    return "".join([*parts, text[done:]])
