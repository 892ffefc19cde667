"""`spacy-punct classify`"""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import tables


def classify(
    pipeline: Annotated[str, Argument(help="A pipeline with a text classifier.")],
    table: Annotated[Path, Argument(help="A CSV, TSV or JSON Lines file of texts.")],
    output: tables.Output = None,
    text: tables.Text = None,
    prefix: Annotated[str, Option(help="What the new columns' names start with.")] = "predicted_",
    encoding: tables.Encoding = None,
) -> None:
    """Label a table: copy it with two more columns, each row's label and its score."""
    from ..formats.labelled import join_texts
    from ..textcat.records import Value, read_records

    path = tables.output_path(output, table) if output else None
    names = (f"{prefix}label", f"{prefix}score")
    with tables.claimed(path, [table]) if path else nullcontext():
        with tables.opened(table, encoding) as source:
            records = read_records(source.text, source.name, tables.text_columns(text))
            records.refuse_taken(names)

        from ..textcat.docbins import load_pipeline
        from ..textcat.labelling import find_classifier, label_texts

        nlp = load_pipeline(pipeline)
        is_multi = find_classifier(nlp).threshold is not None

        def values(scores: dict[str, float]) -> tuple[Value, Value]:
            labels, figures = list(scores), [round(score, 4) for score in scores.values()]
            if is_multi:
                return labels, figures
            return (labels[0], figures[0]) if labels else (None, None)

        found = label_texts(nlp, (join_texts(row.texts) for row in records.rows))
        tables.write_text(path, records.extended(names, map(values, found)), bom=source.needs_bom)
