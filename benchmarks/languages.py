"""Make the tables of docs/languages.md, with an independent scorer.

    python benchmarks/languages.py {news,speech,questions,warnings} BENCH [--model NAME] [--dev]

BENCH holds the scorer score.py, the English references, and languages/ with a file of news for
each language, the same in dev/, and spoken references in speech/. `questions` also takes a file
of punctuated Spanish as --spanish, since news has few questions.
"""

import argparse
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from statistics import fmean

from accuracy import FILES, Bench, print_head, print_row, restore

from spacy_punct import LanguageWarning, Restorer
from spacy_punct.inference.engine import Engine
from spacy_punct.lang import CODES, get_language
from spacy_punct.text.labels import bare_words
from spacy_punct.text.word import Word
from spacy_punct.training.references import read_references

COLUMNS = ("marks", "period", "comma", "question", "boundary", "upper")


class Tables:
    def __init__(self, bench: Bench, args: argparse.Namespace) -> None:
        self.bench, self.model, self.spanish = bench, args.model, args.spanish
        self.folder = bench.folder / "languages"
        self.news_folder = self.folder / "dev" if args.dev else self.folder
        self.is_dev = args.dev

    def news(self) -> None:
        print_head("News", *COLUMNS)
        rows = [self._score(code, file) for code, file in self._files(self.news_folder)]
        print_row("Mean", *map(fmean, zip(*rows, strict=True)))
        if not self.is_dev:
            self._score("en", self.bench.folder / "news-articles.txt")

    def speech(self) -> None:
        print_head("Speech", *COLUMNS)
        for code, file in self._files(self.folder / "speech"):
            self._score(code, file)
        self._score("en", self.bench.folder / "podcasts.txt")

    def questions(self) -> None:
        """Of the questions that get a "?", how many get a "¿". Of those that the reference also
        has, with the same start and end, how many have it at the same word."""
        restorer = Restorer(self.model, lang="es")
        print_head("Spanish", "get `?`", "% with `¿`", "also in the reference", "% at its word")
        files = [self.news_folder / "es.txt", *[self.folder / "speech/es.txt"] * (not self.is_dev)]
        for file in [*files, *filter(None, [self.spanish])]:
            n: Counter[str] = Counter()
            for text in read_references(file, sentence_lines=file in files, lang="es"):
                gold, words = _questions(text), restorer(" ".join(bare_words(text))).words
                for span, opened in _questions(_as_lines(words)).items():
                    n.update(asked=1, opened=opened is not None)
                    if gold.get(span) is not None:
                        n.update(shared=1, right=gold[span] == opened)
            opened_share = 100 * n["opened"] / max(n["asked"], 1)
            right_share = 100 * n["right"] / max(n["shared"], 1)
            name = f"`{file.parent.name}/{file.name}`"
            print_row(name, n["asked"], opened_share, n["shared"], right_share)

    def warnings(self) -> None:
        """How many texts make the English default warn, each on its own."""
        engine = Restorer().engine
        english = [] if self.is_dev else [self.bench.folder / name for name in FILES]
        others = [file for _, file in self._files(self.news_folder)]
        print_head("Warnings", "texts", "% warned", "sentences", "% warned")
        for title, files in (("English", english), ("Other languages", others)):
            texts = [t for file in files for t in read_references(file, sentence_lines=True)]
            cells: list[object] = []
            for items in (texts, [line for text in texts for line in text.splitlines()]):
                with warnings.catch_warnings(record=True) as caught:
                    warnings.simplefilter("always", LanguageWarning)
                    for item in items:
                        fresh = Engine(engine.predictor, engine.options)
                        fresh.check_language(" ".join(bare_words(item)))
                cells += [len(items), f"{100 * len(caught) / max(len(items), 1):.2f}"]
            print_row(title, *cells)

    def _files(self, folder: Path) -> list[tuple[str, Path]]:
        return [(code, file) for code in CODES if (file := folder / f"{code}.txt").is_file()]

    def _score(self, code: str, file: Path) -> list[float]:
        stripped = self.bench.strip(file)
        output = restore("--lines", "--model", self.model, "--lang", code, stdin=stripped)
        scores = self.bench.score(file, output)
        row = [scores[column] for column in COLUMNS]
        print_row(get_language(code).name, *row)
        return row


def _as_lines(words: list[Word]) -> str:
    return "".join(word.cased + word.punct + " \n"[word.ends_sentence] for word in words)


def _questions(text: str) -> dict[tuple[int, int], int | None]:
    """By a question's first and last word, the word that "¿" opens. A line is a sentence."""
    found, first = {}, 0
    for line in text.splitlines():
        end = first + len(bare_words(line))
        if line.rstrip('"”».').endswith("?"):
            lead, opener, _ = line.partition("¿")
            found[first, end] = first + len(bare_words(lead)) if opener else None
        first = end
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table", choices=("news", "speech", "questions", "warnings"))
    parser.add_argument("bench", type=Path)
    parser.add_argument("--model", default="multilingual")
    parser.add_argument("--dev", action="store_true", help="use the dev files, to tune on")
    parser.add_argument("--spanish", type=Path)
    arguments = parser.parse_args()
    if arguments.dev and arguments.table == "speech":
        parser.error("the spoken references have no dev files")
    with tempfile.TemporaryDirectory() as scratch:
        getattr(Tables(Bench(arguments.bench, Path(scratch)), arguments), arguments.table)()
