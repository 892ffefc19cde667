"""Run a network with torch: on a GPU, during training, or before it has been exported."""

import os
from collections.abc import Iterable, Iterator

import torch
from numpy.typing import NDArray

from ...nn.network import PunctNetwork
from ...nn.precision import autocast
from .backend import Batch

# A child that is forked after torch has used several threads hangs if it uses them too.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class TorchBackend:
    survives_fork = False

    def __init__(
        self, network: PunctNetwork, device: str, dtype: torch.dtype | None = None
    ) -> None:
        self._device = torch.device(device)
        self._network = network.to(self._device)
        on_cpu = self._device.type == "cpu"
        self._dtype = dtype or (torch.float16 if self._device.type == "cuda" else torch.float32)
        self.budget, self.slack = (2048, 128) if on_cpu else (32_768, 8192)

    def run(self, batches: Iterable[Batch]) -> Iterator[NDArray]:
        self._network.eval()
        for batch in batches:
            with torch.no_grad(), autocast(self._device, self._dtype):
                logits = self._network(*(torch.from_numpy(a).to(self._device) for a in batch))
            yield logits.cpu().numpy()
