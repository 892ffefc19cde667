"""Run the GPU tests, then time restoring and training on the GPU and on the CPU.

    python benchmarks/gpu.py [--device cuda] [--model fast]

It runs in a checkout on a bare machine: with torch, ONNX Runtime, sentencepiece, safetensors and
pytest, but without spaCy, a network or installing this package.
"""

import argparse
import os
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

from spacy_punct import Restorer  # noqa: E402
from spacy_punct.model.networks import load_network  # noqa: E402
from spacy_punct.model.store import open_model  # noqa: E402
from spacy_punct.text.labels import bare_words  # noqa: E402
from spacy_punct.training.documents import Corpus  # noqa: E402
from spacy_punct.training.loop import train  # noqa: E402
from spacy_punct.training.passages import Mix  # noqa: E402
from spacy_punct.training.schedule import Schedule  # noqa: E402
from spacy_punct.training.trainer import Trainer  # noqa: E402
from spacy_punct.util.devices import resolve_device  # noqa: E402

CORPUS = Corpus.open(ROOT / "samples/corpus")
TEXT_WORDS = 500


def words_a_second(model: str, device: str, n_words: int) -> float:
    words = cycle(bare_words(" ".join(file.read_text("utf-8") for file in CORPUS.files)))
    texts = [" ".join(islice(words, TEXT_WORDS)) for _ in range(max(n_words // TEXT_WORDS, 1))]
    restorer = Restorer(model, device=device)
    list(restorer.pipe(texts[:4]))
    start = time.perf_counter()
    list(restorer.pipe(texts))
    return len(texts) * TEXT_WORDS / (time.perf_counter() - start)


def seconds_a_step(model: str, device: str, n_steps: int, batch_size: int) -> float:
    folder = open_model(model)
    trainer = Trainer(folder, load_network(folder), device, window=128)
    schedule = Schedule.of(1e-4, n_steps + 1, 0, 0)
    ends = [
        time.perf_counter() for _ in train(trainer, CORPUS, Mix(), schedule, batch_size=batch_size)
    ]
    return (ends[-1] - ends[0]) / n_steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--words", type=int, default=200_000)
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--batch-size", type=int, default=48)
    args = parser.parse_args()
    device = resolve_device(args.device)
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--noconftest", "tests/gpu"],
        cwd=ROOT,
        env=os.environ | {"SPACY_PUNCT_TEST_DEVICE": device},
    )
    print(f"| `{args.model}` on | Words a second | Seconds a training step |\n|---|--:|--:|")
    for each in dict.fromkeys((device, "cpu")):
        speed = words_a_second(args.model, each, args.words)
        step = seconds_a_step(args.model, each, args.steps, args.batch_size)
        print(f"| {each} | {speed:,.0f} | {step:.3f} |", flush=True)
    sys.exit(tests.returncode)


if __name__ == "__main__":
    main()
