"""A model under training: its network, optimizer and counts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from ..inference.loading import load_counts
from ..inference.predictor import NetworkPredictor
from ..model.backends.torch_backend import TorchBackend
from ..model.counts import Counts, fold_file
from ..model.folder import GRAPH, INT8_GRAPH, WEIGHTS, ModelFolder
from ..model.networks import own_weights
from ..model.tokenizers import load_tokenizer
from ..model.weights import dump_weights
from ..nn.adapter import AdaptedLinear
from ..nn.encoders import HuggingFaceEncoder
from ..nn.network import PunctNetwork, Targets
from ..nn.optimizer import MixedPrecisionOptimizer
from ..util.devices import resolve_device
from .batches import make_batches


class Trainer:
    """`folder` gives the settings, tokenizer and counts; the weights are `network`'s."""

    def __init__(
        self, folder: ModelFolder, network: PunctNetwork, device: str, folds: Path | None = None
    ) -> None:
        files = {
            name: data
            for name, data in folder.files.items()
            if name not in (WEIGHTS, GRAPH, INT8_GRAPH)
        }
        self.inputs = ModelFolder(folder.settings, files)
        self._network = network
        self._folds = folds
        self._fold_counts: dict[int, Counts] = {}
        device = resolve_device(device)
        self.stepper = MixedPrecisionOptimizer(network, torch.device(device))
        self.n_examples = 0
        # Frozen weights are converted once instead of at every step. They are never stored.
        for module in network.modules():
            if isinstance(module, AdaptedLinear):
                module.base.to(self.stepper.dtype)
        if device == "cpu" and isinstance(network.encoder, HuggingFaceEncoder):
            # Fused attention's backward pass is several times slower than plain products here.
            network.encoder.transformer.set_attn_implementation("eager")
        backend = TorchBackend(network, device, self.stepper.dtype)
        tokenizer = load_tokenizer(files)
        self.predictor = NetworkPredictor(folder.settings, tokenizer, load_counts(folder), backend)

    def learn(self, passages: Sequence[tuple[str, int | None]], window: int | None = None) -> float:
        """Add the gradient of some passages, each with its fold, and return their mean loss."""
        settings, backend = self.inputs.settings, self.predictor.backend
        batches = list(
            make_batches(
                [(text, self._counts_without(fold)) for text, fold in passages],
                self.predictor.tokenizer,
                settings,
                # Seeded by the place in the data, so that a resumed run draws the same windows.
                np.random.default_rng(self.n_examples),
                window=min(window or settings.window, settings.window),
                budget=4 * backend.budget,
            )
        )
        self.n_examples += len(passages)
        n_pieces = sum(int(each.batch.mask.sum()) for each in batches)
        device, total = self.stepper.device, 0.0
        self._network.train()
        for batch, targets in batches:
            with self.stepper.autocast():
                logits = self._network(*(torch.from_numpy(array).to(device) for array in batch))
            gold = Targets(*(torch.from_numpy(array).to(device) for array in targets))
            loss = self._network.loss(logits, gold) / n_pieces
            self.stepper.backward(loss)
            total += loss.item()
        return total

    def to_folder(self) -> ModelFolder:
        settings = self.inputs.settings
        weights = dump_weights(own_weights(self._network, settings))
        return ModelFolder(settings, {**self.inputs.files, WEIGHTS: weights})

    def _counts_without(self, fold: int | None) -> Counts | None:
        if fold is None or self._folds is None:
            return self.predictor.counts
        if fold not in self._fold_counts:
            self._fold_counts[fold] = Counts.from_bytes(fold_file(self._folds, fold).read_bytes())
        return self._fold_counts[fold]
