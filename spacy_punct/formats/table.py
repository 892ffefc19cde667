"""CSV and TSV as spreadsheets save them. The `csv` module would not say where a cell sits."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..errors import InputError
from .decoding import error_at

_DELIMITERS = ",;\t|"
# The header may follow a title of up to this many rows.
_MAX_TITLE_ROWS = 30
_QUOTED = r' *+"((?:[^"]++|"")*+)" *+'
_UNCLOSED = re.compile(r' *+"(?:[^"]++|"")*+\Z')
_MAX_TSV_CELL_CHARS = 200_000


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
    header: Sequence[str] = ()


def _find_cells(raw: str, delimiter: str) -> Iterator[re.Match[str]]:
    """Each cell's text if it is quoted, and the delimiter or line break after it."""
    edge = re.escape(delimiter)
    # Many TSV files use no quoting, and there a stray quotation mark must not swallow rows.
    guard = r'(?! *+"(?=[^"\t]*+\t)[^"\r\n]*+[\r\n])' if delimiter == "\t" else ""
    return re.finditer(rf"(?:{guard}{_QUOTED}|[^{edge}\r\n]*+)({edge}|[\r\n]++|\Z)", raw)


def last_row_end(start: str, delimiter: str) -> int:
    """Where the last row ends that is whole in this start of a table."""
    end = 0
    for match in _find_cells(start, delimiter):
        is_stray = delimiter == "\t" and len(start) - match.start() > _MAX_TSV_CELL_CHARS
        if match[1] is None and not is_stray and _UNCLOSED.match(start, match.start()):
            break
        if match[2] != delimiter and match.end() < len(start):
            end = match.end()
    return end


def split_rows(raw: str, delimiter: str) -> Iterator[list[Cell]]:
    """The rows that are not empty."""
    row: list[Cell] = []
    for match in _find_cells(raw, delimiter):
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


def parse_table(
    raw: str, names: Sequence[str], *, delimiter: str = ",", max_rows: int | None = None
) -> Table:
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
    header, *rows = islice(
        split_rows(raw, delimiter), -number, None if max_rows is None else 1 - number + max_rows
    )
    names = [cell.value.strip() for cell in header]
    return Table(delimiter, [column or 0 for column in columns], n_columns, rows, names)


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
