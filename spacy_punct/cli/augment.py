"""`spacy-punct augment`"""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import ConfigError
from . import tables

if TYPE_CHECKING:
    from ..text.aeda import Aeda


def augment(
    file: Annotated[
        Path | None,
        Argument(help="A table, a .spacy file, or a text a line. Standard input if not given."),
    ] = None,
    output: tables.Output = None,
    ratio: Annotated[float, Option(help="At most about this many marks a word.")] = 0.3,
    marks: Annotated[str, Option(help="The marks to insert.")] = ".,!?;:",
    level: Annotated[float, Option(help="The share of texts to augment.")] = 1.0,
    copies: Annotated[int, Option(help="Augmented copies of each text.")] = 1,
    keep_original: Annotated[bool, Option(help="Also write each text as it is.")] = True,
    seed: Annotated[int, Option(help="Which random marks.")] = 0,
    lang: Annotated[str, Option(help="The language of a .spacy file.")] = "en",
    text: tables.Text = None,
    encoding: tables.Encoding = None,
) -> None:
    """Insert random punctuation (AEDA). In a CSV, TSV or JSON Lines file, only the text changes."""
    from ..text.aeda import Aeda
    from ..textcat.copies import augment_file

    settings = Aeda(ratio, "".join(marks.split()), level, copies, keep_original)
    path = tables.output_path(output, file) if output else None
    with tables.claimed(path, [file] if file else []) if path else nullcontext():
        if file and _is_docbin(file):
            if text or encoding:
                raise ConfigError("--text and --encoding have no effect on a .spacy file")
            _augment_docbin(file, path, settings, seed, lang)
            return
        if path and _is_docbin(path):
            raise ConfigError("a .spacy output needs a .spacy input: run 'spacy-punct convert'")
        if lang != "en":
            raise ConfigError("--lang has an effect only on a .spacy file")
        with tables.opened(file, encoding) as source:
            columns = tables.text_columns(text) if text else None
            pieces, is_table = augment_file(source.text, source.name, columns, settings, seed)
        tables.write_text(path, pieces, bom=is_table and source.needs_bom)


def _is_docbin(path: Path) -> bool:
    return path.suffix.lower() == ".spacy"


def _augment_docbin(file: Path, path: Path | None, settings: "Aeda", seed: int, lang: str) -> None:
    from ..textcat.docbins import augment_docs, write_docs

    docs = augment_docs(file, settings, seed, lang)
    if path and _is_docbin(path):
        write_docs(path, docs)
    else:
        tables.write_text(path, (f"{doc.text}\n" for doc in docs))
