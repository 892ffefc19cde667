"""Restore live speech a few words behind the speaker."""

import copy
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..editing.draft import Draft
from ..errors import ConfigError, InputError
from ..model.pauses import measure_pauses
from ..text.render import Decisions
from ..text.result import Result
from ..text.strip import is_all_caps
from ..text.timing import Span, Timing
from ..text.words import Words
from .constraints import Constraints
from .engine import BLOCK_CHARS, Engine, excerpt, spare_cut_words

DEFAULT_LOOKAHEAD = 8
# A number or a stutter is only known to be whole after this many more words.
_EDITING_LOOKAHEAD = 5
# A "¿" is only known at its sentence's end, for which its words wait up to this many more.
_QUESTION_LOOKAHEAD = 40
# The model reads this many committed words before those that it is to decide.
_CONTEXT_WORDS = 40
# No more than this is kept, even of a sentence under a length limit or of text without words.
_MAX_KEPT_CHARS = 4000
_SLICE = re.compile(rf"(?s).{{1,{BLOCK_CHARS}}}\S{{0,{BLOCK_CHARS}}}")
_CHUNK = re.compile(r"\S+")

Times = Sequence[tuple[float, float]]


class Sentence(NamedTuple):
    """A finished sentence of a stream. Its times are in seconds, and None if none were given."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None


class Stream:
    """`feed` and `flush` return the newly committed text, which never changes afterwards."""

    def __init__(self, engine: Engine, lookahead: int = DEFAULT_LOOKAHEAD) -> None:
        if lookahead < 0:
            raise ConfigError("lookahead must be 0 or more words")
        options, self._engine = engine.options, engine
        if options.paragraphs:
            raise ConfigError("paragraphs depend on what follows them, so a stream makes none")
        # A term is only recognised once its last word has arrived.
        longest_term = max((len(term.split()) for term in options.glossary), default=0)
        self._lookahead = max(
            lookahead, longest_term - 1, _EDITING_LOOKAHEAD * options.changes_words
        )
        self._checks_language = True
        self.reset()

    def reset(self) -> None:
        """Drop what is not committed, and start as a new stream would."""
        self._needs_space = self._has_words = False
        self._all_caps, self._n_fed = True, 0
        self._speaker: str | None = None
        self._sentences: list[Sentence] = []
        self._clear_context()

    def _clear_context(self) -> None:
        # The raw text, of which the first `_n_committed` characters are only context.
        self._text, self._n_committed = "", 0
        self._timings: list[Timing] = []
        # The offsets of the committed words that end a sentence.
        self._sentence_ends: NDArray = np.zeros(0, dtype=np.int64)
        self._real_start, self._starts_in_word = True, False
        self._provisional = ""
        # As much of the current sentence as is committed.
        self._begun = Sentence("")

    @property
    def provisional(self) -> str:
        """The best guess for the words not yet committed, to display after those that are."""
        return self._provisional

    @property
    def sentences(self) -> list[Sentence]:
        """The sentences that the last call of `feed` or `flush` finished."""
        return self._sentences

    def feed(self, chunk: str, *, times: Times | None = None, speaker: str | None = None) -> str:
        """Add whole words. A space is assumed between two chunks.

        times: a start and an end in seconds for each word, or one such pair for the whole chunk.
        speaker: one other than the last ends the sentence, and starts a paragraph.
        """
        if not isinstance(chunk, str):
            raise TypeError(f"expected a string, got {type(chunk).__name__}")
        timings = _read_times(chunk, times)
        self._sentences = []
        if not chunk:
            return ""
        if self._checks_language:
            self._engine.check_language(chunk)
        committed = []
        if speaker is not None and speaker != self._speaker and not chunk.isspace():
            if self._has_words:
                committed += [self._finish(), "\n\n"]
                timings = _moved(timings, len(chunk.lstrip()) - len(chunk))
                chunk, self._needs_space = chunk.lstrip(), False
            self._speaker = speaker
        if self._needs_space and not chunk[0].isspace():
            chunk, timings = " " + chunk, _moved(timings, 1)
        self._needs_space = not chunk[-1].isspace()
        self._has_words = self._has_words or not chunk.isspace()
        self._all_caps = self._all_caps and (chunk + "A").isupper()
        self._timings = [*self._timings, *_moved(timings, len(self._text))]
        for piece in _SLICE.finditer(chunk):
            self._text += piece[0]
            is_cut = bool(chunk[piece.end() : piece.end() + 1].strip())
            committed.append(self._advance(final=False, ends_in_word=is_cut))
        return "".join(committed)

    def preview(
        self, partial: str, *, times: Times | None = None, speaker: str | None = None
    ) -> str:
        """What to display after the committed text, given a recogniser's partial result.

        It stands in for `provisional`, and leaves the stream as it is.
        """
        # No attribute is changed in place, so a shallow copy shares nothing that matters.
        trial = copy.copy(self)
        trial._checks_language = False
        return trial.feed(partial, times=times, speaker=speaker) + trial.provisional

    def flush(self) -> str:
        """End the sentence and commit everything. The stream can then be fed again."""
        self._sentences = []
        return self._finish()

    def _finish(self) -> str:
        committed = self._advance(final=True)
        self._clear_context()
        return committed

    def _advance(self, *, final: bool, ends_in_word: bool = False) -> str:
        engine, text, done = self._engine, self._text, self._n_committed
        all_caps = self._all_caps and (self._n_fed >= 3 or is_all_caps(text))
        timings = [timing for timing in self._timings if timing.span.start < len(text)]
        pauses = excerpt(measure_pauses(timings), 0, len(text)) if timings else None
        draft = engine.draft(text, engine.lower(text) if all_caps else text, pauses, done)
        words = engine.read(draft)
        n_fixed = int(words.start.searchsorted(draft.to_text(np.array(done))))
        fixed = np.isin(draft.to_source(words.start[:n_fixed]), self._sentence_ends)
        context = Constraints(real_end=final, fixed_boundaries=fixed)
        words, decisions = engine.decide(draft, context, words, real_start=self._real_start)
        decisions = spare_cut_words(words, decisions, self._starts_in_word, ends_in_word)
        n_words = max(self._n_ready(draft, words), n_fixed)
        if engine.language.find_question and engine.options.allows("?") and not final:
            n_words = _wait_for_questions(decisions, n_fixed, n_words)
        result = engine.finish(draft, words, decisions)
        is_stalled = len(text) - done > BLOCK_CHARS + _MAX_KEPT_CHARS
        # A dropped word waits for the next, to take the space between them along.
        if final or is_stalled or ends_in_word or (not len(words) and draft.text == text):
            n_words, end = len(words), len(text)
        else:
            end = max(int(draft.to_source(words.end[n_words - 1])) if n_words else 0, done)
        self._provisional = result.restored(end, len(text))
        self._n_fed += n_words - n_fixed
        boundary, starts = decisions.boundary[:n_words], draft.to_source(words.start)
        limits = draft.to_source(words.limit[n_fixed:n_words][boundary[n_fixed:]])
        cuts = np.minimum(limits, end).tolist() * ("boundaries" in engine.options.restore)
        self._collect_sentences(result, [done, *cuts, end], final=final)
        self._sentence_ends, self._n_committed = starts[:n_words][boundary], end
        self._forget(starts, boundary)
        self._starts_in_word |= ends_in_word and not self._text
        return result.restored(done, end)

    def _n_ready(self, draft: Draft, words: Words) -> int:
        """Words before a blank line need no look-ahead. A written form is committed whole."""
        if not len(words):
            return 0
        n_closed = words.start.searchsorted(words.blank_lines[-1]) if len(words.blank_lines) else 0
        n_words = max(len(words) - self._lookahead, int(n_closed))
        goes_on = draft.find_written(words)[1] if draft.written else None
        while goes_on is not None and n_words and goes_on[n_words - 1]:
            n_words -= 1
        return n_words

    def _collect_sentences(self, result: Result, edges: list[int], *, final: bool) -> None:
        """`edges` are the newly committed text's start, the sentence ends in it, and its end."""
        starts = [timing.span.start for timing in self._timings]
        for number, (start, end) in enumerate(zip(edges, edges[1:], strict=False), 2):
            first, last = np.searchsorted(starts, (start, end))
            # A chunk that has one pair of times may hold the end of several sentences.
            first -= bool(first and self._timings[first - 1].span.end > start)
            begun = self._begun._replace(text=self._begun.text + result.restored(start, end))
            for timing in self._timings[first:last]:
                # A word that was dropped has no part in the sentence's times.
                if timing.span.start < start or not _is_dropped(result, timing.span):
                    own = _share(timing, start, end)
                    began = own[0] if begun.start is None else begun.start
                    begun = begun._replace(start=began, end=own[1])
            # Memory stays flat even if a sentence never ends.
            if final or number < len(edges) or len(begun.text) > BLOCK_CHARS:
                if text := begun.text.strip():
                    self._sentences.append(begun._replace(text=text, speaker=self._speaker))
                begun = Sentence("")
            self._begun = begun

    def _forget(self, starts: NDArray, boundary: NDArray) -> None:
        """Drop the context that the next decisions do not need.

        `starts` has the offset of every word, and `boundary` a row for each committed one.
        """
        first = max(len(boundary) - _CONTEXT_WORDS, 0)
        if self._engine.options.max_sentence_chars:
            ends = np.flatnonzero(boundary)
            first = min(first, ends[-1] + 1 if len(ends) else 0)
        first = max(first, int(starts.searchsorted(self._n_committed - _MAX_KEPT_CHARS)))
        if first < len(boundary):
            start = int(starts[first]) if first else 0
        else:
            first, start = len(boundary), self._n_committed
        if first:
            self._real_start = bool(first == len(boundary) and boundary[-1])
        self._text, self._n_committed = self._text[start:], self._n_committed - start
        self._sentence_ends = self._sentence_ends[self._sentence_ends >= start] - start
        self._timings = _moved([t for t in self._timings if t.span.end > start], -start)
        self._starts_in_word &= not start


