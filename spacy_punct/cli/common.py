"""Options that several commands share."""

from collections.abc import Callable
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..errors import InputError

Model = Annotated[
    str,
    Option(
        "--model",
        "-m",
        metavar="NAME_OR_PATH",
        help="A shipped model or a model folder. auto takes the language's default.",
    ),
]
Lang = Annotated[
    str | None, Option(help="The text's language, such as de. Default: the model's, or en.")
]
Device = Annotated[str, Option(help="auto, cpu, cuda or mps.")]


def _restorer_options(
    lang: Lang = None,
    glossary: Annotated[
        Path | None, Option("--glossary", help="A file of names and terms, one a line.")
    ] = None,
    terms: Annotated[
        list[str] | None, Option("--term", help="One glossary entry. Can be repeated.")
    ] = None,
    parts: Annotated[
        str, Option("--restore", help="Which of marks,case,boundaries to apply.")
    ] = "marks,case,boundaries",
    marks: Annotated[str | None, Option(help="The marks that may be added, such as '.,'.")] = None,
    bias: Annotated[float, Option(help="Above 0 for more marks, below 0 for fewer.")] = 0.0,
    max_sentence_chars: Annotated[int | None, Option(help="Cut sentences that are longer.")] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Discard the input's own marks and capitals.")
    ] = False,
    repair: Annotated[
        bool, Option("--repair", help="Overrule the input's false stops and runs of capitals.")
    ] = False,
    paragraphs: Annotated[
        bool, Option("--paragraphs", help="Break at shifts of topic and long pauses.")
    ] = False,
    numbers: Annotated[
        bool, Option("--numbers", help="Write numbers as digits, and 'f b i' as FBI.")
    ] = False,
    clean: Annotated[bool, Option("--clean", help="Drop fillers, stutters and <unk>.")] = False,
) -> dict[str, Any]:
    """From flags to the keyword arguments of `Restorer`."""
    entries = read_text(glossary).splitlines() if glossary else []
    return {
        "lang": lang,
        "glossary": [*filter(None, map(str.strip, entries)), *(terms or ())],
        "restore": parts.replace(",", " ").split(),
        "marks": None if marks is None else list("".join(marks.split())),
        "bias": bias,
        "max_sentence_chars": max_sentence_chars,
        "overwrite": overwrite,
        "repair": repair,
        "paragraphs": paragraphs,
        "numbers": numbers,
        "clean": clean,
    }


def with_restorer_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags of `Restorer`, which reach it as its keyword `control`."""
    shared, own = signature(_restorer_options).parameters, signature(command).parameters

    def run(**flags: Any) -> None:
        control = _restorer_options(**{name: flags.pop(name) for name in shared})
        command(control=control, **flags)

    run.__name__, run.__doc__ = command.__name__, command.__doc__
    parameters = [*(own[name] for name in own if name != "control"), *shared.values()]
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def read_text(path: Path) -> str:
    from ..formats.decoding import TextReader

    try:
        with path.open("rb") as stream:
            return TextReader(stream).read()
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
