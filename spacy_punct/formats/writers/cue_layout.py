"""Cut timed sentences into cues, by the conventions of captions."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...errors import ConfigError
from ...lang.language import Language, Phrases
from .cue_breaks import break_costs
from .timeline import Sentence, TimedWord

# A cue is on screen for at least the first time, and for the second if there is room.
MIN_SECONDS, _EASY_SECONDS = 0.834, 1.0
# A recogniser's tokens for silence and for a word that it did not catch.
_NOTHING_TO_READ = re.compile(r"[<\[(](?:unk|oov|sil|eps|blank|pad|spoken_noise)[>\])]\W*", re.I)
_SOUND_TOKEN = re.compile(r"<([\w-]+)>")
_SENTENCE_TOKENS = ("<s>", "</s>")

# The costs that a layout is chosen by, beside those of `break_costs`.
_PER_CUE = 1.5
# A break between cues counts this many times as much as one between lines.
_CUE_BREAK_WEIGHT = 2.0
_TOO_SHORT = 30.0
_FEW_WORDS = 1.5
_SENTENCE_END_INSIDE = 3.0
_PER_SECOND_OF_PAUSE = 1.5


@dataclass(frozen=True)
class CueLimits:
    """A cue has at most two lines."""

    line_chars: int = 42
    seconds: float = 7.0

    def __post_init__(self) -> None:
        if self.line_chars < 1 or not self.seconds > 0:
            raise ConfigError("the line length and the cue duration must be above 0")


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    speaker: str | None


class _Passage(NamedTuple):
    """Words of one speaker that may share cues, with a row for each word."""

    # With the space before it, if any.
    texts: list[str]
    starts: list[float]
    ends: list[float]
    costs: list[float]
    closes: list[bool]
    speaker: str | None
    turn: tuple[int, int]


def make_cues(
    sentences: Iterable[Sentence],
    first_time: float,
    limits: CueLimits,
    language: Language,
    *,
    labels: bool,
) -> list[Cue]:
    """With `labels`, a speaker's name opens the text of their turn."""
    passages = _join_brief(_passages(sentences, first_time, language.phrases, labels))
    cues = [cue for passage, until in passages for cue in _cut(passage, until, limits)]
    cues.sort(key=lambda cue: cue.start)
    shortest, easy = (min(seconds, limits.seconds) for seconds in (MIN_SECONDS, _EASY_SECONDS))
    free_from = 0.0
    for number, (start, end, text, speaker) in enumerate(cues):
        until = cues[number + 1].start if number + 1 < len(cues) else math.inf
        end = min(max(end, min(start + easy, until)), start + limits.seconds)
        # A cue that the next one cuts short comes early, if the screen is free.
        start = min(start, max(end - shortest, free_from))
        cues[number] = Cue(start, max(end, start + 0.001), text, speaker)
        free_from = max(free_from, end)
    return cues


def _passages(
    sentences: Iterable[Sentence], now: float, phrases: Phrases, labels: bool
) -> Iterator[_Passage]:
    """A passage for each sentence, and for each sound such as [Music]."""
    speaker = None
    for sentence in sentences:
        now = now if sentence.start is None else sentence.start
        for words in _split_sounds(sentence.words):
            texts = sentence._replace(words=words).spaced_words
            costs = break_costs(texts, phrases)
            if labels and sentence.speaker and sentence.speaker != speaker:
                texts[0] = f" {' '.join(sentence.speaker.split())}:{texts[0]}"
            speaker = sentence.speaker
            starts, ends = [], []
            # A word without times is given the moment at which the word before it ends.
            for word in words:
                starts.append(max(now if word.start is None else word.start, 0))
                ends.append(now := max(starts[-1], word.end or 0))
            closes = [False] * (len(words) - 1) + [True]
            turn = (sentence.track, sentence.turn)
            yield _Passage(texts, starts, ends, costs, closes, speaker, turn)


