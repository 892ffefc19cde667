"""Case a name one way through a text."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from ..text.words import Words

# An occurrence keeps a form of its own if the model prefers that by these log-odds.
_FIRM = 3.0


def unify_names(
    words: Words,
    upper: NDArray,
    logits: NDArray,
    usual: NDArray,
    starts: NDArray,
    text_numbers: NDArray,
) -> None:
    """Give each name the form that its occurrences in a text together make likeliest.

    `upper` is changed. Like `logits` and `usual`, it has a row a key character.
    """
    first = words.key_bounds[:-1]
    # The capital that starts a sentence says nothing about its word.
    is_name = words.count(upper) > (starts & upper[first])
    stems = (key.removesuffix("'s") for key in words.keys())  # noqa: SIM118
    keys = list(zip(text_numbers.tolist(), stems, strict=True))
    names = {keys[word] for word in np.flatnonzero(is_name).tolist()}
    groups = defaultdict(list)
    for word, key in enumerate(keys):
        if key in names and len(key[1]) > 1:
            groups[key].append(word)
    for (_, stem), members in groups.items():
        rows = first[members][:, None] + np.arange(len(stem))
        if len(members) > 1 and (upper[rows] != upper[rows[0]]).any():
            evidence = logits[rows]
            evidence[starts[members], 0] = 0
            upper[rows] = _unify(upper[rows], evidence, is_name[members], usual[rows].any())


def _unify(forms: NDArray, logits: NDArray, is_name: NDArray, is_known: bool) -> NDArray:
    """The arrays have a row for each occurrence of a word, which the corpus may know as a name."""
    candidates = forms[is_name]
    best = candidates[(candidates @ logits[is_name].sum(axis=0)).argmax()]
    gain = logits @ best - (logits * forms).sum(axis=1)
    if is_known:
        # "Will" and "will" are two words, and so may be "LA" and "La".
        follows = forms.any(axis=1) & (gain > -_FIRM * (1 + is_name))
    else:
        follows = is_name | ((gain > -_FIRM) & ((logits @ best).sum() > 0))
    return np.where(follows[:, None], best, forms)
