"""Parse JSON with the standard library, keeping where each string sits in the file."""

import json
import json.decoder
import json.scanner
import math
import re
from collections.abc import Callable, Iterator
from typing import Any

from ..errors import InputError
from .decoding import error_at
from .track import Patch

MAX_DEPTH = 100
_SPACE = re.compile(r"[\s\ufeff]*")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Located(str):
    """A string value, at `start:end` in the file with its quotation marks."""

    __slots__ = ("end", "start")
    start: int
    end: int


class JsonObject(dict[str, Any]):
    """An object that starts at `start` in the file."""

    __slots__ = ("start",)
    start: int


class _Decoder(json.JSONDecoder):
    def __init__(self) -> None:
        # Numbers are only read as times, and `int` refuses very long ones.
        super().__init__(strict=False, parse_int=float, object_pairs_hook=JsonObject)
        self._depth = 0
        self.parse_string = self._parse_string
        self.parse_object = self._nested(json.decoder.JSONObject)  # type: ignore[attr-defined]
        self.parse_array = self._nested(json.decoder.JSONArray)  # type: ignore[attr-defined]
        self.scan_once = json.scanner.py_make_scanner(self)  # type: ignore[attr-defined]

    @staticmethod
    def _parse_string(raw: str, start: int, strict: bool) -> tuple[Located, int]:
        text, end = json.decoder.scanstring(raw, start, strict)  # type: ignore[attr-defined]
        value = Located(text)
        value.start, value.end = start - 1, end
        return value, end

    def _nested(self, parse: Callable[..., tuple[Any, int]]) -> Callable[..., tuple[Any, int]]:
        def parse_nested(place: tuple[str, int], *args: Any) -> tuple[Any, int]:
            self._depth += 1
            if self._depth > MAX_DEPTH:
                raise error_at(*place, f"JSON nested more than {MAX_DEPTH} levels deep")
            value, end = parse(place, *args)
            self._depth -= 1
            if isinstance(value, JsonObject):
                value.start = place[1] - 1
            return value, end

        return parse_nested


def parse_values(raw: str) -> list[Any]:
    """The file's JSON values, of which it may hold several, one after another."""
    decoder, values, place = _Decoder(), [], 0
    while (place := _SPACE.match(raw, place).end()) < len(raw):  # type: ignore[union-attr]
        try:
            value, place = decoder.raw_decode(raw, place)
        except json.JSONDecodeError as error:
            raise error_at(raw, error.pos, f"not valid JSON ({error.msg})") from None
        values.append(value)
    return values


def parse_records(raw: str) -> list[JsonObject]:
    """Objects that follow one another, or that one list holds."""
    values = parse_values(raw)
    if len(values) == 1 and isinstance(values[0], list):
        values = values[0]
    for number, value in enumerate(values, 1):
        if not isinstance(value, JsonObject):
            raise InputError(f"JSON value {number} is not an object")
    return values


def objects(raw: str, parent: JsonObject, key: str) -> list[JsonObject]:
    """The objects listed under a key, which may be absent or null."""
    items = parent.get(key)
    if items is None:
        return []
    if not isinstance(items, list) or not all(isinstance(item, JsonObject) for item in items):
        raise error_at(raw, parent.start, f'"{key}" must be a list of objects')
    return items


def string(raw: str, parent: JsonObject, *keys: str) -> Located:
    """The string under the first of these keys that is there."""
    value = next((parent[key] for key in keys if key in parent), None)
    if not isinstance(value, Located):
        raise error_at(raw, parent.start, f'this object needs a string under "{keys[0]}"')
    return value


def time(raw: str, parent: JsonObject, key: str) -> float | None:
    value = parent.get(key)
    try:
        seconds = math.nan if value in (None, "") else float(value)
    except (TypeError, ValueError):
        raise error_at(raw, parent.start, f'"{key}" is not a time in seconds') from None
    return seconds if math.isfinite(seconds) else None


def label(value: object) -> str | None:
    """A speaker's name or number."""
    if isinstance(value, float):
        return f"{value:g}"
    return str(value) if isinstance(value, str) and value else None


def replace_string(raw: str, old: Located, new: str) -> Iterator[Patch]:
    """Write a changed string, escaped in the way that the old one was."""
    if new != old:
        escaped = raw[old.start : old.end].isascii() or bool(_SURROGATE.search(new))
        yield Patch(old.start, old.end, json.dumps(new, ensure_ascii=escaped))
