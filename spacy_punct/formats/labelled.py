"""Tables of texts and labels: CSV, TSV or JSON Lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError
from .detect import detect_format
from .json_source import JsonObject, parse_records
from .table import Table, parse_table, split_rows, surplus


class Columns(NamedTuple):
    """Names, or numbers from 1 for a file without a header."""

    texts: Sequence[str] = ("text",)
    label: str = "label"
    separator: str = ""


class Row(NamedTuple):
    text: str
    labels: tuple[str, ...]


# Where a row starts in the file, and its texts and label, or what is wrong with it.
_Record = tuple[int, list[str] | str]


def read_labelled(raw: str, name: str, columns: Columns) -> tuple[list[Row], list[tuple[int, str]]]:
    """The usable rows, and the line and problem of each other one."""
    names = [*columns.texts, columns.label]
    if delimiter := expected_delimiter(raw, name):
        records = _table_records(raw, names, delimiter)
    else:
        records = _json_records(raw, names, columns.separator)
    line_ends = [match.end() for match in re.finditer(r"\r\n?|\n", raw)]
    rows, problems = [], []
    for offset, values in records:
        if not isinstance(values, str):
            parts = values[-1].split(columns.separator) if columns.separator else values[-1:]
            labels = tuple(filter(None, (" ".join(part.split()) for part in parts)))
            text = join_texts(values[:-1])
            if text and (labels or columns.separator):
                rows.append(Row(text, labels))
                continue
            values = "it has no label" if text else "it has no text"
        problems.append((bisect_right(line_ends, offset) + 1, values))
    return rows, problems


def join_texts(texts: Sequence[str]) -> str:
    """A row's text columns as the one text that a classifier reads."""
    # JSON can spell half a surrogate pair, which spaCy cannot store.
    return " ".join(" ".join(texts).encode(errors="replace").decode().split())


def expected_delimiter(raw: str, name: str) -> str | None:
    """What most likely separates the file's cells, or None if it is JSON."""
    format = detect_format(raw, name)
    if format == "json":
        return None
    return "\t" if format == "tsv" or (format != "csv" and "\t" in raw[:4096]) else ","


def find_table(raw: str, names: list[str], delimiter: str, flags: str) -> Table:
    """The table with these columns, with a header or without. `flags` are those that name them."""
    try:
        return parse_table(raw, names, delimiter=delimiter)
    except InputError as error:
        if (headless := _without_header(raw, names, delimiter)) is None:
            hint = f"Name the columns with {flags}, or number them if there is no header"
            raise InputError(f"{error}. {hint}") from None
        return headless


def find_records(raw: str, names: Sequence[str], flags: str) -> list[JsonObject]:
    """The file's JSON records, among which each of these fields must occur."""
    records = parse_records(raw)
    for name in names:
        if not any(name in record for record in records):
            raise InputError(f'no record has the field "{name}": name it with {flags}')
    return records


def _table_records(raw: str, names: list[str], delimiter: str) -> Iterator[_Record]:
    table = find_table(raw, names, delimiter, "--text and --label")
    for row in table.rows:
        values = [row[column].value if column < len(row) else "" for column in table.columns]
        yield row[0].start, surplus(table, row) or values


def _without_header(raw: str, names: list[str], delimiter: str) -> Table | None:
    first_line = raw.lstrip().partition("\n")[0]
    delimiter = next((found for found in (delimiter, *";\t,") if found in first_line), delimiter)
    rows = list(split_rows(raw, delimiter))
    if rows and all(name.isdecimal() and int(name) for name in names):
        return Table(delimiter, [int(name) - 1 for name in names], len(rows[0]), rows)
    if names not in (["text"], ["text", "label"]) or not rows or len(rows[0]) != 2:
        return None
    # Of two columns, the label is the one with few values. If the first row's recurs, it is data.
    for label in (0, 1):
        values = [row[label].value.strip().lower() for row in rows if len(row) == 2]
        if values.count(values[0]) > 1 and len(set(values)) <= len(values) / 2:
            return Table(delimiter, [1 - label, label][: len(names)], 2, rows)
    return None


def _json_records(raw: str, names: list[str], separator: str) -> Iterator[_Record]:
    for record in find_records(raw, names, "--text or --label"):
        yield record.start, _json_values(record, names, separator)


def _json_values(record: JsonObject, names: list[str], separator: str) -> list[str] | str:
    values = []
    for name in names:
        value = record.get(name)
        items = value if isinstance(value, list) else [] if value is None else [value]
        if any(isinstance(item, dict | list) for item in items):
            return f'"{name}" is not a string or a number'
        if len(items) > 1 and not separator:
            return f'"{name}" lists several values: give --label-separator for several labels'
        texts = (f"{item:.15g}" if isinstance(item, float) else str(item) for item in items)
        values.append(separator.join(texts))
    return values
