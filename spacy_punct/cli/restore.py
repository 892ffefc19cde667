"""`spacy-punct restore`"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Exit, Option

from ..errors import ConfigError, InputError
from . import common
from .progress import ProgressBar

if TYPE_CHECKING:
    from ..batch.options import FileOptions
    from ..batch.plan import Task
    from ..formats.decoding import TextReader
    from ..inference.restorer import Restorer


@common.with_restorer_options
def restore(
    files: Annotated[
        list[Path] | None, Argument(help="Files or folders. Standard input if there are none.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A file, or a folder for several inputs.")
    ] = None,
    model: common.Model = "fast",
    lines: Annotated[bool, Option("--lines", help="Each line is a text of its own.")] = False,
    sentences: Annotated[
        bool, Option("--sentences", help="Print a sentence a line, and a blank line between texts.")
    ] = False,
    format: Annotated[
        str | None,
        Option("--from", help="text, srt, vtt, ctm, vosk, whisper, aws, jsonl, csv, tsv."),
    ] = None,
    to: Annotated[str | None, Option(help="Convert to text, srt, vtt, json or html.")] = None,
    field: Annotated[str | None, Option(help="The column or JSON field. Default: text.")] = None,
    encoding: Annotated[
        str | None, Option(help="The input's encoding, if it is not found.")
    ] = None,
    in_place: Annotated[bool, Option("--in-place", help="Overwrite the inputs.")] = False,
    force: Annotated[bool, Option("--force", help="Redo a folder's finished files.")] = False,
    line_length: Annotated[int, Option(help="Characters in a line of a new cue.")] = 42,
    cue_seconds: Annotated[float, Option(help="The longest duration of a new cue.")] = 7.0,
    pauses: Annotated[bool, Option(help="Let a pause count toward a sentence end.")] = True,
    stream: Annotated[
        bool, Option("--stream", help="Restore standard input as it arrives, plain or Vosk.")
    ] = False,
    lookahead: Annotated[int, Option(help="With --stream: words to wait for.")] = 8,
    device: common.Device = "auto",
    quiet: Annotated[bool, Option("--quiet", "-q", help="Show no progress.")] = False,
    *,
    control: dict[str, Any],
) -> None:
    """Restore punctuation, sentences and case in text, subtitles or a recogniser's output."""
    from ..batch.job import FileJob
    from ..batch.live import restore_live
    from ..batch.options import FileOptions
    from ..batch.plan import is_folder_output, plan_tasks
    from ..batch.single import write_output
    from ..inference.restorer import Restorer

    paths = [] if files in (None, [Path("-")]) else list(files or ())
    output = None if output == Path("-") else output
    options = FileOptions(
        format, to, field, encoding, lines, sentences, pauses, line_length, cue_seconds
    )
    if stream and (paths or output or options.target or lines or field):
        raise ConfigError("--stream writes standard input to standard output, as running text")
    if in_place and not paths:
        raise ConfigError("--in-place needs a file")
    tasks = plan_tasks(paths, output, options.target, in_place=in_place) if paths else []
    restorer = Restorer(model, device=device, **control)
    if paths:
        folder = output if is_folder_output(paths, output) else None
        _restore_files(restorer, tasks, options, folder, force=force, quiet=quiet)
        return
    with _standard_input(encoding) as reader, ProgressBar(hidden=quiet or stream) as bar:
        if stream:
            _print(
                text.encode() for text in restore_live(restorer.stream(lookahead), reader, format)
            )
            return
        job = FileJob(restorer, reader, "", options, bar.add_words)
        if output is None:
            _print(job.encoded(for_stdout=True))
        else:
            write_output(output, job.encoded())


def _restore_files(
    restorer: "Restorer",
    tasks: list["Task"],
    options: "FileOptions",
    folder: Path | None,
    *,
    force: bool,
    quiet: bool,
) -> None:
    from ..batch.folder import run_tasks
    from ..batch.journal import Journal

    journal = Journal(folder, restorer.fingerprint() + repr(options)) if folder else None
    todo = [task for task in tasks if force or journal is None or not journal.has(task)]
    n_failed = 0
    with ProgressBar(n_files=len(todo), hidden=quiet) as bar:
        for task, error in run_tasks(restorer, todo, options, bar.add_words):
            bar.add_file()
            if error is not None:
                bar.report(f"spacy-punct: {error}")
                n_failed += 1
            elif journal is not None:
                journal.add(task)
    sys.stdout.flush()
    if len(tasks) > 1 and (n_failed or (folder and not quiet)) or len(todo) < len(tasks):
        counts = f"{len(todo) - n_failed} restored, {len(tasks) - len(todo)} already done"
        print(f"{counts}, {n_failed} failed", file=sys.stderr)
    if n_failed:
        raise Exit(1)


@contextmanager
def _standard_input(encoding: str | None) -> Iterator["TextReader"]:
    from ..formats.decoding import TextReader

    try:
        yield TextReader(cast(BufferedIOBase, sys.stdin.buffer), encoding)
    except InputError as error:
        is_about_output = isinstance(error.__cause__, OSError)
        raise error if is_about_output else InputError(f"standard input: {error}") from None


def _print(pieces: Iterable[bytes]) -> None:
    for piece in pieces:
        sys.stdout.buffer.write(piece)
        sys.stdout.buffer.flush()
