"""Peak memory and CPU time on the costliest files that the limits allow, on Linux.

python benchmarks/limits.py [--share 0.1] [CASE...]

Each input is made at `--share` of the largest allowed size and at a tenth of that. The runs show
whether time grows linearly, and the line through them gives the memory at the limit. A stand-in
takes the model's place, whose memory does not grow with the input.
"""

import argparse
import os
import sys
import tempfile
import traceback
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

from spacy_punct import restore_file
from spacy_punct.formats.limits import MAX_CHARS, MAX_PARTS, MAX_WORDS

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.helpers import lookup_restorer  # noqa: E402

CUE = "00:00:01,000 --> 00:00:02,000\n"
WORD = '{"word":"we","start":1,"end":2},'
WORDS = "so we went home "


class Case(NamedTuple):
    """A file of `head`, `count` times `unit`, and `tail`."""

    name: str
    unit: str
    count: int
    head: str = ""
    tail: str = ""
    target: str | None = None


def converted(target: str) -> Case:
    n_cues = MAX_WORDS.get(target, min(MAX_WORDS.values())) // 12
    return Case("a.srt", f"{CUE}{WORDS * 3}\n", n_cues, target=target)


CASES = {
    "srt": Case("a.srt", f"1\n{CUE}{WORDS * 5}\n\n", MAX_PARTS // 4),
    "srt-lines": Case("a.srt", f"{WORDS}it was\n", MAX_PARTS, CUE),
    "srt-long": Case("a.srt", "something ", MAX_WORDS[None], CUE),
    "ttml": Case("a.ttml", "<p>we went home at once</p>", MAX_PARTS // 2, "<tt>", "</tt>"),
    "labels": Case("a.txt", "ann: we go\nbo: no\n", MAX_PARTS // 2),
    "ctm": Case("a.ctm", "r A 1.0 0.5 we\n", MAX_PARTS),
    "json-words": Case("a.json", WORD, MAX_PARTS // 2, '{"words":[', WORD[:-1] + "]}"),
    "json-list": Case("a.json", '{"text":"we go"},', MAX_PARTS, "[", "{}]"),
    "json-strings": Case("a.json", '"ab",', MAX_CHARS // 5, '{"text":"a","b":[', '""]}'),
    "json-aligned": Case(
        "a.json", "something ", MAX_WORDS[None], f'{{"words":[{WORD[:-1]}],"text":"We ', '"}'
    ),
    "jsonl": Case("a.jsonl", f'{{"text":"{WORDS}"}}\n', MAX_PARTS),
    "csv": Case("a.csv", f"1,{WORDS}\n", MAX_PARTS, "id,text\n"),
    "rows-to-json": Case("a.csv", "we\n", MAX_WORDS["json"] // 4, "text\n", target="json"),
    **{f"to-{target}": converted(target) for target in ("text", "srt", "json", "html")},
}


def measure(case: Case, share: float, folder: str) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of one run."""
    file = Path(folder, case.name)
    with file.open("w", encoding="utf-8") as out:
        out.writelines(chain([case.head], repeat(case.unit, int(case.count * share)), [case.tail]))
    if not (process := os.fork()):
        try:
            restore_file(lookup_restorer(), file, os.devnull, to=case.target)
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    _, status, usage = os.wait4(process, 0)
    if status:
        sys.exit(f"{case.name} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--share", type=float, default=0.1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.cases or CASES:
            shares = args.share / 10, args.share
            (short, low), (long, high) = (measure(CASES[name], s, scratch) for s in shares)
            peak = high + (high - low) * (1 - shares[1]) / (shares[1] - shares[0])
            print(
                f"{name}: {short:.1f} s and {long:.1f} s, {low:.0f} MB and {high:.0f} MB, "
                f"so {peak / 1000:.1f} GB at the limit",
                flush=True,
            )
