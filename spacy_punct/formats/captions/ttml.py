"""TTML, with its older name DFXP and its profiles IMSC, EBU-TT, SMPTE-TT and iTT."""

import html
import re
from collections.abc import Iterator

from ...errors import InputError
from ..base import Format
from ..decoding import FORCE_TEXT, error_at
from ..slots import Slot
from ..times import CLOCK, seconds
from ..track import Transcript
from .cues import read_cues
from .lines import BREAK, ENTITY, SPACE, Cue, LineReader
from .xml_source import Element, parse_xml, root_name

_MARKUP = re.compile(f"{BREAK}|{SPACE}|{ENTITY}")
_NUMBER = r"\d{1,18}(?:\.\d{1,18})?"
_OFFSET = re.compile(rf"({_NUMBER})(h|ms|m|s|f|t|)")
_FRAMES = re.compile(r"(\d{1,6}:\d\d:\d\d)[:;](\d{1,3})(?:\.\d+)?")


class _Document:
    def __init__(self, raw: str, root: Element) -> None:
        self._raw, self._root, self._reader = raw, root, LineReader(_MARKUP)
        (frame_rate,) = self._rates("frameRate", "30")
        faster, slower = self._rates("frameRateMultiplier", "1 1")
        frame = slower / (frame_rate * faster)
        (tick_rate,) = self._rates("tickRate", "1")
        is_tick_frame = "frameRate" in root.attributes and "tickRate" not in root.attributes
        tick = frame if is_tick_frame else 1 / tick_rate
        self._units = {"h": 3600, "m": 60, "s": 1, "": 1, "ms": 0.001, "f": frame, "t": tick}
        self._names = {
            agent.attributes.get("id"): html.unescape(text.value.strip())
            for agent in root.find_all("agent")
            for name in agent.find_all("name")
            for text in name.children[:1]
            if isinstance(text, Slot)
        }

    def cues(
        self, parent: Element, begin: float | None, end: float | None, speaker: str | None
    ) -> Iterator[Cue]:
        """A time counts from the parent's begin, or in a sequence from the last sibling's end."""
        base = begin
        for child in parent.children:
            if isinstance(child, Element) and child.name in ("body", "div", "p"):
                first, last = self._interval(child, base)
                last = end if last is None else last
                agent = self._speaker(child) or speaker
                if child.name == "p":
                    yield self._cue(child, first, last, agent)
                else:
                    yield from self.cues(child, first, last, agent)
                if parent.attributes.get("timeContainer") == "seq":
                    base = last

    def _cue(self, p: Element, begin: float | None, end: float | None, speaker: str | None) -> Cue:
        spans = list(self._add_content(p, begin, end))
        if spans and "begin" not in p.attributes:
            begin, end = spans[0][0], spans[-1][1] or end
        return Cue(begin, end, self._reader.take(), speaker)

    def _add_content(
        self, parent: Element, begin: float | None, end: float | None
    ) -> Iterator[tuple[float, float | None]]:
        """Read an element's text, and yield the intervals of its timed spans."""
        for child in parent.children:
            if isinstance(child, Slot):
                self._reader.add(child)
            elif child.name == "br":
                self._reader.end_line()
            elif child.name == "span":
                first, last = self._interval(child, begin)
                if "begin" in child.attributes and first is not None:
                    # Some tools count a word's time from the start of the recording.
                    if end is not None and begin and first >= max(end, 2 * begin):
                        first, last = self._interval(child, 0)
                    self._reader.mark_time(first or 0)
                    yield first or 0, last
                self._reader.mark_voice(self._speaker(child) or "")
                yield from self._add_content(child, first, last or end)

    def _interval(self, element: Element, base: float | None) -> tuple[float | None, float | None]:
        begin, end, duration = (self._time(element, key) for key in ("begin", "end", "dur"))
        if begin is None and end is None and duration is None:
            return base, None
        begin = (base or 0) + (begin or 0)
        if end is not None:
            return begin, (base or 0) + end
        return begin, None if duration is None else begin + duration

    def _time(self, element: Element, key: str) -> float | None:
        text = element.attributes.get(key, "").strip()
        if not text:
            return None
        if offset := _OFFSET.fullmatch(text):
            return float(offset[1]) * self._units[offset[2]]
        if frames := _FRAMES.fullmatch(text):
            return seconds(frames[1]) + int(frames[2]) * self._units["f"]
        if re.fullmatch(CLOCK, text):
            return seconds(text)
        raise error_at(self._raw, element.start, f"{key}={text[:30]!r} is not a time")

    def _speaker(self, element: Element) -> str | None:
        agent = element.attributes.get("agent")
        return agent and self._names.get(agent, agent)

    def _rates(self, key: str, default: str) -> list[float]:
        parts = self._root.attributes.get(key, default).replace(":", " ").split()
        rates = [float(part) for part in parts if re.fullmatch(_NUMBER, part) and float(part)]
        if len(rates) != len(default.split()):
            raise error_at(self._raw, self._root.start, f"{key} is not a rate such as {default!r}")
        return rates


def _read(raw: str) -> Transcript:
    root = parse_xml(raw)
    if root.name != "tt":
        raise InputError(f"line 1: XML that starts with <{root.name}> is not TTML. {FORCE_TEXT}")
    return read_cues(raw, list(_Document(raw, root).cues(root, None, None, None)))


TTML = Format(
    name="ttml",
    description="TTML and DFXP",
    extensions=(".ttml", ".dfxp", ".itt", ".xml"),
    sniff=lambda start: root_name(start) == "tt",
    read=_read,
)
