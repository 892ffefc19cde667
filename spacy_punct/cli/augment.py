"""`spacy-punct augment`"""

import random
import sys
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import Annotated, cast

from typer import Argument, Option

from ..errors import ConfigError
from . import common


def augment(
    file: Annotated[
        Path | None, Argument(help="A .spacy file, or a text a line. Standard input if not given.")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="The file to write.")] = None,
    ratio: Annotated[float, Option(help="At most about this many marks a word.")] = 0.3,
    marks: Annotated[str, Option(help="The marks to insert.")] = ".,!?;:",
    level: Annotated[float, Option(help="The share of texts to augment.")] = 1.0,
    copies: Annotated[int, Option(help="Augmented copies of each text.")] = 1,
    keep_original: Annotated[bool, Option(help="Also write each text as it is.")] = True,
    seed: int = 0,
    lang: Annotated[str, Option(help="The language of a .spacy file.")] = "en",
) -> None:
    """Insert random punctuation (AEDA). In a line of label, tab and text, only the text changes."""
    from ..batch.single import write_output
    from ..formats.decoding import TextReader
    from ..text.aeda import Aeda

    settings = Aeda(ratio, "".join(marks.split()), level, copies, keep_original)
    if file and output and file.resolve() == output.resolve():
        raise ConfigError(f"{output} is the input: choose another output")

    def augment_lines(text: str) -> Iterator[str]:
        rng = random.Random(seed)
        for line in filter(str.strip, text.splitlines()):
            label, tab, words = line.rpartition("\t")
            yield from (label + tab + variant for variant in settings.variants(words, rng))

    if file and file.suffix.lower() == ".spacy":
        from ..textcat.docbins import augment_docs, write_docs

        docs = augment_docs(file, settings, seed, lang)
        if output and output.suffix.lower() == ".spacy":
            write_docs(output, docs)
            return
        lines: Iterator[str] = (doc.text for doc in docs)
    elif output and output.suffix.lower() == ".spacy":
        raise ConfigError("a .spacy output needs a .spacy input: run 'spacy-punct convert' first")
    elif file:
        lines = augment_lines(common.read_text(file))
    else:
        lines = augment_lines(TextReader(cast(BufferedIOBase, sys.stdin.buffer)).read())
    pieces = (f"{line}\n".encode() for line in lines)
    if output:
        write_output(output, pieces)
    else:
        sys.stdout.buffer.writelines(pieces)
