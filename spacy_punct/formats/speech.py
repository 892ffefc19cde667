"""A file's words and segments, and where in a segment's text each of its words is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .copies import Token, align, find_tokens
from .slots import Slot


class Speech(NamedTuple):
    """A word or a segment, with what its file says of it."""

    slot: Slot
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    channel: str | None = None
    # Whether it continues the word before it, as "-up" continues "follow".
    joins: bool = False


class Part(NamedTuple):
    """`start:end` of a segment's text, and the word that says when it was spoken."""

    start: int
    end: int
    word: Speech


def find_words(segments: Sequence[Speech], words: Sequence[Speech]) -> dict[int, list[Part]]:
    """By a segment's number, the runs between white space in it that are some of the words."""
    found: dict[int, list[Part]] = {}
    last = None
    for token, other in align(
        slot_tokens(s.slot for s in segments), slot_tokens(w.slot for w in words)
    ):
        parts, word = found.setdefault(token.number, []), words[other.number]
        text, start, end = segments[token.number].slot.value, token.start, token.end
        if parts and start < parts[-1].end:
            end = parts[-1].end
        else:
            while start and not text[start - 1].isspace():
                start -= 1
            while end < len(text) and not text[end].isspace():
                end += 1
        if parts and (start < parts[-1].end or word is last):
            start, _, first = parts.pop()
            parts.append(Part(start, end, first._replace(end=word.end)))
        else:
            parts.append(Part(start, end, word))
        last = word
    return found


def with_gaps(segment: Speech, found: list[Part]) -> Iterator[Part]:
    """What is written otherwise than it was said, such as a number, fills the time that is left."""
    text, done, time = segment.slot.value, 0, segment.start
    for part in [*found, Part(len(text), len(text), Speech(segment.slot, segment.end))]:
        if gap := text[done : part.start].strip():
            start, near = text.index(gap, done), part.word.start
            word = Speech(segment.slot, near if time is None else time, near)
            yield Part(start, start + len(gap), word._replace(channel=found[0].word.channel))
        if part.end > part.start:
            yield part
        done, time = part.end, part.word.end


def inherit(words: Sequence[Speech], segments: Sequence[Speech]) -> Iterator[Speech]:
    """The words, with their segment's speaker and channel where they have none."""
    for number, word in enumerate(words):
        for segment in segments:
            speaker = word.speaker or (None if number else segment.speaker)
            word = word._replace(speaker=speaker, channel=word.channel or segment.channel)
        yield word


def detail(parts: Sequence[Speech]) -> int:
    """How many characters and capitals they have."""
    text = "".join(part.slot.value for part in parts)
    return len(text) - sum(map(str.isspace, text)) + sum(map(str.isupper, text))


def slot_tokens(slots: Iterable[Slot], labels: re.Pattern[str] | None = None) -> Iterator[Token]:
    for number, slot in enumerate(slots):
        text = labels.sub(lambda label: " " * len(label[0]), slot.value) if labels else slot.value
        yield from find_tokens(text, number)
