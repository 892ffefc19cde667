"""CSV and TSV as spreadsheets save them. The `csv` module would not say where a cell sits."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..errors import InputError
from ..text.result import Result
from .decoding import error_at
from .track import Patch, Track, Transcript

_DELIMITERS = ",;\t|"
# The header may follow a title of up to this many rows.
_MAX_TITLE_ROWS = 30
_QUOTED = r' *"((?:[^"]++|"")*+)" *'


class Cell(NamedTuple):
    value: str
    start: int
    end: int
    is_quoted: bool


class Table(NamedTuple):
    delimiter: str
    # For each name that was asked for, its column.
    columns: list[int]
    n_columns: int
    # The rows below the header that are not empty.
    rows: list[list[Cell]]


def split_rows(raw: str, delimiter: str) -> Iterator[list[Cell]]:
    """The rows that are not empty."""
    edge = re.escape(delimiter)
    # Many TSV files use no quoting, and there a stray quotation mark must not swallow rows.
    guard = r'(?! *"(?=[^"\t]*+\t)[^"\r\n]*+[\r\n])' if delimiter == "\t" else ""
    pattern = re.compile(rf"(?:{guard}{_QUOTED}|[^{edge}\r\n]*)({edge}|\r*\n|\r|\Z)")
    row: list[Cell] = []
    for match in pattern.finditer(raw):
        start, end = match.start(), match.start(2)
        if match[1] is not None:
            row.append(Cell(match[1].replace('""', '"'), *match.span(1), True))
        elif raw.startswith('"', start) and delimiter != "\t":
            raise error_at(raw, start, 'a quoted cell is not closed, or holds a single "')
        else:
            row.append(Cell(raw[start:end], start, end, False))
        if match[2] != delimiter:
            if any(cell.value.strip() for cell in row):
                yield row
            row = []


def parse_table(raw: str, names: Sequence[str], *, delimiter: str = ",") -> Table:
    """Find the header that has these names. `delimiter` is the one to expect."""
    headers: list[list[str]] = []
    candidates = []
    for candidate in dict.fromkeys(delimiter + _DELIMITERS):
        try:
            for number, row in enumerate(islice(split_rows(raw, candidate), _MAX_TITLE_ROWS)):
                if not number:
                    headers.append([cell.value.strip() for cell in row])
                if None not in (columns := [_find(raw, row, name) for name in names]):
                    candidates.append((len(row), -number, candidate, columns))
                    break
        except _AmbiguousColumn:
            raise
        except InputError:
            continue
    if not candidates:
        found = ", ".join(name[:30] for name in max(headers or [[]], key=len)[:20])
        raise InputError(f"no header row with {' and '.join(map(repr, names))}; found: {found}")
    n_columns, number, delimiter, columns = max(candidates, key=lambda found: found[1])
    rows = list(islice(split_rows(raw, delimiter), 1 - number, None))
    return Table(delimiter, [column or 0 for column in columns], n_columns, rows)


def read_table(raw: str, field: str | None, *, delimiter: str) -> Transcript:
    """Each cell of the column is its own text."""
    if not raw.strip():
        return Transcript(raw)
    try:
        table = parse_table(raw, [field or "text"], delimiter=delimiter)
    except InputError as error:
        if field or str(error).startswith("line"):
            raise
        raise InputError(f"{error}. Name the text column with --field") from None
    cells = []
    for row in table.rows:
        if problem := surplus(table, row):
            raise error_at(raw, row[0].start, problem)
        cells += row[table.columns[0] :][:1]

    def patches(results: Sequence[Result]) -> Iterator[Patch]:
        for cell, result in zip(cells, results, strict=True):
            text = result.text.replace('"', '""') if cell.is_quoted else result.text
            if not cell.is_quoted and table.delimiter in text:
                text = '"' + text.replace('"', '""') + '"'
            yield Patch(cell.start, cell.end, text)

    tracks = [Track.of(cell.value, f"row {n}") for n, cell in enumerate(cells, 1)]
    return Transcript(raw, tracks, patches)


def surplus(table: Table, row: list[Cell]) -> str | None:
    """What is wrong with a row that has text beyond the last column."""
    if any(cell.value.strip() for cell in row[table.n_columns :]):
        return (
            f"{len(row)} cells, but the header has {table.n_columns}: "
            f"put quotes around a cell that holds {table.delimiter!r}"
        )
    return None


class _AmbiguousColumn(InputError):
    pass


def _find(raw: str, header: list[Cell], name: str) -> int | None:
    for fold in (str, lambda text: re.sub(r"[\s_-]+", " ", text).strip().casefold()):
        found = [n for n, cell in enumerate(header) if fold(cell.value) == fold(name)]
        if len(found) > 1:
            raise _AmbiguousColumn(
                error_at(raw, header[0].start, f"two columns are named {name!r}")
            )
        if found:
            return found[0]
    return None
