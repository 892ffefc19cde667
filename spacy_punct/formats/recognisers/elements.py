"""Layouts that list each mark as an element of its own, after its word's element."""

import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ...text.marks import MARK_SPACE, NEAREST
from ...text.result import Result
from ..builder import Piece, TranscriptBuilder
from ..json_source import JsonObject, Located
from ..json_source import slot as string_slot
from ..slots import Slot
from ..speech import Speech
from ..track import Patch, apply_patches

# From a word's element, a mark and whether the sentence ends there, to the mark's element.
MakeMark = Callable[[JsonObject, str, bool], dict[str, Any]]

_MARKS = "".join(NEAREST)
_ACRONYM = re.compile(r"(?:[^\W\d_]\.){2,6}")


@dataclass
class MarkedWord:
    """A word's element and the elements of the marks that follow it, which are one slot."""

    element: JsonObject
    text: Located
    marks: list[tuple[JsonObject, Located]] = field(default_factory=list)
    # Where it is in the tracks, unless it is only a copy.
    piece: Piece | None = None

    @property
    def slot(self) -> Slot:
        last = self.marks[-1][0] if self.marks else self.element
        return Slot(self.element.start, last.end, self.text + "".join(m for _, m in self.marks))


def is_mark(text: str) -> bool:
    return bool(text) and not text.strip(_MARKS)


class ElementBuilder(TranscriptBuilder):
    """Adds an element for each new mark, and drops that of a discarded one."""

    def __init__(self, raw: str, make_mark: MakeMark) -> None:
        super().__init__(raw)
        self._make_mark = make_mark
        self._words: dict[int, MarkedWord] = {}

    def group(self, elements: Iterable[tuple[JsonObject, Located]]) -> list[MarkedWord]:
        """Each element with the marks that directly follow it."""
        words: list[MarkedWord] = []
        for element, text in elements:
            if words and is_mark(text) and words[-1].text.strip():
                words[-1].marks.append((element, text))
            else:
                words.append(MarkedWord(element, text))
                self._words[element.start] = words[-1]
        return words

    def add_word(self, word: MarkedWord, **facts: Any) -> Piece:
        """`facts` are the times, speaker and so on of `Speech`."""
        word.piece = self.add(Speech(word.slot, **facts))
        return word.piece

    def patches(self, results: Sequence[Result]) -> Iterator[Patch]:
        ends = [set(result.sentence_spans[:, 1].tolist()) for result in results]
        changes = deque(sorted(self.new_values(results), key=lambda change: change[0].start))
        while changes:
            slot, new = changes.popleft()
            if not (word := self._words.get(slot.start)):
                yield slot.patch(self.raw, new)
                continue
            # The element may hold copies of its word.
            inner = []
            while changes and changes[0][0].start < slot.end:
                inner.append(changes[0][0].patch(self.raw, changes.popleft()[1]))
            ends_sentence = word.piece is not None and word.piece.end in ends[word.piece.track]
            yield Patch(slot.start, slot.end, self._write(word, new, ends_sentence, inner))

    def _write(self, word: MarkedWord, new: str, ends_sentence: bool, inner: list[Patch]) -> str:
        raw, element, old = self.raw, word.element, word.text
        if MARK_SPACE not in word.slot.value:
            # The space before a mark is no part of the word's element, nor of the mark's.
            new = new.replace(MARK_SPACE, "")
        text = new.rstrip(_MARKS)
        # Marks that the word's own element had stay there, and so does an acronym's period.
        own = old[len(old.rstrip(_MARKS)) :]
        own = "." if not own and not word.marks and _ACRONYM.fullmatch(text + ".") else own
        text += own if new.startswith(text + own) else ""
        marks, start = new[len(text) :], element.start
        changes = (
            Patch(a - start, b - start, x)
            for a, b, x in (string_slot(old).patch(raw, text), *inner)
        )
        parts, done = [apply_patches(raw[start : element.end], changes)], element.end
        for other, mark in word.marks:
            if marks.startswith(mark):
                parts.append(raw[done : other.end])
                marks = marks[len(mark) :]
            done = other.end
        if marks:
            parts.append(_after(raw, element, self._make_mark(element, marks, ends_sentence)))
        return "".join(parts)


def _after(raw: str, element: JsonObject, new: dict[str, Any]) -> str:
    """A comma and a new element, laid out as `element` is."""
    source, before = (
        raw[element.start : element.end],
        raw[max(element.start - 200, 0) : element.start],
    )
    gap = before[len(before.rstrip()) :]
    dump = partial(json.dumps, new, ensure_ascii=source.isascii())
    colon = ": " if '": ' in source else " : " if '" : ' in source else ":"
    inner, outer = (
        source[1 : len(source) - len(source[1:].lstrip())],
        source[len(source[:-1].rstrip()) : -1],
    )
    if "\n" not in inner or "\n" not in outer:
        comma = ", " if colon != ":" else ","
        return (f",{gap}" if gap else comma) + dump(separators=(comma, colon))
    lines = dump(indent=inner[len(outer) :], separators=(",", colon))
    return f",{gap}" + lines.replace("\n", outer)
