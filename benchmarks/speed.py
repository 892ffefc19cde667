"""Time spacy-punct and the `punctuators` package in turn, from string to string.

    python benchmarks/speed.py PEER_FOLDER TEXT_FILE... [--model NAME] [--device cpu]

Each file holds punctuated texts with a blank line between them. PEER_FOLDER is any model folder
that `punctuators` loads. Run it on an idle machine. Each figure is the median of several rounds.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import spacy
from punctuators.models.punc_cap_seg_model import PunctCapSegConfigONNX, PunctCapSegModelONNX

from spacy_punct.inference.engine import Engine
from spacy_punct.text.labels import bare_words

UTTERANCE_WORDS, N_UTTERANCES = 15, 50


def read_texts(files: list[Path], max_words: int) -> list[str]:
    """Bare texts, an equal share of words from each file."""
    texts = []
    for file in files:
        n_left = max_words // len(files)
        for block in file.read_text(encoding="utf-8").split("\n\n"):
            if words := bare_words(block)[:n_left]:
                texts.append(" ".join(words))
                n_left -= len(words)
    return texts


def race(rounds: int, *runners: Callable[[], object]) -> list[float]:
    """Each runner's median seconds. They take turns, so a slow spell hits all alike."""
    seconds: list[list[float]] = [[] for _ in runners]
    for _ in range(rounds):
        for times, run in zip(seconds, runners, strict=True):
            start = time.perf_counter()
            run()
            times.append(time.perf_counter() - start)
    return [statistics.median(times) for times in seconds]


class Recorder:
    """A back end that keeps its batches, so that the network can be timed on them alone."""

    def __init__(self, backend: Any) -> None:
        self.backend, self.calls = backend, []
        self.budget, self.slack = backend.budget, backend.slack

    def run(self, batches: Iterable[Any]) -> Iterator[Any]:
        self.calls.append(list(batches))
        return self.backend.run(self.calls[-1])

    def replay(self) -> None:
        for batches in self.calls:
            list(self.backend.run(batches))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("peer", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--words", type=int, default=40_000, help="words in the many texts")
    parser.add_argument("--long-words", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    provider = "CUDAExecutionProvider" if args.device.startswith("cuda") else "CPUExecutionProvider"
    peer = PunctCapSegModelONNX(PunctCapSegConfigONNX(directory=str(args.peer)), [provider])
    nlp = spacy.blank("en")
    nlp.max_length = 100 * args.long_words
    punct = nlp.add_pipe("punct", config={"model": {"name": args.model}, "device": args.device})

    def ours(texts: list[str]) -> list[str]:
        return [doc._.restored_text for doc in nlp.pipe(texts)]

    texts = read_texts(args.files, args.words)
    words = " ".join(texts).split()
    long = [" ".join(islice(cycle(words), args.long_words))]
    starts = range(0, len(words) - UTTERANCE_WORDS, len(words) // N_UTTERANCES)
    utterances = [" ".join(words[start : start + UTTERANCE_WORDS]) for start in starts]
    ours(texts[:3])
    peer.infer(texts[:3])

    print(f"| Work | `{args.model}` | punctuators | Ratio |\n|---|--:|--:|--:|")
    for title, batch in ((f"{len(texts)} texts", texts), ("One text", long)):
        n_words = sum(len(text.split()) for text in batch)
        mine, theirs = race(args.rounds, lambda b=batch: ours(b), lambda b=batch: peer.infer(b))
        rates = " | ".join(f"{n_words / seconds:,.0f} words/s" for seconds in (mine, theirs))
        print(f"| {title}, {n_words:,} words | {rates} | {theirs / mine:.2f} |", flush=True)
    mine, theirs = race(
        args.rounds,
        lambda: [nlp(text)._.restored_text for text in utterances],
        lambda: [peer.infer([text]) for text in utterances],
    )
    each = " | ".join(f"{1000 * seconds / len(utterances):.1f} ms" for seconds in (mine, theirs))
    print(f"| One {UTTERANCE_WORDS}-word utterance | {each} | {theirs / mine:.2f} |")

    recorder = Recorder(punct.engine.predictor.backend)
    list(
        Engine(replace(punct.engine.predictor, backend=recorder), punct.options).restore_texts(
            texts
        )
    )
    whole, network = race(args.rounds, lambda: ours(texts), recorder.replay)
    print(f"\nTime outside the network, on the many texts: {1 - network / whole:.0%}")


if __name__ == "__main__":
    main()
