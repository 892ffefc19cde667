"""The public name of the class for Ray Data's `map_batches`."""

from .batch.ray.batches import RestoreBatch

__all__ = ["RestoreBatch"]
