"""What a writer is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...lang import get_language
from ...lang.language import Language
from ...text.result import Result
from ..track import Track, Transcript
from .cue_layout import CueLimits


@dataclass(frozen=True)
class Document:
    """Restored tracks, the file that they came from, and how to lay them out."""

    tracks: Sequence[Track]
    results: Sequence[Result]
    sentence_lines: bool = False
    limits: CueLimits = field(default_factory=CueLimits)
    title: str = "Restored text"
    transcript: Transcript | None = None
    name: str = ""
    encoding: str = "utf-8"
    bom: bytes = b""
    # Whether the results were made with the option `paragraphs`.
    has_paragraphs: bool = False
    language: Language = get_language("en")
