"""Restore one open file. Plain text and rows of records are streamed, the rest is read whole."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from ..errors import InputError
from ..formats import text as plain
from ..formats.decoding import TextReader, line_number, moved_down
from ..formats.detect import SNIFF_CHARS, detect_format, own_options, parse_parts, whole_lines
from ..formats.limits import check_words
from ..formats.track import Track, Transcript
from ..formats.unknown import refuse_structure
from ..formats.writers.convert import convert_pieces
from ..inference.engine import BLOCK_CHARS
from ..inference.restorer import Restorer
from ..text.marks import one_line
from ..text.result import Result
from .editing import check_editing, why_not_rewritable
from .options import FileOptions

# These show no time, so they can do without a file's.
_UNTIMED_TARGETS = (None, "text", "md")


class Listener(NamedTuple):
    """Who hears of a job's course."""

    on_words: Callable[[int], object] = lambda n_words: None
    on_warning: Callable[[str], object] = warnings.warn


class FileJob:
    """Iterating over it yields the output piece by piece.

    With `is_shared`, the options are also those of other files, and need not all apply to this one.
    """

    def __init__(
        self,
        restorer: Restorer,
        reader: TextReader,
        name: str,
        options: FileOptions,
        listener: Listener | None = None,
        *,
        is_shared: bool = False,
    ) -> None:
        self._restorer, self._reader, self._name = restorer, reader, name
        self._options, self._listener = options, listener or Listener()
        self._is_shared = is_shared
        self._read_options = {
            "field": options.field,
            "time_unit": options.time_unit,
            "lines": options.lines,
        }
        self._format = options.format or self._detect()

    def __iter__(self) -> Iterator[str]:
        options = self._options
        if self._format != "text" or options.target not in (None, "text"):
            yield from self._restore_parts()
        else:
            own_options(plain.TEXT, self._read_options, self._is_shared)
            if options.sentences:
                yield from self._stream_sentences()
            else:
                yield from (part.text for parts in self._texts() for part in parts)
        self._warn(self._reader.warnings)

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

    def _detect(self) -> str:
        start, field = self._reader.peek(SNIFF_CHARS), self._options.field
        format = detect_format(start, self._name, field)
        if format == "text" and field and not self._is_shared:
            # The table's reader says which names it found instead.
            return "csv"
        refuse_structure(whole_lines(start), format)
        return format

    def _texts(self) -> Iterator[Iterable[Result]]:
        """Each text of a plain file, in parts."""
        restorer = self._restorer
        if not self._options.lines:
            yield self._counted(plain.restore_chunks(restorer.parts, self._reader))
            return
        lines = self._reader.lines(BLOCK_CHARS)
        for is_short, group in groupby(lines, lambda line: isinstance(line, str)):
            if is_short:
                results = plain.restore_texts(restorer.pipe, map(str, group))
                yield from ([result] for result in self._counted(results))
            else:
                yield from (self._counted(plain.restore_chunks(restorer.parts, x)) for x in group)

    def _stream_sentences(self) -> Iterator[str]:
        gap, has_written, in_paragraphs = "", False, self._restorer.engine.options.paragraphs
        for parts in self._texts():
            for part in parts:
                groups = part.paragraph_sentences if in_paragraphs else [range(len(part.sentences))]
                for numbers in filter(None, groups):
                    yield gap + "".join(one_line(part.sentences[n]) + "\n" for n in numbers)
                    gap, has_written = "\n" * in_paragraphs, True
            gap = "\n" * has_written

    def _restore_parts(self) -> Iterator[str]:
        options, n_lines = self._options, 0
        parts = parse_parts(
            self._reader,
            self._format,
            may_split=options.target in (None, "text"),
            is_shared=self._is_shared,
            **self._read_options,
        )
        try:
            for part in parts:
                is_line_each = not options.sentences and all(t.keeps_layout for t in part.tracks)
                if n_lines and options.target and not is_line_each:
                    yield "\n"
                yield from self._restore_transcript(part)
                n_lines += line_number(part.raw, len(part.raw)) - 1
        except InputError as error:
            raise moved_down(error, n_lines) from None

    def _restore_transcript(self, transcript: Transcript) -> Iterator[str]:
        options, tracks = self._options, transcript.tracks
        editing = self._restorer.engine.options
        check_editing(editing, self._format, tracks, options.target)
        is_rewritable = not why_not_rewritable(editing, self._format, tracks)
        check_words(tracks, options.target)
        self._warn(transcript.warnings)
        if problem := transcript.time_problem:
            if options.target not in _UNTIMED_TARGETS:
                raise InputError(problem)
            self._warn([f"its times are not used: {problem}"])
            for track in tracks:
                track.timings = []
        results = list(map(Track.unmask, tracks, self._restore(tracks)))
        if options.target is None:
            yield transcript.rewrite(results)
            return
        yield from convert_pieces(
            tracks,
            results,
            options.target,
            sentence_lines=options.sentences,
            has_paragraphs=editing.paragraphs,
            limits=options.limits,
            title=PurePath(self._name).name or "Restored text",
            transcript=transcript if is_rewritable else None,
            name=PurePath(self._name).name,
            encoding=self._reader.encoding,
            bom=self._reader.bom,
            language=self._restorer.engine.language,
        )

    def _restore(self, tracks: Sequence[Track]) -> Iterator[Result]:
        engine, pauses = self._restorer.engine, self._options.pauses
        timings = [track.timings if pauses else None for track in tracks]
        texts = (track.masked_text(shows_unknown=engine.options.clean) for track in tracks)
        if len(tracks) == 1:
            # In parts, so that a long recording shows its progress.
            parts = engine.restore_parts(texts, timings[0])
            yield Result.join(list(self._counted(parts)))
        else:
            yield from self._counted(engine.restore_texts(texts, timings))

    def _counted(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self._listener.on_words(len(result.rows))
            yield result

    def _warn(self, problems: Iterable[str]) -> None:
        for problem in problems:
            self._listener.on_warning(f"{self._name}: {problem}" if self._name else problem)