def _split_sounds(words: list[TimedWord]) -> Iterator[list[TimedWord]]:
    """The words to show, with a sound that opens the sentence or follows it set apart."""
    shown = []
    for timed in words:
        text = timed.word.cased
        if _NOTHING_TO_READ.fullmatch(text) or (not timed.is_speech and text in _SENTENCE_TOKENS):
            continue
        if not timed.is_speech and (token := _SOUND_TOKEN.fullmatch(text)):
            timed = timed._replace(word=timed.word._replace(cased=f"[{token[1]}]"))
        shown.append(timed)
    spoken = [place for place, timed in enumerate(shown) if timed.is_speech]
    first, end = (spoken[0], spoken[-1] + 1) if spoken else (0, 0)
    first *= bool(first) and shown[first - 1].text.endswith("]")
    end = end if end < len(shown) and shown[end].text.startswith("[") else len(shown)
    return filter(None, (shown[:first], shown[first:end], shown[end:]))


def _join_brief(passages: Iterator[_Passage]) -> Iterator[tuple[_Passage, float]]:
    """Join a passage that is too brief for a cue to its neighbours. Each comes with the time at
    which the next one starts."""
    held, last_start = next(passages, None), None
    if held is None:
        return
    passage = next(passages, None)
    while passage is not None:
        following = next(passages, None)
        start, until = passage.starts[0], following.starts[0] if following else math.inf
        room_before = start - (held.starts[0] if last_start is None else last_start)
        room = max(until, passage.ends[-1]) - start
        is_near = held.turn == passage.turn and room_before >= 0 and start - held.ends[-1] < 1
        if is_near and min(room_before, room) < MIN_SECONDS:
            for own, more in zip(held[:5], passage[:5], strict=True):
                own += more  # type: ignore[operator]
        else:
            yield held, start
            held = passage
        passage, last_start = following, start
    yield held, math.inf


def _cut(passage: _Passage, until: float, limits: CueLimits) -> Iterator[Cue]:
    """The cheapest way to cut a passage into cues and those into lines."""
    texts, starts, ends, costs, closes = passage[:5]
    n_words, width = len(texts), limits.line_chars
    # The words from `first` up to `end` are `text[lefts[first]:rights[end]]`.
    text, rights = "".join(texts), [0, *accumulate(map(len, texts))]
    lefts = [right + word.startswith(" ") for right, word in zip(rights, texts, strict=False)]
    nexts = [*starts[1:], until]
    pauses = [min(max(start - end, 0), 2) for start, end in zip(nexts, ends, strict=True)]
    n_closed = [0, *accumulate(closes)]

    def wrap(first: int, end: int) -> tuple[float, int]:
        """The cost of the best two lines, and the word that starts the second."""
        best = (math.inf, end)
        for second in range(bisect_left(lefts, rights[end] - width, first + 1, end), end):
            above, below = rights[second] - lefts[first], rights[end] - lefts[second]
            if above > width:
                break
            cost = costs[second - 1] + 1.5 * (abs(above - below) / width) ** 2
            best = min(best, (cost + 0.3 * (not closes[second - 1]), second))
        return best

    # For the words up to each, the least cost, and where the last cue and its second line start.
    table = [(0.0, 0, 0)]
    for end in range(1, n_words + 1):
        last = end - 1
        after = _PER_CUE + _CUE_BREAK_WEIGHT * costs[last] - _PER_SECOND_OF_PAUSE * pauses[last]
        best = (math.inf, last, end)
        for first in range(last, -1, -1):
            length = rights[end] - lefts[first]
            if first < last and (
                length > 2 * width + 1 or ends[last] - starts[first] > limits.seconds
            ):
                break
            is_whole = closes[last] and (not first or closes[first - 1])
            cost = table[first][0] + after
            cost += _TOO_SHORT * (max(nexts[last], ends[last]) - starts[first] < MIN_SECONDS)
            cost += _FEW_WORDS * (end - first < 3 and not is_whole)
            cost += _SENTENCE_END_INSIDE * (n_closed[last] - n_closed[first]) * (2 - is_whole)
            if cost < best[0]:
                lines, second = wrap(first, end) if length > width and first < last else (0, end)
                best = min(best, (cost + lines, first, second))
        table.append(best)
    cues, end = [], n_words
    while end:
        _, first, second = table[end]
        edges = dict.fromkeys((first, second, end))
        shown = "\n".join(text[lefts[a] : rights[b]] for a, b in pairwise(edges))
        cues.append(Cue(starts[first], ends[end - 1], shown, passage.speaker))
        end = first
    return reversed(cues)
