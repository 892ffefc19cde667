"""Plain text. All of it is speech, except for sounds in square brackets."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from ..text.result import Result
from .base import Format
from .decoding import find_lines
from .slots import Slot, independent_texts
from .track import MASK, Track, Transcript, unmask

_MAX_SOUND_CHARS = 60
_SOUND = re.compile(rf"\[[^\[\]\r\n]{{1,{_MAX_SOUND_CHARS}}}\]")

Restore = Callable[[Iterable[str]], Iterable[Result]]


def restore_texts(restore: Restore, texts: Iterable[str]) -> Iterator[Result]:
    """Restore separate texts, with their sounds hidden from `restore`."""
    waiting: deque[str] = deque()

    def masked() -> Iterator[str]:
        for text in texts:
            waiting.append(text)
            yield _mask(text)

    return (unmask(result, waiting.popleft()) for result in restore(masked()))


def restore_chunks(restore: Restore, chunks: Iterable[str]) -> Iterator[Result]:
    """Restore one text that arrives in chunks, with its sounds hidden from `restore`."""
    waiting = ""

    def masked() -> Iterator[str]:
        nonlocal waiting
        held = ""
        for chunk in chunks:
            waiting += chunk
            text = _mask(held + chunk)
            # A sound may end in the next chunk.
            cut = text.rfind("[", -_MAX_SOUND_CHARS - 1) % (len(text) + 1)
            text, held = text[:cut], text[cut:]
            yield text
        yield held

    for part in restore(masked()):
        source, waiting = waiting[: len(part.source)], waiting[len(part.source) :]
        yield unmask(part, source)


def _mask(text: str) -> str:
    return _SOUND.sub(lambda sound: re.sub(r"\S", MASK, sound[0]), text)


def _read(raw: str, lines: bool = False) -> Transcript:
    slots, tracks = [], []
    for number, (offset, text) in enumerate(find_lines(raw) if lines else [(0, raw)], 1):
        if offset < len(raw) or not lines:
            slots.append(Slot.at(offset, text))
            tracks.append(Track(f"line {number}" if lines else None, keeps_layout=True))
            tracks[-1].add(text, (sound.span() for sound in _SOUND.finditer(text)))
    return independent_texts(raw, slots, tracks)


TEXT = Format(
    name="text", description="Plain text", extensions=(".txt",), options=("lines",), read=_read
)
