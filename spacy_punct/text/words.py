"""A text's words with their offsets, and the marks and capitals that they already have."""

import copy
import re
import unicodedata
from collections.abc import Collection
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..util.arrays import offsets, ranges, shift
from . import chars
from .marks import NEAREST, label_marks

# The model sees no more of a word than this.
MAX_KEY_CHARS = 40
_MAX_SENTENCE_WORDS = 80
# About how many letters a Chinese or Japanese word has.
UNSPACED_WORD_CHARS = 2

BLANK_LINE = re.compile(r"(?:\r\n?+|[\n\x85\u2028])[^\S\r\n]*[\r\n\x85\u2028]|\u2029")
# U.S. and p.m., also at the start of U.S.-led. It matches from the first period, for speed.
# The raised letter of n.º makes none.
_ACRONYM = re.compile(
    r"\.(?<=(?<![\w.'’/@-])[^\W\d_]\.)[^\W\d_ºª](?:\.[^\W\d_]){0,4}(?!\.?[^\W_])\.?"
)
_DASH = re.compile(r"--|[-–](?<=\s.)(?!\S)")
# The endings of a bare domain or a file name, beside those of two letters such as .de and .py.
_ENDINGS = "com|org|net|edu|gov|mil|int|info|biz|app|dev|txt|pdf|csv|json|html|xml|docx|png|jpg"
_ADDRESS = re.compile(
    r"://|@(?<=\w@)\w|\.(?<=\bwww\.)|\.[a-z]{2,6}/|</?\w+>|&\w{2,8};"
    r"|_(?<=\w_)\w|\d[a-z]+\d+[a-z]+\d"
    rf"|\.(?<=\w\w\.)(?:{_ENDINGS}|(?!js)[a-z]{{2}})\b"
)
# The vowels and final consonants of Hangul, which compose with the letter before as accents do.
_JAMO = (0x1160, 0x11FF)
_NO_LETTER = ord("\N{OBJECT REPLACEMENT CHARACTER}")
_QUESTION_MARKS = [ord(mark) for mark, nearest in NEAREST.items() if nearest == "?"]
# How a key spells a curly apostrophe, and the capitals that `chars.to_lower` leaves.
_FOLDED = {"’": "'", "İ": "i", "ẞ": "ß"}


