"""Write restored tracks in another format than their file's."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ...errors import ConfigError
from ...lang.language import Language
from ...text.result import Result
from ...text.view import replace_surrogates
from ..track import Track, Transcript
from .cue_layout import CueLimits
from .document import Document
from .json_words import write_json
from .prose import write_markdown, write_text
from .review.page import write_page
from .subtitles import write_srt, write_vtt


class Writer(NamedTuple):
    extension: str
    write: Callable[[Document], Iterator[str]]


WRITERS = {
    "text": Writer(".txt", write_text),
    "md": Writer(".md", write_markdown),
    "srt": Writer(".srt", write_srt),
    "vtt": Writer(".vtt", write_vtt),
    "json": Writer(".json", write_json),
    "html": Writer(".html", write_page),
}
TARGETS = {name: writer.extension for name, writer in WRITERS.items()}


def convert(tracks: Sequence[Track], results: Sequence[Result], target: str, **options: Any) -> str:
    """The output of `convert_pieces` as one string."""
    return "".join(convert_pieces(tracks, results, target, **options))


def convert_pieces(
    tracks: Sequence[Track],
    results: Sequence[Result],
    target: str,
    *,
    sentence_lines: bool = False,
    limits: CueLimits | None = None,
    title: str = "Restored text",
    transcript: Transcript | None = None,
    name: str = "",
    encoding: str = "utf-8",
    bom: bytes = b"",
    has_paragraphs: bool = False,
    language: Language = Document.language,
) -> Iterator[str]:
    """The tracks in the format `target`, in pieces that UTF-8 can encode.

    `transcript` is the file that the tracks were read from, and `name`, `encoding` and `bom` are
    that file's. With them, the review page can save the corrected file in its own format.
    """
    if target not in WRITERS:
        raise ConfigError(f"cannot convert to '{target}': give one of {', '.join(WRITERS)}")
    limits = limits or CueLimits()
    document = Document(
        tracks,
        results,
        sentence_lines,
        limits,
        title,
        transcript,
        name,
        encoding,
        bom,
        has_paragraphs,
        language,
    )
    return map(replace_surrogates, WRITERS[target].write(document))
