"""`spacy-punct assemble`"""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import ConfigError
from ..inference.defaults import AUTO
from . import common


def assemble(
    output: Annotated[Path, Argument(help="The folder for the pipeline.")],
    model: common.Model = AUTO,
    then: Annotated[
        str | None, Option(metavar="PIPELINE", help="A pipeline to run on the restored text.")
    ] = None,
    lang: Annotated[str | None, Option(help="The language of a new pipeline. Default: en.")] = None,
) -> None:
    """Save a pipeline of punct, or of punct, punct_rewriter and another pipeline's components."""
    from ..textcat.docbins import blank_pipeline, load_pipeline
    from ..util.atomic import atomic_path
    from ..util.owned import claim, record

    claim(output, ["config.cfg", "meta.json"])
    nlp = load_pipeline(then) if then else blank_pipeline(lang or "en")
    if lang not in (None, nlp.lang):
        raise ConfigError(f"--lang is {lang}, but {then} is a pipeline for {nlp.lang}")
    if "punct" in nlp.component_names:
        raise ConfigError(f"{then} already has a punct component")
    nlp.add_pipe("punct", first=True, config={"model": {"name": model}})
    if then:
        nlp.add_pipe("punct_rewriter", after="punct")
    with tempfile.TemporaryDirectory() as scratch:
        nlp.to_disk(scratch)
        names = [path.name for path in Path(scratch).iterdir()]
        claim(output, names)
        for name in names:
            with atomic_path(output / name) as draft:
                shutil.move(Path(scratch, name), draft)
            record(output, [name])
    print(f"Wrote {' -> '.join(nlp.pipe_names)} to {output}")
