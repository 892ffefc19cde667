"""A text whose words are being changed, with the way back to its source."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.pauses import Pauses
from ..text import chars
from ..text.result import ROW, Result
from ..text.timing import Span
from ..text.words import Words
from ..util.arrays import offsets, ranges, shift


class Edit(NamedTuple):
    """Replace `start:end`, which is not empty. The new text belongs to its first character."""

    start: int
    end: int
    text: str = ""


class Change(NamedTuple):
    """Edits that are made together or not at all."""

    edits: Sequence[Edit]
    # The words that become one, if any do.
    joins: Span | None = None


def apply_edits(text: str, edits: Sequence[Edit]) -> tuple[str, NDArray]:
    """The new text, and where each offset of the old one moved. The edits are in order."""
    lengths = np.ones(len(text), dtype=np.int64)
    parts, done = [], 0
    for start, end, new in edits:
        parts += [text[done:start], new]
        lengths[start:end], lengths[start], done = 0, len(new), end
    return "".join([*parts, text[done:]]), offsets(lengths)


@dataclass(frozen=True)
class Draft:
    """The model restores `text`, and `finish` makes that a result for `source`."""

    source: str
    text: str
    # `text` less the marks and capitals that the model is not to see, with the same offsets.
    seen: str
    # With their offsets in `text`.
    pauses: Pauses | None = None
    # No change may reach across this offset of the source.
    barrier: int = 0
    # Where each offset of the source is in `text`. None while nothing has changed.
    moved_to: NDArray | None = None
    # The source's runs of words that became one.
    joined: tuple[Span, ...] = ()
    # What `text` has in its final written form.
    written: tuple[Span, ...] = ()

    def to_text(self, places: NDArray) -> NDArray:
        return places if self.moved_to is None else self.moved_to[places]

    def to_source(self, places: NDArray) -> NDArray:
        """The offsets of the source's characters that those of `text` at these places came from."""
        return places if self.moved_to is None else self.moved_to.searchsorted(places, "right") - 1

    def changed(self, changes: Iterable[Change], *, is_final: bool = False) -> "Draft":
        """`is_final` says that the first edit of each change is a written form."""
        barrier = int(self.to_text(np.array(self.barrier)))
        made = [c for c in changes if not c.edits[0].start < barrier < c.edits[-1].end]
        if not made:
            return self
        edits = [edit for change in made for edit in change.edits]
        text, moved_to = apply_edits(self.text, edits)
        joins = np.array([c.joins for c in made if c.joins], dtype=np.int64).reshape(-1, 2)
        joined = (self.to_source(joins - [0, 1]) + [0, 1]).tolist()
        firsts = [change.edits[0] for change in made] if is_final else []
        pauses = self.pauses
        return replace(
            self,
            text=text,
            seen=apply_edits(self.seen, edits)[0],
            pauses=None if pauses is None else pauses._replace(end=moved_to[pauses.end]),
            moved_to=moved_to if self.moved_to is None else moved_to[self.moved_to],
            joined=(*self.joined, *(Span(*span) for span in joined)),
            written=tuple(Span(moved_to[e.start], moved_to[e.start + 1]) for e in firsts),
        )

    def find_written(self, words: Words) -> tuple[NDArray, NDArray]:
        """Whether each word of `text` is in a written form, and in one that goes on after it."""
        spans = np.array(self.written, dtype=np.int64).reshape(-1, 2)
        first = words.end.searchsorted(spans[:, 0], "right")
        lengths = words.start.searchsorted(spans[:, 1]) - first
        is_written, goes_on = np.zeros((2, len(words)), dtype=bool)
        is_written[ranges(first, lengths)] = True
        goes_on[ranges(first, lengths - 1)] = True
        return is_written, goes_on

    def finish(self, result: Result) -> Result:
        """From the result for `text` to that for `source`."""
        if self.moved_to is None:
            return result
        solid = np.append(0, (chars.classify(chars.encode(self.source)) & chars.SPACE) == 0)
        edges = np.flatnonzero(np.diff(solid, append=0))
        # A script without spaces has a row for each letter.
        cuts = result.rows["start"][result.rows["start"] == shift(result.rows["end"], 1, -1)]
        cuts = self.to_source(cuts)
        starts, ends = np.union1d(edges[::2], cuts), np.union1d(edges[1::2], cuts)
        rows = np.zeros(len(starts), dtype=ROW)
        rows["start"], rows["end"], rows["score"], rows["case_score"] = starts, ends, 1, 1
        joined = np.array(self.joined, dtype=np.int64).reshape(-1, 2)
        first = ends.searchsorted(joined[:, 0], "right") + 1
        rows["is_joined"][ranges(first, starts.searchsorted(joined[:, 1]) - first)] = True
        owner = starts.searchsorted(self.to_source(result.rows["end"] - 1), "right") - 1
        for name in ("punct", "score", "case_score"):
            rows[name][owner] = result.rows[name]
        run_ends = np.flatnonzero(~shift(rows["is_joined"], -1))
        last = run_ends[run_ends.searchsorted(owner[result.rows["ends_sentence"]])]
        rows["ends_sentence"][last] = True
        # An added mark belongs to its word's last character, whichever has the word's new form.
        moved_to, marked = result.offsets[self.moved_to], ends[rows["punct"] > 0]
        moved_to[marked - 1] = np.minimum(moved_to[marked - 1], moved_to[marked] - 1)
        return Result(self.source, result.text, np.minimum.accumulate(moved_to[::-1])[::-1], rows)
