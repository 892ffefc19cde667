"""The encoder of the published design."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .base import Encoder, attention_bias
from .configs import TransformerConfig


class TransformerEncoder(Encoder):
    """A transformer trained from scratch, with learned positions."""

    def __init__(self, config: TransformerConfig, max_pieces: int) -> None:
        super().__init__()
        self.input_width = self.width = width = config.width
        self.embed = nn.Embedding(config.n_pieces, width)
        self.positions = nn.Embedding(max_pieces, width)
        self.layers = nn.ModuleList(
            _TransformerLayer(width, config.n_heads) for _ in range(config.depth)
        )
        self.norm = nn.LayerNorm(width)
        nn.init.normal_(self.embed.weight, std=0.3)
        nn.init.normal_(self.positions.weight, std=0.3)

    def forward(self, ids: Tensor, extra: Tensor, mask: Tensor) -> Tensor:
        states = self.embed(ids) + self.positions(torch.ones_like(ids).cumsum(1) - 1) + extra
        bias = attention_bias(mask, states)
        for layer in self.layers:
            states = layer(states, bias)
        return self.norm(states)


class _TransformerLayer(nn.Module):
    def __init__(self, width: int, n_heads: int) -> None:
        super().__init__()
        self.heads = (3, n_heads, width // n_heads)
        self.norm = nn.LayerNorm(width)
        self.qkv = nn.Linear(width, 3 * width)
        self.out = nn.Linear(width, width)
        self.dropout = nn.Dropout(0.0)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        qkv = self.qkv(self.norm(states)).reshape(states.shape[0], -1, *self.heads)
        query, key, value = qkv.permute(2, 0, 3, 1, 4).unbind(0)
        mixed = functional.scaled_dot_product_attention(query, key, value, bias.to(query.dtype))
        states = states + self.dropout(self.out(mixed.transpose(1, 2).flatten(2)))
        return states + self.dropout(self.feed_forward(states))
