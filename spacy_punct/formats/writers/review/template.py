"""Learn how a file is written for any corrections, so that the page can save every format.

A format only offers `patches(results)`. So it is asked to write the file once for each case and
once for each mark, with a numbered tag after every word. The tags cut these probes into the same
pieces, however often the file repeats a word. Where the pieces differ by mark, that is up to the
word before; where they differ by case, to the word after. The template is then tried on choices
that it has not seen, and is not used if it strays from what the format itself writes.
"""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, zip_longest
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....text.result import Result
from ....util.arrays import offsets
from ...track import Transcript, apply_patches
from .corrections import AS_RESTORED, NO_MARK, Corrections

_QUOTE = '"'
# A format may treat an odd word, such as "p.m.,", otherwise once it has a tag.
_MAX_SHARE_OF_MISTAKES = 0.05


class Field(NamedTuple):
    """A stretch of the file that corrections can change, and the fixed text before it."""

    before: str
    # In pairs: which choice decides (twice a word's number for its case, plus one for its mark),
    # and the number of the table that has a text for each value of that choice.
    slots: list[int]
    # If the text holds one of these, it is put in quotes, as a table's cell is.
    delimiters: str
    # Texts that the format writes in another way than the slots do.
    exceptions: dict[str, str]


class Template(NamedTuple):
    """review.js renders it in the same way."""

    fields: list[Field]
    tables: list[tuple[str, ...]]
    end: str

    def render(self, cases: Sequence[int], marks: Sequence[int]) -> str:
        filled = zip(self.fields, self.fill(cases, marks), strict=True)
        return "".join(f.before + f.exceptions.get(text, text) for f, text in filled) + self.end

    def fill(self, cases: Sequence[int], marks: Sequence[int]) -> Iterator[str]:
        """Each field's text, before its exceptions."""
        choices = [choice for pair in zip(cases, marks, strict=True) for choice in pair]
        for _, slots, delimiters, _ in self.fields:
            pairs = zip(slots[::2], slots[1::2], strict=True)
            text = "".join([self.tables[table][choices[choice]] for choice, table in pairs])
            yield _quoted(text) if any(delimiter in text for delimiter in delimiters) else text


class _Probe(NamedTuple):
    """A written file, with the spans of its patches and the growth up to each."""

    text: str
    starts: NDArray
    ends: NDArray
    growth: NDArray

    def cut(self, spans: NDArray) -> Iterator[str]:
        """What became of these spans of the file, each of which holds whole patches."""
        starts, ends = spans
        firsts = starts + self.growth[self.starts.searchsorted(starts)]
        lasts = ends + self.growth[self.starts.searchsorted(ends, side="right")]
        return (self.text[first:last] for first, last in zip(firsts, lasts, strict=True))


class _Irregular(Exception):
    """The format's writing is not decided word by word."""


def learn_template(transcript: Transcript, corrections: Corrections) -> Template | None:
    """None if the file cannot be written from a template."""
    try:
        return _learn(transcript, corrections)
    except _Irregular:
        return None


def _learn(transcript: Transcript, corrections: Corrections) -> Template:
    raw, n_words, n_marks = transcript.raw, len(corrections), NO_MARK + len(corrections.marks)
    edge = next(edge for n in count(1) if (edge := "q" + "z" * n + "x") not in raw.lower())
    tags, tag = [f"{edge}{n}{edge}" for n in range(n_words)], re.compile(rf"{edge}(\d+){edge}")
    uniform = [(AS_RESTORED, mark) for mark in range(n_marks)]
    uniform += [(case, NO_MARK) for case in range(1, corrections.n_cases)]
    probes = [
        _probe(transcript, corrections.apply([case] * n_words, [mark] * n_words, tags))
        for case, mark in uniform
    ]
    unrestored = _probe(transcript, corrections.unrestored(tags))
    rng = random.Random(0)
    trials = [
        ([AS_RESTORED] * n_words, [AS_RESTORED] * n_words),
        (
            rng.choices(range(corrections.n_cases), k=n_words),
            rng.choices(range(n_marks), k=n_words),
        ),
    ]
    truths = [_probe(transcript, corrections.apply(*trial)) for trial in trials]
    spans = _merge_spans([*probes, unrestored, *truths])

    cuts = zip(*(probe.cut(spans) for probe in probes), strict=True)
    order = [int(match[1]) for match in tag.finditer(probes[NO_MARK].text)]
    template = _fit(raw, spans, cuts, tag, order, corrections.marks)
    # A string in which no word changes keeps its escapes, such as \/, which a tag undoes.
    for field, text, (start, end) in zip(
        template.fields, unrestored.cut(spans), spans.T, strict=True
    ):
        if (text := tag.sub("", text)) != raw[start:end]:
            field.exceptions[text] = raw[start:end]
    # Whatever the tags have upset, what is not corrected is written as the format writes it.
    restored, mixed = (
        _mistakes(template, trial, truth.cut(spans))
        for trial, truth in zip(trials, truths, strict=True)
    )
    if max(len(restored), len(mixed)) > _MAX_SHARE_OF_MISTAKES * len(template.fields):
        raise _Irregular
    for field, text, truth in restored:
        field.exceptions[text] = truth
    return template


