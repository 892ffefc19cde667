"""The work of a request for texts or for a file, which runs on threads that yield to streams."""

import asyncio
import io
import json
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import fields, replace
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import quote

import numpy as np
from fastapi import Request, Response
from prometheus_client import Counter
from pydantic import TypeAdapter

from ..errors import InputError, spell_options
from ..files.convert import WRITERS
from ..files.job import FileJob, Listener
from ..files.options import FileOptions
from ..formats.decoding import TextReader
from ..formats.writers.cue_limits import CueLimits
from ..inference.engine import BLOCK_CHARS
from ..text.result import Result
from .service import Service, own_fields

_N_THREADS, _NICENESS = 2, 10
# A header has room for only so much.
_MAX_WARNINGS, _MAX_WARNING_CHARS = 5, 200
_WORDS_AT_ONCE = 2000
# Several times as fast as the standard library's.
_to_json = TypeAdapter[Any](Any).dump_json

# It counts the words that are done, and raises if nobody waits for the answer any more.
Progress = Callable[[int], None]


class Workers:
    """Texts and files each have their own, so that no short text waits for a large file."""

    def __init__(self, words: Counter) -> None:
        self._pool, self._words = (
            ThreadPoolExecutor(_N_THREADS, initializer=_yield_to_streams),
            words,
        )

    async def run(self, request: Request, work: Callable[[Progress], Response]) -> Response:
        """The work ends early if the client leaves. Its request must have been read."""
        is_dropped = threading.Event()

        def progress(n_words: int) -> None:
            self._words.inc(n_words)
            if is_dropped.is_set():
                raise CancelledError

        job = self._pool.submit(work, progress)
        answer, leaving = asyncio.wrap_future(job), asyncio.ensure_future(request.receive())
        try:
            either: list[asyncio.Future[Any]] = [answer, leaving]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            # The status is nginx's for a client that has left.
            return answer.result() if answer.done() else Response(status_code=499)
        finally:
            is_dropped.set()
            answer.cancel()
            leaving.cancel()


def _yield_to_streams() -> None:
    # On Linux each thread has a priority of its own, which those that it starts inherit.
    if sys.platform == "linux":
        os.nice(_NICENESS)


def restore_texts(service: Service, request: Mapping[str, Any], progress: Progress) -> Response:
    text, texts = request["text"], request["texts"]
    if (text is None) == (texts is None):
        raise InputError("give either `text` or `texts`", option="text")
    router = service.restorer(request).router

    def counted(results: Iterator[Result]) -> Iterator[Result]:
        for result in results:
            progress(len(result.rows))
            yield result

    if texts is None and len(text) > BLOCK_CHARS:
        results = iter([Result.join(list(counted(router.restore_parts([text]))))])
    else:
        results = counted(router.restore_texts([text] if texts is None else texts))
    answers = b",".join(_as_json(result, request["words"]) for result in results)
    body = answers if texts is None else b'{"results":[%b]}' % answers
    return Response(body, media_type="application/json")


def _as_json(result: Result, lists_words: bool) -> bytes:
    """A `RestoredText`. The streams could not run while one call wrote all of a long one."""
    spans = zip(result.sentences, result.sentence_spans.tolist(), strict=True)
    answer = _to_json(
        {
            "text": result.text,
            "language": result.language,
            "refusal": result.refusal and spell_options(result.refusal),
            "sentences": [{"text": text, "start": a, "end": b} for text, (a, b) in spans],
        }
    )
    if not lists_words:
        return answer
    starts = range(0, len(result.rows), _WORDS_AT_ONCE)
    blocks = (_words_as_json(result, slice(n, n + _WORDS_AT_ONCE))[1:-1] for n in starts)
    return b'%b,"words":[%b]}' % (answer[:-1], b",".join(blocks))


def _words_as_json(result: Result, chosen: slice) -> bytes:
    rows = result.rows[chosen]
    scores = (rows[name].astype(np.float64).round(4).tolist() for name in ("score", "case_score"))
    words = [
        {
            "text": word.text,
            "start": word.start,
            "end": word.end,
            "cased": word.cased,
            "punct": word.punct,
            "score": score,
            "ends_sentence": word.ends_sentence,
            "case_score": case_score,
        }
        for word, score, case_score in zip(replace(result, rows=rows).words, *scores, strict=True)
    ]
    return _to_json(words)


def restore_upload(service: Service, request: Mapping[str, Any], progress: Progress) -> Response:
    # Only its ending counts, to tell the format by.
    name = PureWindowsPath(request["file"].filename or "")
    options, warnings = _file_options(request, service.defaults), list[InputError]()
    reader = TextReader(io.BytesIO(request["file"].file.read()), options.encoding)
    listener = Listener(progress, warnings.append)
    job = FileJob(service.restorer(request), reader, name.name, options, listener)
    content = b"".join(job.encoded())
    suffix = WRITERS[options.target].extension if options.target else name.suffix
    saved_as = quote((name.stem or "restored")[:100] + suffix[:20], safe="", errors="replace")
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{saved_as}",
        "X-Content-Type-Options": "nosniff",
    }
    if warnings:
        problems = [spell_options(own.problem)[:_MAX_WARNING_CHARS] for own in warnings]
        headers["X-Warnings"] = json.dumps(problems[:_MAX_WARNINGS])
    return Response(content, headers=headers, media_type="application/octet-stream")


def _file_options(request: Mapping[str, Any], defaults: Mapping[str, Any]) -> FileOptions:
    """The server's own limits for cues are left out where a request makes none."""
    given = own_fields(FileOptions, request)
    if not (given["to"] in WRITERS and WRITERS[given["to"]].makes_cues):
        for own in fields(CueLimits):
            if given[own.name] == defaults.get(own.name):
                del given[own.name]
    return FileOptions(**given)
