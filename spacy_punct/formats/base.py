"""What a format is. docs/adding-a-format.md shows how to write one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .limits import SEPARATORS
from .track import Transcript


@dataclass(frozen=True, kw_only=True)
class Format:
    # What `--from` calls it.
    name: str
    description: str
    # From a file's text, and those of `options` that the user gave, to its spoken words.
    read: Callable[..., Transcript]
    # In lower case, with the period. One without a period is a file's whole name.
    extensions: tuple[str, ...] = ()
    # Whether a file that starts with this text is in the format.
    sniff: Callable[[str], bool] = lambda start: False
    # Whether `sniff` is sure enough to overrule the extension of another format.
    has_signature: bool = True
    # Which of `field`, `time_unit` and `lines` the reader takes.
    options: tuple[str, ...] = ()
    # For a row of independent records: from chunks of text to consecutive parts of the file.
    split: Callable[..., Iterator[Transcript]] | None = None
    # Each of these characters can start a line, tag, cell or object, which takes memory to read.
    separators: str = SEPARATORS


def first_lines(start: str, limit: int = 200) -> list[str]:
    """The first lines that are not blank, for a `sniff` to judge. A long one is cut short."""
    return [line.strip()[:400] for line in start.splitlines() if line.strip()][:limit]
