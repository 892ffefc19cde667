"""`spacy-punct convert`"""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import ConfigError, InputError
from . import tables

if TYPE_CHECKING:
    from ..formats.labelled import Columns, Row

_MAX_REPORTED_ROWS = 20


def convert(
    table: Annotated[Path, Argument(help="A CSV, TSV or JSON Lines file of texts and labels.")],
    output: Annotated[Path, Argument(help="The folder for train.spacy and dev.spacy.")],
    text: tables.Text = None,
    label: Annotated[str, Option(help="The label column.")] = "label",
    dev: Annotated[str, Option(metavar="PATH", help="A dev file. Without one, a split.")] = "",
    dev_share: Annotated[
        float | None, Option(min=0.01, max=0.99, help="The share to split off. Default: 0.2.")
    ] = None,
    label_separator: Annotated[str, Option(help="What separates a row's labels, if several.")] = "",
    seed: Annotated[int, Option(help="Which random split.")] = 0,
    lang: Annotated[str, Option(help="The language of the texts.")] = "en",
    encoding: tables.Encoding = None,
) -> None:
    """Turn a table of texts and labels into spaCy training data."""
    from ..formats.labelled import Columns
    from ..textcat.dataset import split_rows, unify_labels
    from ..util.owned import claim, record

    if dev and (dev_share or seed):
        raise ConfigError("--dev-share and --seed choose a split, and with --dev there is none")
    claim(output, ["train.spacy", "dev.spacy"])
    columns = Columns(tables.text_columns(text), label, label_separator)
    rows = _read(table, columns, encoding)
    dev_rows = _read(Path(dev), columns, encoding) if dev else []
    unified = unify_labels(rows + dev_rows)
    train, held_out = unified[: len(rows)], unified[len(rows) :]
    if not dev:
        train, held_out = split_rows(train, dev_share or 0.2, seed)
    counts = [Counter(label for row in part for label in row.labels) for part in (train, held_out)]
    if unseen := sorted(set(counts[1]) - set(counts[0])):
        raise InputError(f"{dev}: the label {unseen[0]!r} is in no training row")
    if len(counts[0]) < 2 and not label_separator:
        raise InputError(f"{table}: a classifier needs two labels, and all rows have the same")
    if not held_out:
        raise InputError(f"{table}: no label has two different texts, so none is left for dev")

    from ..textcat.docbins import rows_to_docs, write_docs

    labels = sorted(counts[0])
    for name, part in (("train", train), ("dev", held_out)):
        write_docs(output / f"{name}.spacy", rows_to_docs(part, labels, lang))
        record(output, [f"{name}.spacy"])
    width = max(map(len, [*labels, "label"]))
    print(f"{'label':{width}} {'train':>7} {'dev':>7}")
    for name in labels:
        print(f"{name:{width}} {counts[0][name]:7} {counts[1][name]:7}")


def _read(path: Path, columns: "Columns", encoding: str | None) -> list["Row"]:
    from ..formats.labelled import read_labelled

    with tables.opened(path, encoding) as source:
        rows, problems = read_labelled(source.text, source.name, columns)
    for line, problem in problems[:_MAX_REPORTED_ROWS]:
        print(f"{path}: line {line} is left out: {problem}", file=sys.stderr)
    if rest := problems[_MAX_REPORTED_ROWS:]:
        print(f"{path}: so are lines {', '.join(str(n) for n, _ in rest)}", file=sys.stderr)
    if not rows:
        raise InputError(f"{path}: no row has both a text and a label")
    return rows
