"""A model under training: its network, optimizer and counts. Every kind of run drives this."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ..inference.loading import load_counts
from ..inference.predictor import NetworkPredictor
from ..model.backends.torch_backend import TorchBackend
from ..model.counts import Counts, fold_file
from ..model.folder import GRAPH, INT8_GRAPH, WEIGHTS, ModelFolder
from ..model.networks import own_weights
from ..model.tokenizers import load_tokenizer
from ..model.weights import dump_weights
from ..nn.adapter import AdaptedLinear
from ..nn.encoders.huggingface import HuggingFaceEncoder
from ..nn.network import PunctNetwork, Targets
from ..nn.optimizer import MixedPrecisionOptimizer
from ..util.devices import resolve_device
from .batches import make_batches
from .passages import Passage

# From the network's logits, its inputs and the gold labels to a loss that is summed over pieces.
Loss = Callable[[Tensor, Sequence[Tensor], Targets], Tensor]


class Trainer:
    """`folder` gives the settings, tokenizer and counts; the weights are `network`'s.

    `folds` is the folder of the counts that each leave out a part of the corpus, and `window` the
    pieces in a training window, if fewer than the model's.
    """

    def __init__(
        self,
        folder: ModelFolder,
        network: PunctNetwork,
        device: str = "auto",
        folds: Path | None = None,
        window: int | None = None,
    ) -> None:
        files = {
            name: data
            for name, data in folder.files.items()
            if name not in (WEIGHTS, GRAPH, INT8_GRAPH)
        }
        self.inputs = replace(folder, files=files)
        self.network = network
        self._folds, self._window = folds, window or folder.settings.window
        self._fold_counts: dict[int, Counts] = {}
        device = resolve_device(device)
        self.optimizer = MixedPrecisionOptimizer(network, torch.device(device))
        self.n_examples = 0
        # Frozen weights are converted once instead of at every step. They are never stored.
        for module in network.modules():
            if isinstance(module, AdaptedLinear):
                module.base.to(self.optimizer.dtype)
        if device == "cpu" and isinstance(network.encoder, HuggingFaceEncoder):
            # Fused attention's backward pass is several times slower than plain products here.
            network.encoder.transformer.set_attn_implementation("eager")
        backend = TorchBackend(network, device, self.optimizer.dtype)
        tokenizer = load_tokenizer(files)
        self.predictor = NetworkPredictor(folder.settings, tokenizer, load_counts(folder), backend)

    def learn(self, passages: Sequence[Passage], dropout: float = 0.0) -> float:
        """Add the gradient of some punctuated passages, and return their mean loss."""
        loss = self.accumulate(passages, dropout, lambda out, _, gold: self.network.loss(out, gold))
        self.n_examples += len(passages)
        return loss

    def imitate(
        self, passages: Sequence[Passage], teacher: PunctNetwork, dropout: float = 0.0
    ) -> float:
        """Add the gradient toward the output of a network with the same inputs and marks."""
        teacher.to(self.optimizer.device).eval()

        def loss(logits: Tensor, inputs: Sequence[Tensor], _: Targets) -> Tensor:
            with torch.no_grad(), self.optimizer.autocast():
                expected = teacher(*inputs)
            return self.network.distillation_loss(logits, expected, inputs[-1])

        return self.accumulate(passages, dropout, loss)

    def to_folder(self) -> ModelFolder:
        weights = dump_weights(own_weights(self.network, self.inputs.settings))
        return replace(self.inputs, files={**self.inputs.files, WEIGHTS: weights})

    def batches(self, passages: Sequence[Passage]) -> list[tuple[list[Tensor], Targets]]:
        """The network's inputs and labels on its device, for a random window of each passage."""
        settings, device = self.inputs.settings, self.optimizer.device
        batches = make_batches(
            [(passage.text, self._counts_without(passage.fold)) for passage in passages],
            self.predictor.tokenizer,
            settings,
            # Seeded by the place in the data, so that a resumed run draws the same windows.
            np.random.default_rng(self.n_examples),
            window=min(self._window, settings.window),
            budget=4 * self.predictor.backend.budget,
        )
        tensors = ([[torch.from_numpy(a).to(device) for a in part] for part in b] for b in batches)
        return [(inputs, Targets(*targets)) for inputs, targets in tensors]

    def accumulate(self, passages: Sequence[Passage], dropout: float, loss_of: Loss) -> float:
        """Add the gradient of any loss, and return its mean over the pieces."""
        batches = self.batches(passages)
        n_pieces = sum(int(inputs[-1].sum()) for inputs, _ in batches)
        total = 0.0
        self._set_dropout(dropout)
        self.network.train()
        for inputs, targets in batches:
            with self.optimizer.autocast():
                logits = self.network(*inputs)
            loss = loss_of(logits, inputs, targets) / n_pieces
            self.optimizer.backward(loss)
            total += loss.item()
        return total

    def _set_dropout(self, rate: float) -> None:
        own = getattr(self.inputs.settings.encoder, "dropout", None)
        for name, module in self.network.named_modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = own if own and name.startswith("encoder.") else rate

    def _counts_without(self, fold: int | None) -> Counts | None:
        if fold is None or self._folds is None:
            return self.predictor.counts
        if fold not in self._fold_counts:
            self._fold_counts[fold] = Counts.from_bytes(fold_file(self._folds, fold).read_bytes())
        return self._fold_counts[fold]
