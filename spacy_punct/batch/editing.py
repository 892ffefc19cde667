"""Refuse the options that change words or lines where the output has no room for that."""

from collections.abc import Sequence

from ..errors import ConfigError
from ..formats.track import Track
from ..inference.options import Options

# In these a text is free to have blank lines.
_FREE_FORMATS = ("text", "csv", "tsv", "json", "jsonl")
_NO_PARAGRAPHS = "{} has no place for --paragraphs: give --to text, md, html or json"


def check_editing(
    options: Options, format: str, tracks: Sequence[Track], target: str | None
) -> None:
    if options.paragraphs and target in ("srt", "vtt"):
        raise ConfigError(_NO_PARAGRAPHS.format(target))
    if target is None and (problem := why_not_rewritable(options, format, tracks)):
        raise ConfigError(problem)


def why_not_rewritable(options: Options, format: str, tracks: Sequence[Track]) -> str | None:
    """Why results with these options cannot go back into the file, if they cannot."""
    is_free = format in _FREE_FORMATS and all(track.keeps_layout for track in tracks)
    if options.paragraphs and not is_free:
        return _NO_PARAGRAPHS.format(f"this {format} file")
    # A CTM can lose and gain lines. Elsewhere a word's entry would be left empty.
    if options.changes_words and format != "ctm" and _has_an_entry_a_word(tracks):
        return (
            f"{'--numbers joins' if options.numbers else '--clean drops'} words, but this file has "
            "an entry for each: give --to text, md, html, json, srt or vtt"
        )
    return None


def _has_an_entry_a_word(tracks: Sequence[Track]) -> bool:
    """A file of segments may have some of one word too."""
    timings = [timing for track in tracks for timing in track.timings]
    n_chars = [sum(t.span.end - t.span.start for t in timings if t.is_exact == x) for x in (0, 1)]
    return n_chars[1] > n_chars[0]
