"""`spacy-punct train`"""

import subprocess
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option


def train(
    context: Context,
    config: Annotated[Path, Argument(help="A training config.", exists=True, dir_okay=False)],
    steps: Annotated[int, Option(min=0, help="The run's length. 0 keeps the config's.")] = 0,
) -> None:
    """Run `spacy train` for a number of steps. All other arguments are passed on to it."""
    arguments = list(context.args)
    if steps:
        from confection import Config

        has_variable = "steps" in Config().from_disk(config, interpolate=False).get("vars", {})
        arguments += ["--vars.steps" if has_variable else "--training.max_steps", str(steps)]
    raise Exit(subprocess.call([sys.executable, "-m", "spacy", "train", str(config), *arguments]))
