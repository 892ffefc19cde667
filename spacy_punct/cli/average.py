"""`spacy-punct average`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import ConfigError


def average(
    models: Annotated[list[str], Argument(help="Two or more runs that went on from one model.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for their mean.")],
) -> None:
    """Average the weights of trained models. Export the result to calibrate it."""
    from ..model.store import locate, open_model, trainable
    from ..training.averaging import average_models

    if len(models) < 2:
        raise ConfigError("give at least two models to average")
    if any(output.resolve() == locate(model).resolve() for model in models):
        raise ConfigError(f"{output} is one of the models: choose another output")
    average_models([trainable(open_model(model)) for model in models]).write(output)
    print(f"Wrote {output}")
