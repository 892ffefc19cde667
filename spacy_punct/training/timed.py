"""Punctuated words with times: a TSV of recording, speaker, start, end and word, with a header."""

import csv
import math
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..text.labels import bare_words
from ..text.timing import Span, Timing
from .documents import read_lines

_COLUMNS = ("recording", "speaker", "start", "end", "word")
_Row = tuple[str, float, float, str]


class Recording(NamedTuple):
    # The words as they are written, and bare. A blank line stands at each change of speaker.
    reference: str
    bare: str
    # Their spans are in `bare`.
    timings: list[Timing]


def read_recordings(file: Path, max_words: int | None = None) -> list[Recording]:
    """The file's recordings, each cut at its end to an equal share of `max_words`."""
    rows = csv.DictReader(read_lines(file), delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    if missing := [name for name in _COLUMNS if name not in (rows.fieldnames or ())]:
        raise InputError(f"{file}: no column '{missing[0]}' in the header, with tabs between")
    by_name: dict[str, list[_Row]] = {}
    for row in rows:
        if not row["word"].strip():
            continue
        try:
            start, end = float(row["start"]), float(row["end"])
        except ValueError:
            start = end = math.nan
        if not math.isfinite(start + end):
            raise InputError(f"{file}: line {rows.line_num}: start and end must be seconds")
        by_name.setdefault(row["recording"], []).append((row["speaker"], start, end, row["word"]))
    share = max_words and math.ceil(max_words / max(len(by_name), 1))
    if recordings := [found for own in by_name.values() if (found := _join(own[:share])).timings]:
        return recordings
    raise InputError(f"{file}: holds no words")


def _join(rows: list[_Row]) -> Recording:
    written, bare = [], []
    timings: list[Timing] = []
    last_speaker, length = None, 0
    for speaker, start, end, word in rows:
        if key := " ".join(bare_words(word)):
            gap = "" if not timings else " " if speaker == last_speaker else "\n\n"
            last_speaker, length = speaker, length + len(gap) + len(key)
            written.append(gap + word)
            bare.append(gap + key)
            timings.append(Timing(Span(length - len(key), length), start, end, True))
    return Recording("".join(written), "".join(bare), timings)
