"""Amazon Transcribe. A new mark joins its word's `content`, so no item is added or renumbered."""

from .decoding import error_at
from .json_source import JsonObject, Located, label, objects, string, time
from .json_track import JsonTrack
from .track import Transcript


def is_aws(records: list[JsonObject]) -> bool:
    results = records[0].get("results") if len(records) == 1 else None
    return isinstance(results, JsonObject) and bool({"items", "transcripts"} & set(results))


def read_aws(raw: str, records: list[JsonObject]) -> Transcript:
    if not is_aws(records):
        raise error_at(raw, 0, 'not Amazon Transcribe output: no "results" with "items"')
    results, track = records[0]["results"], JsonTrack(raw)
    speakers = _speakers_by_time(raw, results)
    items = objects(raw, results, "items")
    transcripts = [string(raw, t, "transcript") for t in objects(raw, results, "transcripts")]
    for item in items:
        is_mark = item.get("type") == "punctuation"
        start, end = (time(raw, item, key) for key in ("start_time", "end_time"))
        if not is_mark:
            own = label(item.get("speaker_label") or item.get("channel_label"))
            track.set_speaker(own or speakers.get(start))
        track.add_string(_content(raw, item), start, end, joins=is_mark)
    if items:
        track.add_repeat(transcripts)
    else:
        for transcript in transcripts:
            track.add_string(transcript, None, None)
    track.add_repeat([s.get("transcript") for s in objects(raw, results, "audio_segments")])
    return Transcript(raw, [track], track.patches)


def _content(raw: str, item: JsonObject) -> Located:
    alternatives = objects(raw, item, "alternatives")
    return string(raw, alternatives[0] if alternatives else item, "content")


def _speakers_by_time(raw: str, results: JsonObject) -> dict[float | None, str | None]:
    labels = results.get("speaker_labels")
    if not isinstance(labels, JsonObject):
        return {}
    return {
        time(raw, item, "start_time"): label(
            item.get("speaker_label", segment.get("speaker_label"))
        )
        for segment in objects(raw, labels, "segments")
        for item in objects(raw, segment, "items")
    }
