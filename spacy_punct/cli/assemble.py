"""`spacy-punct assemble`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import ConfigError
from . import common


def assemble(
    output: Annotated[Path, Argument(help="The folder for the pipeline.")],
    model: common.Model = "fast",
    then: Annotated[
        str | None, Option(metavar="PIPELINE", help="A pipeline to run on the restored text.")
    ] = None,
    lang: str = "en",
) -> None:
    """Save a pipeline of punct, or of punct, punct_rewriter and another pipeline's components."""
    import spacy

    from ..textcat.docbins import load_pipeline
    from ..util.atomic import atomic_path

    if output.exists() and any(output.iterdir()) and not (output / "config.cfg").exists():
        raise ConfigError(f"{output} holds something other than a pipeline: choose another path")
    nlp = load_pipeline(then) if then else spacy.blank(lang)
    if "punct" in nlp.component_names:
        raise ConfigError(f"{then} already has a punct component")
    nlp.add_pipe("punct", first=True, config={"model": {"name": model}})
    if then:
        nlp.add_pipe("punct_rewriter", after="punct")
    with atomic_path(output) as draft:
        nlp.to_disk(draft)
    print(f"Wrote {' -> '.join(nlp.pipe_names)} to {output}")
