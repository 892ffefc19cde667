"""What a writer is given."""

import warnings
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field

from ...lang import ANY, get_language
from ...lang.language import Language
from ...text.result import Result
from ...text.track import Track
from ..base import Transcript
from .cue_limits import CueLimits


@dataclass(frozen=True)
class Document:
    """Restored tracks, the file that they came from, and how to lay them out."""

    tracks: Sequence[Track]
    results: Sequence[Result]
    sentence_lines: bool = False
    limits: CueLimits = field(default_factory=CueLimits)
    # It hears of what the output falls short of.
    on_warning: Callable[[str], object] = warnings.warn
    # The file, with its name, encoding and byte order mark.
    transcript: Transcript | None = None
    name: str = "transcript.txt"
    encoding: str = "utf-8"
    bom: bytes = b""
    # Whether the results can go back into the file, and whether blank lines could.
    is_rewritable: bool = True
    takes_breaks: bool = False
    # Whether the results were made with the options `paragraphs` and `dictation`.
    has_paragraphs: bool = False
    has_dictation: bool = False
    # Where a person has settled that paragraphs start: each is a track and an offset in its source.
    paragraph_starts: Set[tuple[int, int]] | None = None

    def language_of(self, track: int) -> Language:
        return get_language(self.results[track].language or ANY)
