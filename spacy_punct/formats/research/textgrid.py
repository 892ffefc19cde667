"""Praat's TextGrid, in its long and short text forms."""

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from ...errors import InputError
from ..base import Format
from ..builder import TranscriptBuilder
from ..decoding import error_at
from ..slots import Slot, double_quotes
from ..speech import Speech
from ..track import Transcript
from .lines import NON_SPEECH

# The data are the strings and the numbers that stand free. The long form only adds comments.
_TOKEN = re.compile(
    r'"(?P<string>(?:[^"]++|"")*+)"|(?P<open>")|![^\r\n]*+'
    r"|(?<![^\s=])(?P<number>[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)"
)
# A tier's name may hold a speaker's, as in "Ann - words".
_SPEECH = re.compile(
    r"(?i)(?<![a-z])(?:words?|ort(?:-mau|ho\w*)?|trn|te?xt|transcript\w*|utt\w*|sentences?|speech"
    r"|phrases?|ipus?|tokens?(?:align)?|mots?|wort|palabras?)(?![a-z])"
)
_ANNOTATION = re.compile(
    r"(?i)(?<![a-z])(?:phon\w*|phns?|segments?|syll\w*|tones?|breaks?|pos|lemmas?|kan|mau|mas|ipa"
    r"|gloss\w*|translations?|comments?|notes?|misc|noises?|events?|stress|morph\w*)(?![a-z])"
)
_SILENCES = {"", "sp", "sil", "spn", "#", "<eps>", "<sil>", "<p:>", "<p>", "{sl}"}


class _Tier(NamedTuple):
    name: str
    intervals: list[Speech]

    @property
    def speaker(self) -> str:
        return _SPEECH.sub("", self.name).strip(" -_@:/")


class _Tokens:
    def __init__(self, raw: str) -> None:
        self._raw = raw
        self._found = (match for match in _TOKEN.finditer(raw) if match.lastgroup)

    def take(self, kind: str) -> re.Match[str]:
        if (token := next(self._found, None)) is None:
            raise error_at(self._raw, len(self._raw.rstrip()), "the TextGrid ends too early")
        if token.lastgroup != kind:
            raise error_at(self._raw, token.start(), f"expected a {kind}, found {token[0][:30]!r}")
        return token

    def number(self) -> float:
        return float(self.take("number")[0])

    def count(self) -> range:
        return range(int(min(self.number(), len(self._raw))))

    def string(self) -> Slot:
        token = self.take("string")
        return Slot(*token.span("string"), token["string"].replace('""', '"'), double_quotes)

    def refuse_more(self) -> None:
        if token := next(self._found, None):
            raise error_at(self._raw, token.start(), "more data than the TextGrid's sizes say")


def _read_tiers(raw: str) -> Iterator[_Tier]:
    tokens = _Tokens(raw)
    if not _sniff(raw[:1000]):
        raise InputError("line 1: not a TextGrid in Praat's long or short text form")
    _ = tokens.string(), tokens.string(), tokens.number(), tokens.number()
    for _ in () if "<absent>" in raw[:200] else tokens.count():
        kind, name = tokens.string().value, tokens.string().value
        _ = tokens.number(), tokens.number()
        intervals = []
        for _ in tokens.count():
            start = tokens.number()
            end = tokens.number() if kind == "IntervalTier" else start
            if (text := tokens.string()).value.strip().lower() not in _SILENCES:
                intervals.append(Speech(text, start, end))
        if kind == "IntervalTier":
            yield _Tier(name, intervals)
    tokens.refuse_more()


def _is_speech(tier: _Tier) -> bool:
    if not tier.intervals or _ANNOTATION.search(_SPEECH.sub(" ", tier.name)):
        return False
    texts = [interval.slot.value.strip() for interval in tier.intervals]
    is_phones = median(map(len, texts)) <= 2 or sum(t[-1] in "012" for t in texts) > len(texts) / 5
    return bool(_SPEECH.search(tier.name)) or not is_phones


def _read(raw: str, field: str | None = None) -> Transcript:
    """Each speaker's tier with the most intervals is read, and their other tiers follow it."""
    tiers, builder = list(_read_tiers(raw)), TranscriptBuilder(raw)
    chosen = [tier for tier in tiers if (tier.name == field if field else _is_speech(tier))]
    if not chosen and (field or any(tier.intervals for tier in tiers)):
        names = ", ".join(tier.name[:30] for tier in tiers[:20])
        raise InputError(f"no tier of words: name one of {names} with --field")
    by_speaker: dict[str, list[_Tier]] = defaultdict(list)
    # Beside a tier that is just called "words", no other is a speaker's.
    is_single = any(not tier.speaker for tier in chosen)
    for tier in sorted(chosen, key=lambda t: (not _SPEECH.search(t.name), -len(t.intervals))):
        by_speaker["" if is_single else tier.speaker].append(tier)
    spoken = [
        interval._replace(speaker=speaker or None, channel=speaker)
        for speaker, own in by_speaker.items()
        for interval in own[0].intervals
    ]
    heard = defaultdict(list)
    for interval in sorted(spoken, key=lambda interval: interval.start or 0):
        heard[interval.channel].append(builder.add(interval, NON_SPEECH))
    for speaker, own in by_speaker.items():
        for tier in own[1:]:
            builder.add_copy([interval.slot for interval in tier.intervals], heard[speaker])
    return builder.build()


def _sniff(start: str) -> bool:
    return bool(
        re.match(r'\s*(?:File type = )?"ooTextFile[^"]*"\s+(?:Object class = )?"TextGrid"', start)
    )


TEXTGRID = Format(
    name="textgrid",
    description="Praat's TextGrid",
    extensions=(".textgrid",),
    sniff=_sniff,
    options=("field",),
    read=_read,
    separators='\n"',
)
