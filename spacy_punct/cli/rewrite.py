"""`spacy-punct rewrite`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..inference.defaults import AUTO
from . import common, tables


def rewrite(
    source: Annotated[Path, Argument(help="A .spacy file.")],
    output: Annotated[str, Argument(help="The .spacy file to write, or a folder for it.")],
    model: common.Model = AUTO,
    strip: Annotated[
        bool, Option(help="First reduce each text to bare words, as a recogniser gives them.")
    ] = True,
    lang: Annotated[str, Option(help="The language of the texts.")] = "en",
    device: common.Device = "auto",
) -> None:
    """Rewrite a corpus with punct, so that a classifier trains on what it will meet."""
    from ..textcat.docbins import find_docbins, rewrite_docs, write_docs

    path = tables.output_path(output, source)
    with tables.claimed(path, find_docbins(source)):
        n_docs = write_docs(path, rewrite_docs(source, model, device, lang, strip=strip))
    print(f"Wrote {n_docs} texts to {path}")
