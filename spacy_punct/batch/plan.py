"""Decide which files to read, and where each one's output goes."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import ConfigError, InputError
from ..formats.detect import EXTENSIONS
from ..formats.writers.convert import TARGETS


class Task(NamedTuple):
    source: Path
    # None is standard output.
    output: Path | None


def is_folder_output(paths: Sequence[Path], output: Path | None) -> bool:
    return output is not None and (output.is_dir() or len(paths) > 1 or paths[0].is_dir())


def plan_tasks(
    paths: Sequence[Path],
    output: Path | None,
    target: str | None = None,
    *,
    in_place: bool = False,
    suffixes: Sequence[str] = tuple(EXTENSIONS),
) -> list[Task]:
    if in_place and (output or target):
        raise ConfigError("--in-place keeps each file's name and format: drop -o and --to")
    to_folder = is_folder_output(paths, output)
    if to_folder and output is not None and output.is_file():
        raise ConfigError(f"{output} is a file, and several inputs need a folder")
    tasks: dict[Path, Task] = {}
    for source, name in (found for path in paths for found in _find(path, output, suffixes)):
        if in_place or not to_folder or output is None:
            task = Task(source, source if in_place else output)
        else:
            task = Task(source, output / (name.with_suffix(TARGETS[target]) if target else name))
        tasks.setdefault(source.resolve(), task)
    writers: dict[Path, Path] = {}
    for source, place in tasks.values():
        if place is None or in_place:
            continue
        if place.resolve() in tasks:
            raise ConfigError(f"{place} is an input: give --in-place to overwrite inputs")
        if (other := writers.setdefault(place.resolve(), source)) != source:
            raise ConfigError(f"{other} and {source} would both be written to {place}")
    return list(tasks.values())


def _find(path: Path, output: Path | None, suffixes: Sequence[str]) -> Iterator[tuple[Path, Path]]:
    """Each file with the name of its output. A folder gives its files of known extensions."""
    if not path.is_dir():
        yield path, Path(path.name)
        return
    # An output folder inside the input folder holds no inputs.
    skipped = output.resolve() if output and output.resolve() != path.resolve() else None
    if skipped is not None and path.resolve().is_relative_to(skipped):
        skipped = None
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in suffixes
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and not (skipped and file.resolve().is_relative_to(skipped))
    ]
    if not files:
        raise InputError(f"{path}: no file in this folder ends in {', '.join(suffixes)}")
    yield from ((file, file.relative_to(path)) for file in files)
