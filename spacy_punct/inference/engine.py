"""The one path from texts to results, in blocks so that memory does not grow with length."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

import numpy as np

from ..errors import ConfigError
from ..model.pauses import Pauses, measure_pauses
from ..text import chars
from ..text.render import Decisions, render
from ..text.result import Result
from ..text.strip import is_all_caps, strip_marks
from ..text.timing import Timing
from ..text.words import Words
from .constraints import Constraints
from .options import Options
from .predictor import Predictor

BLOCK_CHARS = 60_000
# A block's last words lack context, so they are read again with the next block.
_MARGIN_CHARS = 400
_WORD_START = re.compile(r"(?<=\s)\S")
_BETWEEN_TEXTS = "\n\n"


@dataclass(frozen=True)
class Engine:
    predictor: Predictor[Any]
    options: Options

    def __post_init__(self) -> None:
        marks = self.predictor.marks
        if missing := [mark for mark in self.options.marks or () if mark not in marks]:
            raise ConfigError(
                f"marks holds {missing[0]!r}, but this model adds only {' '.join(marks)}"
            )
        if self.options.bias and not self.predictor.has_probabilities:
            raise ConfigError("bias needs probabilities, and a punctuators model gives none")

    def restore_texts(
        self, texts: Iterable[str], timings: Iterable[Sequence[Timing] | None] | None = None
    ) -> Iterator[Result]:
        """A result for each text, which may come with its times. Short texts share a block."""
        batch: list[str] = []
        pauses: list[Pauses] = []
        n_chars = 0
        for text, own in zip(texts, repeat(None) if timings is None else timings, strict=False):
            if not isinstance(text, str):
                raise TypeError(f"expected a string, got {type(text).__name__}")
            if batch and n_chars + len(text) > BLOCK_CHARS:
                yield from self._restore_batch(batch, pauses)
                batch, pauses, n_chars = [], [], 0
            if len(text) > BLOCK_CHARS:
                yield Result.join(list(self.restore_parts([text], own)))
            else:
                batch.append(text)
                if own:
                    pauses.append(measure_pauses(own).moved(n_chars))
                n_chars += len(text) + len(_BETWEEN_TEXTS)
        if batch:
            yield from self._restore_batch(batch, pauses)

    def restore_parts(
        self, chunks: Iterable[str], timings: Sequence[Timing] | None = None
    ) -> Iterator[Result]:
        """Restore one text that arrives in chunks, in parts that end where a sentence does.

        Where the chunks are cut has no effect.
        """
        pauses = measure_pauses(timings) if timings else None
        pending, done, all_caps, in_word = "", 0, True, False
        for chunk in chunks:
            searched, start = len(pending), 0
            pending += chunk
            all_caps = all_caps and not _has_lower_case(chunk)
            while end := _block_end(pending, start, searched):
                block = pending[start:end]
                words = self.read(chars.lower(block) if all_caps else block)
                cuts = in_word, _is_in_word(pending, end)
                part = self._restore_start(block, words, _of_words(pauses, words, done), cuts)
                yield part
                start, done, searched = start + len(part.source), done + len(part.source), 0
                in_word = start == end and cuts[1]
            pending = pending[start:]
        all_caps = all_caps and (done > 0 or is_all_caps(pending))
        words = self.read(chars.lower(pending) if all_caps else pending)
        constraints = Constraints(pauses=_of_words(pauses, words, done))
        decisions = _spare_cut_words(words, self.decide(words, constraints), in_word, False)
        yield self.render(pending, words, decisions)

    def read(self, text: str) -> Words:
        """The words as the model is to see them."""
        options = self.options
        if options.overwrite:
            text = strip_marks(
                text, marks="marks" in options.restore, case="case" in options.restore
            )
        return Words(text, split_unspaced=self.predictor.splits_unspaced)

    def decide(
        self, words: Words, constraints: Constraints, *, real_start: bool = True
    ) -> Decisions:
        if not len(words):
            numbers, flags = np.zeros(0, dtype=np.int64), np.zeros(0, dtype=bool)
            return Decisions(numbers, flags, numbers, flags, numbers, numbers)
        prediction = self.predictor(words, real_start=real_start, real_end=constraints.real_end)
        return self.predictor.decode(words, prediction, self.options, constraints)

    def render(self, source: str, words: Words, decisions: Decisions) -> Result:
        if "boundaries" not in self.options.restore:
            decisions = replace(decisions, boundary=np.zeros_like(decisions.boundary))
        return render(source, words, decisions, recase="case" in self.options.restore)

    def _restore_batch(self, texts: Sequence[str], pauses: Sequence[Pauses]) -> Iterator[Result]:
        seen = _BETWEEN_TEXTS.join(chars.lower(t) if is_all_caps(t) else t for t in texts)
        words = self.read(seen)
        decisions = self.decide(
            words, Constraints(pauses=Pauses.join(pauses).of_words(words) if pauses else None)
        )
        result = self.render(_BETWEEN_TEXTS.join(texts), words, decisions)
        start = 0
        for text in texts:
            yield result.part(start, start + len(text)) if len(texts) > 1 else result
            start += len(text) + len(_BETWEEN_TEXTS)

    def _restore_start(
        self, block: str, words: Words, pauses: Pauses | None, cuts: tuple[bool, bool]
    ) -> Result:
        """The block's sentences that end well before it does, or failing that all of it.

        `cuts` says whether it starts inside a word, and whether it ends inside one.
        """
        constraints = Constraints(real_end=False, pauses=pauses)
        decisions = self.decide(words, constraints)
        ends = words.limit[decisions.boundary]
        ends = ends[(ends > len(block) // 2) & (ends < len(block) - _MARGIN_CHARS)]
        if not len(ends) and not cuts[1]:
            decisions = self.decide(words, constraints._replace(real_end=True))
        result = self.render(block, words, _spare_cut_words(words, decisions, *cuts))
        return result.part(0, int(ends[-1])) if len(ends) else result


def _block_end(text: str, start: int, searched: int) -> int | None:
    """Where the block from `start` ends, if that is known yet: at a word, or at twice its size."""
    limit = start + 2 * BLOCK_CHARS
    if edge := _WORD_START.search(text, max(start + BLOCK_CHARS, searched), limit):
        return edge.start()
    return limit if len(text) > limit else None


def _is_in_word(text: str, offset: int) -> bool:
    return not (text[offset - 1].isspace() or text[offset].isspace())


def _spare_cut_words(words: Words, decisions: Decisions, start: bool, end: bool) -> Decisions:
    """Where a block starts or ends inside a word, it gets no capital or mark."""
    if start and len(words) and words.start[0] == 0:
        decisions.upper[: words.key_bounds[1]] = words.key_upper[: words.key_bounds[1]]
        decisions.n_periods[0] = 0
    if end and len(words) and words.end[-1] == len(words.text):
        decisions.mark[-1] = 0
    return decisions


def _has_lower_case(text: str) -> bool:
    return not (text + "A").isupper()


def _of_words(pauses: Pauses | None, words: Words, start: int) -> Pauses | None:
    return None if pauses is None else pauses.of_words(words, start)
