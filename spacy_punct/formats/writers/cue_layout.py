"""Cut timed sentences into cues, by the conventions of captions."""

import math
import re
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple

from ...text.track import Track
from ...util.cuts import cheapest_cuts
from .cue_breaks import break_costs
from .cue_limits import CueLimits
from .document import Document
from .timeline import TimedSentence, TimedWord, n_columns, space_before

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
# For a cue that cannot be read in its time, and for each second that it lacks.
_TOO_FAST, _PER_SECOND_LACKING = 8.0, 8.0
_FEW_WORDS = 1.5
_INSIDE_WORD = 3.0
_SENTENCE_END_INSIDE = 3.0
_PER_SECOND_OF_PAUSE = 1.5


class Subtitle(NamedTuple):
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
    document: Document, sentences: Iterable[TimedSentence], first_time: float, *, labels: bool
) -> list[Subtitle]:
    """With `labels`, a speaker's name opens the text of their turn."""
    limits = document.limits
    passages = _join_brief(_passages(document, sentences, first_time, labels), limits)
    cues = [cue for passage, until in passages for cue in _cut(passage, until, limits)]
    cues.sort(key=lambda cue: cue.start)
    shortest, easy = (min(seconds, limits.cue_seconds) for seconds in (MIN_SECONDS, _EASY_SECONDS))
    free_from = 0.0
    for number, (start, end, text, speaker) in enumerate(cues):
        until = cues[number + 1].start if number + 1 < len(cues) else math.inf
        wanted = max(easy, _time_to_read(n_columns(text), limits))
        end = min(max(end, min(start + wanted, until)), start + limits.cue_seconds)
        # A cue that the next one cuts short comes early, if the screen is free.
        start = min(start, max(end - shortest, free_from))
        cues[number] = Subtitle(start, max(end, start + 0.001), text, speaker)
        free_from = max(free_from, end)
    return cues


def is_too_fast(cue: Subtitle, limits: CueLimits) -> bool:
    return round(cue.end - cue.start, 3) < _time_to_read(n_columns(cue.text), limits)


def _time_to_read(width: int, limits: CueLimits) -> float:
    """Rounded up to the milliseconds that a file has."""
    return math.ceil(1000 * width / limits.max_cps) / 1000


def _passages(
    document: Document, sentences: Iterable[TimedSentence], now: float, labels: bool
) -> Iterator[_Passage]:
    """A passage for each sentence, and for each sound such as [Music]."""
    speaker, previous = None, None
    tokens = [{span.start for span in track.protected} for track in document.tracks]
    for sentence in sentences:
        now = now if sentence.start is None else sentence.start
        track = document.tracks[sentence.track]
        phrases = document.language_of(sentence.track).phrases
        for words in _split_sounds(sentence.words, tokens[sentence.track]):
            texts = sentence._replace(words=words).spaced_words
            costs = break_costs(texts, phrases)
            for place, text in enumerate(texts):
                if text[:1] != " " and _is_inside_word(words[place], track):
                    costs[place - 1] += _INSIDE_WORD * bool(costs[place - 1])
            if labels and sentence.speaker and sentence.speaker != speaker:
                texts[0] = f" {' '.join(sentence.speaker.split())}:{texts[0]}"
            else:
                texts[0] = space_before(words[0], previous) + texts[0][1:]
            speaker, previous = sentence.speaker, words[-1]
            starts, ends = [], []
            # A word without times is given the moment at which the word before it ends.
            for word in words:
                starts.append(max(now if word.start is None else word.start, 0))
                ends.append(now := max(starts[-1], word.end or 0))
            closes = [False] * (len(words) - 1) + [True]
            turn = (sentence.track, sentence.turn)
            yield _Passage(texts, starts, ends, costs, closes, speaker, turn)


def _is_inside_word(timed: TimedWord, track: Track) -> bool:
    """Whether a letter of Chinese or Japanese continues what the recogniser gave as one word."""
    start = timed.word.start
    row = bisect_left(track.timings, start, key=attrgetter("span.start")) - 1
    return row >= 0 and track.timings[row].is_exact and start < track.timings[row].span.end


