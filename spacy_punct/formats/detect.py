"""Tell a file's format from its content and its extension, and parse it."""

import re
from pathlib import PurePath

from ..errors import ConfigError
from .aws import is_aws, read_aws
from .ctm import CTM_LINE, read_ctm
from .cues import TIMING_LINE
from .json_source import parse_records
from .jsonl import read_jsonl
from .subtitles import read_srt, read_vtt
from .table import read_table
from .track import Patch, Track, Transcript
from .vosk import is_vosk, read_vosk
from .whisper import is_whisper, read_whisper

# "json" stands for whichever of the four JSON layouts the file has.
FORMATS = ("text", "srt", "vtt", "ctm", "json", "vosk", "whisper", "aws", "jsonl", "csv", "tsv")
EXTENSIONS = {
    ".txt": "text",
    ".srt": "srt",
    ".vtt": "vtt",
    ".ctm": "ctm",
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".csv": "csv",
    ".tsv": "tsv",
}
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*(?:"(?:[^"\\\n]|\\.)*"\s*:|\})')


def detect_format(start: str, name: str = "", field: str | None = None) -> str:
    """The format of a file that begins with `start`. Its content counts for more than its name."""
    by_name = EXTENSIONS.get(PurePath(name).suffix.lower(), "text")
    lines = [line for line in start[:8192].splitlines() if line.strip()]
    if start.lstrip().startswith("WEBVTT"):
        return "vtt"
    if _JSON_START.match(start):
        return "json"
    if by_name != "text":
        return by_name
    if field:
        return "csv"
    if any(TIMING_LINE.match(line) for line in lines[:3]):
        return "srt"
    rows = [line for line in lines[:-1] or lines if not line.startswith(";;")][:20]
    is_ctm = rows and all(CTM_LINE.match(row) for row in rows) and _has_decimals(rows)
    return "ctm" if is_ctm else "text"


def _has_decimals(rows: list[str]) -> bool:
    """Two numbers side by side also occur in speech, but hardly two with decimals."""
    return any(all("." in field for field in row.split()[2:4]) for row in rows)


def parse(raw: str, format: str, field: str | None = None) -> Transcript:
    if format not in FORMATS:
        raise ConfigError(f"unknown format '{format}': give one of {', '.join(FORMATS)}")
    if format == "text":
        return Transcript(raw, [Track.of(raw)], lambda done: [Patch(0, len(raw), done[0].text)])
    if format in ("csv", "tsv"):
        return read_table(raw, field, delimiter="," if format == "csv" else "\t")
    if reader := {"srt": read_srt, "vtt": read_vtt, "ctm": read_ctm}.get(format):
        return reader(raw)
    records = parse_records(raw)
    guess = format == "json" and not field
    if format == "aws" or (guess and is_aws(records)):
        return read_aws(raw, records)
    if format == "whisper" or (guess and is_whisper(raw, records)):
        return read_whisper(raw, records)
    if format == "vosk" or (guess and is_vosk(raw, records)):
        return read_vosk(raw, records)
    return read_jsonl(raw, records, field)
