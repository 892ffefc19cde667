"""The `clean` option: drop fillers and stutters, and mend the marks and capitals around them."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..lang.language import Disfluencies
from ..text import chars
from ..text.marks import UNKNOWN_WORD, is_stop
from ..text.words import Words
from ..util.arrays import shift
from .draft import Change, Draft, Edit
from .phrases import HIDDEN, find_phrases, join_words, tail

_OWN_MARKS = "-.,?!;:…–—"
_TOKEN = re.compile(rf"(?:{UNKNOWN_WORD.pattern})[{_OWN_MARKS}{HIDDEN}]*", re.IGNORECASE)
_OPENING_QUOTES = "\"“‘'"


def clean(draft: Draft, rules: Disfluencies) -> Draft:
    draft = draft.changed(_drop_fillers(Words(draft.seen), rules))
    return draft.changed(_drop_repeats(Words(draft.seen), draft, rules))


def _drop_fillers(words: Words, rules: Disfluencies) -> Iterator[Change]:
    keys = words.keys()
    is_dropped = _find_fillers(words, keys, rules)
    # Only white space parts the fillers of one run.
    follows = shift(is_dropped, 1) & ~words.opens & (words.chunk == shift(words.chunk, 1) + 1)
    follows &= is_dropped & ~np.isin(words.codes[words.start], [*map(ord, _OPENING_QUOTES)])
    firsts, lasts = is_dropped & ~follows, is_dropped & ~shift(follows, -1)
    done = 0
    for first, last in np.column_stack([*firsts.nonzero(), *lasts.nonzero()]).tolist():
        edits = _drop(words, keys, first, last, rules)
        # Where two runs would edit the same character, the second stays.
        if edits and edits[0].start >= done:
            done = edits[-1].end
            yield Change(edits)


def _find_fillers(words: Words, keys: list[str], rules: Disfluencies) -> NDArray:
    found = np.zeros(len(words), dtype=bool)
    # "ER" and "UM" are names.
    is_plain = (words.count(words.key_upper) < 2) & ~words.is_address
    leads, ends = (words.core_start - words.start).tolist(), words.end.tolist()
    closes, opens = words.closes.tolist(), words.opens.tolist()
    for n, start in enumerate(words.start.tolist()):
        chunk = words.text[start : ends[n]]
        before, after = "" if opens[n] else keys[n - 1], "" if closes[n] else keys[n + 1]
        if _TOKEN.fullmatch(chunk):
            found[n] = True
        elif rules.is_filler(before, keys[n] + "-" * chunk.rstrip(",").endswith("-"), after):
            is_enclosed = chunk[: leads[n]] not in ("", *_OPENING_QUOTES)
            found[n] = is_plain[n] and not is_enclosed and not tail(words, n).strip(_OWN_MARKS)
    return found


def _drop(words: Words, keys: list[str], first: int, last: int, rules: Disfluencies) -> list[Edit]:
    """Remove a run of fillers with the white space on one side of it."""
    text, start, end = words.text, int(words.start[first]), int(words.end[last])
    left, right = words.chunk[first] - 1, words.chunk[last] + 1
    before = start if left < 0 else int(words.chunk_end[left])
    after = end if right == len(words.chunk_start) else int(words.chunk_start[right])
    # Whether something else of the paragraph stands on that side.
    has_left = before < start and not _has_blank_line(words, before, start)
    has_right = end < after and not _has_blank_line(words, end, after)
    quote = text[start] * (text[start] in _OPENING_QUOTES)
    has_next = has_right and not words.closes[last] and words.core_start[last + 1] == after
    if quote and not has_next:
        return []
    keeps_line = has_left and not quote and "\n" in text[end:after]
    edits = [
        Edit(start, after)
        if has_right and not keeps_line
        else Edit(before if has_left else start, end)
    ]
    # The next word takes over the quotation mark, and the capital unless it has one, as iPhone.
    is_plain = has_next and text[after : words.chunk_end[right]].islower()
    if is_plain and words.key_upper[words.key_bounds[first]] and not words.is_address[last + 1]:
        edits.append(
            Edit(after, after + 1, quote + chars.decode(chars.to_upper(words.codes[[after]])))
        )
    elif quote:
        edits.append(Edit(after, after + 1, quote + text[after]))
    is_inside = not (quote or words.opens[first] or is_stop(chr(words.mark[first - 1])))
    if is_inside and has_left and words.chunk[first - 1] == left:
        edits[:0] = _mend_mark(words, keys, first - 1, last, rules)
    return edits


def _mend_mark(
    words: Words, keys: list[str], word: int, last: int, rules: Disfluencies
) -> list[Edit]:
    """The edit, if any, to the mark of the word before fillers that end with `last`."""
    own, end = tail(words, word), int(words.end[word])
    stops = [m for m in map(chr, words.mark[word + 1 : last + 1].tolist()) if m in ".?!"]
    after = "" if words.closes[last] else keys[last + 1]
    if stops:
        mark = "" if own == "." and stops[-1] == "." else stops[-1]
    elif chr(words.mark[last]) in ",—" or not after:
        mark = "," if after and rules.takes_comma(keys[word], after) else ""
    else:
        return []
    if own.endswith(",") and words.text[end - 1] == ",":
        return [] if mark == "," else [Edit(end - 1, end, mark)]
    if mark and not words.mark[word] and (stops or not own):
        return [Edit(end - 1, end, words.text[end - 1].replace(HIDDEN, "") + mark)]
    return []


def _has_blank_line(words: Words, start: int, end: int) -> bool:
    first, last = words.blank_lines.searchsorted((start, end))
    return bool(last > first)


def _drop_repeats(words: Words, draft: Draft, rules: Disfluencies) -> Iterator[Change]:
    """The first saying stays, with the marks of the last."""
    keys = words.keys()
    for phrase in find_phrases(words, draft.pauses, across=",-–—"):
        for kept, last in rules.find_repeats(keys[phrase.start : phrase.stop]):
            start = int(words.core_end[phrase[kept]]) - 1
            yield join_words(words, phrase[kept], phrase[last], draft.text[start], start)
