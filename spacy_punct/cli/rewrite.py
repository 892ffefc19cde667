"""`spacy-punct rewrite`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import ConfigError
from . import common


def rewrite(
    source: Annotated[Path, Argument(help="A .spacy file.")],
    output: Annotated[Path, Argument(help="The .spacy file to write.")],
    model: common.Model = "fast",
    strip: Annotated[
        bool, Option(help="First reduce each text to bare words, as a recogniser gives them.")
    ] = True,
    lang: str = "en",
    device: common.Device = "auto",
) -> None:
    """Rewrite a corpus with punct, so that a classifier trains on what it will meet."""
    from ..textcat.docbins import rewrite_docs, write_docs

    if source.resolve() == output.resolve():
        raise ConfigError(f"{output} is the input: choose another output")
    n_docs = write_docs(output, rewrite_docs(source, model, device, lang, strip=strip))
    print(f"Wrote {n_docs} texts to {output}")
