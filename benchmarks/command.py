"""The command line's start-up time and peak memory, on Linux.

python benchmarks/command.py TEXT_FILE [--model NAME] [--words N...]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from spacy_punct.text.labels import bare_words


def measure(*args: str) -> tuple[float, float]:
    """The seconds and peak megabytes of one Python process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *args], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{args} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text", type=Path)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--words", type=int, nargs="+", default=[100_000, 10_000_000])
    args = parser.parse_args()
    words = bare_words(args.text.read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "input.txt")
        restore = ("-m", "spacy_punct", "restore", "--quiet", "--model", args.model, str(file))
        file.write_text(" ".join(words[:15]), encoding="utf-8")
        rounds = [(measure(*restore)[0], measure("-c", "import spacy")[0]) for _ in range(5)]
        ours, spacy = map(median, zip(*rounds, strict=True))
        print(f"Start to first answer: {ours:.2f} s; import spacy: {spacy:.2f} s", flush=True)
        for n_words in args.words:
            with file.open("w", encoding="utf-8") as out:
                out.writelines(word + " " for word in islice(cycle(words), n_words))
            seconds, peak = measure(*restore)
            print(f"{n_words:,} words: {seconds:.1f} s, peak {peak:.0f} MB", flush=True)
