"""The convolutional text classifier of Kim (2014)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

# Batches are padded to a multiple of this, as torch compiles CPU kernels anew for each shape.
_LENGTH_STEP = 128


class TextCNN(nn.Module):
    """Row 0 of the embeddings is zero, and stands for padding and for unknown words."""

    def __init__(
        self,
        *,
        n_rows: int,
        width: int,
        n_filters: int,
        filter_sizes: Sequence[int],
        dropout: float,
        n_labels: int,
    ) -> None:
        super().__init__()
        self.embed = nn.Embedding(n_rows, width, padding_idx=0, sparse=True)
        self.filters = nn.ModuleList(nn.Conv1d(width, n_filters, size) for size in filter_sizes)
        self.dropout = nn.Dropout(dropout)
        self.out = nn.Linear(n_filters * len(filter_sizes), n_labels)
        self._gap = max(filter_sizes) - 1
        nn.init.uniform_(self.embed.weight[1:], -0.25, 0.25)

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """Logits for texts whose word ids are laid end to end.

        They run as one sequence, with enough zeros between them that no filter sees two. A
        filter starts at each word and nowhere else, so padding never changes a text's result.
        """
        text = torch.repeat_interleave(lengths)
        places = torch.arange(len(ids), device=ids.device) + text * self._gap
        size = len(ids) + (len(lengths) + 1) * self._gap + 1
        padded = ids.new_zeros(-(-size // _LENGTH_STEP) * _LENGTH_STEP).index_put((places,), ids)
        vectors = self.embed(padded).T[None].contiguous()
        found = torch.cat([each(vectors)[0].T.index_select(0, places) for each in self.filters], 1)
        found = functional.relu(found).float()
        pooled = found.new_zeros(len(lengths), found.shape[1])
        pooled = pooled.scatter_reduce(0, text[:, None].expand_as(found), found, "amax")
        return self.out(self.dropout(pooled)).float()
