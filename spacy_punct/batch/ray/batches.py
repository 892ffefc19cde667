"""The batch classes for Ray Data's `map_batches`. Each worker loads the model once."""

import os
from collections.abc import Mapping, Sequence
from itertools import chain, count
from typing import Any

import numpy as np

from ...errors import ConfigError, InputError
from ...formats.detect import parse
from ...inference.defaults import AUTO
from ...inference.restorer import Restorer

ERROR_COLUMN = "punct_error"
LINE_COLUMN = "line"


class RestoreBatch:
    """Restores one column of a batch in Ray's "numpy", "pandas" or "pyarrow" format.

    A value that is not text passes through, and `error_column` says why. If the batch has a column
    of that name, it is kept, and the new one's name ends in `_2`. The other options are those of
    `Restorer`.
    """

    def __init__(
        self,
        column: str = "text",
        *,
        model: str | os.PathLike[str] | Restorer = AUTO,
        output_column: str | None = None,
        error_column: str | None = ERROR_COLUMN,
        **options: Any,
    ) -> None:
        if isinstance(model, Restorer) and options:
            raise ConfigError(f"{', '.join(options)} would have no effect: give it to the Restorer")
        self._restorer = model if isinstance(model, Restorer) else Restorer(model, **options)
        self._column, self._error_column = column, error_column
        self._output_column = output_column or column

    def __call__(self, batch: Any) -> Any:
        """The batch with its column restored."""
        import pyarrow

        is_table = isinstance(batch, pyarrow.Table)
        names = batch.column_names if is_table else list(batch)
        if self._column not in names:
            raise ConfigError(f"no column '{self._column}': the columns are {', '.join(names)}")
        source = batch[self._column]
        values, errors = self._restore(source.to_pylist() if is_table else list(source))
        added = {self._output_column: values}
        if self._error_column:
            added[_free_name(self._error_column, {*names, *added})] = errors
        if is_table:
            for name, column in added.items():
                kind = source.type if column is values else pyarrow.string()
                batch = with_column(batch, name, pyarrow.array(column, kind))
            return batch
        arrays = {name: np.fromiter(column, dtype=object) for name, column in added.items()}
        return {**batch, **arrays} if isinstance(batch, Mapping) else batch.assign(**arrays)

    def _restore(self, values: Sequence[Any]) -> tuple[list[Any], list[str]]:
        restored, errors, texts = list(values), [""] * len(values), {}
        for row, value in enumerate(values):
            try:
                texts[row] = _as_text(value)
            except InputError as error:
                errors[row] = str(error)
        for row, result in zip(texts, self._restorer.pipe(texts.values()), strict=True):
            restored[row] = result.text.encode() if isinstance(values[row], bytes) else result.text
        return restored, errors


class RestoreLines:
    """Restores a field in raw lines of JSON, so that all else stays byte for byte."""

    def __init__(self, field: str, restorer: Restorer) -> None:
        self._restorer, self._field = restorer, field

    def __call__(self, batch: Any) -> Any:
        import pyarrow

        lines = batch[LINE_COLUMN].to_pylist()
        errors, parsed = [""] * len(lines), {}
        for row, line in enumerate(lines):
            try:
                parsed[row] = parse(_as_text(line), "jsonl", self._field)
                if line.strip() and not parsed[row].tracks:
                    raise InputError(f'the field "{self._field}" is null')
            except InputError as error:
                errors[row] = str(error).removeprefix("line 1: ").partition(": name one of")[0]
        results = self._restorer.pipe(s.text for record in parsed.values() for s in record.tracks)
        for row, record in parsed.items():
            lines[row] = record.rewrite([next(results) for _ in record.tracks]).encode()
        batch = with_column(batch, LINE_COLUMN, pyarrow.array(lines, pyarrow.large_binary()))
        return with_column(batch, ERROR_COLUMN, pyarrow.array(errors, pyarrow.string()))


def with_column(table: Any, name: str, column: Any) -> Any:
    if name in table.column_names:
        place = table.column_names.index(name)
        # The old field has the column's metadata, and says whether it may be null.
        field = table.field(place) if table.field(place).type == column.type else name
        return table.set_column(place, field, column)
    return table.append_column(name, column)


def _free_name(name: str, taken: set[str]) -> str:
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(candidate for candidate in names if candidate not in taken)


def _as_text(value: object) -> str:
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeError:
            raise InputError("not valid UTF-8") from None
    if not isinstance(value, str):
        raise InputError("no text" if value is None else f"{type(value).__name__}, not text")
    return value
