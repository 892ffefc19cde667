"""Make the tables of docs/review.md.

    python benchmarks/review.py {doubt,cues,memory,page} BENCH [--model NAME]

BENCH holds podcasts.txt with a sentence a line, asr/call.ctm, and their scorer score.py.
`page` needs chromium on PATH.
"""

import argparse
import re
import runpy
import shutil
import tempfile
import time
import tracemalloc
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from spacy_punct import Restorer, restore_file
from spacy_punct.formats.slots import Slot, independent_texts
from spacy_punct.formats.track import Track
from spacy_punct.formats.writers.convert import TARGETS, convert_pieces
from spacy_punct.formats.writers.cue_layout import MIN_SECONDS
from spacy_punct.formats.writers.review.page import confidence
from spacy_punct.lang.en.phrases import ARTICLES

# Three hours of speech.
N_WORDS, SECONDS_A_WORD = 30_000, 0.36
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def doubt(restorer: Restorer, bench: Path) -> None:
    """A wrong capital that only follows from a wrong sentence end is mended with it."""
    scorer = runpy.run_path(str(bench / "score.py"))
    rows = []
    for reference in scorer["read_texts"](bench / "podcasts.txt"):
        result = restorer(scorer["strip"](reference))
        output = [word for line in result.sentences for word in scorer["parse_sentence"](line)]
        follows_error = False
        for gold, guess, word in zip(reference, output, result.words, strict=True):
            is_miscased = gold.cased != guess.cased and not follows_error
            rows.append((confidence(word), gold.mark != guess.mark, is_miscased))
            follows_error = gold.ends_sentence != guess.ends_sentence
    sure, marks, cases = np.array(rows).T
    errors = np.maximum(marks, cases)
    chosen = {"The most doubtful tenth": np.argsort(sure, kind="stable")[: len(sure) // 10]}
    for level in (50, 60, 70, 80, 90):
        chosen[f"Below {level}% sure"] = np.flatnonzero(np.round(100 * sure) < level)
    print(f"{len(sure)} words, {errors.sum():.0f} with an error")
    print("| Highlighted | Share of words | Share of errors | Of wrong marks | Of wrong case |")
    for name, words in chosen.items():
        shares = (kind[words].sum() / kind.sum() for kind in (sure >= 0, errors, marks, cases))
        print(f"| {name} |", " | ".join(f"{share:.0%}" for share in shares), "|")


def cues(restorer: Restorer, bench: Path) -> None:
    blocks = restore_file(restorer, bench / "asr/call.ctm", to="srt").strip().split("\n\n")
    lines = [line for block in blocks for line in block.split("\n")[2:]]
    clocks = np.array([re.findall(r"\d+", block.split("\n")[1]) for block in blocks], dtype=int)
    starts, ends = (clocks.reshape(-1, 2, 4) @ [3_600_000, 60_000, 1000, 1]).T
    print(len(blocks), "cues")
    print((ends - starts < round(1000 * MIN_SECONDS)).sum(), "shorter than 5/6 s")
    print((ends - starts > 7000).sum(), "longer than 7 s")
    print((ends[:-1] > starts[1:]).sum(), "overlap the next")
    print(sum(len(line) > 42 for line in lines), "lines longer than 42 characters")
    print(sum(line.split()[-1].lower() in ARTICLES for line in lines), "lines end in an article")


def spoken_words(bench: Path) -> list[str]:
    words = re.findall(r"[a-z']+", (bench / "podcasts.txt").read_text(encoding="utf-8").lower())
    return list(islice(cycle(words), N_WORDS))


def memory(restorer: Restorer, bench: Path) -> None:
    """The most that a writer holds at once, beside the restored text that it is given."""
    track = Track()
    for number, word in enumerate(spoken_words(bench) * 2):
        track.add_word(word, number * SECONDS_A_WORD, (number + 1) * SECONDS_A_WORD)
    results, megabytes = [restorer(track.text)], len(track.text) / 1e6
    print("| `--to` | MB for each MB of words |")
    plain = independent_texts(track.text, [Slot.at(0, track.text)], [track])
    for target, transcript in [*dict.fromkeys(TARGETS).items(), ("html", plain)]:
        tracemalloc.start()
        for _ in convert_pieces([track], results, target, transcript=transcript):
            pass
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        note = ", saving the file too" if transcript else ""
        print(f"| `{target}`{note} | {peak / megabytes:.0f} |")
        tracemalloc.stop()


def page(restorer: Restorer, bench: Path) -> None:
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        source, output = Path(scratch, "long.ctm"), Path(scratch, "long.html")
        rows = enumerate(spoken_words(bench))
        source.write_text("".join(f"a A {n * SECONDS_A_WORD:.2f} 0.30 {w}\n" for n, w in rows))
        start = time.process_time()
        restore_file(restorer, source, output, to="html")
        seconds, megabytes = time.process_time() - start, output.stat().st_size / 1e6
        print(f"restoring and writing: {seconds:.1f} s of CPU, {megabytes:.1f} MB")
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        tab = browser.new_page()
        devtools = tab.context.new_cdp_session(tab)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            return 1000 * next(row["value"] for row in metrics if row["name"] == "TaskDuration")

        tab.goto(output.as_uri())
        print(f"opening: {(opened := busy()):.0f} ms of CPU")
        keys = [".", "c", "Enter", "ArrowDown"] * 25
        for key in keys:
            tab.keyboard.press(key)
        print(f"a key: {((typed := busy()) - opened) / len(keys):.1f} ms of CPU")
        tab.keyboard.press("s")
        with tab.expect_download():
            tab.locator("#save-file").click()
        print(f"saving: {busy() - typed:.0f} ms of CPU")
        browser.close()


if __name__ == "__main__":
    tables = {table.__name__: table for table in (doubt, cues, memory, page)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table", choices=tables)
    parser.add_argument("bench", type=Path)
    parser.add_argument("--model", default="fast")
    arguments = parser.parse_args()
    tables[arguments.table](Restorer(arguments.model), arguments.bench)
