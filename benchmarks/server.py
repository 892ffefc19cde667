"""Load `spacy-punct serve` on loopback with a recogniser's words.

    python benchmarks/server.py TABLE streams [--streams 50...] [--seconds 20] [--rushed] [--file]
    python benchmarks/server.py TABLE library [--streams 50...] [--seconds 20] [--rushed]
    python benchmarks/server.py TABLE batch

TABLE has a row a word, with the columns speaker, start, end and word. Each stream speaks a part of
it at its own pace, and sends five results a second: a final one after a pause of half a second, a
change of speaker or 30 words, and else a partial one. This program shares the server's cores.
"""

import argparse
import asyncio
import csv
import gc
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any

import httpx2
import psutil
from websockets.asyncio.client import connect

from spacy_punct import Restorer
from spacy_punct.files.captioner import Captioner, show_partials
from spacy_punct.formats.recognisers.vosk_live import read_result
from spacy_punct.formats.writers.cue_limits import CueLimits

TICK, PAUSE, MAX_WORDS, LIMIT_MS = 0.2, 0.5, 30, 150
Word = dict[str, Any]


def read_words(table: Path) -> list[Word]:
    with table.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row | {key: float(row[key]) for key in ("start", "end")} for row in rows]


def on_one_clock(words: list[Word], first: int) -> Iterator[Word]:
    """The words from `first` on and round again, timed from 0, with no silence over 3 seconds."""
    now, last_end = 0.0, words[first]["start"]
    for word in islice(cycle(words), first, None):
        start = now + min(max(word["start"] - last_end, 0), 3)
        now, last_end = start + word["end"] - word["start"], word["end"]
        yield {"word": word["word"], "start": start, "end": now, "speaker": word["speaker"]}


def results(words: Iterator[Word], is_rushed: bool) -> Iterator[dict[str, Any]]:
    """A result for each tick. If it `is_rushed`, each partial one has a new word."""
    heard, coming = list[Word](), next(words)
    for tick in count(1):
        n_before, is_over = len(heard), False
        while not is_over and (
            len(heard) == n_before if is_rushed else coming["end"] <= tick * TICK
        ):
            is_over = bool(heard) and (
                coming["start"] - heard[-1]["end"] >= PAUSE
                or coming["speaker"] != heard[-1]["speaker"]
                or len(heard) == MAX_WORDS
            )
            if not is_over:
                heard.append(coming)
                coming = next(words)
        text = " ".join(word["word"] for word in heard)
        if is_over:
            yield {"text": text, "result": heard, "speaker": heard[0]["speaker"]}
            heard = []
        else:
            yield {"partial": text}


class Screen:
    """The last words that a stream shows."""

    def __init__(self) -> None:
        self._committed, self._shown = "", list[str]()
        # For each partial result with a new word: whether it changed one more than three back. It
        # is compared with the last partial result, so what a final one changed counts too.
        self.changes: list[bool] = []

    def show(self, committed: str, provisional: str, is_partial: bool) -> None:
        self._committed += committed
        if is_partial:
            old, shown = self._shown, (self._committed + provisional).split()
            if len(shown) > len(old):
                self.changes.append(old[:-3] != shown[: len(old[:-3])])
            n_dropped = max(len(self._committed.split()) - 5, 0)
            self._committed = "".join(self._committed.split(None, n_dropped)[-1:])
            self._shown = shown[n_dropped:]


def describe_changes(screens: list[Screen]) -> str:
    changes = [change for screen in screens for change in screen.changes]
    return f"{statistics.mean(changes):.1%} of {len(changes):,} partials change a word far back"


