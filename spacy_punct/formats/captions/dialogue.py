"""Plain text with speaker labels or time stamps, as meeting tools and Whisper's console give it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..base import Format, first_lines
from ..decoding import find_lines
from ..slots import Slot
from ..times import seconds
from ..track import Transcript
from .cues import read_cues
from .labels import LABEL, NAME, looks_like_name, speaker_names, speaker_of
from .lines import SPACE, Cue, LineReader

_CLOCK = r"(?:\d{1,3}:){1,2}\d\d?(?:[.,]\d{1,6})?"
_TIME = rf"(?:{_CLOCK}|\d{{1,6}}\.\d{{1,6}}s)"
_STAMP = (
    rf"(?P<open>[\[(])? ?(?P<start>{_TIME})(?: ?(?P<half>[AaPp][Mm])\b)?"
    rf"(?:(?: *(?:-{{1,2}}>|[-–]) *|\t)(?P<end>{_TIME}))?(?(open) ?[\])]|(?=:?(?:\s|$)))"
)
# What follows a stamp at the start of a line is speech, a label and speech, or a name alone.
_LEADING = re.compile(rf"\s*+{_STAMP}(?:\s*+[-–:|](?!\S))?\s*+")
_HEADING = re.compile(
    rf"\s*+(?:\[(?P<boxed>[^\[\]]{{1,60}})\]|(?P<name>{NAME})):?(?P<gap>[ \t]++(?:[-–|•·] )?)"
    rf"{_STAMP}(?:(?P<colon>:)\s*+|\s*+$|(?P<inline>\s++))"
)
# YouTube and Teams spell each stamp out again for screen readers, at times with no space between.
_AMOUNT = r"(?:1 (?:hour|minute|second)|\d\d? (?:hours|minutes|seconds))"
_SPELLED = rf"{_AMOUNT}(?:,? {_AMOUNT}){{0,2}}"
_SPELLED_TIME = re.compile(_SPELLED)
_SHORT_CLOCK = r"\d\d?(?::\d\d){1,2}"
_GLUED = re.compile(rf"(?P<before>{_SHORT_CLOCK}){_SPELLED}|{_SPELLED}(?P<after>{_SHORT_CLOCK})$")
_FOOTER = re.compile(r"Transcribed by https?://\S+|.{1,60} (?:started|stopped) transcription")
_MARKUP = re.compile(rf"\x1b\[[\d;]{{0,20}}m|{SPACE}")
_MAX_TURN_LINES = 50
_MAX_TITLE_LINES, _MAX_TITLE_WORDS, _MAX_HEAD_CHARS = 20, 12, 200


class _Row(NamedTuple):
    """A line that is not blank. Its speech, with any label, starts at `rest`."""

    offset: int
    text: str
    after_gap: bool
    rest: int = 0
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    # Whether it could also be speech that starts or ends with a time, as "10:30 suits me" is.
    is_doubtful: bool = False

    @property
    def is_heading(self) -> bool:
        return self.start is not None and self.rest == len(self.text)


def _rows(lines: Iterable[tuple[int, str]]) -> list[_Row]:
    rows, after_gap = [], True
    for offset, text in lines:
        if text.strip():
            rows.append(_parse_row(_Row(offset, text, after_gap)))
        after_gap = not text.strip()
    n_stamps = sum(row.start is not None for row in rows)
    names = Counter(row.speaker for row in rows)
    for number, row in enumerate(rows):
        is_pattern = names[row.speaker] > 1 if row.speaker else 3 * n_stamps >= max(len(rows), 6)
        if row.is_doubtful and not is_pattern:
            rows[number] = _Row(*row[:3])
    return rows


def _parse_row(row: _Row) -> _Row:
    text = row.text
    if ":" not in text[:_MAX_HEAD_CHARS] and not text.lstrip().startswith("["):
        return row
    if glued := _GLUED.match(text):
        return row._replace(rest=glued.end(), start=seconds(glued["before"] or glued["after"]))
    if stamp := _LEADING.match(text):
        is_plain = not (stamp["open"] or stamp["end"]) and stamp["start"].count(":") < 2
        return _stamped(row, stamp)._replace(is_doubtful=is_plain and stamp.end() < len(text))
    if not (stamp := _HEADING.match(text)):
        return row
    if stamp["inline"] and not stamp["open"] and stamp["gap"] == " ":
        return row
    name = stamp["boxed"] or stamp["name"]
    is_named = bool(stamp["boxed"]) or looks_like_name(name, 6)
    is_set_off = stamp["gap"] != " " or bool(stamp["open"] and stamp["colon"])
    if not is_named and (len(name.split()) > 3 or not (is_set_off or stamp.end() == len(text))):
        return row
    return _stamped(row, stamp)._replace(speaker=name, is_doubtful=not (is_named or is_set_off))


def _stamped(row: _Row, stamp: re.Match[str]) -> _Row:
    start = seconds(stamp["start"].rstrip("s"))
    end = seconds(stamp["end"].rstrip("s")) if stamp["end"] else None
    if half := stamp["half"]:
        start *= 60 if stamp["start"].count(":") == 1 else 1
        start = start % 43_200 + 43_200 * (half.lower() == "pm")
    return row._replace(rest=stamp.end(), start=start, end=end)


def _sniff(start: str) -> bool:
    rows = _rows(enumerate(first_lines(start)))
    names = speaker_names((row.text for row in rows), expects_labels=True)
    labels = [label for row in rows if (label := _label(row, names))]
    n_stamps = sum(row.start is not None for row in rows)
    if not rows or not (n_stamps or labels):
        return False
    if 2 * sum(_has_columns(row, names) for row in rows) > len(rows):
        return False
    is_first = rows[0].start is not None or bool(_label(rows[0], names))
    recurs = any(count > 2 for count in Counter(labels).values())
    # A long text may well have a first line such as "Title: ...".
    is_first = is_first and (len(rows) <= _MAX_TURN_LINES or n_stamps + len(labels) > 1)
    return is_first or recurs or n_stamps > 1 or 4 * (n_stamps + len(labels)) >= len(rows)


def _has_columns(row: _Row, names: set[str]) -> bool:
    """Whether more cells or times follow its stamp or label."""
    label = LABEL.match(row.text, row.rest)
    rest = row.text[label.end() if label and _label(row, names) else row.rest :]
    return "\t" in rest or (row.start is not None and bool(re.match(r"\W*\d+:\d\d:", rest)))


def _label(row: _Row, names: set[str]) -> str | None:
    label = LABEL.match(row.text, row.rest)
    assert label is not None
    return speaker_of(label, names) or (">>" if ">" in (label["turn"] or "") else None)


def _read(raw: str, lines: bool = False) -> Transcript:
    rows = _with_name_lines(_without_title(_rows(find_lines(raw))))
    # Whisper's console has the program's own messages between its lines.
    is_log = any(row.end is not None and row.rest < len(row.text) for row in rows) and all(
        row.end is not None and row.text.lstrip()[0] == "[" for row in rows if row.start is not None
    )
    cues, reader = [Cue(None, None, [])], LineReader(_MARKUP)
    for row in rows:
        if row.start is not None:
            cues.append(Cue(row.start, row.end, [], row.speaker))
        elif is_log or _is_remark(row.text.strip(), cues[-1]):
            continue
        opens = lines or (row.after_gap and row.start is None and bool(cues[-1].lines))
        for line in reader.read(Slot.at(row.offset + row.rest, row.text[row.rest :])):
            cues[-1].lines.append(line._replace(opens=opens))
    return read_cues(raw, cues, expects_labels=True)


def _is_remark(text: str, cue: Cue) -> bool:
    """Whether a line is one that the tool wrote itself."""
    follows_stamp = cue.start is not None and not cue.lines
    return bool(_FOOTER.fullmatch(text) or (follows_stamp and _is_spelled_time(text, cue)))


def _is_spelled_time(text: str, cue: Cue) -> bool:
    return bool(_SPELLED_TIME.fullmatch(text.removeprefix(f"{cue.speaker} ")))


def _without_title(rows: list[_Row]) -> list[_Row]:
    """Above the first stamp may stand a title, a date, keywords and a list of speakers."""
    first = next((n for n, row in enumerate(rows) if row.start is not None), 0)
    title = rows[:first]
    if not title or len(title) > _MAX_TITLE_LINES or title[0].text.lstrip()[0].islower():
        return rows
    if any(len(row.text.split()) > _MAX_TITLE_WORDS + 3 * row.text.count(",") for row in title):
        return rows
    names = speaker_names(row.text[row.rest :] for row in rows[first:])
    if any(_label(row, names) for row in title):
        return rows
    # Its last line may name the first speaker.
    return rows[first - _is_name_line(title[-1]) :]


def _is_name_line(row: _Row) -> bool:
    name = row.text[row.rest :].strip()
    return bool(re.fullmatch(NAME, name)) and looks_like_name(name, 5) and name[-1] != "."


def _with_name_lines(rows: list[_Row]) -> list[_Row]:
    """Fold in the names that stand with no colon on the line before or after their stamps, or
    behind them. Speech may look like a name, so nearly every stamp must have one."""
    stamps = [n for n, row in enumerate(rows) if row.start is not None and not row.speaker]
    for step in (0, -1, 1):
        named = {n: n + step for n in stamps if _names_stamp(rows, n, step)}
        if named and len(named) >= 0.8 * len(stamps):
            for stamp, name in named.items():
                speaker = rows[name].text[rows[name].rest :].strip()
                rows[stamp] = rows[stamp]._replace(rest=len(rows[stamp].text), speaker=speaker)
            dropped = set(named.values()) - named.keys()
            rows = [row for n, row in enumerate(rows) if n not in dropped]
            break
    # A title's last line that turned out to name nobody.
    is_title = len(rows) > 1 and rows[0].start is None and rows[1].start is not None
    return rows[is_title and _is_name_line(rows[0]) :]


def _names_stamp(rows: Sequence[_Row], stamp: int, step: int) -> bool:
    """Whether the row `step` away from a stamp is a name, with speech after the two."""
    name, speech = stamp + step, stamp + max(step, 0) + 1
    if name < 0 or speech >= len(rows) or rows[speech].start is not None:
        return False
    is_apart = rows[stamp].is_heading and rows[name].start is None
    return (step == 0 or is_apart) and _is_name_line(rows[name])


DIALOGUE = Format(
    name="dialogue",
    description="Text with speaker labels or time stamps: Zoom, Teams, Otter, YouTube, Whisper",
    sniff=_sniff,
    has_signature=False,
    options=("lines",),
    read=_read,
)
