"""From a logit a character to capitals, without garbled words such as "SeAl"."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..text.words import Words
from ..util.arrays import shift

# Mixed case that the corpus does not know must beat every plain form by this much in log-odds.
_PRICE_OF_MIXED_CASE = 2.0
# What follows a prefix is part of a name if it has this many letters: not so in "D'you" or "O's".
_MIN_STEM_LETTERS = 4


def choose_capitals(words: Words, logits: NDArray, usual: NDArray | None) -> NDArray:
    """`usual` has the capitals of each word's most frequent capitalised form in the corpus.

    Characters are scored one by one, so doubt between "Seal" and "SEAL" can give a blend of them.
    Without `usual` the blend stays, as it does in the `punctuators` package.
    """
    letter = words.key_letter
    upper: NDArray = (logits > 0) & letter
    if usual is None:
        return upper
    goes_on = letter & shift(letter, 1) & (words.key_place > 0)
    # In lower case, title case and capitals, the only change is down, at the second letter.
    changes = np.flatnonzero(goes_on & (upper != shift(upper, 1)))
    mixed = changes[upper[changes] | goes_on[changes - 1]]
    if not len(mixed):
        return upper
    edges = np.append(np.flatnonzero(~goes_on), len(upper))
    for number in np.unique(edges.searchsorted(mixed)).tolist():
        run = slice(edges[number - 1], edges[number])
        places = np.arange(run.stop - run.start)
        forms = [places < 0, places == 0, places >= 0, usual[run]]
        best = max(forms, key=logits[run].dot)
        if logits[run].dot(best) + _PRICE_OF_MIXED_CASE > logits[run].dot(upper[run]):
            upper[run] = best
    return upper


def raise_after_prefixes(
    words: Words, upper: NDArray, is_name: NDArray, usual: NDArray, prefixes: Sequence[str]
) -> None:
    """Give a name such as "O'Steen" its second capital, unless the corpus has it without."""
    first = words.key_bounds[:-1]
    for prefix in prefixes:
        found = first[is_name & (words.key_lengths >= len(prefix) + _MIN_STEM_LETTERS)]
        for place, char in enumerate(prefix):
            found = found[words.key_codes[found + place] == ord(char)]
        stems = found + len(prefix)
        upper[stems[words.key_letter[stems] & (usual[stems] | ~usual[found])]] = True
