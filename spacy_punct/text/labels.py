"""Punctuated text, a sentence a line, as bare words and the labels that restore them."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import NDArray

from ..util.arrays import shift
from .marks import DEFAULT_MARKS, label_marks
from .words import Words


@dataclass(frozen=True)
class Labels:
    """`mark`, `boundary` and `acronym` have a row a word, and `upper` a row a key character."""

    mark: NDArray
    boundary: NDArray
    acronym: NDArray
    upper: NDArray

    @property
    def starts(self) -> NDArray:
        return shift(self.boundary, 1, True)


def read_labels(words: Words, marks: Sequence[str] = DEFAULT_MARKS) -> Labels:
    """Label the words of a text in which each line is a sentence."""
    boundary = words.line_end != shift(words.line_end, -1, -1)
    codes = words.mark.copy()
    # A final acronym's own period ends the sentence too.
    codes[boundary & words.dotted & (codes == 0)] = ord(".")
    # Within a sentence an ellipsis is a pause, and "!" is part of a name or a quotation.
    for inner, stand_in in (("…", ord(",")), ("!", 0)):
        if inner not in marks:
            codes[~boundary & (codes == ord(inner))] = stand_in
    return Labels(label_marks(codes, marks), boundary, words.dotted, words.key_upper)


def bare_words(text: str) -> list[str]:
    """The words of a punctuated text as a recogniser would give them."""
    # The key of a very long word, such as a URL, is cut short and may then end in a mark.
    keys = Words(text).keys()
    return [key if key[-1].isalnum() else Words(key).keys()[0] for key in keys]
