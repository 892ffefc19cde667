"""The JSON of whisper.cpp, with or without the tokens that `--output-json-full` adds."""

import re

from ..builder import TranscriptBuilder
from ..json_layout import Records, join_pieces, json_layout
from ..json_source import JsonObject, find, label, objects, slot, string, time
from ..speech import Speech
from ..times import CLOCK, seconds
from ..track import Transcript


def _matches(raw: str, records: Records) -> bool:
    first = find(records[0], "transcription", 0)
    is_silent = records[0].get("transcription") == [] and "systeminfo" in records[0]
    return is_silent or any(
        isinstance(find(first, key), JsonObject) for key in ("offsets", "timestamps")
    )


def _read(raw: str, records: Records) -> Transcript:
    builder = TranscriptBuilder(raw, 0.001)
    for record in records:
        items = objects(raw, record, "transcription")
        # With `--max-len`, a segment may start inside a word.
        segments = join_pieces([_speech(raw, item) for item in items])
        for item, segment in zip(items, segments, strict=True):
            tokens = [_speech(raw, token) for token in objects(raw, item, "tokens")]
            tokens = [token for token in tokens if not token.slot.value.startswith(("[_", "<|"))]
            if segment.slot.value.startswith(" ") or segment.joins:
                tokens = [t._replace(joins=not t.slot.value.startswith(" ")) for t in tokens]
            builder.add_segments([segment], tokens)
            if item.get("speaker_turn_next") is True:
                builder.tracks[builder.track_number()].new_turn()
    return builder.build()


def _speech(raw: str, item: JsonObject) -> Speech:
    start, end = (_milliseconds(raw, item, key) for key in ("from", "to"))
    speaker = label(item.get("speaker"))
    return Speech(slot(string(raw, item, "text")), start, end, None if speaker == "?" else speaker)


def _milliseconds(raw: str, item: JsonObject, key: str) -> float | None:
    clock = find(item, "timestamps", key)
    if "offsets" not in item and isinstance(clock, str) and re.fullmatch(CLOCK, clock):
        return seconds(clock) * 1000
    return time(raw, item, "offsets", key)


WHISPER_CPP = json_layout("whisper-cpp", "whisper.cpp", _matches, _read)
