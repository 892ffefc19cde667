"""Restore a column of files with Ray Data, and write each file again with its rows in order."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...inference.restorer import Restorer
from ...util.atomic import atomic_path
from ..plan import Task
from .batches import LINE_COLUMN, RestoreBatch, RestoreLines

PARQUET_SUFFIXES, JSONL_SUFFIXES = (".parquet", ".pq"), (".jsonl", ".ndjson", ".json")
_FILE = "file"
_BLOCK_BYTES = 50_000
_CHECKED_BYTES = 1_000_000


def restore_archive(
    tasks: Sequence[Task],
    column: str,
    *,
    n_workers: int,
    gpus_per_worker: float = 0,
    batch_size: int = 256,
    on_bad_row: Callable[[str], object] = print,
    **options: Any,
) -> Iterator[Task]:
    """Yield each file once it is written. The options are `Restorer`'s. Ray must be running.

    Workers read the inputs. Their output returns to this process, which alone writes, so a batch
    that Ray runs again after a worker's death is still written once.
    """
    import ray.data

    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    # A block is the unit of work, and the default size would give a whole file to one worker.
    context.target_max_block_size = context.target_min_block_size = _BLOCK_BYTES
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    files = [{_FILE: n, "path": str(task.source.resolve())} for n, task in enumerate(tasks)]
    dataset: Any = ray.data.from_items(files, override_num_blocks=len(files))
    # Batches cross Ray as bytes, so files need not share a schema. Reading claims no CPU, as the
    # workers may hold them all.
    dataset = dataset.flat_map(_read, fn_args=(batch_size,), num_cpus=0).map(
        _Worker,
        fn_constructor_args=(column, options),
        compute=ray.data.ActorPoolStrategy(size=n_workers),
        num_cpus=1,
        num_gpus=gpus_per_worker,
    )
    for number, parts in groupby(dataset.iter_rows(), lambda part: part[_FILE]):
        _write(tasks[number], (_unpack(part["table"]) for part in parts), on_bad_row)
        yield tasks[number]


def check_input(path: Path, column: str) -> None:
    """Refuse, before Ray starts, a file that no worker could read."""
    if not _is_parquet(path):
        with path.open("rb") as file:
            start = file.read(_CHECKED_BYTES)
        if b"\0" in start:
            raise InputError(f"{path}: not JSON Lines in UTF-8")
        records = list(_records(start.splitlines()))
        if start.strip() and not records and (b"\n" in start or len(start) < _CHECKED_BYTES):
            raise InputError(f"{path}: not JSON Lines, as no line is a JSON object")
        if records and not any(column in record for record in records):
            names = ", ".join(list(records[0])[:20])
            raise InputError(f"{path}: no field '{column}': name one of {names}")
        return
    import pyarrow.parquet

    try:
        schema = pyarrow.parquet.read_schema(path)
    except pyarrow.ArrowException as error:
        raise InputError(f"{path}: not a Parquet file, or a damaged one") from error
    if column not in schema.names:
        raise InputError(f"{path}: no column '{column}': name one of {', '.join(schema.names)}")


def _records(lines: Sequence[bytes]) -> Iterator[dict[str, Any]]:
    for line in lines:
        with suppress(ValueError, RecursionError):
            if isinstance(record := json.loads(line, strict=False), dict):
                yield record


def _is_parquet(path: Path) -> bool:
    return path.suffix.lower() in PARQUET_SUFFIXES


def _read(file: dict[str, Any], batch_size: int) -> Iterator[dict[str, Any]]:
    """A file's batches, of which even an empty file has one."""
    import pyarrow.parquet

    def item(table: Any) -> dict[str, Any]:
        return file | {"table": _pack(table)}

    if _is_parquet(Path(file["path"])):
        with pyarrow.parquet.ParquetFile(file["path"]) as source:
            yield item(source.schema_arrow.empty_table())
            for batch in source.iter_batches(batch_size):
                yield item(pyarrow.Table.from_batches([batch]))
        return
    with Path(file["path"]).open("rb") as source:
        while True:
            lines = list(islice(source, batch_size))
            yield item(pyarrow.table({LINE_COLUMN: pyarrow.array(lines, pyarrow.large_binary())}))
            if len(lines) < batch_size:
                return


class _Worker:
    def __init__(self, column: str, options: dict[str, Any]) -> None:
        restorer = Restorer(**options)
        self._parquet = RestoreBatch(column, model=restorer)
        self._lines = RestoreLines(column, restorer)

    def __call__(self, part: dict[str, Any]) -> dict[str, Any]:
        restore = self._parquet if _is_parquet(Path(part["path"])) else self._lines
        return part | {"table": _pack(restore(_unpack(part["table"])))}


def _write(task: Task, tables: Iterator[Any], on_bad_row: Callable[[str], object]) -> None:
    import pyarrow.parquet

    assert task.output is not None
    is_parquet, n_rows, writer = _is_parquet(task.source), 0, None
    with atomic_path(task.output) as draft, draft.open("wb") as file, ExitStack() as stack:
        for table in tables:
            # The errors are the last column, whatever the file's own columns are called.
            last = table.num_columns - 1
            for row, error in enumerate(table.column(last).to_pylist(), n_rows + 1):
                if error:
                    on_bad_row(f"{task.source}: {'row' if is_parquet else 'line'} {row}: {error}")
            n_rows += len(table)
            if not is_parquet:
                file.writelines(table[LINE_COLUMN].to_pylist())
                continue
            table = table.remove_column(last)
            writer = writer or stack.enter_context(
                pyarrow.parquet.ParquetWriter(file, table.schema)
            )
            writer.write_table(table)


def _pack(table: Any) -> bytes:
    import pyarrow

    sink = pyarrow.BufferOutputStream()
    with pyarrow.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue().to_pybytes())


def _unpack(data: bytes) -> Any:
    import pyarrow

    return pyarrow.ipc.open_stream(data).read_all()