def _split_sounds(words: list[TimedWord], tokens: Container[int]) -> Iterator[list[TimedWord]]:
    """The words to show, with a sound that opens the sentence or follows it set apart.

    A recogniser's <laugh> starts at one of `tokens`. In running text, <enter> is no sound.
    """
    shown = []
    for timed in words:
        text = timed.word.cased
        if _NOTHING_TO_READ.fullmatch(text) or (not timed.is_speech and text in _SENTENCE_TOKENS):
            continue
        if timed.word.start in tokens and (token := _SOUND_TOKEN.fullmatch(text)):
            timed = timed._replace(word=timed.word._replace(cased=f"[{token[1]}]"))
        shown.append(timed)
    spoken = [place for place, timed in enumerate(shown) if timed.is_speech]
    first, end = (spoken[0], spoken[-1] + 1) if spoken else (0, 0)
    first *= bool(first) and shown[first - 1].text.endswith("]")
    end = end if end < len(shown) and shown[end].text.startswith("[") else len(shown)
    return filter(None, (shown[:first], shown[first:end], shown[end:]))


def _join_brief(
    passages: Iterator[_Passage], limits: CueLimits
) -> Iterator[tuple[_Passage, float]]:
    """Join a passage that has too little time for cues of its own to its neighbours. Each comes
    with the time at which the next one starts."""

    def time_needed(passage: _Passage) -> float:
        return max(MIN_SECONDS, _time_to_read(n_columns("".join(passage.texts).strip()), limits))

    if (held := next(passages, None)) is None:
        return
    last_start, last_need = held.starts[0], time_needed(held)
    passage = next(passages, None)
    while passage is not None:
        following = next(passages, None)
        start, until = passage.starts[0], following.starts[0] if following else math.inf
        room_before = start - last_start
        room, need = max(until, passage.ends[-1]) - start, time_needed(passage)
        is_near = held.turn == passage.turn and room_before >= 0 and start - held.ends[-1] < 1
        if is_near and (room_before < last_need or room < need):
            for own, more in zip(held[:5], passage[:5], strict=True):
                own += more  # type: ignore[operator]
        else:
            yield held, start
            held = passage
        passage, last_start, last_need = following, start, need
    yield held, math.inf


def _cut(passage: _Passage, until: float, limits: CueLimits) -> Iterator[Subtitle]:
    """The cheapest way to cut a passage into cues and those into lines."""
    texts, starts, ends, costs, closes = passage[:5]
    n_words, width = len(texts), limits.line_chars
    # The words from `first` up to `end` take the columns `lefts[first]:rights[end]`.
    rights = [0, *accumulate(map(n_columns, texts))]
    lefts = [right + word.startswith(" ") for right, word in zip(rights, texts, strict=False)]
    nexts = [*starts[1:], until]
    pauses = [min(max(start - end, 0), 2) for start, end in zip(nexts, ends, strict=True)]
    n_closed = [0, *accumulate(closes)]

    def wrap(first: int, end: int) -> tuple[float, int]:
        """The cost of the best two lines, and the word that starts the second."""
        if rights[end] - lefts[first] <= width or first + 1 == end:
            return 0, end
        best = (math.inf, end)
        for second in range(bisect_left(lefts, rights[end] - width, first + 1, end), end):
            above, below = rights[second] - lefts[first], rights[end] - lefts[second]
            if above > width:
                break
            cost = costs[second - 1] + 1.5 * (abs(above - below) / width) ** 2
            best = min(best, (cost + 0.3 * (not closes[second - 1]), second))
        return best

    def fits(first: int, last: int) -> bool:
        is_short = rights[last + 1] - lefts[first] <= 2 * width + 1
        return is_short and ends[last] - starts[first] <= limits.cue_seconds

    def price(first: int, last: int) -> float:
        is_whole = closes[last] and (not first or closes[first - 1])
        room = max(nexts[last], ends[last]) - starts[first]
        need = _time_to_read(rights[last + 1] - lefts[first], limits)
        lacking = need - min(room, limits.cue_seconds)
        return (
            _TOO_SHORT * (room < MIN_SECONDS)
            + (_TOO_FAST + _PER_SECOND_LACKING * lacking if lacking > 1e-6 else 0)
            + _FEW_WORDS * (last - first < 2 and not is_whole)
            + _SENTENCE_END_INSIDE * (n_closed[last] - n_closed[first]) * (2 - is_whole)
            + wrap(first, last + 1)[0]
        )

    after = [
        _PER_CUE + _CUE_BREAK_WEIGHT * cost - _PER_SECOND_OF_PAUSE * pause
        for cost, pause in zip(costs, pauses, strict=True)
    ]
    cuts = [cut + 1 for cut in cheapest_cuts(after, fits, price)]
    for first, end in pairwise([0, *cuts, n_words]):
        edges = dict.fromkeys((first, wrap(first, end)[1], end))
        shown = "\n".join("".join(texts[a:b]).lstrip(" ") for a, b in pairwise(edges))
        yield Subtitle(starts[first], ends[end - 1], shown, passage.speaker)
