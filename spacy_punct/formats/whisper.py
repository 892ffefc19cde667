"""The JSON of Whisper, WhisperX and whisper-timestamped."""

from .json_source import JsonObject, Located, label, objects, string, time
from .json_track import JsonTrack
from .track import Transcript


def is_whisper(raw: str, records: list[JsonObject]) -> bool:
    is_list = raw.lstrip().startswith("[")
    if is_list and records and all({"start", "end", "text"} <= set(r) for r in records):
        return True
    return len(records) == 1 and any(
        isinstance(records[0].get(key), list) for key in ("segments", "words", "word_segments")
    )


def read_whisper(raw: str, records: list[JsonObject]) -> Transcript:
    track = JsonTrack(raw)
    for record in records:
        start = track.length
        # A file may also be a bare list of segments.
        segments = objects(raw, record, "segments") if "segments" in record else [record]
        lists = [objects(raw, record, key) for key in ("words", "word_segments")]
        if "segments" not in record:
            lists = []
        elif not segments:
            segments, lists = [record], []
        for segment in segments:
            _add_segment(track, raw, segment)
        if segments != [record]:
            track.add_repeat([record.get("text")], start, track.length)
        for words in lists:
            track.add_repeat([_text(raw, word) for word in words], start, track.length)
    return Transcript(raw, [track], track.patches)


def _add_segment(track: JsonTrack, raw: str, segment: JsonObject) -> None:
    speaker = label(segment.get("speaker"))
    words = objects(raw, segment, "words") or objects(raw, segment, "word_segments")
    if not words:
        if "text" in segment or "segments" not in segment:
            track.set_speaker(speaker)
            times = (time(raw, segment, key) for key in ("start", "end"))
            track.add_string(string(raw, segment, "text"), *times)
        return
    start = track.length
    # Whisper starts each word with a space, so one without continues a word: " follow", "-up".
    are_spaced = _text(raw, words[0]).startswith(" ")
    for number, word in enumerate(words):
        text = _text(raw, word)
        track.set_speaker(label(word.get("speaker")) or (None if number else speaker))
        joins = are_spaced and not text.startswith(" ")
        track.add_string(text, time(raw, word, "start"), time(raw, word, "end"), joins=joins)
    track.add_repeat([segment.get("text")], start, track.length)


def _text(raw: str, word: JsonObject) -> Located:
    return string(raw, word, "word", "text")
