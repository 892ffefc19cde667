"""Count how a corpus punctuates and cases its words and word pairs."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..model.counts import (
    MASK_BITS,
    PAIR_COLUMNS,
    STEP,
    WORD_COLUMNS,
    Counts,
    Table,
    fold_file,
    hash_pairs,
    hash_words,
)
from ..text.labels import read_labels
from ..text.words import Words
from ..util.arrays import shift
from ..util.atomic import atomic_path
from .documents import N_FOLDS, Corpus, fold_of

SMOOTHING = 0.3
_BLOCK_CHARS = 300_000
_PERIOD, _COMMA, _QUESTION = 1, 2, 3

# For each column, the event whose odds it gives and the event on which it is conditioned.
_WORD_ODDS = {
    "capital": ("capital", "inside"),
    "inner_capital": ("inner_capital", "any"),
    "acronym": ("acronym", "any"),
    "abbreviation": ("abbreviation", "any"),
    "comma_after": ("comma", "any"),
    "stop_after": ("stop", "any"),
    "question_after": ("question", "stop"),
    "comma_before": ("after_comma", "any"),
    "stop_before": ("start", "any"),
    "opens_question": ("opens_question", "start"),
}
_PAIR_ODDS = {
    "comma": ("comma", "any"),
    "stop": ("stop", "any"),
    "first_capital": ("capital", "inside"),
    "second_capital": ("next_capital", "next_inside"),
    "opens_question": ("opens_question", "start"),
}
_EVENTS = sorted({e for odds in (_WORD_ODDS, _PAIR_ODDS) for pair in odds.values() for e in pair})


def count_corpus(
    corpus: Path, output: Path, *, min_pair_count: int = 2, lang: str = "en"
) -> Counts:
    """Write the corpus's counts, and for training one more file without each fold."""
    blocks = [_observe(text, fold) for text, fold in _blocks(Corpus.open(corpus, lang))]
    hashes, pair_hashes, events, masks, folds, has_next = map(
        np.concatenate, zip(*blocks, strict=True)
    )
    del blocks
    words = _tables(hashes, events, folds, _WORD_ODDS, WORD_COLUMNS, 1)
    pairs = _tables(
        pair_hashes[has_next],
        events[has_next],
        folds[has_next],
        _PAIR_ODDS,
        PAIR_COLUMNS,
        min_pair_count,
    )
    cased = masks > 0
    hashes, masks, folds = hashes[cased], masks[cased], folds[cased]
    with atomic_path(output) as draft:
        draft.mkdir()
        for fold in [*range(N_FOLDS), None]:
            kept = folds != (-1 if fold is None else fold)
            counts = Counts(next(words), next(pairs), _usual_masks(hashes[kept], masks[kept]))
            fold_file(draft, fold).write_bytes(counts.to_bytes())
    return counts


def _blocks(corpus: Corpus) -> Iterator[tuple[str, int]]:
    """Texts of many documents of one fold, a sentence a line."""
    texts = [""] * N_FOLDS
    for file in corpus.files:
        split_sentences = corpus.language_of(file).split_sentences
        for document in corpus.read(file):
            fold = fold_of(document)
            texts[fold] += "\n".join(s for p in document for s in split_sentences(p)) + "\n\n"
            if len(texts[fold]) > _BLOCK_CHARS:
                yield texts[fold], fold
                texts[fold] = ""
    yield from ((text, fold) for fold, text in enumerate(texts) if text)


def _observe(text: str, fold: int) -> tuple[NDArray, ...]:
    words = Words(text)
    labels = read_labels(words)
    places = np.minimum(words.key_place, MASK_BITS)
    masks = words.count(words.key_upper * (1 << places)).astype(np.uint32)
    start, stop = labels.starts, labels.boundary
    question = stop & (labels.mark == _QUESTION)
    # A sentence's first capital says nothing about the word.
    masks[start & (masks == 1)] = 0
    capital = ~start & (masks > 0)
    seen = {
        "any": np.ones(len(words), dtype=bool),
        "start": start,
        "inside": ~start,
        "next_inside": ~stop,
        "capital": capital,
        "next_capital": shift(capital, -1),
        "inner_capital": masks > 1,
        "acronym": labels.acronym,
        "abbreviation": ~stop & (labels.mark == _PERIOD),
        "comma": labels.mark == _COMMA,
        "after_comma": shift(labels.mark == _COMMA, 1),
        "stop": stop,
        "question": question,
        "opens_question": start & question[stop][np.cumsum(start) - 1],
    }
    events = np.zeros(len(words), dtype=np.uint16)
    for bit, name in enumerate(_EVENTS):
        events |= seen[name].astype(np.uint16) << bit
    hashes = hash_words(words)
    folds = np.full(len(words), fold, dtype=np.int8)
    return hashes, hash_pairs(hashes), events, masks, folds, ~words.closes


def _tables(
    hashes: NDArray,
    events: NDArray,
    folds: NDArray,
    odds: dict[str, tuple[str, str]],
    columns: tuple[str, ...],
    min_count: int,
) -> Iterator[Table]:
    """A table without each fold in turn, and last one with all of them."""
    packed = hashes.astype(np.int64) << 24 | folds.astype(np.int64) << 16 | events
    packed, repeats = np.unique(packed, return_counts=True)
    keys, rows = np.unique(packed >> 24, return_inverse=True)
    folds = (packed >> 16) & 0xFF
    names = {name for pair in odds.values() for name in pair}

    def tally(chosen: NDArray) -> dict[str, NDArray]:
        row, bits, weight = rows[chosen], packed[chosen], repeats[chosen]
        return {
            name: np.bincount(row, weight * ((bits >> _EVENTS.index(name)) & 1), len(keys))
            for name in names
        }

    total = tally(folds >= 0)
    for fold in range(N_FOLDS + 1):
        own = tally(folds == fold)
        kept = np.flatnonzero(total["any"] - own["any"] >= min_count)
        n = {name: total[name][kept] - own[name][kept] for name in names}
        values = {"count": np.log1p(n["any"])}
        for column, (event, given) in odds.items():
            values[column] = np.log((n[event] + SMOOTHING) / (n[given] - n[event] + SMOOTHING))
        steps = np.rint(np.stack([values[column] for column in columns], axis=1) / STEP)
        yield Table(keys[kept].astype(np.uint32), steps.astype(np.int8))


def _usual_masks(hashes: NDArray, masks: NDArray) -> Table:
    """Each word's most frequent pattern of capitals."""
    forms, repeats = np.unique(
        hashes.astype(np.uint64) << np.uint64(32) | masks, return_counts=True
    )
    forms = forms[np.argsort(-repeats, kind="stable")]
    keys, first = np.unique((forms >> np.uint64(32)).astype(np.uint32), return_index=True)
    return Table(keys, forms[first].astype(np.uint32)[:, None])
