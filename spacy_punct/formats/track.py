"""The words of a file as texts to restore, with their times and speakers."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..text import chars
from ..text.result import Result
from ..text.timing import Span, Timing
from ..util.arrays import ranges

# A recogniser's token for something that is not speech, such as [noise] or <unk>.
NON_SPEECH = re.compile(r"\s*(?:\[.*\]|<.*>|\(.*\)|\{.*\})\s*")
# Stands in for what must stay as it is. It is no letter, so the model does not see it.
_MASK = "░"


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
        self._parts: list[str] = []
        self._masked: list[Span] = []

    @classmethod
    def of(cls, text: str, name: str | None = None) -> "Track":
        track = cls(name, keeps_layout=True)
        track.add(text)
        return track

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def add(self, text: str, *, is_speech: bool = True) -> Span:
        span = Span(self.length, self.length + len(text))
        self._parts.append(text)
        self.length = span.end
        if not is_speech:
            for chunk in re.finditer(r"\S+", text):
                self._masked.append(Span(span.start + chunk.start(), span.start + chunk.end()))
        return span

    def add_annotated(self, text: str) -> Span:
        """Add speech in which what stands in square brackets is not speech."""
        start = self.length
        for number, part in enumerate(re.split(r"(\[[^\[\]]*\])", text)):
            self.add(part, is_speech=number % 2 == 0)
        return Span(start, self.length)

    def add_word(
        self, word: str, start: float | None, end: float | None, *, joins: bool = False
    ) -> Span:
        """Add a recogniser's word. One that `joins` continues the word before it."""
        if self.length and not joins:
            self.add(" ")
        span = self.add(word, is_speech=not NON_SPEECH.fullmatch(word))
        self.time(span, start, end, is_exact=True)
        return span

    def time(self, span: Span, start: float | None, end: float | None, *, is_exact: bool) -> None:
        if start is not None and end is not None and span.end > span.start:
            self.timings.append(Timing(span, start, max(start, end), is_exact))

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

    def masked_text(self) -> str:
        """The text for the model, in which all that is not speech is hidden."""
        if not self._masked:
            return self.text
        codes = chars.encode(self.text).copy()
        codes[self._masked_places()] = ord(_MASK)
        return chars.decode(codes)

    def unmask(self, result: Result) -> Result:
        if not self._masked:
            return result
        source, places = self.text, self._masked_places()
        codes = chars.encode(result.text).copy()
        codes[result.offsets[places]] = chars.encode(source)[places]
        return replace(result, source=source, text=chars.decode(codes))

    def _masked_places(self) -> np.ndarray:
        starts, ends = np.array(self._masked).T
        return ranges(starts, ends - starts)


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

    def rewrite(self, results: Sequence[Result]) -> str:
        parts, done = [], 0
        for start, end, text in sorted(self.patches(results)):
            parts += [self.raw[done:start], text]
            done = end
        return "".join([*parts, self.raw[done:]])
