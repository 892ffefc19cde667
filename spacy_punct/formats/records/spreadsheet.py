"""CSV and TSV. Each cell of one column is its own text, unless the rows are timed segments."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from ...errors import ConfigError, InputError
from ..base import Format, first_lines
from ..decoding import error_at
from ..limits import blocks, peek_block, read_whole
from ..slots import Slot, double_quotes, independent_texts
from ..table import Cell, Table, last_row_end, parse_table, split_rows, surplus
from ..track import Track, Transcript
from .timed_table import find_times, read_timed

_SEPARATORS = "\n,;\t|"
# A formula, a cell without a word, a number in scientific form, a spreadsheet's own value, a link.
_NOT_SPEECH = re.compile(
    r"(?s)\s*+(?:'?=.*|[-+@]\w++[(!|].*|[\W\d_]*+|[-+]?[\d.,]++[eE][-+]?\d++|TRUE|FALSE|NULL|NaN|N/?A"
    r"|#[A-Z/0]++[!?]?|\d{4}-\d\d-\d\dT[\d:.+Z-]++|(?:https?://|www\.|[\w.+-]++@)\S++)\s*+"
)
# Early versions of whisper.cpp wrote no header, and a backslash before a quotation mark.
_BARE_WHISPER_ROW = re.compile(r'\s*+\d++, ?\d++, ?"')
_WHISPER_START = re.compile(rf"\s*+start,end,(?:speaker,)?text|{_BARE_WHISPER_ROW.pattern}")
_ESCAPED_QUOTE = re.compile(r'\\"(?![\r\n]|\Z)')


def has_column(start: str, field: str) -> bool:
    """Whether this start of a file has a header row with the name."""
    try:
        parse_table(start, [field], max_rows=0)
    except InputError as error:
        # An error that names a line is about a header that has the name twice.
        return str(error).startswith("line")
    return True


def _sniff(delimiters: str, start: str) -> bool:
    """A header of several short names, of which one is "text"."""
    header = "".join(first_lines(start, 1)).lower()
    for delimiter in delimiters:
        names = [name.strip(' "') for name in header.split(delimiter)]
        is_prose = f"{delimiter} " in header and not re.search(r"start|\bid\b", header)
        if len(names) > 1 and "text" in names and not is_prose:
            return all(len(name.split()) <= 3 for name in names)
    return "," in delimiters and bool(_BARE_WHISPER_ROW.match(start))


def _parse(delimiter: str, raw: str, field: str | None, max_rows: int | None = None) -> Table:
    if _WHISPER_START.match(raw):
        raw = _ESCAPED_QUOTE.sub('""', raw)
    if _BARE_WHISPER_ROW.match(raw) and not field:
        return Table(",", [2], 3, list(split_rows(raw, ",")), ["start", "end", "text"])
    try:
        return parse_table(raw, [field or "text"], delimiter=delimiter, max_rows=max_rows)
    except InputError as error:
        if str(error).startswith("line"):
            raise
        raise InputError(f"line 1: {error}. Name the text column with --field") from None


def _read(
    delimiter: str, raw: str, field: str | None = None, time_unit: str | None = None
) -> Transcript:
    if not raw.strip():
        return Transcript(raw)
    table = _parse(delimiter, raw, field)
    if find_times(table):
        return read_timed(raw, table, _slots(raw, table), time_unit)
    if time_unit:
        raise ConfigError("--time-unit has no effect on a table without a start and an end column")
    return _read_rows(raw, table)


def _read_rows(raw: str, table: Table) -> Transcript:
    slots, tracks = _slots(raw, table), []
    for number, slot in enumerate(slots, 1):
        tracks.append(Track.of(slot.value, f"row {number}"))
        if _NOT_SPEECH.fullmatch(slot.value):
            tracks[-1].mask(0, len(slot.value))
    return independent_texts(raw, slots, tracks)


def _slots(raw: str, table: Table) -> list[Slot]:
    """The text column's cell of each row. A row that ends before it has an empty one."""
    slots, encode = [], partial(_quote_if_needed, table.delimiter)
    for row in table.rows:
        if problem := surplus(table, row):
            raise error_at(raw, row[0].start, problem)
        cell = (row[table.columns[0] :] or [Cell("", *row[0][1:])])[0]
        slots.append(Slot(cell.start, cell.end, cell.value, _escape if cell.is_quoted else encode))
    return slots


def _escape(old: str, new: str) -> str:
    has_backslashes = '"' in old and old.count('"') == old.count('\\"')
    return new.replace('"', '\\"') if has_backslashes else double_quotes(old, new)


def _quote_if_needed(delimiter: str, old: str, new: str) -> str:
    return f'"{double_quotes(old, new)}"' if delimiter in new or "\n" in new else new


def _split(delimiter: str, chunks: Iterable[str], **options: str) -> Iterator[Transcript]:
    start, chunks = peek_block(chunks)
    is_bare = start is None or _BARE_WHISPER_ROW.match(start)
    table = None if is_bare else _parse(delimiter, start or "", options.get("field"), max_rows=100)
    if table is None or find_times(table) or "time_unit" in options:
        yield _read(delimiter, read_whole(chunks, _SEPARATORS), **options)
        return
    last_cut = partial(last_row_end, delimiter=table.delimiter)
    for number, raw in enumerate(blocks(chunks, last_cut, _SEPARATORS)):
        if number:
            yield _read_rows(raw, table._replace(rows=list(split_rows(raw, table.delimiter))))
        else:
            yield _read(table.delimiter, raw, **options)


def _table_format(name: str, description: str, delimiters: str) -> Format:
    return Format(
        name=name,
        description=description,
        extensions=(f".{name}",),
        sniff=partial(_sniff, delimiters),
        has_signature=False,
        options=("field", "time_unit"),
        read=partial(_read, delimiters[0]),
        split=partial(_split, delimiters[0]),
        separators=_SEPARATORS,
    )


CSV = _table_format("csv", "CSV: one column, or the timed rows of whisper.cpp", ",;|")
TSV = _table_format("tsv", "TSV: one column, or the timed rows of Whisper", "\t")
