"""Restore one file, from a path or a string, to a path or a string."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..formats.decoding import TextReader
from ..inference.restorer import Restorer
from ..util.atomic import atomic_path
from .job import FileJob, Progress
from .options import FileOptions


def restore_string(restorer: Restorer, content: str, **options: Any) -> str:
    """Restore a file's content. The options are those of `restore_file`."""
    reader = TextReader(io.BytesIO(content.encode()), "utf-8")
    return "".join(FileJob(restorer, reader, "", FileOptions(**options)))


def restore_file(
    restorer: Restorer,
    path: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    **options: Any,
) -> str | None:
    """Restore a file and return the text, or write it to `output` atomically.

    The options are `format`, `to`, `field`, `encoding`, `lines`, `sentences`, `pauses`,
    `line_chars` and `cue_seconds`.
    """
    if output is not None:
        write_output(Path(output), file_output(restorer, Path(path), FileOptions(**options)))
        return None
    with _open_job(restorer, Path(path), FileOptions(**options), None) as job:
        return "".join(job)


def file_output(
    restorer: Restorer,
    path: Path,
    options: FileOptions,
    on_words: Progress | None = None,
    *,
    for_stdout: bool = False,
) -> Iterator[bytes]:
    with _open_job(restorer, path, options, on_words) as job:
        yield from job.encoded(for_stdout=for_stdout)


def write_output(path: Path, pieces: Iterable[bytes]) -> None:
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe cannot be replaced.
            with path.open("wb") as stream:
                stream.writelines(pieces)
            return
        with atomic_path(path) as draft, draft.open("wb") as stream:
            stream.writelines(pieces)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror})") from error


@contextmanager
def _open_job(
    restorer: Restorer, path: Path, options: FileOptions, on_words: Progress | None
) -> Iterator[FileJob]:
    try:
        with path.open("rb") as stream:
            reader = TextReader(stream, options.encoding)
            yield FileJob(restorer, reader, str(path), options, on_words)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from error
