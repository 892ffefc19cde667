"""The encoder of `accurate`."""

from typing import Any

from torch import Tensor

from ..adapter import add_adapters
from ..layout import EXTRA_SCALE
from .base import Encoder


class HuggingFaceEncoder(Encoder):
    """A pretrained `transformers` model, whose word embeddings stay frozen."""

    def __init__(self, transformer: Any, adapter_rank: int) -> None:
        super().__init__()
        self.transformer = transformer
        embeddings = transformer.get_input_embeddings().requires_grad_(False)
        self.input_width = embeddings.embedding_dim
        self.width = transformer.config.hidden_size
        if getattr(transformer, "pooler", None) is not None:
            transformer.pooler = None
        if adapter_rank:
            add_adapters(transformer, adapter_rank)

    def forward(self, ids: Tensor, extra: Tensor, mask: Tensor) -> Tensor:
        embedded = self.transformer.get_input_embeddings()(ids) + EXTRA_SCALE * extra
        return self.transformer(inputs_embeds=embedded, attention_mask=mask.long())[0]
