"""Plain text and Markdown, in paragraphs."""

import re
from collections.abc import Iterator

from ...text.marks import one_line
from .document import Document
from .timeline import make_paragraphs

# What CommonMark or GitHub would read as markup, anywhere in a line and at its start.
_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<~|$]|&(?=#?\w+;)|#(?=#*$)")
_BLOCK_MARKUP = re.compile(r"^(?:\d+(?=[.)](?!\S))|(?=[-+>#=]))")


def write_text(document: Document) -> Iterator[str]:
    tracks, results = document.tracks, document.results
    if not document.sentence_lines and all(track.keeps_layout for track in tracks):
        yield from (result.text.rstrip("\r\n") + "\n" for result in results)
        return
    within = "\n" if document.sentence_lines else " "
    last, is_spaced = None, document.has_paragraphs or not document.sentence_lines
    for paragraph in make_paragraphs(tracks, document.results, document.has_paragraphs):
        track = tracks[paragraph.track]
        has_gap = last is not None and (last.name != track.name or is_spaced)
        label = f"{paragraph.label}: " if paragraph.label else ""
        yield "\n" * has_gap + label + within.join(s.text for s in paragraph.sentences) + "\n"
        last = track


def write_markdown(document: Document) -> Iterator[str]:
    """Speakers are in bold, and each of several recordings has a heading."""
    tracks = document.tracks
    has_headings = len({track.name for track in tracks if track.timings}) > 1
    gap, last_name = "", None
    for paragraph in make_paragraphs(tracks, document.results, document.has_paragraphs):
        name = tracks[paragraph.track].name
        heading = f"## {_escape(name)}\n\n" if has_headings and name and name != last_name else ""
        label = f"**{_escape(paragraph.label)}:** " if paragraph.label else ""
        text = _escape(" ".join(sentence.text for sentence in paragraph.sentences))
        yield f"{gap}{heading}{label}{text}\n"
        gap, last_name = "\n", name


def _escape(text: str) -> str:
    inline = _INLINE_MARKUP.sub(r"\\\g<0>", one_line(text))
    return _BLOCK_MARKUP.sub(r"\g<0>\\", inline)
