"""JSON Lines, such as NeMo manifests, or a JSON list of records. Each record is its own text."""

from collections.abc import Iterator, Sequence

from ..errors import InputError
from ..text.result import Result
from .decoding import error_at
from .json_source import JsonObject, Located, replace_string
from .track import Patch, Track, Transcript


def read_jsonl(raw: str, records: list[JsonObject], field: str | None) -> Transcript:
    """A record without the field, or with null there, stays as it is."""
    name = field or "text"
    if records and not any(name in record for record in records):
        keys = ", ".join(list(records[0])[:20])
        raise InputError(f'no record has the field "{name}": name one of {keys} with --field')
    values: list[Located] = []
    tracks = []
    for number, record in enumerate(records, 1):
        value = record.get(name)
        if isinstance(value, Located):
            values.append(value)
            tracks.append(Track.of(str(value), f"record {number}"))
        elif value is not None:
            raise error_at(raw, record.start, f'the field "{name}" is not a string')

    def patches(results: Sequence[Result]) -> Iterator[Patch]:
        for value, result in zip(values, results, strict=True):
            yield from replace_string(raw, value, result.text)

    return Transcript(raw, tracks, patches)
