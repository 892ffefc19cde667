"""Run an exported graph with ONNX Runtime, a batch a core."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice

import onnxruntime
from numpy.typing import NDArray

from ..errors import ModelError
from .devices import n_cores
from .windows import Batch


class OnnxBackend:
    """The session has no threads of its own, so it survives a fork and never spins idle."""

    slack = 48
    survives_fork = True

    def __init__(self, graph: bytes, weights: dict[str, NDArray], *, budget: int = 2048) -> None:
        self.budget = budget
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        # Batches differ in shape, and a memory plan kept for each shape would grow without end.
        options.enable_mem_pattern = False
        self._weights = [onnxruntime.OrtValue.ortvalue_from_numpy(w) for w in weights.values()]
        options.add_external_initializers(list(weights), self._weights)
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no other base class.
            reason = " ".join(str(error).split())
            raise ModelError(f"ONNX Runtime cannot load the model: {reason}") from error

    def run(self, batches: Iterable[Batch]) -> Iterator[NDArray]:
        batches, n_threads = iter(batches), n_cores()
        first = list(islice(batches, 2))
        if len(first) == 1 or n_threads == 1:
            yield from map(self._run, chain(first, batches))
            return
        running: deque[Future[NDArray]] = deque()
        with ThreadPoolExecutor(n_threads) as pool:
            for batch in chain(first, batches):
                running.append(pool.submit(self._run, batch))
                if len(running) > 2 * n_threads:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()

    def _run(self, batch: Batch) -> NDArray:
        logits: NDArray = self._session.run(None, batch._asdict())[0]
        return logits
