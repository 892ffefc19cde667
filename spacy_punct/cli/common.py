"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..errors import InputError

Model = Annotated[
    str, Option("--model", "-m", metavar="NAME_OR_PATH", help="fast, accurate or a model folder.")
]
Device = Annotated[str, Option(help="auto, cpu, cuda or mps.")]
GlossaryFile = Annotated[
    Path | None, Option("--glossary", help="A file of names and terms, one a line.")
]
Terms = Annotated[list[str] | None, Option("--term", help="One glossary entry. Can be repeated.")]
Parts = Annotated[str, Option("--restore", help="Which of marks,case,boundaries to apply.")]
Marks = Annotated[str | None, Option(help="The marks that may be added, such as '.,'.")]
Bias = Annotated[float, Option(help="Above 0 for more marks, below 0 for fewer.")]
MaxSentenceChars = Annotated[int | None, Option(help="Cut sentences that are longer.")]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Discard the input's own marks and capitals.")
]
ALL_PARTS = "marks,case,boundaries"


def control_options(
    glossary: Path | None,
    terms: list[str] | None,
    parts: str,
    marks: str | None,
    bias: float,
    max_sentence_chars: int | None,
    overwrite: bool,
) -> dict[str, Any]:
    """The keyword arguments of `Restorer`."""
    entries = read_text(glossary).splitlines() if glossary else []
    return {
        "glossary": [*filter(None, map(str.strip, entries)), *(terms or ())],
        "restore": parts.replace(",", " ").split(),
        "marks": None if marks is None else list("".join(marks.split())),
        "bias": bias,
        "max_sentence_chars": max_sentence_chars,
        "overwrite": overwrite,
    }


def read_text(path: Path) -> str:
    from ..formats.decoding import TextReader

    try:
        with path.open("rb") as stream:
            return TextReader(stream).read()
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
