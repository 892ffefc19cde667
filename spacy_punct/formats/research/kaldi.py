"""Kaldi's `text` and LibriSpeech's transcripts: an utterance's id, then its words."""

import re
from collections.abc import Iterable, Iterator
from os.path import commonprefix

from ..base import Format, first_lines
from ..decoding import find_lines
from ..limits import blocks, last_line_end
from ..slots import Slot, independent_texts
from ..track import Track, Transcript
from .lines import NON_SPEECH

_ID = re.compile(r"\s*+(\S++)\s*+")
# No word looks like this, where "covid-19", "1990s" and "2024-01-15" might.
_SURE_ID = re.compile(r"(?!\d{4}-\d\d-\d\d$).*(?:(?<![\d.,])0\d\d|\d{5}|_.*\d|\d.*_|\d-\d+-\d)")
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]*)*[.,?!]?")


def _sniff(start: str) -> bool:
    rows = [line.split() for line in first_lines(start)]
    ids = [row[0] for row in rows]
    if len(set(ids)) < len(ids) or not all(re.fullmatch(r"\w[\w.+#/-]*\w", name) for name in ids):
        return False
    is_series = len(ids) > 1 and commonprefix(ids)[:1].isalpha()
    if not all(_SURE_ID.match(name) or (is_series and re.search(r"\d", name)) for name in ids):
        return False
    # Kaldi's other files start with the same ids, and go on with times, paths or speakers.
    if any(re.fullmatch(r"\d+[.:]\d\S*", row[1]) for row in rows[:1] if len(row) > 1):
        return False
    if all("\t" in line.split(None, 1)[-1] for line in first_lines(start)):
        return False
    rest = [field for row in rows for field in row[1:] if not NON_SPEECH.fullmatch(field)]
    n_words = sum(bool(_WORD.fullmatch(field)) for field in rest)
    has_numbers = all(len(row) > 2 and re.fullmatch(r"\d+\.\d+", row[2]) for row in rows)
    return n_words > len(rest) / 2 and not has_numbers


def _read(raw: str, lines: bool = False) -> Transcript:
    """Each line is a text of its own in any case."""
    slots, tracks = [], []
    for offset, line in find_lines(raw):
        if name := _ID.match(line):
            slots.append(Slot.at(offset + name.end(), line[name.end() :]))
            tracks.append(Track(name[1], keeps_layout=True))
            tracks[-1].add(
                slots[-1].value, (m.span() for m in NON_SPEECH.finditer(slots[-1].value))
            )
    return independent_texts(raw, slots, tracks)


def _split(chunks: Iterable[str], lines: bool = False) -> Iterator[Transcript]:
    return map(_read, blocks(chunks, last_line_end))


KALDI = Format(
    name="kaldi",
    description="Kaldi's text, and LibriSpeech's transcripts",
    extensions=("text",),
    sniff=_sniff,
    has_signature=False,
    options=("lines",),
    read=_read,
    split=_split,
)
