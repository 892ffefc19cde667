"""Decide which files to read, and where each one's output goes."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

from ..errors import ConfigError, InputError
from ..formats.registry import extensions
from ..formats.writers.convert import TARGETS

# Of the passed-over files that share an extension, no more than this many are named.
_MAX_NAMED = 20


class Task(NamedTuple):
    source: Path
    # None is standard output.
    output: Path | None


@dataclass
class Plan:
    tasks: list[Task] = field(default_factory=list)
    # The folder that the outputs go into, if they go into one.
    folder: Path | None = None
    # What the input folders hold that is of no known kind.
    passed_over: list[Path] = field(default_factory=list)
    # A message for each subfolder that could not be listed.
    failures: list[str] = field(default_factory=list)

    def describe_passed_over(self) -> Iterator[str]:
        by_extension = defaultdict(list)
        for path in self.passed_over:
            by_extension[path.suffix.lower()].append(str(path))
        for names in by_extension.values():
            more = f" and {len(names) - _MAX_NAMED:,} more" if len(names) > _MAX_NAMED else ""
            yield f"passed over, as of no known kind: {', '.join(names[:_MAX_NAMED])}{more}"


def names_folder(output: str | os.PathLike[str]) -> bool:
    """A final slash means a folder, also one that is not there yet."""
    return os.fspath(output).endswith(("/", os.sep)) or Path(output).is_dir()


def output_name(name: Path, target: str | None) -> Path:
    return name.with_suffix(TARGETS[target]) if target else name


def make_plan(
    paths: Sequence[Path],
    output: str | Path | None,
    target: str | None = None,
    *,
    in_place: bool = False,
    suffixes: Sequence[str] | None = None,
) -> Plan:
    if in_place and (output or target):
        raise ConfigError("--in-place keeps each file's name and format: drop -o and --to")
    plan, file = Plan(), Path(output) if output else None
    if output and (names_folder(output) or len(paths) > 1 or paths[0].is_dir()):
        plan.folder, file = file, None
        if file_identity(Path(output)):
            raise ConfigError(f"{Path(output)} is a file, where a folder is needed for the output")
    tasks: dict[Path, Task] = {}
    for path in paths:
        for source, name in _find(path, plan, suffixes or extensions()):
            place = plan.folder / output_name(name, target) if plan.folder else file
            tasks.setdefault(source.resolve(), Task(source, source if in_place else place))
    plan.tasks = list(tasks.values())
    if not in_place:
        _refuse_overwrites(plan)
    return plan


def file_identity(file: Path | int) -> tuple[int, int] | None:
    """What two names of one regular file share, or its name and its descriptor."""
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if S_ISREG(status.st_mode) and status.st_ino else None


def _refuse_overwrites(plan: Plan) -> None:
    inputs = {file_identity(task.source) or task.source.resolve() for task in plan.tasks}
    writers: dict[Path, Path] = {}
    for source, place in plan.tasks:
        if place is None:
            continue
        if (file_identity(place) or place.resolve()) in inputs:
            raise ConfigError(f"{place} is an input: give --in-place to overwrite inputs")
        if (other := writers.setdefault(place.resolve(), source)) != source:
            raise ConfigError(f"{other} and {source} would both be written to {place}")


def _find(path: Path, plan: Plan, suffixes: Sequence[str]) -> Iterator[tuple[Path, Path]]:
    """Each file with the name of its output. A folder gives its files of known extensions."""
    if not path.is_dir():
        yield path, Path(path.name)
        return
    files: list[Path] = []
    n_failures = len(plan.failures)

    def note_failure(error: OSError) -> None:
        plan.failures.append(f"{error.filename}: cannot be read ({error.strerror})")

    # An output folder inside the input folder holds no inputs.
    skipped = plan.folder and plan.folder.resolve()
    for parent, folders, names in os.walk(path, onerror=note_failure):
        folders[:] = [n for n in folders if n[0] != "." and Path(parent, n).resolve() != skipped]
        plan.passed_over += filter(os.path.islink, (Path(parent, name) for name in folders))
        for file in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            # A file that cannot be looked at becomes a task, whose error then names it.
            is_special = os.path.exists(file) and not os.path.isfile(file)  # noqa: PTH110, PTH113
            is_known = (file.suffix or file.name).lower() in suffixes and not is_special
            (files if is_known else plan.passed_over).append(file)
    if not files and len(plan.failures) == n_failures:
        passed = "".join(f"; {line}" for line in plan.describe_passed_over())
        raise InputError(f"{path}: no file in this folder ends in {', '.join(suffixes)}{passed}")
    yield from ((file, file.relative_to(path)) for file in sorted(files))
