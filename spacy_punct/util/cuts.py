"""Cut a run of words into stretches of limited length, where cutting costs least."""

import math
from collections.abc import Callable, Sequence


def cheapest_cuts(costs: Sequence[float], fits: Callable[[int, int], bool]) -> list[int]:
    """The words to cut after, so that `fits(first, last)` holds for every stretch.

    `costs[i]` is the price of a cut after word `i`. A word that does not fit stands alone.
    """
    n_words = len(costs)
    best = [0.0] + [math.inf] * n_words
    opening = [0] * (n_words + 1)
    for last in range(n_words):
        for first in range(last, -1, -1):
            if first < last and not fits(first, last):
                break
            if best[first] + costs[last] <= best[last + 1]:
                best[last + 1], opening[last + 1] = best[first] + costs[last], first
    cuts = []
    word = opening[n_words]
    while word:
        cuts.append(word - 1)
        word = opening[word]
    return cuts[::-1]
