"""The changes that the page offers for a word, and the results that they lead to."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....text import chars
from ....text.marks import MARK_SPACE, NEAREST, OPENERS, is_stop
from ....text.result import Result
from ....text.typography import PLAIN, Typography
from ....util.arrays import offsets, ranges
from ...track import Track
from ..timeline import TimedWord, track_sentences

# A word's case and its mark are each a number, and this one leaves them as they were restored.
AS_RESTORED = 0
# In Spanish each case has a twin, `N_CASES` further on, which adds a "¿" or drops it.
N_CASES = 4
_OPENER = "¿"
NO_MARK = 1
_OFFERED_MARKS = ",.?!:;"
_MARKS = "".join(NEAREST)
_OPENERS = "".join(OPENERS)
_CLOSERS = "\"'”’»)]"
_ACRONYM_END = re.compile(r"(?<!\w)(?:[^\W\d_]\.){2,}$")


class Spelling(NamedTuple):
    """A word is written as one of its forms, its mark, and what closes it, such as a quote."""

    # As restored, in lower case, with a capital, and in capitals.
    forms: tuple[str, ...]
    mark: str
    closer: str


@lru_cache(maxsize=1 << 14)
def spell(source: str, restored: str, typography: Typography = PLAIN) -> Spelling:
    unclosed = restored.rstrip(_CLOSERS)
    body = unclosed.rstrip(_MARKS)
    if body != unclosed:
        body = body.removesuffix(MARK_SPACE)
    if unclosed[len(body) :].startswith(".") and _ACRONYM_END.search(body[-20:] + "."):
        body += "."
    if body == unclosed:
        body = unclosed = restored
    # The periods that made "us" an acronym go with its capitals.
    undotted = body.replace(".", "")
    is_dotted = "." not in source and typography.lower(undotted).lstrip(
        _OPENERS
    ) in typography.lower(source)
    lower = typography.to_lower(chars.encode(undotted if is_dotted else body))
    low, up = chars.decode(lower), chars.decode(typography.to_upper(lower))
    n_raised = next((place + 1 for place, char in enumerate(low) if char.isalnum()), 0)
    forms: tuple[str, ...] = (body, low, up[:n_raised] + low[n_raised:], up)
    if _OPENER in typography.openers:
        forms += tuple(map(_toggle_opener, forms))
    return Spelling(forms, unclosed[len(body) :], restored[len(unclosed) :])


def _opener_place(form: str) -> int:
    """Where a form's "¿" is, or would go."""
    return next((n for n, char in enumerate(form) if char.isalnum() or char == _OPENER), 0)


def _toggle_opener(form: str) -> str:
    place = _opener_place(form)
    rest = form[place:]
    return form[:place] + (rest[1:] if rest.startswith(_OPENER) else _OPENER + rest)


def is_correctable(timed: TimedWord, result: Result) -> bool:
    """Whether it is a spoken word, and stands in the restored text in one piece."""
    text = timed.text
    is_whole = result.text.startswith(text, result.offsets[timed.word.start])
    return timed.is_speech and is_whole and any(map(str.isalnum, text))


def offered_marks(results: Sequence[Result], typography: Typography) -> list[str]:
    """The marks from `NO_MARK` on: the usual ones, and any other that the model wrote."""
    written = {chr(code) for result in results for code in set(result.rows["punct"].tolist())}
    marks = ["", *_OFFERED_MARKS, *sorted(written - {"\0", *_OFFERED_MARKS})]
    return list(map(typography.spaced, marks))


