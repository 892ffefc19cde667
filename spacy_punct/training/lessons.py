"""Batches with a teacher's logits, which cost more to get than a small student takes to learn."""

import random
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor

from ..model.backends.backend import Batch
from ..model.backends.bert_backend import BertBackend
from ..model.folder import ModelFolder
from ..model.tokenizers import load_tokenizer
from ..nn.network import PunctNetwork
from ..nn.precision import autocast, fast_dtype
from .batches import TrainingBatch

# Up to this many steps wait to be repeated, so that a repeat comes long after its first use.
_WAITING_STEPS = 128


class Lesson(NamedTuple):
    """One step's batches, with the teacher's logits for each."""

    batches: list[TrainingBatch]
    logits: list[Tensor]


class Teacher:
    """`network` is the model of `folder`, ready for inference."""

    def __init__(self, folder: ModelFolder, network: PunctNetwork, device: torch.device) -> None:
        self.network, self._folder, self._device = network.to(device).eval(), folder, device

    def lesson(self, batches: list[TrainingBatch]) -> Lesson:
        """On a CPU, a transformer teaches from the int8 graph that it restores with."""
        is_quick = self._device.type == "cpu" and self._folder.settings.encoder.is_bert_like
        run = self._int8_logits if is_quick else self.logits
        return Lesson(batches, [run(batch).half() for batch in batches])

    @torch.no_grad()
    def logits(self, batch: TrainingBatch) -> Tensor:
        with autocast(self._device, fast_dtype(self._device)):
            logits: Tensor = self.network(*(batch.teacher or batch).to(self._device).inputs)
        return logits

    def _int8_logits(self, batch: TrainingBatch) -> Tensor:
        ids, features, mask = (batch.teacher or batch).to(self._device).inputs
        lengths = mask.sum(1).tolist()
        windows = (
            Batch(*(values[row, None, :length].numpy() for values in (ids, features, mask)))
            for row, length in enumerate(lengths)
        )
        logits = torch.zeros(*ids.shape, self.network.layout.width)
        for row, found in enumerate(self._backend.run(windows)):
            logits[row, : lengths[row]] = torch.from_numpy(found[0])
        return logits

    @cached_property
    def _backend(self) -> BertBackend:
        return BertBackend(self._folder, load_tokenizer(self._folder.files))


def repeat(lessons: Iterable[Lesson], times: int, seed: int) -> Iterator[Lesson]:
    """Each lesson at once, and its repeats at random later places."""
    rng, waiting = random.Random(seed), []
    for number, lesson in enumerate(lessons):
        yield lesson
        waiting += [lesson] * (times - 1)
        while len(waiting) > min(number // 2, _WAITING_STEPS):
            yield waiting.pop(rng.randrange(len(waiting)))
