"""What the commands for classification data share: their options, input and output."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from io import BufferedIOBase
from pathlib import Path
from typing import Annotated, NamedTuple, cast

from typer import Option

from ..errors import ConfigError, InputError

Text = Annotated[
    list[str] | None, Option(help="A text column. Repeat it, or use commas, for several.")
]
Encoding = Annotated[str | None, Option(help="The input's encoding, if it is not recognised.")]
Output = Annotated[
    str | None, Option("--output", "-o", metavar="PATH", help="The file to write, or a folder.")
]

_KINDS = {".csv": "CSV", ".tsv": "TSV", ".xlsx": "Excel"}
_KINDS |= dict.fromkeys((".json", ".jsonl", ".ndjson"), "JSON")


class Source(NamedTuple):
    text: str
    name: str
    # Whether a copy in UTF-8 needs a byte order mark, for a spreadsheet to read it as it read this.
    needs_bom: bool


def text_columns(options: list[str] | None) -> list[str]:
    return [name.strip() for names in options or ["text"] for name in names.split(",")]


@contextmanager
def opened(path: Path | None, encoding: str | None) -> Iterator[Source]:
    """A file, or standard input. An error in its content names it."""
    from ..formats.decoding import FORCE_TEXT, TextReader

    where = path or "standard input"
    try:
        with path.open("rb") if path else nullcontext(sys.stdin.buffer) as stream:
            reader = TextReader(cast(BufferedIOBase, stream), encoding)
            text = reader.read()
        for warning in reader.warnings:
            print(f"{where}: {warning}", file=sys.stderr)
        yield Source(
            text, path.name if path else "", bool(reader.bom) or reader.encoding != "utf-8"
        )
    except InputError as error:
        # That hint names a flag of `restore`.
        raise InputError(f"{where}: {error}".removesuffix(f". {FORCE_TEXT}")) from None


def output_path(output: str, source: Path | None) -> Path:
    """The file to write. In a folder it takes the name of its source."""
    path = Path(output)
    if path.is_dir() or str(output).endswith(("/", os.sep)):
        if source is None or source.is_dir():
            raise ConfigError(f"{output} is a folder: give the name of the file to write")
        return path / source.name
    old, new = (_KINDS.get(each.suffix.lower()) if each else None for each in (source, path))
    if old and new and old != new:
        raise ConfigError(f"{output}: the output has the input's format, {old}, and not {new}")
    return path


@contextmanager
def claimed(path: Path, inputs: Iterable[Path]) -> Iterator[None]:
    """Refuse a file that is an input or that we did not write, and afterwards note it as ours."""
    from ..util.owned import claim, record

    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise ConfigError(f"{path} is the input: choose another output")
    real = path.resolve()
    # Nothing is lost with an empty file, a device or a pipe.
    if path.is_file() and path.stat().st_size:
        claim(real.parent, [real.name])
    yield
    if real.is_file():
        record(real.parent, [real.name])


def write_text(path: Path | None, pieces: Iterable[str], *, bom: bool = False) -> None:
    """Write UTF-8 to a file, or to standard output."""
    from ..batch.single import write_output

    data = (piece.encode(errors="backslashreplace") for piece in pieces)
    if path is None:
        sys.stdout.buffer.writelines(data)
    else:
        write_output(path, ["\ufeff".encode() * bom, *data])