class Corrections:
    """Applies a choice of case and mark for each correctable word, numbered track by track."""

    def __init__(
        self, tracks: Sequence[Track], results: Sequence[Result], typography: Typography = PLAIN
    ) -> None:
        self.marks = offered_marks(results, typography)
        self.n_cases = len(spell("a", "a", typography).forms)
        self._edges = [0, *np.cumsum([len(result.source) for result in results]).tolist()]
        self._whole = whole = Result.join(results)
        self._spellings: list[Spelling] = []
        spans = []
        for number, (track, result) in enumerate(zip(tracks, results, strict=True)):
            for sentence in track_sentences(track, result, number):
                for timed in sentence.words:
                    if is_correctable(timed, result):
                        word, base = timed.word, self._edges[number]
                        spans.append((base + word.start, base + word.end))
                        self._spellings.append(spell(word.text, timed.text, typography))
        starts, ends = np.array(spans, dtype=np.int64).reshape(-1, 2).T
        self._first_rows = whole.rows["start"].searchsorted(starts)
        self._n_rows = whole.rows["start"].searchsorted(ends) - self._first_rows
        # Where each word's form starts and ends in the restored text, and its mark ends.
        self._starts = whole.offsets[starts]
        self._form_ends = self._starts + _lengths([s.forms[0] for s in self._spellings])
        self._mark_ends = self._form_ends + _lengths([s.mark for s in self._spellings])
        self._is_closed = _lengths([s.closer for s in self._spellings]) > 0
        between = zip([0, *self._mark_ends.tolist()], [*self._starts.tolist(), None], strict=True)
        self._between = [whole.text[start:end] for start, end in between]
        # For each character of the restored text, the one of the source that it came from.
        self._origins = np.repeat(
            np.arange(len(whole.source), dtype=np.int32), np.diff(whole.offsets)
        )

    def __len__(self) -> int:
        return len(self._spellings)

    def apply(
        self, cases: Sequence[int], marks: Sequence[int], tags: Sequence[str] | None = None
    ) -> list[Result]:
        """A result for each track. Each word's tag is written between its form and its mark."""
        whole, spellings, tags = self._whole, self._spellings, tags or [""] * len(self)
        forms = [spelling.forms[case] for spelling, case in zip(spellings, cases, strict=True)]
        new_marks = [
            self.marks[mark - NO_MARK] if mark != AS_RESTORED else spelling.mark
            for spelling, mark in zip(spellings, marks, strict=True)
        ]
        words = zip(self._between, forms, tags, new_marks, strict=False)
        text = "".join(chain.from_iterable(words)) + self._between[-1]

        lengths, rows = np.diff(whole.offsets), whole.rows.copy()
        form_lengths = self._form_ends - self._starts
        plain = [s.forms[case % N_CASES] for s, case in zip(spellings, cases, strict=True)]
        twins = np.flatnonzero(np.asarray(cases) >= N_CASES)
        openers = self._starts[twins] + np.array([_opener_place(forms[n]) for n in twins], int)
        lengths[self._origins[openers]] += (_lengths(forms) - _lengths(plain))[twins]
        undotted = _lengths(plain) < form_lengths
        places = ranges(self._starts[undotted], form_lengths[undotted])
        periods = places[chars.encode(whole.text)[places] == ord(".")]
        np.subtract.at(lengths, self._origins[periods], 1)
        lengths[self._origins[self._form_ends - 1]] += _lengths(tags)
        changed = [n for n, spelling in enumerate(spellings) if spelling.mark != new_marks[n]]
        self._change_marks(lengths, rows, changed, [new_marks[n] for n in changed])
        return self._split(replace(whole, text=text, offsets=offsets(lengths), rows=rows))

    def unrestored(self, tags: Sequence[str]) -> list[Result]:
        """The source as a result in which nothing changed, but for the tags."""
        source, rows = self._whole.source, self._whole.rows.copy()
        ends = self._origins[self._form_ends - 1] + 1
        edges = ends.tolist()
        parts = zip([0, *edges], [*edges, None], [*tags, ""], strict=True)
        text = "".join(source[start:end] + tag for start, end, tag in parts)
        lengths = np.ones(len(source), dtype=np.int64)
        lengths[ends - 1] += _lengths(tags)
        rows["punct"] = 0
        return self._split(replace(self._whole, text=text, offsets=offsets(lengths), rows=rows))

    def _change_marks(
        self, lengths: NDArray, rows: NDArray, words: list[int], marks: list[str]
    ) -> None:
        form_ends, is_closed = self._form_ends[words], self._is_closed[words]
        old_marks = ranges(form_ends, self._mark_ends[words] - form_ends)
        np.subtract.at(lengths, self._origins[old_marks], 1)
        first_rows, n_rows = self._first_rows[words], self._n_rows[words]
        # A mark inside a quote takes the place of the old one. Any other is added after its word.
        inside = self._origins[self._mark_ends[words] - 1]
        lengths[np.where(is_closed, inside, rows["end"][first_rows] - 1)] += _lengths(marks)
        rows["punct"][ranges(first_rows, n_rows)] = 0
        rows["punct"][first_rows] = np.where(
            is_closed, 0, [ord(mark[-1:] or "\0") for mark in marks]
        )
        rows["ends_sentence"][first_rows + n_rows - 1] = [is_stop(mark[-1:]) for mark in marks]

    def _split(self, whole: Result) -> list[Result]:
        results = [whole.part(*edges) for edges in zip(self._edges, self._edges[1:], strict=False)]
        for result in results:
            result.rows["ends_sentence"][-1:] = True
        return results


def _lengths(texts: Sequence[str]) -> NDArray:
    return np.fromiter(map(len, texts), np.int64, len(texts))
