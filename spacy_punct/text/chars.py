"""Strings as arrays of code points, with each character's class and case partners."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from .marks import NEAREST

KNOWN, SPACE, CORE, LETTER, UPPER, LOWER, MARK, BREAK, INVISIBLE, ACCENT, UNSPACED, OPENING = (
    1 << bit for bit in range(12)
)

# Symbols that are read aloud, and so belong to a word.
_SPOKEN_SYMBOLS = "$£€#@&%+"
_LINE_BREAKS = "\n\r\x85\u2028\u2029"
# How Unicode's names start in the scripts that have no spaces between words.
_UNSPACED_SCRIPTS = (
    *("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA"),
    *("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"),
)
# The same for a pattern's brackets: Thai, Lao, and the usual letters of Japanese and Chinese.
UNSPACED_RANGES = r"\u0e00-\u0eff\u3040-\u9fff"
# A model may write it as a mark, but in a text it mostly parts a name: ジョン・レノン.
_MIDDLE_DOT = "・"
_FULL_WIDTH_MARKS = "，？！；：」』）"
_INVISIBLES = "\u00ad\u200b\u2060\ufeff"

# Rows are filled when a character is first seen: filling all of Unicode takes a second.
_N_CODES = 0x110000
_CLASSES = np.zeros(_N_CODES, dtype=np.uint16)
_LOWER = np.zeros(_N_CODES, dtype=np.uint32)
_UPPER = np.zeros(_N_CODES, dtype=np.uint32)


def encode(text: str) -> NDArray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def decode(codes: NDArray) -> str:
    return codes.astype("<u4", copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def classify(codes: NDArray) -> NDArray:
    """The class bits of each character."""
    classes = _CLASSES.take(codes)
    if classes.all():
        return classes
    for code in np.unique(codes[classes == 0]).tolist():
        _learn(code)
    return _CLASSES.take(codes)


def to_lower(codes: NDArray) -> NDArray:
    """Lower the characters whose case can be changed and changed back (so not `İ`)."""
    classify(codes)
    return _LOWER.take(codes)


def to_upper(codes: NDArray) -> NDArray:
    """Raise the characters whose case can be changed and changed back (so not `ß`)."""
    classify(codes)
    return _UPPER.take(codes)


def lower(text: str) -> str:
    """Lower a text without changing its length."""
    lowered = text.lower()
    return lowered if len(lowered) == len(text) else decode(to_lower(encode(text)))


def space_between(before: str, after: str) -> str:
    """What parts two pieces of text: a space, but nothing beside Chinese or Japanese."""
    edges = before[-1:] + after[:1]
    is_unspaced = not edges.isascii() and (
        (classify(encode(edges)) & UNSPACED).any() or edges[0] in _FULL_WIDTH_MARKS
    )
    return "" if is_unspaced else " "


def _learn(code: int) -> None:
    char = chr(code)
    # Georgian has capitals for headings, and no word starts with one.
    low, up = char.lower(), char.upper() if char.title() != char else char
    _LOWER[code] = ord(low) if len(low) == 1 and low.upper() == char else code
    _UPPER[code] = ord(up) if len(up) == 1 and up.lower() == char else code
    is_accent = unicodedata.category(char) in ("Mn", "Mc") and not 0xFE00 <= code <= 0xFE0F
    _CLASSES[code] = (
        KNOWN
        | SPACE * char.isspace()
        | CORE * (char.isalnum() or is_accent or char in _SPOKEN_SYMBOLS)
        | LETTER * char.isalpha()
        | UPPER * char.isupper()
        | LOWER * char.islower()
        | MARK * (char in NEAREST and char != _MIDDLE_DOT)
        | BREAK * (char in _LINE_BREAKS)
        | INVISIBLE * (char in _INVISIBLES)
        | ACCENT * is_accent
        | UNSPACED * unicodedata.name(char, "").startswith(_UNSPACED_SCRIPTS)
        | OPENING * (unicodedata.category(char) in ("Ps", "Pi"))
    )
