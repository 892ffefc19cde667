"""Restore live speech a few words behind the speaker."""

import re

import numpy as np

from ..errors import ConfigError
from ..text import chars
from ..text.strip import is_all_caps
from ..text.words import Words
from .constraints import Constraints
from .engine import BLOCK_CHARS, Engine

DEFAULT_LOOKAHEAD = 8
# The model reads this many committed words before those that it is to decide.
_CONTEXT_WORDS = 40
# No more than this is kept, even of a sentence under a length limit or of text without words.
_MAX_KEPT_CHARS = 4000
_SLICE = re.compile(rf"(?s).{{1,{BLOCK_CHARS}}}\S*")


class Stream:
    """`feed` and `flush` return the newly committed text, which never changes afterwards."""

    def __init__(self, engine: Engine, lookahead: int = DEFAULT_LOOKAHEAD) -> None:
        if lookahead < 0:
            raise ConfigError("lookahead must be 0 or more words")
        self._engine = engine
        # A term is only recognised once its last word has arrived.
        longest_term = max((len(term.split()) for term in engine.options.glossary), default=0)
        self._lookahead = max(lookahead, longest_term - 1)
        self._needs_space = False
        self._all_caps, self._n_fed = True, 0
        self._reset()

    @property
    def provisional(self) -> str:
        """The best guess for the words not yet committed, to display after those that are."""
        return self._provisional

    def feed(self, chunk: str) -> str:
        """Add whole words. A space is assumed between two chunks."""
        if not isinstance(chunk, str):
            raise TypeError(f"expected a string, got {type(chunk).__name__}")
        if not chunk:
            return ""
        if self._needs_space and not chunk[0].isspace():
            chunk = " " + chunk
        self._needs_space = not chunk[-1].isspace()
        self._all_caps = self._all_caps and (chunk + "A").isupper()
        committed = []
        for piece in _SLICE.findall(chunk):
            self._text += piece
            committed.append(self._advance(final=False))
        return "".join(committed)

    def flush(self) -> str:
        """End the sentence and commit everything. The stream can then be fed again."""
        committed = self._advance(final=True)
        self._reset()
        return committed

    def _reset(self) -> None:
        # The raw text, of which the first `_n_committed` characters are only context.
        self._text, self._n_committed = "", 0
        self._fixed_boundaries = np.zeros(0, dtype=bool)
        self._real_start = True
        self._provisional = ""

    def _advance(self, *, final: bool) -> str:
        engine, text = self._engine, self._text
        all_caps = self._all_caps and (self._n_fed >= 3 or is_all_caps(text))
        words = engine.read(chars.lower(text) if all_caps else text)
        context = Constraints(real_end=final, fixed_boundaries=self._fixed_boundaries)
        decisions = engine.decide(words, context, real_start=self._real_start)
        result = engine.render(text, words, decisions)
        n_words = self._n_ready(words)
        is_stalled = len(text) - self._n_committed > BLOCK_CHARS + _MAX_KEPT_CHARS
        if final or is_stalled or not len(words):
            n_words, end = len(words), len(text)
        else:
            end = max(int(words.end[n_words - 1]) if n_words else 0, self._n_committed)
        committed = result.restored(self._n_committed, end)
        self._provisional = result.restored(end, len(text))
        self._n_fed += n_words - len(self._fixed_boundaries)
        self._fixed_boundaries, self._n_committed = decisions.boundary[:n_words], end
        self._forget(words)
        return committed

    def _n_ready(self, words: Words) -> int:
        """Words before a blank line need no look-ahead."""
        if not len(words):
            return 0
        n_closed = words.start.searchsorted(words.blank_lines[-1]) if len(words.blank_lines) else 0
        return max(len(words) - self._lookahead, int(n_closed), len(self._fixed_boundaries))

    def _forget(self, words: Words) -> None:
        """Drop the context that the next decisions do not need."""
        first = max(len(self._fixed_boundaries) - _CONTEXT_WORDS, 0)
        if self._engine.options.max_sentence_chars:
            ends = np.flatnonzero(self._fixed_boundaries)
            first = min(first, ends[-1] + 1 if len(ends) else 0)
        first = max(first, int(words.start.searchsorted(self._n_committed - _MAX_KEPT_CHARS)))
        if first < len(self._fixed_boundaries):
            start = int(words.start[first]) if first else 0
        else:
            first, start = len(self._fixed_boundaries), self._n_committed
        if first:
            self._real_start = bool(
                first == len(self._fixed_boundaries) and self._fixed_boundaries[-1]
            )
        self._text, self._n_committed = self._text[start:], self._n_committed - start
        self._fixed_boundaries = self._fixed_boundaries[first:]
