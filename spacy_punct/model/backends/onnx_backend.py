"""Run a graph with ONNX Runtime, a batch a core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ...errors import ConfigError, ModelError
from ...util.devices import FULL_INT8, largest_int8_weight, n_cores
from .backend import Batch
from .onnx_runtime import onnxruntime

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_CUDA = "CUDAExecutionProvider"
# The weight that tells an int8 graph how large its whole numbers may be.
INT8_LIMIT = "int8:limit"


def open_session(
    graph: bytes, weights: dict[str, NDArray], *, device: str = "cpu"
) -> onnxruntime.InferenceSession:
    """The session has no threads of its own, so it survives a fork and never spins idle."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # Batches differ in shape, and a memory plan kept for each shape would grow without end.
    options.enable_mem_pattern = False
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(weight) for weight in weights.values()]
    options.add_external_initializers(list(weights), values)
    providers: list[object] = ["CPUExecutionProvider"]
    if device not in ("cpu", "mps") and _CUDA in onnxruntime.get_available_providers():
        providers.insert(0, (_CUDA, {"device_id": int(device.partition(":")[2] or 0)}))
    elif device not in ("cpu", "auto"):
        raise ConfigError("this model runs on the CPU, or on cuda with onnxruntime-gpu installed")
    try:
        session = onnxruntime.InferenceSession(graph, options, providers)
    except Exception as error:  # ONNX Runtime's errors share no other base class.
        reason = " ".join(str(error).split())
        raise ModelError(f"ONNX Runtime cannot load the model's graph: {reason}") from error
    # The session may go on reading these.
    session.external_weights = values
    return session


def run_in_threads(run: Callable[[_In], _Out], batches: Iterable[_In]) -> Iterator[_Out]:
    """Like `map`. The next batches are built while the cores work on the earlier ones."""
    batches, n_threads = iter(batches), n_cores()
    first = list(islice(batches, 2))
    if len(first) == 1 or n_threads == 1:
        yield from map(run, chain(first, batches))
        return
    running: deque[Future[_Out]] = deque()
    with ThreadPoolExecutor(n_threads) as pool:
        for batch in chain(first, batches):
            running.append(pool.submit(run, batch))
            if len(running) > 2 * n_threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


class OnnxBackend:
    slack = 48
    survives_fork = True

    def __init__(self, graph: bytes, weights: dict[str, NDArray], *, budget: int = 2048) -> None:
        self.budget = budget
        self._session = open_session(graph, weights)

    def run(self, batches: Iterable[Batch]) -> Iterator[NDArray]:
        return run_in_threads(self._run, batches)

    def _run(self, batch: Batch) -> NDArray:
        logits: NDArray = self._session.run(None, batch._asdict())[0]
        return logits


def open_exported(
    graph: bytes, int8_graph: bytes | None, weights: dict[str, NDArray]
) -> OnnxBackend:
    """A back end on the faster of a folder's graphs that this CPU computes correctly."""
    limit = largest_int8_weight()
    if int8_graph and limit and INT8_LIMIT.encode() in int8_graph:
        weights = weights | {INT8_LIMIT: np.array([limit], dtype=np.float32)}
        return OnnxBackend(int8_graph, weights, budget=1)
    # A graph from an earlier release takes no limit, and uses all eight bits.
    if int8_graph and limit == FULL_INT8:
        return OnnxBackend(int8_graph, weights, budget=1)
    return OnnxBackend(graph, weights)
