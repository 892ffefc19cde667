"""Restore one file, from a path or a string, to a path or a string."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import ConfigError, InputError
from ..formats.decoding import TextReader
from ..inference.restorer import Restorer
from ..util.atomic import atomic_path
from .job import FileJob, Listener
from .options import FileOptions
from .plan import names_folder, output_name


def restore_string(restorer: Restorer, content: str, **options: Any) -> str:
    """Restore a file's content. The options are those of `restore_file`, without `encoding`."""
    if options.get("encoding") is not None:
        raise ConfigError("a string has no encoding: give the option to restore_file")
    data = io.BytesIO(content.encode(errors="surrogatepass"))
    return "".join(
        FileJob(restorer, TextReader(data, "utf-8", "surrogatepass"), "", FileOptions(**options))
    )


def restore_file(
    restorer: Restorer,
    path: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    **options: Any,
) -> str | None:
    """Restore a file and return the text, or write it atomically to the file or folder `output`.

    The options are `format`, `to`, `field`, `encoding`, `lines`, `sentences`, `pauses`,
    `line_chars`, `cue_seconds` and `time_unit`. What is wrong with a file that can still be
    restored is reported as a `UserWarning`.
    """
    source, chosen = Path(path), FileOptions(**options)
    if output is None:
        with _open_job(restorer, source, chosen) as job:
            return "".join(job)
    place = Path(output)
    if names_folder(output):
        place /= output_name(Path(source.name), chosen.target)
        if place.resolve() == source.resolve():
            raise ConfigError(f"{place} is the input: to overwrite it, give its own path")
    write_output(place, file_output(restorer, source, chosen))
    return None


def file_output(
    restorer: Restorer,
    path: Path,
    options: FileOptions,
    listener: Listener | None = None,
    *,
    for_stdout: bool = False,
    is_shared: bool = False,
) -> Iterator[bytes]:
    with _open_job(restorer, path, options, listener, is_shared) as job:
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
    restorer: Restorer,
    path: Path,
    options: FileOptions,
    listener: Listener | None = None,
    is_shared: bool = False,
) -> Iterator[FileJob]:
    """An error inside it names the file."""
    try:
        with path.open("rb") as stream:
            code_pages = restorer.engine.language.code_pages
            reader = TextReader(stream, options.encoding, code_pages=code_pages)
            yield FileJob(restorer, reader, str(path), options, listener, is_shared=is_shared)
    except (InputError, ConfigError) as error:
        raise type(error)(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from error
