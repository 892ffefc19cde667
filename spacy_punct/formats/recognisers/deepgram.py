"""Deepgram's results, recorded or live. `word` stays bare, and marks go into `punctuated_word`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from ..builder import Piece, TranscriptBuilder
from ..json_layout import Keys, Records, json_layout
from ..json_source import JsonObject, encode_string, find, label, objects, slots, string
from ..slots import Slot
from ..speech import Speech
from ..track import Transcript

_WORD, _TEXT = Keys(("punctuated_word", "word")), Keys(("transcript",))
_LABELS = re.compile(r"^(?:(?:Speaker|Channel) \d+[:,]? ?)+", re.MULTILINE)


def _matches(raw: str, records: Records) -> bool:
    is_live = any(find(record, "channel", "alternatives") for record in records)
    return is_live or bool(find(records[0], "results", "channels", 0, "alternatives"))


def _read(raw: str, records: Records) -> Transcript:
    builder = TranscriptBuilder(raw)
    for number, record in enumerate(records, 1):
        if isinstance(record.get("results"), JsonObject):
            builder.recording = f"record {number}" if len(records) > 1 else None
            _add_results(builder, record["results"])
        elif isinstance(record.get("channel"), JsonObject) and record.get("is_final") is not False:
            _add_channel(builder, record["channel"], label(find(record, "channel_index", 0)))
    return builder.build()


def _add_results(builder: TranscriptBuilder, results: JsonObject) -> None:
    raw = builder.raw
    heard = {
        str(number): _add_channel(builder, channel, str(number))
        for number, channel in enumerate(objects(raw, results, "channels"))
    }
    for channel, utterances in _by_channel(objects(raw, results, "utterances")).items():
        pieces = heard.get(channel, [])
        builder.add_copy(slots(utterance.get("transcript") for utterance in utterances), pieces)
        builder.add_copy([word.slot for u in utterances for word in _words(raw, u)], pieces)
    # With several channels, these paragraphs have all of them in the order of time.
    if isinstance(merged := results.get("paragraphs"), JsonObject):
        paragraphs = objects(raw, merged, "paragraphs")
        for channel, own in _by_channel(paragraphs).items():
            builder.add_copy(_sentences(raw, own), heard.get(channel, []))
        left = {channel: iter(pieces) for channel, pieces in heard.items()}
        in_order: list[Piece] = []
        for paragraph in paragraphs:
            n_words = sum(len(text.value.split()) for text in _sentences(raw, [paragraph]))
            in_order += islice(left.get(_channel(paragraph), ()), n_words)
        builder.add_copy(slots([merged.get("transcript")]), in_order, labels=_LABELS)


def _add_channel(builder: TranscriptBuilder, channel: JsonObject, name: str | None) -> list[Piece]:
    raw, pieces = builder.raw, []
    for best in objects(raw, channel, "alternatives")[:1]:
        texts = [_TEXT.read(raw, best)._replace(channel=name)] if "transcript" in best else []
        pieces = builder.add_segments(texts, [w._replace(channel=name) for w in _words(raw, best)])
        if isinstance(view := best.get("paragraphs"), JsonObject):
            builder.add_copy(slots([view.get("transcript")]), pieces, labels=_LABELS)
            builder.add_copy(_sentences(raw, objects(raw, view, "paragraphs")), pieces)
    return pieces


def _words(raw: str, parent: JsonObject) -> list[Speech]:
    return list(_read_words(raw, objects(raw, parent, "words")))


def _read_words(raw: str, items: Records) -> Iterator[Speech]:
    for item in items:
        if "punctuated_word" in item and item["punctuated_word"] is not None:
            yield _WORD.read(raw, item)
        else:
            yield Keys(("word",)).read(raw, item)._replace(slot=_new_member(raw, item))


def _new_member(raw: str, item: JsonObject) -> Slot:
    """The place for a `punctuated_word` that the word lacks, laid out like its other keys."""
    word, source = string(raw, item, "word"), raw[item.start : item.end]
    literal = raw[word.start : word.end]
    if null := re.search(r'"punctuated_word"\s*:\s*(null)', source):
        start, end, lead = item.start + null.start(1), item.start + null.end(1), ""
    else:
        start = end = item.start + len(source[:-1].rstrip())
        gap, colon = re.search(r',(\s*)"', source), re.search(r'"(\s*:\s*)', source)
        lead = f',{gap[1] if gap else ""}"punctuated_word"{colon[1] if colon else ":"}'
    return Slot(start, end, word, lambda _, new: lead + encode_string(literal, new))


def _sentences(raw: str, paragraphs: Records) -> list[Slot]:
    return slots(s.get("text") for item in paragraphs for s in objects(raw, item, "sentences"))


def _channel(item: JsonObject) -> str:
    return label(item.get("channel")) or "0"


def _by_channel(items: Records) -> dict[str, Records]:
    groups = defaultdict(list)
    for item in items:
        groups[_channel(item)].append(item)
    return groups


DEEPGRAM = json_layout("deepgram", "Deepgram", _matches, _read)
