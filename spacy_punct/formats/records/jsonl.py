"""JSON Lines, such as NeMo manifests, or a JSON list of records. Each record is its own text."""

import re
from collections.abc import Iterable, Iterator

from ...errors import InputError
from ..decoding import error_at
from ..json_layout import Records, json_layout
from ..json_source import Located, parse_records, slot
from ..limits import blocks
from ..slots import independent_texts
from ..track import Track, Transcript

_BETWEEN_RECORDS = re.compile(r"\}\s*+(?<=[\r\n])(?=\{)")


def has_field(records: Records, field: str | None) -> bool:
    return any((field or "text") in record for record in records)


def _read(raw: str, records: Records, field: str | None = None) -> Transcript:
    if records and not has_field(records, field):
        keys = ", ".join(key[:30] for key in list(records[0])[:20])
        raise InputError(
            f'line 1: no record has the field "{field or "text"}": name one of {keys} with --field'
        )
    return _read_part(raw, records, field or "text")


def _read_part(raw: str, records: Records, field: str) -> Transcript:
    """A record without the field, or with null there, stays as it is."""
    slots, tracks = [], []
    for number, record in enumerate(records, 1):
        value = record.get(field)
        if isinstance(value, Located):
            slots.append(slot(value))
            tracks.append(Track.of(str(value), f"record {number}"))
        elif value is not None:
            raise error_at(raw, record.start, f'the field "{field}" is not a string')
    return independent_texts(raw, slots, tracks)


def last_record_start(text: str) -> int:
    return max((match.end() for match in _BETWEEN_RECORDS.finditer(text)), default=0)


def _split(chunks: Iterable[str], field: str | None = None) -> Iterator[Transcript]:
    for number, raw in enumerate(blocks(chunks, last_record_start, "{")):
        records = parse_records(raw)
        yield _read_part(raw, records, field or "text") if number else _read(raw, records, field)


JSONL = json_layout(
    "jsonl",
    "JSON Lines, NeMo manifests and JSON lists: one field of each record",
    lambda raw, records: has_field(records, None),
    _read,
    is_strict=False,
    extensions=(".jsonl", ".ndjson"),
    options=("field",),
    split=_split,
)
