"""`spacy-punct restore`, and `formats`, which lists what it reads."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Exit, Option

from ..errors import ConfigError, in_file
from ..formats.writers.cue_limits import CueLimits
from ..inference.defaults import AUTO
from ..lang import get_language
from . import common
from .progress import ProgressBar

if TYPE_CHECKING:
    from ..files.options import FileOptions
    from ..files.plan import Plan
    from ..formats.decoding import TextReader
    from ..inference.restorer import Restorer
    from ..util.owned import Outputs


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
    lines: common.Lines = False,
    sentences: common.Sentences = False,
    format: common.From = None,
    to: common.To = None,
    field: common.Field = None,
    time_unit: common.TimeUnit = None,
    encoding: common.Encoding = None,
    corrections: Annotated[
        Path | None, Option(help="Apply this file of corrections, which the editor saves.")
    ] = None,
    in_place: Annotated[bool, Option("--in-place", help="Overwrite the inputs.")] = False,
    force: common.Redo = False,
    line_length: common.LineLength = CueLimits.line_chars,
    cue_seconds: common.CueSeconds = CueLimits.cue_seconds,
    max_cps: common.MaxCps = CueLimits.max_cps,
    pauses: common.Pauses = True,
    stream: Annotated[
        bool, Option("--stream", help="Restore standard input as it arrives, plain or Vosk.")
    ] = False,
    lookahead: Annotated[
        int | None, Option(min=0, help="With --stream: words to wait for. Default: 8.")
    ] = None,
    device: common.Device = "auto",
    quiet: Annotated[bool, Option("--quiet", "-q", help="Show no progress.")] = False,
    *,
    control: dict[str, Any],
    control_files: list[Path],
) -> None:
    """Restore punctuation, sentences and case in text, subtitles or a recogniser's output."""
    from ..files.options import FileOptions
    from ..files.plan import make_plan, output_folder
    from ..files.single import options_for_name
    from ..formats.decoding import TextReader
    from ..inference.restorer import Restorer
    from ..util.atomic import no_drafts_after_termination
    from ..util.owned import Outputs

    paths = [] if files in (None, [Path("-")]) else list(files or ())
    output = None if output == "-" else output
    if stream and (paths or output or sentences or lines or field):
        raise ConfigError("--stream writes standard input to standard output, as one running text")
    if corrections and (stream or len(paths) > 1 or any(map(Path.is_dir, paths))):
        raise ConfigError("--corrections are for one whole file")
    if lookahead is not None and not stream:
        raise ConfigError("--lookahead needs --stream")
    if in_place and not paths:
        raise ConfigError("--in-place needs a file")
    if force and not (output or in_place):
        raise ConfigError("--force replaces files, so it needs -o or --in-place")
    folder = output_folder(paths, output)
    if folder and not paths:
        raise ConfigError(f"{output} is a folder, and standard input has no name: give -o a file")
    given: dict[str, Any] = {
        "format": format,
        "to": to,
        "field": field,
        "encoding": encoding,
        "lines": lines,
        "sentences": sentences,
        "pauses": pauses,
        "line_chars": line_length,
        "cue_seconds": cue_seconds,
        "max_cps": max_cps,
        "time_unit": time_unit,
        "corrections": corrections,
    }
    if stream:
        from ..files.live import check_live

        check_live(FileOptions(**given))
    control_files += filter(None, [corrections])
    file = Path(output) if output and not folder else None
    # To load a model may be to download it, so all else is checked first.
    load = partial(Restorer, model, device=device, **control)
    with no_drafts_after_termination():
        if paths:
            options = options_for_name(file, paths[0], given) if file else FileOptions(**given)
            plan = make_plan(
                paths,
                output,
                options.target,
                in_place=in_place,
                other_inputs=control_files,
                force=force,
            )
            if not output and not in_place:
                _refuse_redirected([*control_files, *(task.source for task in plan.tasks)], 1)
            is_shared = len(paths) > 1 or paths[0].is_dir()
            _restore_files(load, model, plan, options, is_shared=is_shared, quiet=quiet)
            return
        _refuse_redirected([*control_files, 0], file or 1)
        reader = TextReader(cast(BufferedIOBase, sys.stdin.buffer), encoding)
        outputs = Outputs(None, force=force)
        if file:
            outputs.check(file)
        options = options_for_name(file, reader, given) if file else FileOptions(**given)
        if stream:
            _restore_live(load, reader, options, lookahead)
            return
        restorer = load()
        with in_file("standard input"):
            _restore_standard_input(restorer, reader, options, outputs, file, quiet=quiet)


