"""The JSON of Whisper, of OpenAI's API, and of WhisperX and the other tools that follow them."""

from functools import partial

from ..builder import Piece, TranscriptBuilder
from ..json_layout import Keys, Records, join_pieces, json_layout, read_in_unit
from ..json_source import JsonObject, Located, find, first_of, objects, slots
from ..speech import Speech
from ..track import Transcript

_SPEAKER = ("speaker", "speaker_id")
_SEGMENT, _WORD = Keys(("text",), speaker=_SPEAKER), Keys(("word", "text"), speaker=_SPEAKER)


def _matches(raw: str, records: Records) -> bool:
    if raw.lstrip().startswith("[") and all(map(_is_timed, records)):
        return True
    if len(records) > 1:
        return False
    (record,) = records
    if record.get("segments") == []:
        return True
    segment = find(record, "segments", 0)
    if _is_timed(segment) or _is_timed(find(segment, "words", 0)):
        return True
    if isinstance(segment, JsonObject):
        return "text" in segment and not any(
            "start" in key.lower() for key in segment.keys() - {"start"}
        )
    lists = (record[key] for key in ("words", "word_segments") if isinstance(record.get(key), list))
    return any(_is_timed(word) for words in lists for word in words[:10])


def _is_timed(item: object) -> bool:
    return (
        isinstance(item, JsonObject)
        and {"start", "end"} <= item.keys()
        and isinstance(first_of(item, "word", "text"), Located)
    )


def _read(raw: str, records: Records, time_unit: str | None = None) -> Transcript:
    return read_in_unit(partial(_add_records, records), raw, "s", time_unit)


def _add_records(records: Records, builder: TranscriptBuilder) -> None:
    raw = builder.raw
    if records and all("word" in record for record in records):
        builder.add_segments([], _words(raw, records))
        return
    for record in records:
        # A file may also be a bare list of segments.
        if not (segments := objects(raw, record, "segments")):
            _add_segment(builder, record)
            continue
        lists = [_words(raw, objects(raw, record, key)) for key in ("words", "word_segments")]
        if any(lists) and not any(segment.get("words") for segment in segments):
            # OpenAI's verbose_json has marks in its segments, and times in one list of bare words.
            lists.sort(key=len)
            pieces = builder.add_segments(_SEGMENT.read_all(raw, segments), lists.pop())
        else:
            pieces = [piece for segment in segments for piece in _add_segment(builder, segment)]
        builder.add_copy(slots([record.get("text")]), pieces)
        for words in lists:
            builder.add_copy([word.slot for word in words], pieces)


def _add_segment(builder: TranscriptBuilder, segment: JsonObject) -> list[Piece]:
    raw = builder.raw
    words = _words(raw, objects(raw, segment, "words") or objects(raw, segment, "word_segments"))
    has_text = "text" in segment or "transcript" in segment or not (words or "segments" in segment)
    keys = _SEGMENT._replace(text=("text", "transcript"))
    return builder.add_segments([keys.read(raw, segment)] if has_text else [], words)


def _words(raw: str, items: Records) -> list[Speech]:
    return join_pieces(_WORD.read_all(raw, items))


WHISPER = json_layout(
    "whisper",
    "Whisper, OpenAI's verbose_json, WhisperX, faster-whisper and whisper-timestamped",
    _matches,
    _read,
    is_strict=False,
    options=("time_unit",),
)
