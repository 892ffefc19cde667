"""`spacy-punct restore`"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Exit, Option

from ..errors import ConfigError, InputError
from ..inference.defaults import AUTO
from . import common
from .progress import ProgressBar

if TYPE_CHECKING:
    from ..batch.options import FileOptions
    from ..batch.plan import Plan
    from ..formats.decoding import TextReader
    from ..inference.restorer import Restorer


@common.with_restorer_options
def restore(
    files: Annotated[
        list[Path] | None, Argument(help="Files or folders. Standard input if there are none.")
    ] = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="PATH", help="A file, or a folder, which may end in /."),
    ] = None,
    model: common.Model = AUTO,
    lines: Annotated[bool, Option("--lines", help="Each line is a text of its own.")] = False,
    sentences: Annotated[
        bool, Option("--sentences", help="Print a sentence a line, and a blank line between texts.")
    ] = False,
    format: Annotated[
        str | None,
        Option("--from", help="The format, if it is not found. See `spacy-punct formats`."),
    ] = None,
    to: Annotated[str | None, Option(help="Convert to text, srt, vtt, json or html.")] = None,
    field: Annotated[
        str | None, Option(help="The column, JSON field or TextGrid tier. Default: text.")
    ] = None,
    time_unit: Annotated[
        str | None, Option(help="s or ms, where a file leaves it in doubt.")
    ] = None,
    encoding: Annotated[
        str | None, Option(help="The input's encoding, if it is not found.")
    ] = None,
    in_place: Annotated[bool, Option("--in-place", help="Overwrite the inputs.")] = False,
    force: Annotated[bool, Option("--force", help="Redo a folder's finished files.")] = False,
    line_length: Annotated[int, Option(help="Characters in a line of a new cue.")] = 42,
    cue_seconds: Annotated[float, Option(help="The longest duration of a new cue.")] = 7.0,
    pauses: Annotated[
        bool | None, Option(help="Let a pause count toward a sentence end. Default: on.")
    ] = None,
    stream: Annotated[
        bool, Option("--stream", help="Restore standard input as it arrives, plain or Vosk.")
    ] = False,
    lookahead: Annotated[
        int | None, Option(help="With --stream: words to wait for. Default: 8.")
    ] = None,
    device: common.Device = "auto",
    quiet: Annotated[bool, Option("--quiet", "-q", help="Show no progress.")] = False,
    *,
    control: dict[str, Any],
) -> None:
    """Restore punctuation, sentences and case in text, subtitles or a recogniser's output."""
    from ..batch.options import FileOptions
    from ..batch.plan import make_plan
    from ..inference.restorer import Restorer
    from ..util.atomic import no_drafts_after_termination

    paths = [] if files in (None, [Path("-")]) else list(files or ())
    output = None if output == "-" else output
    options = FileOptions(
        format,
        to,
        field,
        encoding,
        lines,
        sentences,
        pauses is not False,
        line_length,
        cue_seconds,
        time_unit,
    )
    if stream and (paths or output or options.target or lines or field):
        raise ConfigError("--stream writes standard input to standard output, as running text")
    if stream and (pauses or time_unit):
        raise ConfigError("--stream reads no times, so --pauses and --time-unit have no effect")
    if lookahead is not None and not stream:
        raise ConfigError("--lookahead needs --stream")
    if in_place and not paths:
        raise ConfigError("--in-place needs a file")
    if force and not (paths and (output or in_place)):
        raise ConfigError("--force redoes finished files, so it needs files and -o")
    plan = make_plan(paths, output, options.target, in_place=in_place) if paths else None
    _refuse_own_input(plan, output)
    restorer = Restorer(model, device=device, **control)
    with no_drafts_after_termination():
        if plan is not None:
            is_shared = len(paths) > 1 or paths[0].is_dir()
            _restore_files(restorer, plan, options, is_shared=is_shared, force=force, quiet=quiet)
        elif stream:
            _restore_live(restorer, options, lookahead)
        else:
            _restore_standard_input(restorer, options, output, quiet=quiet)


def _refuse_own_input(plan: "Plan | None", output: str | None) -> None:
    """A shell's redirections can make an input the output too, which the plan does not see."""
    from ..batch.plan import file_identity, names_folder

    if plan is not None:
        inputs = {file_identity(task.source): task.source for task in plan.tasks if not task.output}
        if (printed := file_identity(1)) and printed in inputs:
            raise ConfigError(
                f"{inputs[printed]} is also the standard output: give -o or --in-place"
            )
    elif output and names_folder(output):
        raise ConfigError(f"{output} is a folder, and standard input has no name: give -o a file")
    elif (source := file_identity(0)) and source == file_identity(Path(output) if output else 1):
        raise ConfigError("the output is the standard input's own file: name it, with --in-place")


def _restore_files(
    restorer: "Restorer",
    plan: "Plan",
    options: "FileOptions",
    *,
    is_shared: bool,
    force: bool,
    quiet: bool,
) -> None:
    from ..batch.folder import run_tasks
    from ..batch.job import Listener
    from ..batch.journal import Journal

    folder, tasks = plan.folder, plan.tasks
    journal = Journal(folder, restorer.fingerprint() + repr(options)) if folder else None
    todo = [task for task in tasks if force or journal is None or not journal.has(task)]
    n_failed = 0
    with ProgressBar(n_files=len(todo), hidden=quiet) as bar:
        for problem in (*plan.describe_passed_over(), *plan.failures):
            bar.report(problem)
        listener = Listener(bar.add_words, bar.report)
        for task, error in run_tasks(restorer, todo, options, listener, is_shared=is_shared):
            bar.add_file()
            if error is not None:
                bar.report(str(error))
                n_failed += 1
            elif journal is not None:
                journal.add(task)
    sys.stdout.flush()
    if len(tasks) > 1 and (n_failed or (folder and not quiet)) or len(todo) < len(tasks):
        counts = f"{len(todo) - n_failed} restored, {len(tasks) - len(todo)} already done"
        print(f"{counts}, {n_failed + len(plan.failures)} failed", file=sys.stderr)
    if n_failed or plan.failures:
        raise Exit(1)


def _restore_standard_input(
    restorer: "Restorer", options: "FileOptions", output: str | None, *, quiet: bool
) -> None:
    from ..batch.job import FileJob, Listener
    from ..batch.single import write_output

    with _standard_input(restorer, options.encoding) as reader, ProgressBar(hidden=quiet) as bar:
        job = FileJob(restorer, reader, "", options, Listener(bar.add_words, bar.report))
        if output is None:
            _print(job.encoded(for_stdout=True))
        else:
            write_output(Path(output), job.encoded())


def _restore_live(restorer: "Restorer", options: "FileOptions", lookahead: int | None) -> None:
    from ..batch.live import restore_live

    stream = restorer.stream() if lookahead is None else restorer.stream(lookahead)
    with _standard_input(restorer, options.encoding) as reader:
        texts = restore_live(stream, reader, options.format)
        _print(text.encode(errors="backslashreplace") for text in texts)


@contextmanager
def _standard_input(restorer: "Restorer", encoding: str | None) -> Iterator["TextReader"]:
    from ..formats.decoding import TextReader

    stream, language = cast(BufferedIOBase, sys.stdin.buffer), restorer.engine.language
    try:
        yield TextReader(stream, encoding, code_pages=language.code_pages)
    except InputError as error:
        is_about_output = isinstance(error.__cause__, OSError)
        raise error if is_about_output else InputError(f"standard input: {error}") from None


def _print(pieces: Iterable[bytes]) -> None:
    for piece in pieces:
        sys.stdout.buffer.write(piece)
        sys.stdout.buffer.flush()
