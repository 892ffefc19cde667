"""How a language writes its marks and capitals, where that differs from English."""

from typing import NamedTuple

from numpy.typing import NDArray

from . import chars
from .marks import MARK_SPACE


class Typography(NamedTuple):
    # The marks that have a space before them.
    spaced_marks: str = ""
    # The marks that stand before a question or an exclamation.
    openers: str = ""
    # Quotation marks that close a quotation here, and open one in English or French.
    closing_quotes: str = ""
    # Letters and their capitals, where Unicode's own pairs are wrong for the language.
    small_letters: str = ""
    capitals: str = ""

    def spaced(self, mark: str) -> str:
        """A mark as it is written after a word."""
        return MARK_SPACE + mark if mark and mark in self.spaced_marks else mark

    def lower(self, text: str) -> str:
        """Lower a text without changing its length."""
        if self.capitals:
            text = text.translate(str.maketrans(self.capitals, self.small_letters))
        return chars.lower(text)

    def to_lower(self, codes: NDArray) -> NDArray:
        return _with_pairs(chars.to_lower(codes), codes, self.capitals, self.small_letters)

    def to_upper(self, codes: NDArray) -> NDArray:
        return _with_pairs(chars.to_upper(codes), codes, self.small_letters, self.capitals)


PLAIN = Typography()


def _with_pairs(changed: NDArray, codes: NDArray, old: str, new: str) -> NDArray:
    for letter, partner in zip(old, new, strict=True):
        changed[codes == ord(letter)] = ord(partner)
    return changed
