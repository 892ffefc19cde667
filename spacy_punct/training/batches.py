"""Punctuated passages as training batches: a random window of each, with its labels."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..inference.windows import Windows, make_batch, piece_rows
from ..model.backends.backend import Batch
from ..model.counts import Counts
from ..model.features import Shown
from ..model.pieces import Pieces, make_pieces
from ..model.settings import Settings
from ..model.tokenizers import Tokenizer
from ..nn.layout import CASE_SLOTS
from ..text.labels import Labels, read_labels
from ..text.words import Words
from ..util.arrays import offsets

# The share of passages that show the model some of their marks and capitals, by what they show.
_HINTS = {"all": 0.05, "a stretch": 0.025, "case": 0.015, "marks": 0.01, "names": 0.02}
# The share of cropped windows that keep the passage's start, and the share that keep its end.
_KEEP_EDGE = 0.2
# Nine in ten single utterances fit in this many pieces.
_SHORT_WINDOW = 64
_IGNORED = -1


class TrainingBatch(NamedTuple):
    inputs: Batch
    # The fields of `nn.network.Targets`.
    targets: tuple[NDArray, ...]


def make_batches(
    passages: Sequence[tuple[str, Counts | None]],
    tokenizer: Tokenizer,
    settings: Settings,
    rng: np.random.Generator,
    *,
    window: int,
    budget: int,
) -> Iterator[TrainingBatch]:
    """Each passage is a text with a sentence a line, and the counts to read it with."""
    ids, features, labels, spans = [], [], [], []
    n_pieces = 0
    for counts in {id(counts): counts for _, counts in passages}.values():
        words = Words("\n\n".join(text for text, own in passages if own is counts))
        if not len(words):
            continue
        gold = read_labels(words, settings.marks)
        edges = np.append(np.flatnonzero(words.opens), len(words))
        shown = _draw_hints(edges, gold, rng)
        pieces = make_pieces(words, settings, tokenizer, counts, shown)
        for first, last in zip(edges[:-1], edges[1:], strict=True):
            start, *rest = _crop(pieces.word_bounds[first : last + 1], window - 2, rng)
            spans.append((start + n_pieces, *rest))
        ids.append(pieces.ids[:-2])
        features.append(pieces.features[:-2])
        labels.append(_piece_labels(words, gold, pieces))
        n_pieces += len(ids[-1])
    if not spans:
        return
    all_ids = np.concatenate([*ids, pieces.ids[-2:]])
    all_features = np.concatenate([*features, pieces.features[-2:]])
    all_labels = np.concatenate([*labels, np.full((2, 4 + CASE_SLOTS), _IGNORED)])
    windows = Windows(*map(np.array, zip(*spans, strict=True)))
    # Two lengths only: on a CPU, torch compiles kernels anew for each shape that it meets.
    short = min(window // 2, _SHORT_WINDOW)
    is_short = windows.length + 2 <= short
    for chosen, padded in ((is_short, short), (~is_short, window)):
        members, size = np.flatnonzero(chosen), max(budget // padded, 1)
        for start in range(0, len(members), size):
            group = windows.take(members[start : start + size])
            rows = all_labels[piece_rows(group, padded)]
            targets = (rows[..., 0], rows[..., 1], rows[..., 2], rows[..., 3], rows[..., 4:])
            yield TrainingBatch(make_batch(all_ids, all_features, group, padded), targets)


def _crop(bounds: NDArray, size: int, rng: np.random.Generator) -> tuple[int, int, bool, bool]:
    """A window of whole words at a random place, so that its last word need not take a stop."""
    latest = int(bounds.searchsorted(bounds[-1] - size))
    draw = rng.random()
    first = (
        0 if draw < _KEEP_EDGE else latest if draw > 1 - _KEEP_EDGE else rng.integers(latest + 1)
    )
    last = bounds.searchsorted(bounds[first] + size, side="right") - 1
    return bounds[first], bounds[last] - bounds[first], first == 0, last == len(bounds) - 1


def _draw_hints(edges: NDArray, gold: Labels, rng: np.random.Generator) -> Shown:
    marks, case = np.zeros((2, edges[-1]), dtype=bool)
    chances = [*_HINTS.values(), 1 - sum(_HINTS.values())]
    kinds = rng.choice([*_HINTS, "none"], len(edges) - 1, p=chances)
    starts = gold.starts
    for kind, first, last in zip(kinds, edges[:-1], edges[1:], strict=True):
        span = slice(first, last)
        if kind == "a stretch":
            # Whole sentences are shown or bare, as in a text that was partly edited.
            sentence = offsets(starts[span])[1:]
            marks[span] = case[span] = (rng.random(sentence[-1] + 1) < 0.5)[sentence]
        elif kind == "names":
            # Some recognisers write names, "I" and "Mr.", but no sentences.
            case[span] = ~starts[span] & (rng.random(last - first) < rng.uniform(0.2, 1.5))
            abbreviated = gold.acronym[span] | (~gold.boundary[span] & (gold.mark[span] == 1))
            marks[span] = abbreviated & (rng.random() < 0.5)
        else:
            marks[span], case[span] = kind in ("all", "marks"), kind in ("all", "case")
    return Shown(marks, case)


def _piece_labels(words: Words, gold: Labels, pieces: Pieces) -> NDArray:
    """A row a piece: mark, acronym, boundary, whether it starts a sentence, and the case slots."""
    labels = np.zeros((pieces.word_bounds[-1], 4 + CASE_SLOTS), dtype=np.int64)
    first, last = pieces.word_bounds[:-1], pieces.word_bounds[1:] - 1
    # A heading has a boundary and no mark, which is not a pair to learn.
    labels[last, 0] = np.where(gold.boundary & (gold.mark == 0), _IGNORED, gold.mark)
    labels[:, 1] = np.repeat(gold.acronym, np.diff(pieces.word_bounds))
    labels[:, 2] = _IGNORED
    labels[last, 2] = np.where(gold.mark > 0, gold.boundary, _IGNORED)
    labels[first, 3] = gold.starts
    labels[:, 4:] = _IGNORED
    cased = words.key_letter & (pieces.char_slot >= 0)
    labels[pieces.char_piece[cased], 4 + pieces.char_slot[cased]] = gold.upper[cased]
    return labels
