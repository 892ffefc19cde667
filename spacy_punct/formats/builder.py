"""Assemble tracks from a file's slots, and remember the way back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..text.result import Result
from .copies import Token, align, find_tokens, restore_copy
from .slots import Slot
from .track import Patch, Span, Track, Transcript, apply_patches, find_non_speech

# After this many seconds in which another channel spoke, a channel starts a new turn.
_TURN_PAUSE = 0.25
_CHUNK = re.compile(r"\S+")


class Speech(NamedTuple):
    """A word or a segment, with what its file says of it."""

    slot: Slot
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    channel: str | None = None
    # Whether it continues the word before it, as "-up" continues "follow".
    joins: bool = False


class Piece(NamedTuple):
    """A span of one of the tracks."""

    track: int
    start: int
    end: int


class _Link(NamedTuple):
    """`start:end` of a slot's value is a piece: as it stands, or written as an entity."""

    slot: Slot
    start: int
    end: int
    piece: Piece
    is_literal: bool


class _Copy(NamedTuple):
    slots: Sequence[Slot]
    pieces: Sequence[Piece]
    with_marks: bool
    labels: re.Pattern[str] | None


class TranscriptBuilder:
    """Each channel of each recording is a track. Times are given in units of `unit` seconds."""

    def __init__(self, raw: str, unit: float = 1.0) -> None:
        self.raw, self._unit = raw, unit
        self.tracks: list[Track] = []
        # The name of the recording that is being read.
        self.recording: str | None = None
        self._numbers: dict[tuple[str | None, str | None], int] = {}
        self._last_used = 0
        self._links: list[_Link] = []
        self._copies: list[_Copy] = []

    def track_number(self, channel: str | None = None) -> int:
        if (self.recording, channel) not in self._numbers:
            self._numbers[self.recording, channel] = len(self.tracks)
            self.tracks.append(Track(self.recording))
        return self._numbers[self.recording, channel]

    def add(self, speech: Speech, non_speech: re.Pattern[str] | None = None) -> Piece:
        """Add a word, or a segment whose words have no times of their own."""
        value = speech.slot.value
        text = value.strip()
        number = self._turn_to(speech) if text else self.track_number(speech.channel)
        track, times = self.tracks[number], self._seconds(speech)
        if len(text.split(None, 1)) > 1:
            track.add(" " * bool(track.length))
            span = track.add(text, find_non_speech(text))
            track.time(span, *times, is_exact=False)
        else:
            span = track.add_word(text, *times, joins=speech.joins or not text)
        for match in non_speech.finditer(text) if non_speech else ():
            track.mask(span.start + match.start(), span.start + match.end())
        lead, piece = len(value) - len(value.lstrip()), Piece(number, *span)
        self.link(speech.slot, lead, lead + len(text), piece)
        return piece

    def add_segments(
        self, segments: Sequence[Speech], words: Sequence[Speech], *, are_words_bare: bool = False
    ) -> list[Piece]:
        """Add speech that a file has twice, as running text and word by word.

        The form that has more marks and capitals is read, and the other follows it. Words that
        `are_words_bare` only give their times.
        """
        if not words:
            return [self.add(segment) for segment in segments]
        if not are_words_bare and len(segments) <= 1 and _detail(words) >= _detail(segments):
            pieces = [self.add(word) for word in _inherit(words, segments)]
            if segments and all(word.start is None for word in words):
                whole = Span(pieces[0].start, pieces[-1].end)
                self.tracks[pieces[0].track].time(
                    whole, *self._seconds(segments[0]), is_exact=False
                )
            self.add_copy([segment.slot for segment in segments], pieces)
            return pieces
        spoken: dict[int, list[tuple[int, Speech]]] = {}
        pairs = align(_tokens(s.slot for s in segments), _tokens(word.slot for word in words))
        for token, word in pairs:
            spoken.setdefault(token.number, []).append((token.start, words[word.number]))
        pieces = []
        for number, segment in enumerate(segments):
            pieces += (
                self._add_aligned(segment, spoken[number])
                if number in spoken
                else [self.add(segment)]
            )
        if not are_words_bare:
            self.add_copy([word.slot for word in words], pieces)
        return pieces

    def add_copy(
        self,
        slots: Sequence[Slot],
        pieces: Sequence[Piece],
        *,
        with_marks: bool = True,
        labels: re.Pattern[str] | None = None,
    ) -> None:
        """Note slots that together say again what the pieces say, apart from any `labels`."""
        if slots:
            self._copies.append(_Copy(slots, pieces, with_marks, labels))

    def link(self, slot: Slot, start: int, end: int, piece: Piece, is_literal: bool = True) -> None:
        self._links.append(_Link(slot, start, end, piece, is_literal))

    def build(self, warnings: Iterable[str] = (), time_problem: str | None = None) -> Transcript:
        """Where a recording has several channels, a channel stands for an unnamed speaker."""
        n_channels = Counter(track.name for track in self.tracks if track.length)
        for (name, channel), track in zip(self._numbers, self.tracks, strict=True):
            if n_channels[name] > 1:
                track.turns = [t._replace(speaker=t.speaker or channel) for t in track.turns]
        return Transcript(self.raw, self.tracks, self.patches, list(warnings), time_problem)

    def patches(self, results: Sequence[Result]) -> Iterator[Patch]:
        return (slot.patch(self.raw, new) for slot, new in self.new_values(results))

    def new_values(self, results: Sequence[Result]) -> Iterator[tuple[Slot, str]]:
        """The slots to write: those that changed, and those that the file does not have yet."""
        edits: dict[Slot, list[Patch]] = {}
        for slot, edit in self._edits(results):
            if edit.text != slot.value[edit.start : edit.end] or slot.start == slot.end:
                edits.setdefault(slot, []).append(edit)
        return ((slot, apply_patches(slot.value, found)) for slot, found in edits.items())

    def _edits(self, results: Sequence[Result]) -> Iterator[tuple[Slot, Patch]]:
        for slot, start, end, piece, is_literal in self._links:
            result = results[piece.track]
            new = result.restored(piece.start, piece.end)
            if not is_literal:
                # An entity stays as it is written, and marks go beside it.
                shown = result.source[piece.start : piece.end]
                before, found, after = new.lower().partition(shown.lower())
                new = before + slot.value[start:end] + after if found else new
            yield slot, Patch(start, end, new)
        for slots, pieces, with_marks, labels in self._copies:
            originals = (
                token
                for track, start, end in _join(pieces)
                for token in find_tokens(results[track].source, track, start, end)
            )
            for token, original in align(_tokens(slots, labels), originals):
                slot, result = slots[token.number], results[original.number]
                yield slot, restore_copy(slot.value, token, result, original, with_marks=with_marks)

    def _turn_to(self, speech: Speech) -> int:
        """The number of the track that speech goes into, with a new turn begun if it starts one."""
        number = self.track_number(speech.channel)
        track, start = self.tracks[number], self._seconds(speech)[0]
        if number != self._last_used and track.name == self.tracks[self._last_used].name:
            is_overlap = (
                start is not None and track.timings and start < track.timings[-1].end + _TURN_PAUSE
            )
            if not is_overlap and not speech.joins:
                track.new_turn(track.turns[-1].speaker)
        self._last_used = number
        if not speech.joins:
            track.set_speaker(speech.speaker)
        return number

    def _seconds(self, speech: Speech) -> tuple[float | None, float | None]:
        if speech.start is None:
            return None, None
        end = speech.start if speech.end is None else speech.end
        return speech.start * self._unit, end * self._unit

    def _add_aligned(self, segment: Speech, spoken: list[tuple[int, Speech]]) -> Iterator[Piece]:
        """Add a segment, with the times and speakers of the words found at offsets in it."""
        text, place = segment.slot.value, 0
        is_hidden = bytearray(len(text))
        for first, last in find_non_speech(text):
            is_hidden[first:last] = b"\1" * (last - first)
        word = spoken[0][1]
        word = word._replace(
            end=word.start if segment.start is None else segment.start,
            speaker=word.speaker or segment.speaker,
        )
        for chunk in _CHUNK.finditer(text):
            first = place
            while place < len(spoken) and spoken[place][0] < chunk.end():
                place += 1
            if place > first:
                own = spoken[first][1]
                word = own._replace(
                    end=spoken[place - 1][1].end, speaker=own.speaker or word.speaker
                )
            else:
                # A word that is written otherwise, such as a number, fills the gap that it left.
                end = spoken[place][1].start if place < len(spoken) else segment.end
                word = word._replace(start=word.end, end=end)
            word = word._replace(channel=word.channel or segment.channel, joins=False)
            number = self._turn_to(word)
            piece = Piece(number, *self.tracks[number].add_word(chunk[0], *self._seconds(word)))
            if is_hidden[chunk.start()]:
                self.tracks[number].mask(piece.start, piece.end)
            self.link(segment.slot, *chunk.span(), piece)
            yield piece


def _inherit(words: Sequence[Speech], segments: Sequence[Speech]) -> Iterator[Speech]:
    """The words, with their segment's speaker and channel where they have none."""
    for number, word in enumerate(words):
        for segment in segments:
            speaker = word.speaker or (None if number else segment.speaker)
            word = word._replace(speaker=speaker, channel=word.channel or segment.channel)
        yield word


def _detail(parts: Sequence[Speech]) -> int:
    text = "".join(part.slot.value for part in parts)
    return len(text) - sum(map(str.isspace, text)) + sum(map(str.isupper, text))


def _tokens(slots: Iterable[Slot], labels: re.Pattern[str] | None = None) -> Iterator[Token]:
    for number, slot in enumerate(slots):
        text = labels.sub(lambda label: " " * len(label[0]), slot.value) if labels else slot.value
        yield from find_tokens(text, number)


def _join(pieces: Iterable[Piece]) -> list[Piece]:
    """Join the pieces that touch, as the parts of one word do."""
    joined: list[Piece] = []
    for piece in pieces:
        if joined and (joined[-1].track, joined[-1].end) == (piece.track, piece.start):
            piece = piece._replace(start=joined.pop().start)
        joined.append(piece)
    return joined
