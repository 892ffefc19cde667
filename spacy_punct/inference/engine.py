"""The one path from texts to results, in blocks so that memory does not grow with length.

What only an option needs is imported when it is used, to keep start-up quick.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from ..editing.draft import Draft
from ..errors import ConfigError
from ..lang import ANY
from ..lang.language import Language
from ..model.pauses import Pauses, measure_pauses
from ..text.render import Decisions, render
from ..text.result import Result
from ..text.strip import is_all_caps, strip_marks
from ..text.timing import Timing
from ..text.words import Words
from ..util.arrays import offsets
from .constraints import Constraints
from .languages import LanguageCheck, choose_language
from .options import Options
from .predictor import LogitPredictor, Predictor
from .stretches import reread_bare_stretches

BLOCK_CHARS = 60_000
# A block's last words lack context, so they are read again with the next block.
_MARGIN_CHARS = 400
_WORD_START = re.compile(r"(?<=\s)\S")
_BETWEEN_TEXTS = "\n\n"
# The options that need rules of the language, and the fields of `Language` that hold those.
_LANGUAGE_RULES = {"numbers": "written_forms", "clean": "disfluencies"}


@dataclass(frozen=True)
class Engine:
    predictor: Predictor[Any]
    options: Options
    check: LanguageCheck = field(default_factory=LanguageCheck, compare=False, repr=False)

    def __post_init__(self) -> None:
        marks = self.predictor.marks
        if missing := [mark for mark in self.options.marks or () if mark not in marks]:
            raise ConfigError(
                f"marks holds {missing[0]!r}, but this model adds only {' '.join(marks)}"
            )
        for name in ("bias", "repair"):
            if getattr(self.options, name) and not self.predictor.has_probabilities:
                raise ConfigError(f"{name} needs probabilities, and a punctuators model gives none")
        for name, rules in _LANGUAGE_RULES.items():
            if getattr(self.options, name) and getattr(self.language, rules) is None:
                if self.language.code == ANY:
                    raise ConfigError(f"{name} needs the text's language: give lang (--lang)")
                raise ConfigError(f"{name} has no rules for {self.language.name}: leave it out")

    @cached_property
    def trained_languages(self) -> Sequence[str]:
        predictor: Any = self.predictor
        return (
            predictor.settings if isinstance(predictor, LogitPredictor) else predictor
        ).languages

    @cached_property
    def language(self) -> Language:
        return choose_language(self.options.lang, self.trained_languages)

    def check_language(self, text: str) -> None:
        """Warn, once, of a language that the model was not trained on."""
        self.check.read(text, self.options.lang, self.trained_languages)

    def lower(self, text: str) -> str:
        return self.language.typography.lower(text)

    def restore_texts(
        self, texts: Iterable[str], timings: Iterable[Sequence[Timing] | None] | None = None
    ) -> Iterator[Result]:
        """A result for each text, which may come with its times. Short texts share a block."""
        batch: list[str] = []
        pauses: list[Pauses | None] = []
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
                self.check_language(text)
                batch.append(text)
                pauses.append(measure_pauses(own) if own else None)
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
                self.check_language(block)
                seen = self.lower(block) if all_caps else block
                cuts = in_word, _is_in_word(pending, end)
                part = self._restore_start(block, seen, excerpt(pauses, done, len(block)), cuts)
                yield part
                start, done, searched = start + len(part.source), done + len(part.source), 0
                in_word = start == end and cuts[1]
            pending = pending[start:]
        self.check_language(pending)
        all_caps = all_caps and (done > 0 or is_all_caps(pending))
        pauses = excerpt(pauses, done, len(pending))
        draft = self.draft(pending, self.lower(pending) if all_caps else pending, pauses)
        words, decisions = self.decide(draft, Constraints())
        result = self.finish(draft, words, spare_cut_words(words, decisions, in_word, False))
        yield self._with_paragraphs(result, pauses)

    def draft(self, source: str, seen: str, pauses: Pauses | None, barrier: int = 0) -> Draft:
        """The text with its words changed as the options ask. `seen` is it in the case to read."""
        options = self.options
        if options.overwrite:
            seen = strip_marks(
                seen,
                self.language.typography,
                marks="marks" in options.restore,
                case="case" in options.restore,
            )
        draft = Draft(source, source, seen, pauses, barrier)
        if options.clean and (rules := self.language.disfluencies):
            from ..editing.clean import clean

            draft = clean(draft, rules)
        if options.numbers and (forms := self.language.written_forms):
            from ..editing.numbers import write_numbers

            draft = write_numbers(draft, forms)
        return draft

    def read(self, draft: Draft) -> Words:
        """The words as the model is to see them."""
        return Words(draft.seen, split_unspaced=self.predictor.splits_unspaced)

    def decide(
        self,
        draft: Draft,
        constraints: Constraints,
        words: Words | None = None,
        *,
        real_start: bool = True,
    ) -> tuple[Words, Decisions]:
        """The draft's words, less what `repair` overruled, and what to do with each."""
        predictor, words = self.predictor, self.read(draft) if words is None else words
        if not len(words):
            numbers, flags = np.zeros(0, dtype=np.int64), np.zeros(0, dtype=bool)
            return words, Decisions(numbers, flags, numbers, flags, numbers, numbers)
        if draft.pauses is not None:
            constraints = constraints._replace(pauses=draft.pauses.of_words(words))
        if draft.written:
            is_written, goes_on = draft.find_written(words)
            constraints = constraints._replace(is_written=is_written, goes_on=goes_on)
        if not isinstance(predictor, LogitPredictor):
            prediction = predictor(words, real_start=real_start, real_end=constraints.real_end)
        elif self.options.repair:
            from .repair import repair

            words, prediction, constraints = repair(
                predictor, words, self.options, constraints, real_start
            )
        else:
            logits = predictor(words, real_start=real_start, real_end=constraints.real_end)
            prediction, is_bare = reread_bare_stretches(
                predictor, words, logits, self.language, real_start, constraints.real_end
            )
            constraints = constraints._replace(is_bare=is_bare)
        return words, predictor.decode(words, prediction, self.options, constraints)

    def render(self, source: str, words: Words, decisions: Decisions) -> Result:
        if "boundaries" not in self.options.restore:
            decisions = replace(decisions, boundary=np.zeros_like(decisions.boundary))
        recase, typography = "case" in self.options.restore, self.language.typography
        return render(source, words, decisions, recase=recase, typography=typography)

    def finish(self, draft: Draft, words: Words, decisions: Decisions) -> Result:
        """The result for the draft's source."""
        return draft.finish(self.render(draft.text, words, decisions))

    def _restore_batch(
        self, texts: Sequence[str], pauses: Sequence[Pauses | None]
    ) -> Iterator[Result]:
        starts = offsets(np.array([len(text) + len(_BETWEEN_TEXTS) for text in texts]))[:-1]
        moved = [own.moved(start) for own, start in zip(pauses, starts, strict=True) if own]
        seen = _BETWEEN_TEXTS.join(self.lower(t) if is_all_caps(t) else t for t in texts)
        draft = self.draft(_BETWEEN_TEXTS.join(texts), seen, Pauses.join(moved) if moved else None)
        constraints = Constraints(text_starts=draft.to_text(starts[1:]))
        result = self.finish(draft, *self.decide(draft, constraints))
        for text, start, own in zip(texts, starts.tolist(), pauses, strict=True):
            part = result.part(start, start + len(text)) if len(texts) > 1 else result
            yield self._with_paragraphs(part, own)

    def _restore_start(
        self, block: str, seen: str, pauses: Pauses | None, cuts: tuple[bool, bool]
    ) -> Result:
        """The block's sentences that end well before it does, or failing that all of it.

        `cuts` says whether it starts inside a word, and whether it ends inside one.
        """
        draft = self.draft(block, seen, pauses)
        words, decisions = self.decide(draft, Constraints(real_end=False))
        ends = draft.to_source(words.limit[decisions.boundary])
        ends = ends[(ends > len(block) // 2) & (ends < len(block) - _MARGIN_CHARS)]
        if not len(ends) and not cuts[1]:
            words, decisions = self.decide(draft, Constraints())
        result = self.finish(draft, words, spare_cut_words(words, decisions, *cuts))
        result = self._with_paragraphs(
            result.part(0, int(ends[-1])) if len(ends) else result, pauses
        )
        if self.options.paragraphs and len(ends) and len(result.paragraphs) > 1:
            # The last paragraph may go on, so it too is read again.
            start = len(result.text.rstrip()) - len(result.paragraphs[-1])
            end = int(result.offsets.searchsorted(start, side="right")) - 1
            return result.part(0, end) if end > len(block) // 4 else result
        return result

    def _with_paragraphs(self, result: Result, pauses: Pauses | None) -> Result:
        if not self.options.paragraphs:
            return result
        from ..editing.paragraphs import add_paragraphs

        return add_paragraphs(result, pauses, self.language)


def excerpt(pauses: Pauses | None, start: int, length: int) -> Pauses | None:
    """The pauses of a part of the text, with offsets from its start."""
    if pauses is None:
        return None
    first, last = pauses.end.searchsorted((start, start + length), side="right")
    return Pauses(*(column[first:last] for column in pauses)).moved(-start)


def spare_cut_words(words: Words, decisions: Decisions, start: bool, end: bool) -> Decisions:
    """Where a block starts or ends inside a word, it gets no capital or mark."""
    if start and len(words) and words.start[0] == 0:
        decisions.upper[: words.key_bounds[1]] = words.key_upper[: words.key_bounds[1]]
        decisions.n_periods[0] = 0
    if end and len(words) and words.end[-1] == len(words.text):
        decisions.mark[-1] = 0
    return decisions


def _block_end(text: str, start: int, searched: int) -> int | None:
    """Where the block from `start` ends, if that is known yet: at a word, or at twice its size."""
    limit = start + 2 * BLOCK_CHARS
    if edge := _WORD_START.search(text, max(start + BLOCK_CHARS, searched), limit):
        return edge.start()
    return limit if len(text) > limit else None


def _is_in_word(text: str, offset: int) -> bool:
    return not (text[offset - 1].isspace() or text[offset].isspace())


def _has_lower_case(text: str) -> bool:
    return not (text + "A").isupper()
