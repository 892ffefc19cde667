"""Make the tables of docs/accuracy.md, with an independent scorer.

    python benchmarks/accuracy.py {models,baselines,stream,pauses,untouched} BENCH [--model NAME...]

BENCH holds the reference files, each with a sentence a line, and their scorer score.py.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from spacy_punct import Restorer

FILES = (
    "news-shuffled.txt",
    "news-articles.txt",
    "talks.txt",
    "calls.txt",
    "podcasts.txt",
    "iwslt-ref.txt",
    "iwslt-asr.txt",
    "asr/call-reference.txt",
)
COLUMNS = ("marks", "period", "comma", "question", "boundary", "upper")
CHUNK_WORDS = 3


def python(*args: object, stdin: str = "") -> str:
    command = [sys.executable, *map(str, args)]
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def restore(*args: object, stdin: str = "") -> str:
    return python("-m", "spacy_punct", "restore", "--quiet", "--sentences", *args, stdin=stdin)


def print_row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def print_head(*cells: str) -> None:
    print_row(*cells)
    print("|---|" + "--:|" * (len(cells) - 1))


class Bench:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder, self.scratch = folder, scratch

    def strip(self, reference: Path) -> str:
        return python(self.folder / "score.py", reference, "--strip")

    def score(self, reference: Path, output: str) -> dict[str, float]:
        (self.scratch / "output").write_text(output, encoding="utf-8")
        rows = python(self.folder / "score.py", reference, self.scratch / "output", "--json")
        return {name: row["f"] for name, row in json.loads(rows).items()}

    def models(self, model: str) -> None:
        references = {f"`{name}`": self.folder / name for name in FILES}
        sentences = (self.folder / "podcasts.txt").read_text(encoding="utf-8").splitlines()
        single = references["`podcasts.txt`, each sentence alone"] = self.scratch / "single"
        single.write_text(
            "\n\n".join(s for s in sentences if re.search(r"\w", s)), encoding="utf-8"
        )
        print_head(f"`{model}`", *COLUMNS)
        for title, reference in references.items():
            output = restore("--lines", "--model", model, stdin=self.strip(reference))
            scores = self.score(reference, output)
            # The IWSLT references are in lower case.
            print_row(
                title, *("" if c == "upper" and "iwslt" in title else scores[c] for c in COLUMNS)
            )

    def baselines(self, model: str) -> None:
        import spacy
        import truecase

        nlp = spacy.load("en_core_web_sm", enable=["tok2vec", "parser"])
        caser = truecase.get_truecaser()
        print_head("Baselines", "boundary, `en_core_web_sm`", "upper, `truecase`")
        for name in FILES[:5]:
            texts = self.strip(self.folder / name).splitlines()
            split = []
            for doc in nlp.pipe(texts):
                ends = {sentence.end_char for sentence in doc.sents}
                split.append(
                    "".join(w[0] + " \n"[w.end() in ends] for w in re.finditer(r"\S+", doc.text))
                )
            cased = [" ".join(caser.get_true_case_from_tokens(t.split(), "lower")) for t in texts]
            boundary = self.score(self.folder / name, "\n\n".join(split))["boundary"]
            print_row(
                f"`{name}`", boundary, self.score(self.folder / name, "\n\n".join(cased))["upper"]
            )

    def stream(self, model: str) -> None:
        restorer, reference = Restorer(model), self.folder / "podcasts.txt"
        texts = self.strip(reference).splitlines()
        print_head("Look-ahead in words", "marks", f"ms a chunk of {CHUNK_WORDS} words")
        for lookahead in (1, 2, 4, 8, 16):
            outputs, n_chunks, start = [], 0, time.perf_counter()
            for words in map(str.split, texts):
                stream = restorer.stream(lookahead)
                chunks = [
                    " ".join(words[n : n + CHUNK_WORDS]) for n in range(0, len(words), CHUNK_WORDS)
                ]
                outputs.append("".join([*map(stream.feed, chunks), stream.flush()]))
                n_chunks += len(chunks)
            each = 1000 * (time.perf_counter() - start) / n_chunks
            print_row(lookahead, self.score(reference, "\n\n".join(outputs))["marks"], each)
        whole = "\n\n".join(result.text for result in restorer.pipe(texts))
        print_row("whole text", self.score(reference, whole)["marks"], "")

    def pauses(self, model: str) -> None:
        print_head(f"`{model}`", "marks", "boundary")
        for flag in ("--no-pauses", "--pauses"):
            output = restore(self.folder / "asr/call.ctm", flag, "--model", model)
            scores = self.score(self.folder / "asr/call-reference.txt", output)
            print_row(f"`{flag}`", scores["marks"], scores["boundary"])

    def untouched(self, model: str) -> None:
        """How many words change when the input is the punctuated reference itself."""
        restorer = Restorer(model)
        print_head(f"`{model}`", "% of words changed")
        for name in FILES[:5]:
            if (file := self.folder / name).exists():
                blocks = file.read_text(encoding="utf-8").split("\n\n")
                texts = [" ".join(block.split()[:1000]) for block in blocks[:20]]
                words = [word for result in restorer.pipe(texts) for word in result.words]
                n_changed = sum(word.cased + word.punct != word.text for word in words)
                print_row(f"`{name}`", f"{100 * n_changed / len(words):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table", choices=("models", "baselines", "stream", "pauses", "untouched"))
    parser.add_argument("bench", type=Path)
    parser.add_argument("--model", nargs="+", default=["fast"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.model:
            getattr(Bench(arguments.bench, Path(scratch)), arguments.table)(name)
