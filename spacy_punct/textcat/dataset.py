"""Tidy a table's labels, and split its rows."""

import random
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..formats.labelled import Row


def unify_labels(rows: Sequence[Row]) -> list[Row]:
    """Labels that differ only in case, width or a final period take their commonest spelling."""
    spelling: dict[str, str] = {}
    for label, _ in Counter(label for row in rows for label in row.labels).most_common():
        spelling.setdefault(_key(label), label)
    return [
        Row(row.text, tuple(sorted({spelling[_key(label)] for label in row.labels})))
        for row in rows
    ]


def _key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")


def split_rows(rows: Sequence[Row], dev_share: float, seed: int) -> tuple[list[Row], list[Row]]:
    """A split with the same share of each class. Copies of a text stay on one side."""
    texts_by_class = defaultdict(list)
    for text, labels in {row.text: row.labels for row in rows}.items():
        texts_by_class[tuple(_key(label) for label in labels)].append(text)
    rng, held_out = random.Random(seed), set()
    for _, texts in sorted(texts_by_class.items()):
        n_dev = min(max(round(dev_share * len(texts)), 1), len(texts) - 1)
        held_out.update(rng.sample(texts, n_dev))
    return [r for r in rows if r.text not in held_out], [r for r in rows if r.text in held_out]
