"""`spacy-punct evaluate`"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import ConfigError
from ..inference.defaults import AUTO
from . import common


def evaluate(
    references: Annotated[Path, Argument(help="Punctuated text, with blank lines between texts.")],
    model: common.Model = AUTO,
    lang: Annotated[
        str | None,
        Option(help="The language of the files outside subfolders such as de/ and fr/."),
    ] = None,
    sentence_lines: Annotated[
        bool, Option("--sentence-lines", help="Each line is one sentence, not a paragraph.")
    ] = False,
    shuffle: Annotated[
        int, Option(min=0, help="Build texts of this many random sentences (published test: 10).")
    ] = 0,
    seed: Annotated[int | None, Option(help="With --shuffle: which random order.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Also write JSON here.")] = None,
    device: common.Device = "auto",
) -> None:
    """Strip punctuated text, restore it, and report precision, recall and F1."""
    from ..inference.restorer import Restorer
    from ..lang import ANY
    from ..training import evaluation
    from ..training.documents import find_files
    from ..training.references import read_references, shared_language
    from ..util.atomic import write_bytes

    if seed and not shuffle:
        raise ConfigError("--seed needs --shuffle")
    if output is not None and output.resolve() in map(Path.resolve, find_files(references)):
        raise ConfigError(f"{output} is an input: choose another output")
    engine = Restorer(model, lang=shared_language(references, lang), device=device).engine
    if engine.options.lang is None:
        if engine.language.code == ANY:
            raise ConfigError(f"'{model}' knows several languages: give the text's with --lang")
        lang = engine.language.code
    texts = read_references(
        references,
        sentence_lines=sentence_lines,
        shuffle=shuffle,
        seed=seed or 0,
        lang=lang or "en",
    )
    report = evaluation.evaluate(engine, texts)
    sections = {"predicted": report.predicted, "given_marks": report.given_marks}
    titles = ("With predicted punctuation", "With reference punctuation")
    for title, rows in zip(titles, sections.values(), strict=True):
        print(f"{title:28}{'P':>7}{'R':>7}{'F1':>7}{'support':>9}")
        for name, (p, r, f, support) in rows.items():
            print(f"  {name:26}{100 * p:7.1f}{100 * r:7.1f}{100 * f:7.1f}{support:9}")
    print(
        f"Expected calibration error: {report.calibration_error:.3f} over all words, "
        f"{report.calibration_error_of_marks:.3f} over added marks"
    )
    if output is not None:
        tables = {
            key: {n: row._asdict() for n, row in rows.items()} for key, rows in sections.items()
        }
        write_bytes(output, json.dumps(vars(report) | tables, indent=2).encode())
