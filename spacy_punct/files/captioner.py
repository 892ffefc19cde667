"""From a recogniser's results to what a captioner shows: text, finished sentences and cues."""

import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..formats.writers.cue_layout import MIN_SECONDS, Subtitle
from ..formats.writers.cue_limits import CueLimits
from ..formats.writers.document import Document
from ..formats.writers.subtitles import new_cues
from ..inference.committed import Committed, Sentence
from ..inference.stream import Stream, committed_parts, preview_all
from ..text.heard import Heard

SILENCE_SECONDS = 2.0
# A sentence gets its cues when it ends, or when it fills this many lines.
_MAX_WAITING_LINES = 8


class Update(NamedTuple):
    """`committed` is to be appended, and `provisional` replaces the last one."""

    committed: str
    provisional: str
    sentences: Sequence[Sentence] = ()
    cues: Sequence[Subtitle] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "committed": self.committed,
            "provisional": self.provisional,
            "sentences": [sentence._asdict() for sentence in self.sentences],
            "cues": [cue._asdict() for cue in self.cues],
        }


class Captioner:
    """Its owner calls `pause` when `silence_left` runs out, and `finish` at the end."""

    def __init__(self, stream: Stream, limits: CueLimits) -> None:
        self.stream, self._limits = stream, limits
        # The partial result that no final one has replaced yet.
        self._partial: Heard | None = None
        self._silent_since: float | None = None
        # The committed text that has no cues yet, and when the last cue ends.
        self._waiting: Committed | None = None
        self._cues_end = 0.0

    @property
    def silence_left(self) -> float | None:
        """The seconds until the last words are due. None while the speaker is heard, as a partial
        result shows, and when there are no such words."""
        if self._silent_since is None or self._partial:
            return None
        return max(self._silent_since + SILENCE_SECONDS - time.monotonic(), 0)

    def hear(self, heard: Heard) -> Update:
        if not heard.is_final:
            return show_partials([self], [heard])[0]
        committed = self.stream.feed(heard.text, times=heard.times, speaker=heard.speaker)
        self._partial = None
        if heard.text.strip():
            self._silent_since = time.monotonic()
        return self._update(committed, heard.times[0][0] if heard.times else None)

    def note(self, partial: Heard) -> None:
        """Take in a partial result that is not to be shown."""
        self._partial = partial if partial.text else None

    def pause(self, *, in_word: bool = False) -> Update:
        self._silent_since = None
        return self._update(self.stream.pause(in_word=in_word), is_over=True)

    def finish(self) -> Update:
        """Commit everything, also a partial result, for which no final one will come."""
        first = self.hear((self._partial or Heard(""))._replace(is_final=True))
        self._silent_since = None
        last = self._update(self.stream.flush(), is_over=True)
        sentences, cues = [*first.sentences, *last.sentences], [*first.cues, *last.cues]
        return Update(first.committed + last.committed, "", sentences, cues)

    def _update(self, committed: str, start: float | None = None, is_over: bool = False) -> Update:
        """`start` is that of the result that was just heard."""
        cues: list[Subtitle] = []
        for part in committed_parts(self.stream):
            self._waiting = waiting = self._waiting.then(part) if self._waiting else part
            is_long = len(waiting.result.text) > _MAX_WAITING_LINES * self._limits.line_chars
            if is_long or (part.ends_sentence and not _is_brief(waiting)):
                cues += self._take_cues(start)
        if is_over:
            cues += self._take_cues(None)
        return Update(committed, self.stream.provisional, self.stream.sentences, cues)

    def _take_cues(self, next_turn: float | None) -> Iterator[Subtitle]:
        """They give way to the cues before them, and to the speech after them."""
        waiting, self._waiting = self._waiting, None
        if not (waiting and waiting.timings):
            return
        until = waiting.next_start or next_turn
        results = [waiting.closed()]
        document = Document([waiting.track()], results, limits=self._limits, on_warning=_ignore)
        for start, end, text, speaker in new_cues(document, labels=False):
            start = self._cues_end if start < self._cues_end < end else start
            self._cues_end = round(until if until and start < until < end else end, 3)
            yield Subtitle(round(start, 3), self._cues_end, text, speaker)


def show_partials(captioners: Sequence[Captioner], partials: Sequence[Heard]) -> list[Update]:
    """What each would give for its partial result, in a fraction of the time."""
    for captioner, partial in zip(captioners, partials, strict=True):
        captioner.note(partial)
    texts = preview_all([captioner.stream for captioner in captioners], partials)
    return [Update("", text) for text in texts]


def _is_brief(waiting: Committed) -> bool:
    """Whether the speaker goes on too soon for it to have a cue of its own."""
    if not waiting.timings or waiting.next_start is None:
        return False
    return 0 <= waiting.next_start - waiting.timings[0].start < MIN_SECONDS


def _ignore(warning: str) -> None:
    """Nothing can be done about live speech that is too fast to read."""
