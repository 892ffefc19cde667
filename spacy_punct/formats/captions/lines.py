"""A cue's lines as a viewer sees them, with the place in the file of every character."""

import html
import re
from typing import NamedTuple

from ..slots import Slot
from ..times import CLOCK, seconds

# The parts of a pattern for markup. Whatever matches outside a named group is not shown.
BREAK = r"(?P<break>\r\n?|\n)"
SPACE = r"(?P<space>[^\S ])"
ENTITY = r"(?P<entity>&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});)"
# What SRT, WebVTT and their relatives have between them.
SUBTITLE_MARKUP = re.compile(
    rf"<(?P<time>{CLOCK})>"
    r"|<v(?:\.[^\s<>]*+)?[ \t](?P<voice>[^<>]*+)>"
    r"|(?P<break><br\s*+/?>|\[br\]|\\N|\r\n?|\n)|(?P<space>\\[nh]|[^\S ])"
    r"|<rt>[^<>]*+</rt>|</?[A-Za-z][^<>]*+>|\{\\[^{}]*+\}|\{[A-Za-z]:[^{}]*+\}"
    rf"|{ENTITY}"
)
NO_MARKUP = re.compile(f"{BREAK}|{SPACE}")


class Run(NamedTuple):
    """`start:end` of a slot's value shows as `length` characters at `offset` in its line."""

    slot: Slot
    start: int
    end: int
    offset: int
    length: int
    is_literal: bool


class Line(NamedTuple):
    text: str
    runs: tuple[Run, ...]
    # When the word at an offset in `text` starts, and who speaks from an offset on.
    times: tuple[tuple[int, float], ...] = ()
    voices: tuple[tuple[int, str], ...] = ()
    # Whether a sentence ends before it, whoever speaks.
    opens: bool = False


class Cue(NamedTuple):
    start: float | None
    end: float | None
    lines: list[Line]
    speaker: str | None = None


class LineReader:
    """Collects the lines of one cue after another."""

    def __init__(self, markup: re.Pattern[str] = SUBTITLE_MARKUP) -> None:
        self._markup = markup
        self._lines: list[Line] = []
        self._parts: list[str] = []
        self._runs: list[Run] = []
        self._times: list[tuple[int, float]] = []
        self._voices: list[tuple[int, str]] = []
        self._length = 0

    def add(self, slot: Slot, start: int = 0) -> None:
        """Add a slot's text from `start` on."""
        value, done = slot.value, start
        for match in self._markup.finditer(value, start):
            self._show(slot, done, match.start(), value[done : match.start()], True)
            done, kind = match.end(), match.lastgroup
            if kind == "time":
                self.mark_time(seconds(match["time"]))
            elif kind == "voice":
                self.mark_voice(html.unescape(match["voice"].strip()))
            elif kind == "break":
                self.end_line()
            elif kind in ("space", "entity"):
                # YouTube escapes an entity's ampersand again.
                shown = html.unescape(html.unescape(match[0])) if kind == "entity" else " "
                self._show(slot, *match.span(), " " if shown.isspace() else shown, False)
        self._show(slot, done, len(value), value[done:], True)

    def mark_time(self, time: float) -> None:
        self._times.append((self._length, time))

    def mark_voice(self, name: str) -> None:
        if name:
            self._voices.append((self._length, name))

    def end_line(self) -> None:
        text = "".join(self._parts)
        if text.strip():
            self._lines.append(
                Line(text, tuple(self._runs), tuple(self._times), tuple(self._voices))
            )
            self._times, self._voices = [], []
        else:
            self._times = [(0, time) for _, time in self._times[-1:]]
            self._voices = [(0, name) for _, name in self._voices[-1:]]
        self._parts, self._runs, self._length = [], [], 0

    def take(self) -> list[Line]:
        """The lines since the last call that are not blank."""
        self.end_line()
        lines, self._lines, self._times, self._voices = self._lines, [], [], []
        return lines

    def read(self, *slots: Slot) -> list[Line]:
        """The lines of slots that each end a line."""
        for slot in slots:
            self.add(slot)
            self.end_line()
        return self.take()

    def _show(self, slot: Slot, start: int, end: int, text: str, is_literal: bool) -> None:
        if text:
            self._runs.append(Run(slot, start, end, self._length, len(text), is_literal))
            self._parts.append(text)
            self._length += len(text)
