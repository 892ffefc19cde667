"""Assemble tracks from a file's slots, and remember the way back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..text.marks import SPACED_MARKS
from ..text.result import Result
from .copies import align, find_tokens, restore_copy
from .slots import Slot
from .speech import Part, Speech, detail, find_words, inherit, slot_tokens, with_gaps
from .track import Patch, Span, Track, Transcript, apply_patches, find_non_speech

# After this many seconds in which another channel spoke, a channel starts a new turn.
_TURN_PAUSE = 0.25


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
    # Whether it is all that its slot says, so that a dropped word must leave no space at its edge.
    is_whole: bool = False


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
        if len(text.split(None, 1)) > 1 and len(SPACED_MARKS.sub("", text).split(None, 1)) > 1:
            track.add(" " * bool(track.length))
            span = track.add(text, find_non_speech(text))
            track.time(span, *times, is_exact=False)
        else:
            span = track.add_word(text, *times, joins=speech.joins or not text)
        for match in non_speech.finditer(text) if non_speech else ():
            track.mask(span.start + match.start(), span.start + match.end())
        lead, piece = len(value) - len(value.lstrip()), Piece(number, *span)
        self._links.append(_Link(speech.slot, lead, lead + len(text), piece, True, is_whole=True))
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
        if not are_words_bare and len(segments) <= 1 and detail(words) >= detail(segments):
            pieces = [self.add(word) for word in inherit(words, segments)]
            if segments and all(word.start is None for word in words):
                whole = Span(pieces[0].start, pieces[-1].end)
                self.tracks[pieces[0].track].time(
                    whole, *self._seconds(segments[0]), is_exact=False
                )
            self.add_copy([segment.slot for segment in segments], pieces)
            return pieces
        found = find_words(segments, words)
        pieces = []
        for number, segment in enumerate(segments):
            if number in found:
                pieces += self._add_parts(segment, found[number])
            else:
                pieces.append(self.add(segment))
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
        for slot, start, end, piece, is_literal, is_whole in self._links:
            result = results[piece.track]
            new = result.restored(piece.start, piece.end)
            if not is_literal:
                # An entity stays as it is written, and marks go beside it.
                shown = result.source[piece.start : piece.end]
                before, found, after = new.lower().partition(shown.lower())
                new = before + slot.value[start:end] + after if found else new
            if is_whole and new in (".", ",") and slot.value[start:end] in ("?", "!", ":", ";"):
                # French sets only the old mark off with a space.
                start = 0
            yield slot, Patch(start, end, new.strip() if is_whole else new)
        for slots, pieces, with_marks, labels in self._copies:
            originals = (
                token
                for track, start, end in _join(pieces)
                for token in find_tokens(results[track].source, track, start, end)
            )
            for token, original in align(slot_tokens(slots, labels), originals):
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

    def _add_parts(self, segment: Speech, found: list[Part]) -> Iterator[Piece]:
        """Add a segment, with the times and speakers of the words that were found in it."""
        text = segment.slot.value
        is_hidden = bytearray(len(text))
        for start, end in find_non_speech(text):
            is_hidden[start:end] = b"\1" * (end - start)
        speaker = found[0].word.speaker or segment.speaker
        for start, end, word in with_gaps(segment, found):
            speaker, channel = word.speaker or speaker, word.channel or segment.channel
            number = self._turn_to(word._replace(speaker=speaker, channel=channel, joins=False))
            track = self.tracks[number]
            piece = Piece(number, *track.add_word(text[start:end], *self._seconds(word)))
            for hidden in re.finditer(b"\1+", is_hidden[start:end]):
                track.mask(piece.start + hidden.start(), piece.start + hidden.end())
            self.link(segment.slot, start, end, piece)
            yield piece


def _join(pieces: Iterable[Piece]) -> list[Piece]:
    """Join the pieces that touch, as the parts of one word do, or that only a space parts."""
    joined: list[Piece] = []
    for piece in pieces:
        if joined and joined[-1].track == piece.track and 0 <= piece.start - joined[-1].end <= 1:
            piece = piece._replace(start=joined.pop().start)
        joined.append(piece)
    return joined
