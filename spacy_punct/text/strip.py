"""Hide a text's own marks and capitals from the model, keeping every offset."""

import numpy as np

from ..util.arrays import ranges
from . import chars
from .marks import SPACED_MARKS
from .render import PLACEHOLDER
from .typography import Typography
from .words import Words

_DISCARDED_MARKS = np.array([ord(mark) for mark in ".,?!;:…"])


def is_all_caps(text: str) -> bool:
    """Whether a text is all-capitals recogniser output, whose case says nothing."""
    return text.isupper() and len(text.split(None, 2)) == 3


def strip_marks(text: str, typography: Typography, *, marks: bool, case: bool) -> str:
    words = Words(text)
    codes = words.codes.copy()
    if case:
        plain = ~words.is_address
        places = ranges(words.start[plain], (words.end - words.start)[plain])
        codes[places] = typography.to_lower(codes[places])
    if marks:
        # Only marks attached to a word's end, so ":)" and the period of "2.75" stay.
        tails = ranges(words.core_end, words.end - words.core_end)
        places = np.append(tails, words.acronym_periods)
        codes[places[np.isin(codes[places], _DISCARDED_MARKS)]] = PLACEHOLDER
        codes[np.isin(codes, [*map(ord, typography.openers)])] = PLACEHOLDER
        for match in SPACED_MARKS.finditer(text) if typography.spaced_marks else ():
            codes[slice(*match.span())] = PLACEHOLDER
    return chars.decode(codes)
