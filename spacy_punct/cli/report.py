"""`spacy-punct report`"""

from pathlib import Path
from typing import Annotated

from typer import Argument


def report(
    pipeline: Annotated[str, Argument(help="A pipeline with a text classifier.")],
    data: Annotated[Path, Argument(help="A .spacy file with the right labels.")],
    output: Annotated[Path, Argument(help="The folder for the report.")],
) -> None:
    """Evaluate a classifier: figures for each class, and a picture of the confusion matrix."""
    from ..textcat.docbins import load_pipeline, read_docs
    from ..textcat.report import write_report

    nlp = load_pipeline(pipeline)
    print(write_report(nlp, list(read_docs(data, nlp.vocab)), output))
