"""Score `numbers` on a recogniser's output.

    python benchmarks/written_forms.py BENCH [--model NAME]

BENCH holds asr/call.ctm. Its reference spells numbers out, so written_forms.tsv gives the forms
that an editor would write, by the number of their first word. It is model-labelled. A form counts
as right only if it has exactly that text and covers exactly those words.
"""

import argparse
import csv
from pathlib import Path

import numpy as np

from spacy_punct import Restorer


def main(bench: Path, model: str) -> None:
    lines = (bench / "asr/call.ctm").read_text(encoding="utf-8").splitlines()
    result = Restorer(model, numbers=True)(" ".join(line.split()[4] for line in lines))
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        truth = {(int(row["word"]), int(row["n_words"]), row["form"]) for row in rows}
    firsts = np.flatnonzero(~result.rows["is_joined"])
    found = {
        (first, length, word.cased)
        for first, length in np.column_stack([firsts, np.diff(firsts, append=len(lines))]).tolist()
        for word in [result.words[first]]
        if word.cased.lower().replace(".", "") != word.text.replace(".", "")
    }
    n_right = len(found & truth)
    print(f"precision {n_right}/{len(found)}, recall {n_right}/{len(truth)}")
    for first, length, form in sorted(found ^ truth):
        spoken = " ".join(word.text for word in result.words[first : first + length])
        print("missed" if (first, length, form) in truth else "wrote", f"{form!r} for {spoken!r}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bench", type=Path)
    parser.add_argument("--model", default="fast")
    arguments = parser.parse_args()
    main(arguments.bench, arguments.model)
