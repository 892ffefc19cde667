"""Restore a byte stream as it arrives: plain words, or Vosk's results."""

import re
from collections.abc import Iterable, Iterator

from ..errors import ConfigError
from ..formats.decoding import TextReader
from ..formats.recognisers.vosk import live_texts
from ..inference.engine import BLOCK_CHARS
from ..inference.stream import Stream

_VOSK_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_COULD_BE_VOSK = re.compile(r"\s*(?:\[\s*)?(?:\{\s*)?")


def restore_live(stream: Stream, reader: TextReader, format: str | None = None) -> Iterator[str]:
    """The committed text, as soon as there is some."""
    if format not in (None, "text", "vosk"):
        raise ConfigError(f"--stream reads text or vosk, not {format}")
    start = reader.peek(1)
    while format is None and _COULD_BE_VOSK.fullmatch(start) and len(start) < 1000:
        start, before = reader.peek(len(start) + 1), start
        if start == before:
            break
    is_vosk = format == "vosk" or (format is None and bool(_VOSK_START.match(start)))
    try:
        yield from map(stream.feed, live_texts(reader) if is_vosk else _whole_words(reader))
    except (Exception, KeyboardInterrupt):
        # The words that were already read are not lost to a broken input or to Ctrl+C.
        yield stream.flush() + "\n"
        raise
    yield stream.flush() + "\n" * is_vosk


def _whole_words(chunks: Iterable[str]) -> Iterator[str]:
    """A read can end inside a word, so each is cut at its last white space."""
    pending = ""
    for chunk in chunks:
        pending += chunk
        unfinished = "" if pending[-1].isspace() else pending[-BLOCK_CHARS:].rsplit(None, 1)[-1]
        if len(unfinished) < BLOCK_CHARS:
            yield pending[: len(pending) - len(unfinished)]
            pending = unfinished
    yield pending
