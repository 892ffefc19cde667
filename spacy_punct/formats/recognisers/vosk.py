"""Vosk results: one, a list of them, or objects printed one after another."""

import json
import re
from collections.abc import Iterable, Iterator

from ...errors import InputError
from ..builder import TranscriptBuilder
from ..decoding import moved_down
from ..json_layout import Keys, Records, json_layout
from ..json_source import JsonObject, Located, find, objects, parse_records, string
from ..track import Transcript

_WORD, _TEXT = Keys(("word",)), Keys(("text",))
# No result of a live recogniser comes near this size.
_MAX_LIVE_CHARS = 1_000_000
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]|\\.)*+("?)|[{}]', re.DOTALL)
_LIST_SYNTAX = re.compile(r"\A(\s*)[\[,]")


def _matches(raw: str, records: Records) -> bool:
    if any(map(_has_own_keys, records)):
        return all(_has_own_keys(record) or _is_bare(record) for record in records)
    # Without word times, only its indentation tells Vosk's output from JSON Lines.
    is_indented = bool(re.match(r"\s*\{[ \t]*[\r\n]", raw))
    return is_indented and all(set(record) == {"text"} for record in records)


def _has_own_keys(record: JsonObject) -> bool:
    """Other JSON has these keys too, with other values."""
    other_text = record.get("partial", find(record, "alternatives", 0, "text"))
    has_words = find(record, "result", 0, "word") is not None
    return has_words or ("text" not in record and isinstance(other_text, Located))


def _is_bare(record: JsonObject) -> bool:
    return bool(record) and record.keys() <= {"text", "result", "spk", "spk_frames"}


def _read(raw: str, records: Records) -> Transcript:
    """Final results are restored, with context across them. Partial ones stay as they are."""
    builder = TranscriptBuilder(raw)
    for final in _finals(raw, records):
        texts = [_TEXT.read(raw, final)] if "text" in final or "result" not in final else []
        builder.add_segments(texts, _WORD.read_all(raw, objects(raw, final, "result")))
    return builder.build()


def live_texts(chunks: Iterable[str]) -> Iterator[str]:
    """The text of each final result, as soon as its closing brace has arrived."""
    pending, n_lines = "", 0
    for chunk in chunks:
        pending += chunk
        while end := _object_end(pending):
            raw, pending = _LIST_SYNTAX.sub(r"\1", pending[:end]), pending[end:]
            try:
                texts = [_text(raw, final) for final in _finals(raw, parse_records(raw))]
            except InputError as error:
                raise moved_down(error, n_lines) from None
            n_lines += raw.count("\n")
            yield from filter(None, texts)
        if len(pending) > _MAX_LIVE_CHARS:
            raise InputError(f"line {n_lines + 1}: a Vosk result that does not end")
    if pending.strip("], \t\r\n"):
        start = json.dumps(pending.strip()[:30])
        raise InputError(f"line {n_lines + 1}: the input ends inside a Vosk result, at {start}")


def _finals(raw: str, records: list[JsonObject]) -> Iterator[JsonObject]:
    for record in records:
        if "alternatives" in record:
            yield from objects(raw, record, "alternatives")[:1]
        elif "partial" not in record:
            yield record


def _text(raw: str, final: JsonObject) -> str:
    if "text" not in final and (words := objects(raw, final, "result")):
        return " ".join(string(raw, word, "word") for word in words)
    return string(raw, final, "text").strip()


def _object_end(text: str) -> int:
    """Where the first object ends, or 0 if it has not yet."""
    depth = 0
    for token in _STRING_OR_BRACE.finditer(text):
        if token[1] == "":
            break
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token[0] == "}" and depth <= 0:
            return token.end()
    return 0


VOSK = json_layout("vosk", "Vosk", _matches, _read, is_strict=False)
