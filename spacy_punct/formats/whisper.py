"""The JSON of Whisper, WhisperX and whisper-timestamped."""

from .json_script import JsonScript
from .json_source import JsonObject, Located, label, objects, string, time
from .script import Transcript


def is_whisper(raw: str, records: list[JsonObject]) -> bool:
    is_list = raw.lstrip().startswith("[")
    if is_list and records and all({"start", "end", "text"} <= set(r) for r in records):
        return True
    return len(records) == 1 and any(
        isinstance(records[0].get(key), list) for key in ("segments", "words", "word_segments")
    )


def read_whisper(raw: str, records: list[JsonObject]) -> Transcript:
    script = JsonScript(raw)
    for record in records:
        start = script.length
        # A file may also be a bare list of segments.
        segments = objects(raw, record, "segments") if "segments" in record else [record]
        lists = [objects(raw, record, key) for key in ("words", "word_segments")]
        if "segments" not in record:
            lists = []
        elif not segments:
            segments, lists = [record], []
        for segment in segments:
            _add_segment(script, raw, segment)
        if segments != [record]:
            script.add_repeat([record.get("text")], start, script.length)
        for words in lists:
            script.add_repeat([_text(raw, word) for word in words], start, script.length)
    return Transcript(raw, [script], script.patches)


def _add_segment(script: JsonScript, raw: str, segment: JsonObject) -> None:
    speaker = label(segment.get("speaker"))
    words = objects(raw, segment, "words") or objects(raw, segment, "word_segments")
    if not words:
        if "text" in segment or "segments" not in segment:
            script.set_speaker(speaker)
            times = (time(raw, segment, key) for key in ("start", "end"))
            script.add_string(string(raw, segment, "text"), *times)
        return
    start = script.length
    # Whisper starts each word with a space, so one without continues a word: " follow", "-up".
    are_spaced = _text(raw, words[0]).startswith(" ")
    for number, word in enumerate(words):
        text = _text(raw, word)
        script.set_speaker(label(word.get("speaker")) or (None if number else speaker))
        joins = are_spaced and not text.startswith(" ")
        script.add_string(text, time(raw, word, "start"), time(raw, word, "end"), joins=joins)
    script.add_repeat([segment.get("text")], start, script.length)


def _text(raw: str, word: JsonObject) -> Located:
    return string(raw, word, "word", "text")
