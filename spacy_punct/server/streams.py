"""The WebSocket of live speech: a task for each client, and one batch for all partial results."""

import asyncio
import json
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from pydantic import BaseModel, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..errors import InputError, PunctError, spell_options
from ..files.captioner import Captioner, Update, show_partials
from ..formats.recognisers.vosk_live import parse_message, read_result
from ..formats.writers.cue_limits import CueLimits
from ..inference.restorer import Restorer
from ..text.heard import Heard
from .limits import PATIENCE_SECONDS, Limits, too_busy
from .metrics import Metrics
from .schema import Refusal
from .service import Service, own_fields

PATH = "/v1/stream"
# With this many messages waiting, no more are read from a client until some are answered.
_MAX_WAITING = 32
# The codes with which a WebSocket is closed.
_DONE, _REFUSED, _FAILED, _RESTART = 1000, 1008, 1011, 1012
_Returned = TypeVar("_Returned")


class _Refused(NamedTuple):
    status: int
    refusal: Refusal


class _Config(NamedTuple):
    options: object


class _End(NamedTuple):
    code: int


class _Message(NamedTuple):
    # From 1. None for what the client did not send.
    number: int | None
    content: Heard | _Config | _End | _Refused
    arrived: float

    @property
    def partial(self) -> Heard | None:
        content = self.content
        return content if isinstance(content, Heard) and not content.is_final else None


class Streams:
    """A server's open streams."""

    def __init__(
        self, service: Service, config: type[BaseModel], limits: Limits, metrics: Metrics
    ) -> None:
        self.limits, self.metrics, self._service, self._config = limits, metrics, service, config
        self._open: dict[_Client, asyncio.Event] = {}
        self._is_closing = False
        # The service hands a restorer out again only while something holds it.
        self._restorers = WeakKeyDictionary[Captioner, Restorer]()
        # Final results have a thread of their own, so that a long one holds up no partial result.
        self._finals, self._partials = ThreadPoolExecutor(2), ThreadPoolExecutor(1)
        self._batch: list[tuple[Captioner, Heard, asyncio.Future[Update]]] = []
        self._batching: asyncio.Task[None] | None = None

    async def serve(self, websocket: WebSocket) -> None:
        if self._is_closing or len(self._open) >= self.limits.n_streams:
            await websocket.send_denial_response(too_busy("streams"))
            return
        client = _Client(self, websocket)
        self._open[client] = asyncio.Event()
        try:
            with self.metrics.open_streams.track_inprogress():
                await client.run()
        finally:
            self._open.pop(client).set()

    async def close(self) -> None:
        """Have every stream send what it still holds, and wait until it has."""

        async def end(client: _Client, is_done: asyncio.Event) -> None:
            client.end()
            await is_done.wait()

        self._is_closing = True
        await asyncio.gather(*(end(*entry) for entry in self._open.items()))

    def captioner(self, options: object) -> Captioner:
        request = dict(self._config.model_validate(options))
        restorer = self._service.restorer(request)
        limits = CueLimits(**own_fields(CueLimits, request))
        captioner = Captioner(restorer.stream(request["lookahead"]), limits)
        self._restorers[captioner] = restorer
        return captioner

    async def work(self, function: Callable[..., _Returned], *args: Any) -> _Returned:
        return await asyncio.get_running_loop().run_in_executor(self._finals, function, *args)

    async def show(self, captioner: Captioner, partial: Heard) -> Update:
        """All that arrive while a batch is read make up the next one."""
        answer: asyncio.Future[Update] = asyncio.get_running_loop().create_future()
        self._batch.append((captioner, partial, answer))
        if not self._batching or self._batching.done():
            self._batching = asyncio.create_task(self._show_batches())
        return await answer

    async def _show_batches(self) -> None:
        loop = asyncio.get_running_loop()
        while self._batch:
            (captioners, partials, answers), self._batch = zip(*self._batch, strict=True), []
            updates = await loop.run_in_executor(self._partials, _show, captioners, partials)
            for answer, update in zip(answers, updates, strict=True):
                if not answer.done():
                    is_failure = isinstance(update, Exception)
                    (answer.set_exception if is_failure else answer.set_result)(update)


def _show(
    captioners: Sequence[Captioner], partials: Sequence[Heard]
) -> Sequence[Update | Exception]:
    """A fault ends only the stream whose words cause it."""
    try:
        return show_partials(captioners, partials)
    except Exception as error:
        if len(captioners) == 1:
            return [error]
    return [_show([own], [one])[0] for own, one in zip(captioners, partials, strict=True)]


