"""The one path from texts to results, in blocks so that memory does not grow with length."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..text import chars
from ..text.render import Decisions, render
from ..text.result import Result
from ..text.strip import is_all_caps, strip_marks
from ..text.words import Words
from .decode import Constraints, Decider
from .options import Options
from .predictor import Predictor

BLOCK_CHARS = 60_000
# A block's last words lack context, so they are read again with the next block.
_MARGIN_CHARS = 400
_WORD_START = re.compile(r"(?<=\s)\S")
_BETWEEN_TEXTS = "\n\n"


@dataclass(frozen=True)
class Engine:
    predictor: Predictor
    options: Options

    def restore_texts(self, texts: Iterable[str]) -> Iterator[Result]:
        """A result for each text. Short texts share a block."""
        batch: list[str] = []
        n_chars = 0
        for text in texts:
            if not isinstance(text, str):
                raise TypeError(f"expected a string, got {type(text).__name__}")
            if batch and n_chars + len(text) > BLOCK_CHARS:
                yield from self._restore_batch(batch)
                batch, n_chars = [], 0
            if len(text) > BLOCK_CHARS:
                yield Result.join(list(self.restore_parts([text])))
            else:
                batch.append(text)
                n_chars += len(text) + len(_BETWEEN_TEXTS)
        if batch:
            yield from self._restore_batch(batch)

    def restore_parts(
        self, chunks: Iterable[str], boundary_bias: Mapping[int, float] | None = None
    ) -> Iterator[Result]:
        """Restore one text that arrives in chunks, in parts that end where a sentence does.

        Where the chunks are cut has no effect. `boundary_bias` adds to the log-odds that a sentence
        ends with the word that ends at an offset.
        """
        pending, done, all_caps = "", 0, True
        for chunk in chunks:
            searched, start = len(pending), 0
            pending += chunk
            all_caps = all_caps and not _has_lower_case(chunk)
            while edge := _WORD_START.search(pending, max(start + BLOCK_CHARS, searched)):
                block = pending[start : edge.start()]
                words = self.read(chars.lower(block) if all_caps else block)
                part = self._restore_start(block, words, _by_word(boundary_bias, words, done))
                yield part
                start, done, searched = start + len(part.source), done + len(part.source), 0
            pending = pending[start:]
        all_caps = all_caps and (done > 0 or is_all_caps(pending))
        words = self.read(chars.lower(pending) if all_caps else pending)
        yield self._restore(
            pending, words, Constraints(boundary_bias=_by_word(boundary_bias, words, done))
        )

    def read(self, text: str) -> Words:
        """The words as the model is to see them."""
        options = self.options
        if options.overwrite:
            text = strip_marks(
                text, marks="marks" in options.restore, case="case" in options.restore
            )
        return Words(text, split_unspaced=self.predictor.splits_unspaced)

    def decide(self, words: Words, context: Constraints, *, real_start: bool = True) -> Decisions:
        if not len(words):
            numbers, flags = np.zeros(0, dtype=np.int64), np.zeros(0, dtype=bool)
            return Decisions(numbers, flags, numbers, flags, numbers, numbers)
        scores = self.predictor(words, real_start=real_start, real_end=context.real_end)
        return Decider(words, scores, self.predictor.settings, self.options, context)()

    def render(self, source: str, words: Words, decisions: Decisions) -> Result:
        if "boundaries" not in self.options.restore:
            decisions = replace(decisions, boundary=np.zeros_like(decisions.boundary))
        return render(source, words, decisions, recase="case" in self.options.restore)

    def _restore(self, source: str, words: Words, context: Constraints) -> Result:
        return self.render(source, words, self.decide(words, context))

    def _restore_batch(self, texts: Sequence[str]) -> Iterator[Result]:
        seen = _BETWEEN_TEXTS.join(chars.lower(t) if is_all_caps(t) else t for t in texts)
        result = self._restore(_BETWEEN_TEXTS.join(texts), self.read(seen), Constraints())
        start = 0
        for text in texts:
            yield result.part(start, start + len(text)) if len(texts) > 1 else result
            start += len(text) + len(_BETWEEN_TEXTS)

    def _restore_start(self, block: str, words: Words, boundary_bias: NDArray | None) -> Result:
        """The block's sentences that end well before it does, or failing that all of it."""
        context = Constraints(real_end=False, boundary_bias=boundary_bias)
        decisions = self.decide(words, context)
        ends = words.limit[decisions.boundary]
        ends = ends[(ends > len(block) // 2) & (ends < len(block) - _MARGIN_CHARS)]
        if not len(ends):
            return self._restore(block, words, context._replace(real_end=True))
        return self.render(block, words, decisions).part(0, int(ends[-1]))


def _has_lower_case(text: str) -> bool:
    return not (text + "A").isupper()


def _by_word(boundary_bias: Mapping[int, float] | None, words: Words, start: int) -> NDArray | None:
    if not boundary_bias:
        return None
    return np.array([boundary_bias.get(start + end, 0.0) for end in words.end.tolist()])