def make_scripts(words: list[Word], n_streams: int, args: Any) -> list[list[dict[str, Any]]]:
    clocks = (on_one_clock(words, n * len(words) // n_streams) for n in range(n_streams))
    return [list(islice(results(own, args.rushed), round(args.seconds / TICK))) for own in clocks]


def library(words: list[Word], n_streams: int, args: Any) -> None:
    """The same results without a server or a clock, each tick's partial ones together."""
    restorer, scripts = Restorer(args.model), make_scripts(words, n_streams, args)
    captioners = [Captioner(restorer.stream(), CueLimits()) for _ in scripts]
    screens, start = [Screen() for _ in scripts], time.process_time()
    for messages in zip(*scripts, strict=True):
        heard = list(map(read_result, messages))
        partial = [n for n, own in enumerate(heard) if not own.is_final]
        shown = show_partials([captioners[n] for n in partial], [heard[n] for n in partial])
        updates = dict(zip(partial, shown, strict=True))
        for n, own in enumerate(heard):
            update = updates.get(n) or captioners[n].hear(own)
            screens[n].show(update.committed, update.provisional, n in updates and bool(own.text))
    ms = 1000 * (time.process_time() - start) / sum(map(len, scripts))
    print(f"{args.model}, {n_streams} streams: {ms:.1f} ms a result, {describe_changes(screens)}")


async def speak(address: str, sent: list[Any], start: float, ms: list[float]) -> Screen:
    """An answer's time counts from when its message was due."""

    async def send() -> None:
        for number, message in enumerate(sent):
            await asyncio.sleep(start + number * TICK - time.monotonic())
            await stream.send(json.dumps(message))

    async with connect(f"ws://{address}/v1/stream", proxy=None, open_timeout=60) as stream:
        sending, screen, number = asyncio.create_task(send()), Screen(), 0
        while number != len(sent):
            answer = json.loads(await stream.recv())
            if number := answer["number"]:
                ms.append(1000 * (time.monotonic() - start - (number - 1) * TICK))
            is_partial = bool(number and sent[number - 1].get("partial"))
            screen.show(answer["committed"], answer["provisional"], is_partial)
        await sending
    return screen


async def load(
    address: str, server: psutil.Process, words: list[Word], n_streams: int, args: Any
) -> bool:
    scripts, ms, memory = make_scripts(words, n_streams, args), list[float](), list[int]()
    # A collection among the scripts would hold up this program.
    gc.freeze()
    start, cpu = time.monotonic() + 1, sum(server.cpu_times()[:2])

    async def watch() -> None:
        while True:
            await asyncio.sleep(args.seconds / 10)
            memory.append(server.memory_info().rss // 10**6)

    async def post_files() -> None:
        content = " ".join(word["word"] for word in islice(cycle(words), 1_000_000)).encode()
        async with httpx2.AsyncClient(trust_env=False, timeout=None) as client:
            while True:
                answer = await client.post(f"http://{address}/v1/files", files={"file": content})
                answer.raise_for_status()

    beside = [asyncio.create_task(own()) for own in [watch, post_files][: 1 + args.file]]
    screens = await asyncio.gather(
        *(speak(address, own, start + TICK * n / n_streams, ms) for n, own in enumerate(scripts))
    )
    for task in beside:
        if not task.cancel():
            task.result()
    cores = (sum(server.cpu_times()[:2]) - cpu) / args.seconds
    percentiles = statistics.quantiles(ms, n=100)
    print(
        f"{args.model}, {n_streams} streams{', rushed' * args.rushed}{', a file' * args.file}: "
        f"median {percentiles[49]:.0f} ms, 95% within {percentiles[94]:.0f} ms, {cores:.2f} cores, "
        f"{describe_changes(screens)}, "
        f"MB at each tenth of {args.seconds:g} s: {' '.join(map(str, memory))}",
        flush=True,
    )
    return percentiles[94] <= LIMIT_MS


def batch(address: str, words: list[Word], model: str) -> None:
    """One request at a time against `Restorer.pipe`, in turns. Answers are parsed."""
    restorer, spoken = Restorer(model), [word["word"] for word in words[:10_000]]
    texts = [" ".join(spoken[n : n + 100]) for n in range(0, len(spoken), 100)]
    with httpx2.Client(base_url=f"http://{address}", trust_env=False, timeout=None) as client:

        def post(**body: Any) -> object:
            return client.post("/v1/restore", json=body).raise_for_status().json()

        runners = {
            "library": lambda: [result.text for result in restorer.pipe(texts)],
            "server, words: false": lambda: post(texts=texts, words=False),
            "library, with words": lambda: [result.words for result in restorer.pipe(texts)],
            "server": lambda: post(texts=texts),
        }
        seconds: dict[str, list[float]] = {name: [] for name in runners}
        for _ in range(5):
            for name, run in runners.items():
                start = time.perf_counter()
                run()
                seconds[name].append(time.perf_counter() - start)
    rates = {name: len(spoken) / statistics.median(own) for name, own in seconds.items()}
    for name, rate in rates.items():
        print(f"{model}, {name}: {rate:,.0f} words a second, {rate / rates['library']:.0%}")


@contextmanager
def serving(model: str) -> Iterator[tuple[str, psutil.Process]]:
    command = ["-m", "spacy_punct", "serve", "-m", model, "--port", "0", "--max-streams", "1000"]
    with subprocess.Popen([sys.executable, *command], stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stderr.readline().split("//")[1].strip(), psutil.Process(server.pid)
        finally:
            server.terminate()
            print(server.communicate()[1], end="", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("kind", choices=["streams", "library", "batch"])
    parser.add_argument("--model", default="balanced")
    parser.add_argument(
        "--streams", type=int, nargs="+", default=[50], help="until one is too many"
    )
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--rushed", action="store_true", help="a new word in every partial result")
    parser.add_argument("--file", action="store_true", help="restore a million words meanwhile")
    args = parser.parse_args()
    words = read_words(args.table)
    if args.kind == "library":
        for n_streams in args.streams:
            library(words, n_streams, args)
        return
    with serving(args.model) as (address, server):
        if args.kind == "batch":
            batch(address, words, args.model)
            return
        for n_streams in args.streams:
            if not asyncio.run(load(address, server, words, n_streams, args)):
                break


if __name__ == "__main__":
    main()