class _Client:
    """Each message gets one answer, in order."""

    def __init__(self, streams: Streams, websocket: WebSocket) -> None:
        self._streams, self._websocket = streams, websocket
        self._inbox, self._room = asyncio.Queue[_Message](), asyncio.Semaphore(_MAX_WAITING)
        self._captioner: Captioner | None = None

    async def run(self) -> None:
        await self._websocket.accept()
        tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._answer())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                with suppress(WebSocketDisconnect, TimeoutError):
                    task.result()
        except Exception:
            await self._websocket.close(_FAILED)
            raise
        finally:
            for task in tasks:
                task.cancel()
            # A task that was cancelled refers to the client, until the garbage is collected.
            self._captioner = None

    def end(self) -> None:
        self._inbox.put_nowait(_Message(None, _End(_RESTART), time.monotonic()))

    async def _read(self) -> None:
        number = 0
        while (frame := await self._websocket.receive())["type"] == "websocket.receive":
            number += 1
            self._inbox.put_nowait(_Message(number, self._parse(frame), time.monotonic()))
            await self._room.acquire()

    def _parse(self, frame: Any) -> Heard | _Config | _End | _Refused:
        try:
            if frame.get("text") is None:
                raise InputError("send a recogniser's results as JSON in text frames, not audio")
            message = parse_message(frame["text"])
            if "config" in message:
                return _Config(message["config"])
            content = _End(_DONE) if message.get("eof") else read_result(message)
        except InputError as error:
            return _Refused(422, Refusal.of(error))
        limit = self._streams.limits.message_chars
        if isinstance(content, Heard) and len(content.text) > limit:
            field = "text" if content.is_final else "partial"
            return _Refused(413, Refusal(detail=f"over {limit:,} characters", field=field))
        return content

    async def _answer(self) -> None:
        # The partial results that a later one overtook. They get its answer.
        overtaken: list[_Message] = []
        message: _Message | None = None
        while True:
            message = message or await self._next_message()
            following = None if self._inbox.empty() else self._inbox.get_nowait()
            if message.partial and following and following.partial:
                overtaken.append(message)
            else:
                answer, code = await self._respond(message)
                for own in (*overtaken, message):
                    await self._send(own, answer)
                if code:
                    return await self._websocket.close(code)
                overtaken = []
            message = following

    async def _next_message(self) -> _Message:
        """A silence is answered while it waits."""
        while captioner := self._captioner:
            with suppress(TimeoutError):
                async with asyncio.timeout(captioner.silence_left):
                    return await self._inbox.get()
            update = await self._streams.work(captioner.pause)
            if update.committed or update.cues:
                await self._send(None, self._as_json(captioner, update))
        return await self._inbox.get()

    async def _respond(self, message: _Message) -> tuple[dict[str, Any], int | None]:
        """The answer, and the code to close with after it."""
        streams, content = self._streams, message.content
        if isinstance(content, _Config) and self._captioner:
            content = _Refused(422, Refusal(detail="config must come first", field="config"))
        if isinstance(content, _Refused):
            return _as_error(content), None
        try:
            options = content.options if isinstance(content, _Config) else {}
            captioner = self._captioner or await streams.work(streams.captioner, options)
        except ValidationError as error:
            first = error.errors()[0]
            refusal = Refusal.of_invalid(first["loc"] or ["config"], first["msg"])
            return _as_error(_Refused(422, refusal)), _REFUSED
        except PunctError as error:
            return _as_error(_Refused(422, Refusal.of(error, "config"))), _REFUSED
        self._captioner = captioner
        if isinstance(content, _End):
            return self._as_json(captioner, await streams.work(captioner.finish)), content.code
        if isinstance(content, _Config):
            update = Update("", "")
        elif content.is_final:
            update = await streams.work(captioner.hear, content)
        else:
            update = await streams.show(captioner, content)
        return self._as_json(captioner, update), None

    def _as_json(self, captioner: Captioner, update: Update) -> dict[str, Any]:
        if update.committed:
            self._streams.metrics.words.labels(PATH).inc(len(update.committed.split()))
        stream = captioner.stream
        refusal = stream.refusal and spell_options(stream.refusal)
        return update.to_json() | {"language": stream.language, "refusal": refusal}

    async def _send(self, message: _Message | None, answer: dict[str, Any]) -> None:
        number = message.number if message else None
        async with asyncio.timeout(PATIENCE_SECONDS):
            await self._websocket.send_text(json.dumps({"number": number} | answer))
        if message and number:
            self._room.release()
            self._streams.metrics.seconds.labels(PATH).observe(time.monotonic() - message.arrived)


def _as_error(refused: _Refused) -> dict[str, Any]:
    return {"error": {"status": refused.status} | refused.refusal.model_dump()}
