"""A table whose rows are the timed segments of one recording, as in Whisper's TSV and CSV."""

import math
import re
from collections.abc import Sequence
from functools import partial

from ..builder import TranscriptBuilder
from ..slots import Slot
from ..speech import Speech
from ..table import Cell, Table
from ..times import CLOCK, UNITS, doubt_unit, is_one_recording, parse_number, seconds
from ..track import Transcript

_UNIT = r"(?: ?time)?(?: (?P<unit>ms|s|secs?|seconds|milliseconds))?"
_TIME = re.compile(rf"{CLOCK}|\d+(?:[.,]\d+)?")
_WHOLE_NUMBER = re.compile(r"-?\d+|[\d.]+[eE]\+?\d+")
_NO_TIME = ("", "na", "n/a", "nan", "null", "none")
_JUDGED_ROWS = 100
_COLUMNS = {
    "start": re.compile(rf"(?:start|begin|from){_UNIT}"),
    "end": re.compile(rf"(?:end|stop|to){_UNIT}"),
    "duration": re.compile(rf"duration{_UNIT}"),
    "speaker": re.compile(r"speaker(?: (?:id|name|label))?"),
}


def find_times(table: Table) -> dict[str, tuple[int, str | None]] | None:
    """The place and the stated unit of each column of times or speakers, if the table is timed."""
    found, others = {}, []
    for number, name in enumerate(table.header):
        name = " ".join(re.sub(r"[_()\[\]-]", " ", name).lower().split())
        for kind, pattern in _COLUMNS.items():
            if match := pattern.fullmatch(name):
                unit = match.groupdict().get("unit")
                found[kind] = number, unit and ("ms" if unit.startswith("m") else "s")
                break
        else:
            others += [name] if number != table.columns[0] else []
    if "start" not in found or not found.keys() & {"end", "duration"}:
        return None
    starts = (_cell(found["start"][0], row).value.strip() for row in table.rows[:_JUDGED_ROWS])
    times = [seconds(start) if _TIME.fullmatch(start) else math.nan for start in starts]
    return found if is_one_recording(others, times) else None


def read_timed(raw: str, table: Table, slots: Sequence[Slot], time_unit: str | None) -> Transcript:
    """`slots` has the text of each row. Whole numbers are milliseconds, as Whisper's are."""
    columns = find_times(table) or {}
    cells = {
        kind: list(map(partial(_cell, place), table.rows)) for kind, (place, _) in columns.items()
    }
    stop = "end" if "end" in columns else "duration"
    values = [cell.value.strip() for kind in ("start", stop) for cell in cells[kind]]
    values = [value for value in values if value.lower() not in _NO_TIME]
    stated = time_unit or columns["start"][1]
    unit = stated or ("ms" if all(map(_WHOLE_NUMBER.fullmatch, values)) else "s")
    builder = TranscriptBuilder(raw)
    for number, slot in enumerate(slots):
        start, end = (_time(raw, cells[kind][number], unit) for kind in ("start", stop))
        if stop == "duration" and start is not None:
            end = start + (end or 0)
        speaker = cells["speaker"][number].value.strip() if "speaker" in cells else ""
        builder.add(Speech(slot, start, end, None if speaker in ("", "?") else speaker))
    is_sure = stated or any(":" in value for value in values)
    return builder.build(time_problem=None if is_sure else doubt_unit(builder.tracks, unit))


def _cell(column: int, row: list[Cell]) -> Cell:
    return row[column] if column < len(row) else row[0]._replace(value="")


def _time(raw: str, cell: Cell, unit: str) -> float | None:
    text = cell.value.strip()
    if re.fullmatch(CLOCK, text):
        return seconds(text)
    return (
        parse_number(raw, cell.start, text) * UNITS[unit] if text.lower() not in _NO_TIME else None
    )