def _wait_for_questions(decisions: Decisions, n_fixed: int, n_ready: int) -> int:
    """How many words to commit: none of a sentence that may yet turn out to need a "¿".

    One that is too long to wait for gets no "¿" before its "?" is certain.
    """
    ends = np.flatnonzero(decisions.boundary[:n_ready])
    start = int(ends[-1]) + 1 if len(ends) else 0
    if start >= n_fixed and n_ready - start <= _QUESTION_LOOKAHEAD:
        return start
    if decisions.before is not None:
        decisions.before[start:n_ready] = 0
    return n_ready


def _read_times(chunk: str, times: Times | None) -> list[Timing]:
    if times is None:
        return []
    spans = [Span(*word.span()) for word in _CHUNK.finditer(chunk)]
    is_exact = len(times) == len(spans)
    if not is_exact and len(times) != 1:
        raise InputError(
            f"times has {len(times)} entries for {len(spans)} words: "
            "give a (start, end) for each word, or a list of one for the whole chunk"
        )
    if spans and not is_exact:
        spans = [Span(spans[0].start, spans[-1].end)]
    timings = []
    for span, pair in zip(spans, times, strict=False):
        try:
            start, end = map(float, pair)
        except (TypeError, ValueError):
            start = end = math.nan
        if not -math.inf < start <= end < math.inf:
            raise InputError(f"times holds {pair!r}, which is not a start and an end in seconds")
        timings.append(Timing(span, start, end, is_exact))
    return timings


def _moved(timings: Sequence[Timing], by: int) -> list[Timing]:
    return [t._replace(span=Span(t.span.start + by, t.span.end + by)) for t in timings]


def _is_dropped(result: Result, span: Span) -> bool:
    if result.restored(span.start, min(span.end, len(result.source))):
        return False
    return not result.rows["is_joined"][result.rows["start"].searchsorted(span.start)]


def _share(timing: Timing, start: int, end: int) -> tuple[float, float]:
    """The times of the part of a span within `start:end`, shared out by characters."""
    first, last = timing.span
    rate = (timing.end - timing.start) / (last - first)
    return (
        round(timing.start + rate * max(start - first, 0), 3),
        round(timing.end - rate * max(last - end, 0), 3),
    )
