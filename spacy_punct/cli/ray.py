"""`spacy-punct ray`"""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from ..errors import ConfigError
from ..inference.defaults import AUTO
from . import common


@common.with_restorer_options
def ray(
    files: Annotated[list[Path], Argument(help="Parquet or JSON Lines files, or folders of them.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    field: Annotated[str, Option(help="The column or JSON field.")] = "text",
    model: common.Model = AUTO,
    address: Annotated[
        str | None, Option(help="A Ray cluster. Default: start a local one.")
    ] = None,
    workers: Annotated[int | None, Option(min=1, help="Default: one for each CPU or GPU.")] = None,
    gpus: Annotated[float, Option(min=0, help="GPUs for each worker.")] = 0,
    batch_size: Annotated[int, Option(min=1, help="Rows in a batch.")] = 1024,
    force: Annotated[bool, Option("--force", help="Redo finished files.")] = False,
    *,
    control: dict[str, Any],
) -> None:
    """Restore a column of Parquet or JSON Lines files on Ray."""
    import importlib.util

    from ..batch.journal import Journal
    from ..batch.plan import make_plan
    from ..batch.ray.cluster import NO_RAY, ray_session
    from ..batch.ray.job import JSONL_SUFFIXES, PARQUET_SUFFIXES, check_input, restore_archive
    from ..inference.restorer import Restorer
    from ..model.folder import SHIPPED_NAMES

    if not all(map(importlib.util.find_spec, ("ray", "pyarrow"))):
        raise ConfigError(NO_RAY)
    plan = make_plan(files, f"{output}{os.sep}", suffixes=PARQUET_SUFFIXES + JSONL_SUFFIXES)
    # Loading it here finds a bad model at once, and builds any cache before workers need it.
    journal = Journal(output, Restorer(model, device="cpu", **control).fingerprint() + field)
    todo = [task for task in plan.tasks if force or not journal.has(task)]
    for task in todo:
        check_input(task.source, field)
    for problem in (*plan.describe_passed_over(), *plan.failures):
        print(f"spacy-punct: {problem}", file=sys.stderr)
    is_folder = model not in (AUTO, *SHIPPED_NAMES) and Path(model).is_dir()
    n_bad = 0

    def report(problem: str) -> None:
        nonlocal n_bad
        n_bad += 1
        print(f"spacy-punct: {problem}", file=sys.stderr)

    if todo:
        with ray_session(address, n_cpus=workers) as resources:
            available = int(resources.get("GPU", 0) / gpus if gpus else resources.get("CPU", 0))
            if not available:
                raise ConfigError(f"Ray has no {'GPU' if gpus else 'CPU'} for a worker")
            if workers and workers > available:
                raise ConfigError(f"--workers is {workers}, but Ray has room for only {available}")
            for task in restore_archive(
                todo,
                field,
                n_workers=workers or available,
                gpus_per_worker=gpus,
                batch_size=batch_size,
                on_bad_row=report,
                model=str(Path(model).resolve()) if is_folder else model,
                device="cuda" if gpus else "cpu",
                **control,
            ):
                journal.add(task)
    done = f"{len(todo)} restored, {len(plan.tasks) - len(todo)} already done"
    print(f"{done}, {n_bad} bad rows passed through", file=sys.stderr)
    if plan.failures:
        raise Exit(1)
