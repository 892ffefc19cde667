"""Keep a record of what we wrote into a folder, so that nothing else is ever replaced."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import ConfigError
from .atomic import write_bytes

# A line for each file that we wrote, as a path below the folder.
RECORD = ".spacy-punct-files"


def claim(folder: Path, names: Iterable[str]) -> None:
    """Refuse to go on if one of these names in the folder is, or holds, a file that is not ours."""
    if folder.exists() and not folder.is_dir():
        raise ConfigError(f"{folder} is a file, not a folder: choose another path")
    if foreign := sorted(_files(folder, names) - _recorded(folder)):
        raise ConfigError(
            f"{folder / foreign[0]} would be replaced, and there is no record that spacy-punct "
            "wrote it: move or delete it, or choose another folder"
        )


def record(folder: Path, names: Iterable[str]) -> None:
    """Note that all the files at and below these names are ours."""
    kept = {file for file in _recorded(folder) if (folder / file).exists()}
    lines = "".join(f"{file}\n" for file in sorted(kept | _files(folder, names)))
    write_bytes(folder / RECORD, lines.encode(errors="surrogateescape"))


def _files(folder: Path, names: Iterable[str]) -> set[str]:
    paths = (path for name in names for path in (folder / name, *(folder / name).rglob("*")))
    return {
        path.relative_to(folder).as_posix() for path in paths if path.is_file() or path.is_symlink()
    }


def _recorded(folder: Path) -> set[str]:
    if not (folder / RECORD).is_file():
        return set()
    return set((folder / RECORD).read_text("utf-8", "surrogateescape").splitlines())
