"""Restore one open file. Plain text is streamed, and other formats are read whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import PurePath

from ..formats.decoding import TextReader
from ..formats.detect import detect_format, parse
from ..formats.track import Track
from ..formats.writers.convert import convert
from ..inference.engine import BLOCK_CHARS
from ..inference.restorer import Restorer
from ..text.result import Result
from .options import FileOptions

Progress = Callable[[int], object]


class FileJob:
    """Iterating over it yields the output piece by piece. `on_words` hears of the words done."""

    def __init__(
        self,
        restorer: Restorer,
        reader: TextReader,
        name: str,
        options: FileOptions,
        on_words: Progress | None = None,
    ) -> None:
        self._restorer, self._reader, self._name = restorer, reader, name
        self._options, self._on_words = options, on_words
        self._format = options.format or (
            "text" if options.lines else detect_format(reader.peek(), name, options.field)
        )

    def __iter__(self) -> Iterator[str]:
        options = self._options
        if self._format != "text" or options.target not in (None, "text"):
            yield self._restore_whole()
        elif options.sentences:
            yield from self._stream_sentences()
        else:
            yield from (part.text for parts in self._texts() for part in parts)

    def encoded(self, *, for_stdout: bool = False) -> Iterator[bytes]:
        """A file in its own format keeps its encoding. All else is UTF-8."""
        reader, is_first = self._reader, True
        for text in self:
            # Asked for each piece, as text that began in ASCII may show its encoding late.
            is_utf8_file = reader.encoding == "utf-8" and self._format != "text"
            keeps = self._options.target is None and (is_utf8_file or not for_stdout)
            data = text.encode(reader.encoding if keeps else "utf-8", "backslashreplace")
            yield reader.bom + data if keeps and is_first else data
            is_first = False

    def _texts(self) -> Iterator[Iterable[Result]]:
        """Each text of a plain file, in parts."""
        if not self._options.lines:
            yield self._counted(self._restorer.parts(self._reader))
            return
        lines = self._reader.lines(BLOCK_CHARS)
        for is_short, group in groupby(lines, lambda line: isinstance(line, str)):
            if is_short:
                results = self._restorer.pipe(map(str, group))
                yield from ([result] for result in self._counted(results))
            else:
                yield from (self._counted(self._restorer.parts(line)) for line in group)

    def _stream_sentences(self) -> Iterator[str]:
        gap, has_written = "", False
        for parts in self._texts():
            for part in parts:
                if part.sentences:
                    yield gap + "".join(" ".join(s.split()) + "\n" for s in part.sentences)
                    gap, has_written = "", True
            gap = "\n" * has_written

    def _restore_whole(self) -> str:
        options = self._options
        transcript = parse(self._reader.read(), self._format, options.field)
        tracks = transcript.tracks
        if self._format == "text" and options.lines:
            lines = enumerate(transcript.raw.splitlines(), 1)
            tracks = [Track.of(line, f"line {number}") for number, line in lines]
        results = list(map(Track.unmask, tracks, self._restore(tracks)))
        if options.target is None:
            return transcript.rewrite(results)
        return convert(
            tracks,
            results,
            options.target,
            sentence_lines=options.sentences,
            limits=options.limits,
            title=PurePath(self._name).name or "Restored text",
        )

    def _restore(self, tracks: Sequence[Track]) -> Iterator[Result]:
        engine, pauses = self._restorer.engine, self._options.pauses
        timings = [track.timings if pauses else None for track in tracks]
        if len(tracks) == 1:
            # In parts, so that a long recording shows its progress.
            parts = engine.restore_parts([tracks[0].masked_text()], timings[0])
            yield Result.join(list(self._counted(parts)))
        else:
            yield from self._counted(engine.restore_texts(map(Track.masked_text, tracks), timings))

    def _counted(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            if self._on_words is not None:
                self._on_words(len(result.rows))
            yield result
