"""What the JSON layouts share: a format that is told by its keys, and a table of those keys."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..errors import InputError
from .base import Format
from .builder import TranscriptBuilder
from .json_source import JsonObject, first_of, label, parse_records, slot, string, time
from .speech import Speech
from .times import UNITS, doubt_unit
from .track import Transcript

Records = list[JsonObject]


@dataclass(frozen=True, kw_only=True)
class JsonLayout(Format):
    """A file's first characters do not tell one layout from another, so it is parsed once first."""

    matches: Callable[[str, Records], bool]
    read_records: Callable[..., Transcript]
    separators: str = "{"


def json_layout(
    name: str,
    description: str,
    matches: Callable[[str, Records], bool],
    read_records: Callable[..., Transcript],
    *,
    is_strict: bool = True,
    **more: Any,
) -> JsonLayout:
    """Unless it `is_strict`, `--from` gives the reader also a file that does not match."""

    def read(raw: str, **options: Any) -> Transcript:
        records = parse_records(raw)
        if is_strict and not (records and matches(raw, records)):
            raise InputError(f"line 1: this JSON does not have the layout of {description}")
        return read_records(raw, records, **options)

    return JsonLayout(
        name=name,
        description=description,
        read=read,
        matches=matches,
        read_records=read_records,
        **more,
    )


class Keys(NamedTuple):
    """Where a word or segment has what. Of several keys, the first that is there counts."""

    text: tuple[str, ...]
    start: str = "start"
    end: str = "end"
    # It counts where there is no end.
    duration: str = "duration"
    speaker: tuple[str, ...] = ("speaker",)
    channel: tuple[str, ...] = ()

    def read(self, raw: str, item: JsonObject) -> Speech:
        start, end = time(raw, item, self.start), time(raw, item, self.end)
        if end is None and start is not None:
            end = start + (time(raw, item, self.duration) or 0)
        speaker, channel = (label(first_of(item, *keys)) for keys in (self.speaker, self.channel))
        return Speech(slot(string(raw, item, *self.text)), start, end, speaker, channel)

    def read_all(self, raw: str, items: Iterable[JsonObject]) -> list[Speech]:
        return [self.read(raw, item) for item in items]


def join_pieces(words: Sequence[Speech]) -> list[Speech]:
    """Whisper starts each word with a space, so one without continues a word: " follow", "-up"."""
    texts = [word.slot.value for word in words if word.slot.value.strip()]
    if not texts or not texts[0].startswith(" "):
        return list(words)
    return [word._replace(joins=not word.slot.value.startswith(" ")) for word in words]


def read_in_unit(
    add: Callable[[TranscriptBuilder], None], raw: str, usual: str, time_unit: str | None
) -> Transcript:
    """Read a layout that other tools imitate, not always in its unit of time."""
    builder = TranscriptBuilder(raw, UNITS[time_unit or usual])
    add(builder)
    return builder.build(time_problem=None if time_unit else doubt_unit(builder.tracks, usual))