def _refuse_redirected(inputs: Iterable[Path | int], output: Path | int) -> None:
    """A shell's redirections can make an input the output too, which the plan does not see."""
    from ..util.owned import Outputs

    if Outputs(None, inputs).is_input(output):
        raise ConfigError(
            f"{output if isinstance(output, Path) else 'standard output'} is an input: choose "
            "another output, or name the file to restore and give --in-place"
        )


def _restore_files(
    load: Callable[[], "Restorer"],
    model: str,
    plan: "Plan",
    options: "FileOptions",
    *,
    is_shared: bool,
    quiet: bool,
) -> None:
    from ..files.folder import run_tasks
    from ..files.job import Listener
    from ..files.journal import Journal, adopt_v1, may_be_done
    from ..util.owned import KeptError

    outputs, tasks = plan.outputs, plan.tasks
    for problem in (*plan.describe_passed_over(), *plan.failures):
        print(f"spacy-punct: {problem}", file=sys.stderr)
    obstacles = plan.obstacles()
    journal, restorer = None, None
    if len(obstacles) < len(tasks) or may_be_done(outputs, obstacles):
        restorer = load()
    if restorer and outputs.folder:
        journal = Journal(outputs.folder, restorer.fingerprint() + repr(options))
        if adopt_v1(outputs, obstacles, model, restorer.options, options):
            obstacles = plan.obstacles()
    done = {task for task in tasks if journal and not outputs.force and journal.has(task)}
    todo = [task for task in tasks if task not in done and task not in obstacles]
    errors = {task: error for task, error in obstacles.items() if task not in done}
    languages: list[str] = []
    with ProgressBar(n_files=len(todo), hidden=quiet) as bar:
        for error in errors.values():
            bar.report(error)
        # To have edited a finished output is no failure, as nothing is left to do.
        n_edited = sum(bool(journal and journal.had(task)) for task in errors)
        if restorer:
            listener = Listener(bar.add_words, bar.report, languages.append)
            job = journal.job if journal else None
            for task, found in run_tasks(
                restorer, todo, options, listener, outputs, job=job, is_shared=is_shared
            ):
                bar.add_file()
                if found is not None:
                    bar.report(found)
                    errors[task] = found
    sys.stdout.flush()
    n_kept = sum(isinstance(error, KeptError) for error in errors.values())
    n_failed = len(errors) - n_kept + len(plan.failures)
    is_eventful = errors or n_failed or (outputs.folder and not quiet)
    if done or (len(tasks) + len(plan.failures) > 1 and is_eventful):
        counts = f"{len(tasks) - len(done) - len(errors)} restored, {len(done)} already done"
        print(f"{counts}, {n_failed} failed" + f", {n_kept} kept" * bool(n_kept), file=sys.stderr)
        if by_name := Counter(get_language(tag).name for tag in languages).most_common():
            print(", ".join(f"{count} {name}" for name, count in by_name), file=sys.stderr)
    if len(errors) > n_edited or plan.failures:
        raise Exit(1)


def _restore_standard_input(
    restorer: "Restorer",
    reader: "TextReader",
    options: "FileOptions",
    outputs: "Outputs",
    file: Path | None,
    *,
    quiet: bool,
) -> None:
    from ..files.job import FileJob, Listener

    with ProgressBar(hidden=quiet) as bar:
        job = FileJob(restorer, reader, "", options, Listener(bar.add_words, bar.report))
        if file is None:
            _print(job.encoded(for_stdout=True))
        else:
            outputs.write(file, job.encoded())


def _restore_live(
    load: Callable[[], "Restorer"],
    reader: "TextReader",
    options: "FileOptions",
    lookahead: int | None,
) -> None:
    from ..files.live import restore_live

    def write(text: str) -> None:
        _print([text.encode(errors="backslashreplace")])

    stream = load().stream() if lookahead is None else load().stream(lookahead)
    with in_file("standard input"):
        restore_live(stream, reader, options, write)


def _print(pieces: Iterable[bytes]) -> None:
    for piece in pieces:
        sys.stdout.buffer.write(piece)
        sys.stdout.buffer.flush()


def formats() -> None:
    """List the formats that `restore` reads, by their names for --from."""
    from ..formats import registry
    from ..formats.json_layout import JsonLayout

    rows = [("NAME", "EXTENSIONS", "WHAT IT IS")]
    for name, format in sorted(registry.formats().items()):
        usual = ".json" if isinstance(format, JsonLayout) else ".txt"
        rows.append((name, " ".join(format.extensions) or usual, format.description))
    rows.append((registry.ANY_JSON, ".json", "Whichever of the JSON layouts a file has"))
    widths = [max(len(row[column]) for row in rows) for column in (0, 1)]
    for name, extensions, description in rows:
        print(f"{name:{widths[0]}}  {extensions:{widths[1]}}  {description}")
