"""Learn how a file is written for any corrections, so that the page can save every format.

A format only offers `patches(results)`. So it is asked to write the file once for each case and
once for each mark, with a numbered tag after every word. The tags cut these probes into the same
pieces, however often the file repeats a word. Where the pieces differ by mark, that is up to the
word before; where they differ by case, to the word after. The template is then tried on choices
that it has not seen, and is used only if it gives what the format itself writes.
"""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....text.result import Result
from ....util.arrays import offsets
from ...track import Transcript
from .corrections import AS_RESTORED, N_CASES, NO_MARK, Corrections

_QUOTE = '"'


class Field(NamedTuple):
    """A stretch of the file that corrections can change, and the fixed text before it."""

    before: str
    # In pairs: which choice decides (twice a word's number for its case, plus one for its mark),
    # and the number of the table that has a text for each value of that choice.
    slots: list[int]
    # If the text holds one of these, it is put in quotes, as a table's cell is.
    delimiters: str
    # A text with the file's own words, and how the file has it, if it is escaped in another way.
    unchanged: tuple[str, str] | None


class Template(NamedTuple):
    """review.js renders it in the same way."""

    fields: list[Field]
    tables: list[tuple[str, ...]]
    end: str

    def render(self, cases: Sequence[int], marks: Sequence[int]) -> str:
        choices = [choice for pair in zip(cases, marks, strict=True) for choice in pair]
        parts = []
        for before, slots, delimiters, unchanged in self.fields:
            pairs = zip(slots[::2], slots[1::2], strict=True)
            text = "".join([self.tables[table][choices[choice]] for choice, table in pairs])
            if any(delimiter in text for delimiter in delimiters):
                text = _quoted(text)
            parts += [before, unchanged[1] if unchanged and text == unchanged[0] else text]
        return "".join([*parts, self.end])


class _Probe(NamedTuple):
    """A written file, with the spans of its patches and the growth up to each."""

    text: str
    starts: NDArray
    ends: NDArray
    growth: NDArray

    def cut(self, starts: NDArray, ends: NDArray) -> Iterator[str]:
        """What became of these spans of the file, each of which holds whole patches."""
        firsts = starts + self.growth[self.starts.searchsorted(starts)]
        lasts = ends + self.growth[self.starts.searchsorted(ends, side="right")]
        return (self.text[first:last] for first, last in zip(firsts, lasts, strict=True))


class _Irregular(Exception):
    """The format's writing is not decided word by word."""


def learn_template(transcript: Transcript, corrections: Corrections) -> Template | None:
    """None if the file cannot be written from a template."""
    n_words, n_marks = len(corrections), NO_MARK + len(corrections.marks)
    if not n_words:
        return None
    try:
        template = _learn(transcript, corrections, n_marks)
    except _Irregular:
        return None
    rng = random.Random(0)
    restored = [[AS_RESTORED] * n_words] * 2
    mixed = [rng.choices(range(n), k=n_words) for n in (N_CASES, n_marks)]
    for cases, marks in (restored, mixed):
        if template.render(cases, marks) != transcript.rewrite(corrections.apply(cases, marks)):
            return None
    return template


def _learn(transcript: Transcript, corrections: Corrections, n_marks: int) -> Template:
    raw, n_words = transcript.raw, len(corrections)
    edge = next(edge for n in count(1) if (edge := "q" + "z" * n + "x") not in raw.lower())
    tags, tag = [f"{edge}{n}{edge}" for n in range(n_words)], re.compile(rf"{edge}(\d+){edge}")
    choices = [(AS_RESTORED, mark) for mark in range(n_marks)]
    choices += [(case, NO_MARK) for case in range(1, N_CASES)]
    probes = [
        _probe(transcript, corrections.apply([case] * n_words, [mark] * n_words, tags))
        for case, mark in choices
    ]
    probes.append(_probe(transcript, corrections.unrestored(tags)))
    starts, ends = _merge_spans(probes)
    # The words in the order in which the file has them, with a stand-in at either end.
    order = [0, *map(int, tag.findall(probes[NO_MARK].text)), 0]
    tables: dict[tuple[str, ...], int] = {}
    fields, done, place = [], 0, 0
    for start, end, *texts, unrestored in zip(
        starts.tolist(), ends.tolist(), *(probe.cut(starts, ends) for probe in probes), strict=True
    ):
        delimiters = _unquote(texts, corrections.marks)
        pieces = [tag.split(text)[::2] for text in texts]
        if len(set(map(len, pieces))) > 1:
            raise _Irregular
        slots = []
        for number, piece in enumerate(zip(*pieces, strict=True), place):
            by_mark, by_case = _separate(piece[:n_marks], (piece[NO_MARK], *piece[n_marks:]))
            for choice, table in (2 * order[number] + 1, by_mark), (2 * order[number + 1], by_case):
                if any(table):
                    slots += [choice, tables.setdefault(table, len(tables))]
        place += len(pieces[0]) - 1
        unchanged = (tag.sub("", unrestored), raw[start:end])
        is_respelled = unchanged[0] != unchanged[1]
        fields.append(
            Field(raw[done:start], slots, delimiters, unchanged if is_respelled else None)
        )
        done = end
    return Template(fields, list(tables), raw[done:])


def _probe(transcript: Transcript, results: Sequence[Result]) -> _Probe:
    patches = sorted(transcript.patches(results))
    text = Transcript(transcript.raw, patches=lambda _: patches).rewrite(results)
    spans = [(start, end, len(new)) for start, end, new in patches]
    starts, ends, lengths = np.array(spans, dtype=np.int64).reshape(-1, 3).T
    return _Probe(text, starts, ends, offsets(lengths - (ends - starts)))


def _merge_spans(probes: Iterable[_Probe]) -> tuple[NDArray, NDArray]:
    """The stretches of the file that any probe patches, joined where they touch."""
    spans = np.hstack([(probe.starts, probe.ends) for probe in probes])
    if not spans.size:
        raise _Irregular
    starts, ends = np.sort(spans, axis=1)
    is_apart = starts[1:] > ends[:-1]
    return starts[np.append(True, is_apart)], ends[np.append(is_apart, True)]


def _separate(
    by_mark: tuple[str, ...], by_case: tuple[str, ...]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Cut what stands between two tags into one word's mark and the next word's form."""
    n_shared = len(commonprefix(by_case))
    tail = by_case[AS_RESTORED][n_shared:]
    if not all(text.endswith(tail) for text in by_mark):
        raise _Irregular
    heads = tuple(text.removesuffix(tail) for text in by_mark)
    return heads, tuple(text[n_shared:] for text in by_case)


def _unquote(texts: list[str], marks: Sequence[str]) -> str:
    """Take the quotes off a cell that only some marks put in quotes, and return those marks."""
    bare, delimiters = texts[NO_MARK], ""
    n_quotes = 2 * bare.count(_QUOTE) + 2
    for number, text in enumerate(texts[: NO_MARK + len(marks)]):
        if text.count(_QUOTE) == n_quotes:
            inner = text[1:-1].replace(2 * _QUOTE, _QUOTE)
            if _quoted(inner) == text:
                texts[number] = inner
                delimiters += marks[number - NO_MARK] if number != AS_RESTORED else ""
    return delimiters


def _quoted(text: str) -> str:
    return _QUOTE + text.replace(_QUOTE, 2 * _QUOTE) + _QUOTE
