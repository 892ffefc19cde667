"""Restore many files with one loaded model, a file a core."""

import multiprocessing
import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice

from ..errors import InputError, PunctError
from ..inference.restorer import Restorer
from ..util.devices import n_cores
from .job import Progress
from .options import FileOptions
from .plan import Task
from .single import file_output, write_output

# A larger file keeps every core busy by itself.
_LARGE_BYTES = 2_000_000

Outcome = tuple[Task, InputError | None]
_worker: tuple[Restorer, FileOptions] | None = None


def run_tasks(
    restorer: Restorer, tasks: Sequence[Task], options: FileOptions, on_words: Progress
) -> Iterator[Outcome]:
    """Each task as it finishes, with the error that stopped it, if any."""
    # Forked workers share the loaded model. Elsewhere the cores work on one file at a time.
    can_fork = sys.platform == "linux" and restorer.engine.predictor.survives_fork
    small = {task for task in tasks if task.output and _is_small(task)}
    if not can_fork or n_cores() < 2 or len(small) < 2 * n_cores():
        small = set()
    if small:
        yield from _run_forked(restorer, [t for t in tasks if t in small], options, on_words)
    for task in tasks:
        if task not in small:
            yield task, _run(restorer, task, options, on_words)


def _is_small(task: Task) -> bool:
    return task.source.is_file() and task.source.stat().st_size < _LARGE_BYTES


def _run(
    restorer: Restorer, task: Task, options: FileOptions, on_words: Progress
) -> InputError | None:
    pieces = file_output(restorer, task.source, options, on_words, for_stdout=not task.output)
    try:
        if task.output is None:
            sys.stdout.buffer.writelines(pieces)
        else:
            write_output(task.output, pieces)
    except InputError as error:
        return error
    return None


def _run_forked(
    restorer: Restorer, tasks: Sequence[Task], options: FileOptions, on_words: Progress
) -> Iterator[Outcome]:
    context, waiting = multiprocessing.get_context("fork"), iter(tasks)
    running: dict[Future[tuple[InputError | None, int]], Task] = {}
    with ProcessPoolExecutor(n_cores(), context, _start_worker, (restorer, options)) as pool:
        try:
            while True:
                for task in islice(waiting, 2 * n_cores() - len(running)):
                    running[pool.submit(_work, task)] = task
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    error, n_words = future.result()
                    on_words(n_words)
                    yield running.pop(future), error
        except BrokenProcessPool:
            raise PunctError(
                "a worker process was killed: run the command again to go on"
            ) from None


def _start_worker(restorer: Restorer, options: FileOptions) -> None:
    global _worker
    _worker = restorer, options
    os.environ["OMP_NUM_THREADS"] = "1"


def _work(task: Task) -> tuple[InputError | None, int]:
    assert _worker is not None
    counts: list[int] = []
    return _run(_worker[0], task, _worker[1], counts.append), sum(counts)