class Words:
    """Arrays that describe a text.

    A *chunk* is a run of characters between white space. A *word* is a chunk that holds a
    letter, a digit or a spoken symbol; the rest (an emoji, a lone dash) are invisible to the
    model. A word's *key* is what the model reads: lower case, without the quotes and marks
    at its edges and without an acronym's periods. In a script that is written without spaces,
    each letter is a chunk.

    Attributes, one row a word unless they say otherwise:
        chunk_start, chunk_end: each chunk's offsets.
        chunk: the word's place among the chunks.
        core_start, core_end: its offsets without the characters at its edges.
        limit: where the text that trails it ends, at the next word or line break.
        opens: whether it starts the text or follows a blank line.
        cut_before, cut_after: whether its paragraph is an excerpt that was cut there. The caller
            sets these, to have several excerpts read as one text.
        mark: the code point of the mark that follows it, or 0.
        dotted: whether it is written as an acronym with periods.
        key_bounds: where its key starts in the three arrays below, which have a row a character.
        key_codes, key_upper, key_source: the character, whether it is a capital, its offset.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.codes = chars.encode(text)
        self.classes = chars.classify(self.codes)
        self._find_chunks()
        self._find_words()
        self._find_acronyms()
        # These characters are neither part of a key nor a mark.
        skipped = (self.classes & chars.INVISIBLE) > 0
        skipped[self.acronym_periods] = True
        self._find_marks(skipped)
        self._find_keys(self._compose(skipped), skipped)

    def __len__(self) -> int:
        return len(self.chunk)

    def _find_chunks(self) -> None:
        solid = np.zeros(len(self.codes) + 2, dtype=bool)
        solid[1:-1] = (self.classes & chars.SPACE) == 0
        edges = np.flatnonzero(solid[1:] != solid[:-1])
        self.chunk_start, self.chunk_end = edges[::2], edges[1::2]
        if (self.classes & chars.UNSPACED).any():
            core = np.flatnonzero(self.classes & chars.CORE)
            classes, chunk = self.classes[core], self.chunk_end.searchsorted(core, side="right")
            is_apart = ((classes | shift(classes, 1)) & chars.UNSPACED) > 0
            cuts = core[is_apart & (chunk == shift(chunk, 1, -1)) & ((classes & chars.ACCENT) == 0)]
            # A bracket or quotation mark that opens goes with the letter after it.
            while (is_opened := (self.classes[cuts - 1] & chars.OPENING) > 0).any():
                cuts -= is_opened
            self.chunk_start = np.union1d(self.chunk_start, cuts)
            self.chunk_end = np.union1d(self.chunk_end, cuts)

    def _find_words(self) -> None:
        core = np.flatnonzero(self.classes & chars.CORE)
        first, last = core.searchsorted(self.chunk_start), core.searchsorted(self.chunk_end)
        self.chunk = np.flatnonzero(last > first)
        self.start, self.end = self.chunk_start[self.chunk], self.chunk_end[self.chunk]
        self.core_start, self.core_end = core[first[self.chunk]], core[last[self.chunk] - 1] + 1
        breaks = np.append(np.flatnonzero(self.classes & chars.BREAK), len(self.codes))
        self.line_end = breaks[breaks.searchsorted(self.end)]
        self.limit = np.minimum(self.line_end, shift(self.start, -1, len(self.codes)))
        self.blank_lines = self._offsets_of(BLANK_LINE)
        paragraph = self.blank_lines.searchsorted(self.start)
        self.opens = paragraph != shift(paragraph, 1, -1)
        self.cut_before, self.cut_after = np.zeros((2, len(self)), dtype=bool)

    def _find_acronyms(self) -> None:
        periods: list[int] = []
        self.dotted = np.zeros(len(self), dtype=bool)
        for match in _ACRONYM.finditer(self._searched):
            word = self.core_start.searchsorted(match.start()) - 1
            if word >= 0 and self.core_start[word] == match.start() - 1:
                self.dotted[word] = True
                periods += range(match.start(), match.end(), 2)
        self.acronym_periods = np.array(periods, dtype=np.int64)

    def _find_marks(self, skipped: NDArray) -> None:
        self.mark = np.zeros(len(self), dtype=np.uint32)
        found = np.flatnonzero(((self.classes & chars.MARK) > 0) & ~skipped)
        dashes = self._offsets_of(_DASH)
        if not len(self) or not (len(found) or len(dashes)):
            return
        codes = self.codes[found]
        is_period = codes == ord(".")
        codes[is_period & shift(is_period, 1) & (shift(found, 1, -2) == found - 1)] = ord("…")
        # Of several marks the last counts, but any beats a dash and a question mark beats all.
        is_question = np.isin(codes, _QUESTION_MARKS)
        dashes = np.append(dashes, found[codes == ord("—")])
        rest = codes != ord("—")
        for places, marks in (
            (dashes, np.full(len(dashes), ord("—"))),
            (found[rest], codes[rest]),
            (found[is_question], codes[is_question]),
        ):
            word = self.core_end.searchsorted(places, side="right") - 1
            trails = (word >= 0) & (places < self.limit[word])
            self.mark[word[trails]] = marks[trails]

    def _compose(self, skipped: NDArray) -> NDArray:
        """The characters in composed form (NFC). An accent that joins its letter is skipped."""
        if unicodedata.is_normalized("NFC", self.text):
            return self.codes
        codes = self.codes.copy()
        joins = ((self.classes & chars.ACCENT) > 0) | ((codes >= _JAMO[0]) & (codes <= _JAMO[1]))
        joins &= shift(self.classes & chars.CORE, 1) > 0
        starts = np.flatnonzero(joins & ~shift(joins, 1)) - 1
        ends = np.flatnonzero(joins & ~shift(joins, -1)) + 1
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            end = min(end, start + MAX_KEY_CHARS)
            composed = chars.encode(unicodedata.normalize("NFC", self.text[start:end]))
            if len(composed) <= end - start:
                codes[start : start + len(composed)] = composed
                skipped[start + len(composed) : end] = True
        return codes

    def _find_keys(self, codes: NDArray, skipped: NDArray) -> None:
        lengths = np.minimum(self.core_end - self.core_start, MAX_KEY_CHARS)
        source = ranges(self.core_start, lengths)
        kept = ~skipped[source]
        self.key_source = source[kept]
        self.key_bounds = offsets(kept)[offsets(lengths)]
        self.key_lengths = np.diff(self.key_bounds)
        self.key_upper = (self.classes[self.key_source] & chars.UPPER) > 0
        self.key_codes = chars.to_lower(codes[self.key_source])
        for char, folded in _FOLDED.items():
            self.key_codes[self.key_codes == ord(char)] = ord(folded)
        self.key_codes[(self.key_codes >= 0xD800) & (self.key_codes <= 0xDFFF)] = 0xFFFD

    def _offsets_of(self, pattern: re.Pattern[str]) -> NDArray:
        return np.array([match.start() for match in pattern.finditer(self._searched)], np.int64)

    @cached_property
    def _searched(self) -> str:
        """The text for patterns, in which a letter of a script without spaces ends a word."""
        is_unspaced = (self.classes & chars.UNSPACED) > 0
        if not is_unspaced.any():
            return self.text
        return chars.decode(np.where(is_unspaced, _NO_LETTER, self.codes))

    @cached_property
    def key_word(self) -> NDArray:
        """The word that each key character is in."""
        return np.repeat(np.arange(len(self)), self.key_lengths)

    @cached_property
    def key_place(self) -> NDArray:
        """Each key character's place in its word."""
        return np.arange(len(self.key_codes)) - self.key_bounds[self.key_word]

    @cached_property
    def key_letter(self) -> NDArray:
        """Whether each key character is a letter."""
        return (self.classes[self.key_source] & chars.LETTER) > 0

    @cached_property
    def closes(self) -> NDArray:
        """Whether each word is the last before a blank line or the end."""
        return shift(self.opens, -1, True)

    @cached_property
    def is_address(self) -> NDArray:
        """Whether each word is an address, id, file name or markup, whose case has a meaning."""
        result = np.zeros(len(self), dtype=bool)
        places = self._offsets_of(_ADDRESS)
        if len(places) and len(self):
            word = self.start.searchsorted(places, side="right") - 1
            result[word[(word >= 0) & (places < self.end[word])]] = True
        return result

    @cached_property
    def n_initial_letters(self) -> NDArray:
        """How many letters stand side by side at the start of each word."""
        others = np.append(np.flatnonzero((self.classes & chars.LETTER) == 0), len(self.codes))
        return others[others.searchsorted(self.core_start)] - self.core_start

    @cached_property
    def resumes(self) -> NDArray:
        """Whether each word takes up a sentence after an ellipsis, as its lower case shows.

        That shows nothing in bare text, so either the sentence began with a capital, or the
        ellipsis stands right before the word.
        """
        before = self.code_at(self.core_start - 1) * (self.core_start > self.start)
        is_led = (before == ord("…")) | (
            (before == ord(".")) & (self.code_at(self.core_start - 2) == ord("."))
        )
        follows = shift(self.mark == ord("…"), 1) & ~self.opens
        if not (is_led | follows).any():
            return is_led
        is_lower = self._starts_lower
        starts = self.opens | (shift(self._stops, 1) & ~(follows & is_lower))
        began_well = (~is_lower | is_led)[starts][np.cumsum(starts) - 1]
        return is_lower & (is_led | (follows & began_well))

    @cached_property
    def is_finished(self) -> NDArray:
        """Whether each word is in what looks like a written sentence: one of a likely length
        that does not start in lower case and ends with a stop."""
        if not self.mark.any():
            return np.zeros(len(self), dtype=bool)
        firsts = np.flatnonzero(self.opens | (shift(self._stops, 1) & ~self.resumes))
        lengths = np.diff(firsts, append=len(self))
        starts_well = ~self._starts_lower[firsts] | self.resumes[firsts]
        is_short = np.add.reduceat(self.size, firsts) <= _MAX_SENTENCE_WORDS
        return np.repeat(starts_well & self._stops[firsts + lengths - 1] & is_short, lengths)

    @cached_property
    def is_unspaced(self) -> NDArray:
        """Whether each word is a letter of a script without spaces."""
        return (self.classes[self.core_start] & chars.UNSPACED) > 0

    @cached_property
    def size(self) -> NDArray:
        """How much of a word each is, where lengths are counted in words."""
        return np.where(self.is_unspaced, 1 / UNSPACED_WORD_CHARS, 1)

    @cached_property
    def _starts_lower(self) -> NDArray:
        return (self.classes[self.core_start] & chars.LOWER) > 0

    @cached_property
    def _stops(self) -> NDArray:
        return np.isin(label_marks(self.mark, (".", "?")), (1, 2))

    @cached_property
    def is_space(self) -> NDArray:
        """Whether each character of the text is white space."""
        return (self.classes & chars.SPACE) > 0

    def is_among(self, keys: Collection[str]) -> NDArray:
        """Whether each word's key is one of these."""
        return np.fromiter(map(keys.__contains__, self.keys()), dtype=bool, count=len(self))

    def without_marks_and_capitals(self) -> "Words":
        """The same words, for a model that is to read them as bare."""
        bare = copy.copy(self)
        bare.mark, bare.key_upper = np.zeros_like(self.mark), np.zeros_like(self.key_upper)
        bare.is_finished = np.zeros(len(self), dtype=bool)
        return bare

    def code_at(self, places: NDArray) -> NDArray:
        """The characters at these offsets, with 0 past the end."""
        return self.codes.take(places, mode="clip") * (places < len(self.codes))

    def count(self, flags: NDArray) -> NDArray:
        """Sum a value per key character over each word."""
        return np.diff(offsets(flags)[self.key_bounds])

    def keys(self, upper: NDArray | None = None) -> list[str]:
        """The keys as strings, with capitals where `upper` says."""
        codes = self.key_codes
        if upper is not None:
            codes = np.where(upper, chars.to_upper(codes), codes)
        spaced = np.full(len(codes) + len(self), ord(" "), dtype=np.uint32)
        spaced[np.arange(len(codes)) + self.key_word] = codes
        return chars.decode(spaced).split(" ")[:-1]


def count_words(text: str) -> int:
    """A quick estimate for a text with single spaces, in any script."""
    n_unspaced = 0
    if not text.isascii():
        n_unspaced = int(np.count_nonzero(chars.classify(chars.encode(text)) & chars.UNSPACED))
    return max(text.count(" ") + 1, n_unspaced // UNSPACED_WORD_CHARS)