def _fit(
    raw: str,
    spans: NDArray,
    cuts: Iterable[Sequence[str]],
    tag: re.Pattern[str],
    order: list[int],
    marks: Sequence[str],
) -> Template:
    """`cuts` has each span as each probe wrote it, and `order` the numbers of the file's tags."""
    n_marks, order = NO_MARK + len(marks), [0, *order, 0]
    tables: dict[tuple[str, ...], int] = {}
    fields, done, place = [], 0, 0
    for (start, end), texts in zip(spans.T.tolist(), map(list, cuts), strict=True):
        delimiters = _unquote(texts, marks)
        slots = []
        for number, piece in enumerate(zip_longest(*(_split(t, tag) for t in texts)), place):
            if None in piece:
                raise _Irregular
            by_mark, by_case = _separate(piece[:n_marks], (piece[NO_MARK], *piece[n_marks:]))
            for choice, table in (2 * order[number] + 1, by_mark), (2 * order[number + 1], by_case):
                if any(table):
                    slots += [choice, tables.setdefault(table, len(tables))]
        fields.append(Field(raw[done:start], slots, delimiters, {}))
        done, place = end, number
    return Template(fields, list(tables), raw[done:])


def _mistakes(
    template: Template, trial: tuple[list[int], list[int]], truths: Iterable[str]
) -> list[tuple[Field, str, str]]:
    return [
        (field, text, truth)
        for field, text, truth in zip(template.fields, template.fill(*trial), truths, strict=True)
        if field.exceptions.get(text, text) != truth
    ]


def _probe(transcript: Transcript, results: Sequence[Result]) -> _Probe:
    patches = sorted(transcript.patches(results))
    text = apply_patches(transcript.raw, patches)
    spans = [(start, end, len(new)) for start, end, new in patches]
    starts, ends, lengths = np.array(spans, dtype=np.int64).reshape(-1, 3).T
    if (starts[1:] < ends[:-1]).any():
        raise _Irregular
    return _Probe(text, starts, ends, offsets(lengths - (ends - starts)))


def _merge_spans(probes: Iterable[_Probe]) -> NDArray:
    """The starts and ends of the stretches of the file that are patched, joined if they touch."""
    spans = np.hstack([(probe.starts, probe.ends) for probe in probes])
    if not spans.size:
        raise _Irregular
    starts, ends = np.sort(spans, axis=1)
    is_apart = starts[1:] > ends[:-1]
    return np.stack([starts[np.append(True, is_apart)], ends[np.append(is_apart, True)]])


def _split(text: str, tag: re.Pattern[str]) -> Iterator[str]:
    """What stands between the tags. A list of it would be large where a field is a whole text."""
    done = 0
    for match in tag.finditer(text):
        yield text[done : match.start()]
        done = match.end()
    yield text[done:]


@lru_cache(maxsize=4096)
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
                delimiters += marks[number - NO_MARK][-1:] if number != AS_RESTORED else ""
    return delimiters


def _quoted(text: str) -> str:
    return _QUOTE + text.replace(_QUOTE, 2 * _QUOTE) + _QUOTE
