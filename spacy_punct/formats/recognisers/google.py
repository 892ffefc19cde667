"""Google Cloud Speech-to-Text v1 and v2, from the REST API or a client library."""

from collections import defaultdict
from collections.abc import Iterator

from ..builder import TranscriptBuilder
from ..decoding import error_at
from ..json_layout import Records, json_layout
from ..json_source import JsonObject, find, first_of, label, objects, slot, slots, string, time
from ..speech import Speech
from ..track import Transcript

# The results may be inside an operation, or inside a batch's entry for one recording.
_WRAPPERS = ("response", "result", "inlineResult", "inline_result", "transcript")


def _matches(raw: str, records: Records) -> bool:
    bests = [
        best
        for _, results in _recordings(records)
        for result in results[:20]
        if isinstance(best := find(result, "alternatives", 0), JsonObject)
    ]
    # IBM Watson's layout differs only in its timestamps.
    return any("transcript" in best for best in bests) and not any("timestamps" in b for b in bests)


def _recordings(records: Records, name: str | None = None) -> Iterator[tuple[str | None, Records]]:
    if all("alternatives" in record for record in records):
        yield name, records
        return
    for record in records:
        while isinstance(inner := first_of(record, *_WRAPPERS), JsonObject):
            record = inner
        results = record.get("results")
        if isinstance(results, list):
            yield name, [result for result in results if isinstance(result, JsonObject)]
        elif isinstance(results, JsonObject):
            for uri, entry in results.items():
                if isinstance(entry, JsonObject):
                    yield from _recordings([entry], uri)


def _read(raw: str, records: Records) -> Transcript:
    builder = TranscriptBuilder(raw)
    for builder.recording, results in _recordings(records):
        _add_results(builder, results)
    return builder.build()


def _add_results(builder: TranscriptBuilder, results: Records) -> None:
    raw = builder.raw
    parts: list[tuple[list[Speech], list[Speech]]] = []
    ends: dict[str | None, float | None] = defaultdict(float)
    for result in results:
        if first_of(result, "isFinal", "is_final") is False:
            continue
        channel = _number(first_of(result, "channelTag", "channel_tag"))
        end = _time(raw, result, "resultEndTime", "resultEndOffset")
        for best in objects(raw, result, "alternatives")[:1]:
            start = None if end is None else ends[channel]
            texts = [Speech(t, start, end, None, channel) for t in slots([best.get("transcript")])]
            parts.append((texts, [_word(raw, w, channel) for w in objects(raw, best, "words")]))
        ends[channel] = end
    lists = [words for _, words in parts if words]
    if not _is_summary(parts):
        for texts, words in parts:
            builder.add_segments(texts, words)
        return
    pieces = builder.add_segments([text for texts, _ in parts for text in texts], lists.pop())
    if len(lists) > 1 and lists[0][0][1:3] == lists[1][0][1:3]:
        # In an older version, each result has all the words so far.
        for words in lists:
            builder.add_copy([word.slot for word in words], pieces[: len(words)])
    else:
        builder.add_copy([word.slot for words in lists for word in words], pieces)


def _is_summary(parts: list[tuple[list[Speech], list[Speech]]]) -> bool:
    """Whether the last result lists all the words again, as it does to give their speakers."""
    if len(parts) < 2 or not parts[-1][1] or not parts[-1][1][0].speaker:
        return False
    texts, words = parts[-1]
    return len(words) > sum(len(text.slot.value.split()) for text in texts)


def _word(raw: str, item: JsonObject, channel: str | None) -> Speech:
    start, end = (_time(raw, item, f"{side}Time", f"{side}Offset") for side in ("start", "end"))
    speaker = label(first_of(item, "speakerLabel", "speaker_label"))
    speaker = speaker or _number(first_of(item, "speakerTag", "speaker_tag"))
    # A time of zero is left out.
    start = 0.0 if start is None and end is not None else start
    return Speech(slot(string(raw, item, "word")), start, end, speaker, channel)


def _number(tag: object) -> str | None:
    """Channels and speakers count from 1, and 0 is none."""
    return label(tag or None)


def _time(raw: str, parent: JsonObject, *keys: str) -> float | None:
    """A duration as "25.600s", as seconds and nanos, or as a number."""
    snake_keys = ("".join(f"_{c.lower()}" if c.isupper() else c for c in key) for key in keys)
    value = first_of(parent, *keys, *snake_keys)
    if isinstance(value, JsonObject):
        whole = ("seconds", "low") if isinstance(value.get("seconds"), dict) else ("seconds",)
        return (time(raw, value, *whole) or 0) + (time(raw, value, "nanos") or 0) / 1e9
    try:
        return None if value is None else float(str(value).removesuffix("s"))
    except ValueError:
        raise error_at(raw, parent.start, f'"{keys[0]}" is not a time such as "25.600s"') from None


GOOGLE = json_layout("google", "Google Cloud Speech-to-Text", _matches, _read)
