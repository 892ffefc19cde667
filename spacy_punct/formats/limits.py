"""What keeps a run below 4 GB of memory. `benchmarks/limits.py` measures it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from ..errors import InputError
from ..text.chars import UNSPACED_RANGES
from ..text.track import Track

# For a file that is read whole, and for one record of a file that is streamed.
MAX_CHARS = 50_000_000
MAX_PARTS = 1_000_000
# By target, where None is the file's own format. Any other target has the lowest limit.
MAX_WORDS = {
    None: 5_000_000,
    "text": 3_000_000,
    "srt": 3_000_000,
    "vtt": 3_000_000,
    "json": 1_000_000,
}
# Records are streamed in blocks of about this many characters.
BLOCK_CHARS = 500_000
_WORD = re.compile(rf"[{UNSPACED_RANGES}]|[^\s{UNSPACED_RANGES}]+")
# Each of these can start a line, a tag or a sound, which takes memory to read.
SEPARATORS = "\n<{[(&\\"


def read_whole(chunks: Iterable[str], separators: str = SEPARATORS) -> str:
    parts, length = [], 0
    for chunk in chunks:
        parts.append(chunk)
        if (length := length + len(chunk)) > MAX_CHARS:
            raise InputError(
                f"over {MAX_CHARS // 10**6} MB, the limit for a file that is read whole: split it"
            )
    return _checked("".join(parts), separators)


def peek_block(chunks: Iterable[str]) -> tuple[str | None, Iterator[str]]:
    """The start of a text, unless all of it fits in one block, and all its chunks."""
    start, chunks = "", iter(chunks)
    for chunk in chunks:
        if len(start := start + chunk) > BLOCK_CHARS:
            return start, chain([start], chunks)
    return None, iter([start])


def _checked(raw: str, separators: str) -> str:
    n_lone_returns = raw.count("\r") - raw.count("\r\n") if "\n" in separators else 0
    # Ten quoted strings take about as much memory as a line.
    if sum(map(raw.count, separators)) + n_lone_returns + raw.count('"') // 20 > MAX_PARTS:
        raise InputError(
            f"over {MAX_PARTS:,} lines, tags, cells or objects, the limit for what is read "
            "whole: split the file"
        )
    return raw


def check_words(tracks: Sequence[Track], target: str | None) -> None:
    limit = MAX_WORDS.get(target, min(MAX_WORDS.values()))
    # A text of its own takes as much memory as a few words.
    room = max(limit - 3 * len(tracks), 0)
    words = (word for track in tracks for word in _WORD.finditer(track.text))
    if sum(track.length for track in tracks) > room and next(islice(words, room, None), None):
        what = f"`to={target}`" if target else "what is read whole"
        problem = f"over {limit:,} words, the limit for {what}: split the file"
        raise InputError(problem, option="to" if target else None)


def blocks(
    chunks: Iterable[str], last_cut: Callable[[str], int], separators: str = SEPARATORS
) -> Iterator[str]:
    """The text in blocks of whole records. `last_cut` says where a text's last whole one ends."""
    pending: list[str] = []
    length, wanted = 0, BLOCK_CHARS
    for chunk in chunks:
        pending.append(chunk)
        length += len(chunk)
        if length >= wanted:
            text = "".join(pending)
            if cut := last_cut(text):
                yield _checked(text[:cut], separators)
            elif length > MAX_CHARS:
                raise InputError(f"a record of over {MAX_CHARS // 10**6} MB: split it", line=1)
            pending, length = [text[cut:]], length - cut
            # Doubling keeps the search for the end of a long record linear.
            wanted = min(max(BLOCK_CHARS, 2 * length), MAX_CHARS + 1)
    if length:
        yield _checked("".join(pending), separators)


def last_line_end(text: str) -> int:
    """A final CR does not count, as it may be half of a CRLF."""
    return max(text.rfind("\n"), text.rfind("\r", 0, len(text) - 1)) + 1
