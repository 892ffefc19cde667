"""Encoders: from piece ids and feature vectors to one state a piece."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class Encoder(nn.Module):
    """`forward(ids, extra, mask)` adds `extra` to the embeddings and returns the states.

    Padding follows the real pieces, where `mask` is false, and must not change their states.
    """

    input_width: int
    width: int


class BiLSTMEncoder(Encoder):
    """Bidirectional LSTM layers on a residual stream."""

    def __init__(self, *, n_pieces: int, width: int, hidden_width: int, depth: int) -> None:
        super().__init__()
        self.input_width = self.width = width
        self.embed = nn.Embedding(n_pieces, width)
        self.layers = nn.ModuleList(_BiLSTMLayer(width, hidden_width) for _ in range(depth))
        self.norm = nn.LayerNorm(width)
        nn.init.normal_(self.embed.weight, std=0.3)

    def forward(self, ids: Tensor, extra: Tensor, mask: Tensor) -> Tensor:
        states = (self.embed(ids) + extra).transpose(0, 1).contiguous()
        # Reverse each window's real pieces and leave its padding last. Packed sequences do the
        # same, but run several times slower on a CPU.
        real = mask.transpose(0, 1).long()
        places = torch.ones_like(real).cumsum(0) - 1
        reverse = places + real * (real.sum(0, keepdim=True) - 1 - 2 * places)
        columns = torch.ones_like(real).cumsum(1) - 1
        rows = (reverse * real.shape[1] + columns).flatten()
        for layer in self.layers:
            states = states + layer(states, rows)
        return self.norm(states).transpose(0, 1)


class _BiLSTMLayer(nn.Module):
    def __init__(self, width: int, hidden_width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.ahead = nn.LSTM(width, hidden_width)
        self.back = nn.LSTM(width, hidden_width)
        self.out = nn.Linear(2 * hidden_width, width)

    def forward(self, states: Tensor, reverse: Tensor) -> Tensor:
        def flip(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, reverse).view_as(values)

        inputs = self.norm(states)
        if torch.is_autocast_enabled(inputs.device.type):
            inputs = inputs.to(torch.get_autocast_dtype(inputs.device.type))
        ahead, back = self.ahead(inputs)[0], flip(self.back(flip(inputs))[0])
        return self.out(torch.cat([ahead, back], dim=-1))


class TransformerEncoder(Encoder):
    """A transformer trained from scratch, with learned positions."""

    def __init__(
        self, *, n_pieces: int, width: int, depth: int, n_heads: int, max_pieces: int
    ) -> None:
        super().__init__()
        self.input_width = self.width = width
        self.embed = nn.Embedding(n_pieces, width)
        self.positions = nn.Embedding(max_pieces, width)
        self.layers = nn.ModuleList(_TransformerLayer(width, n_heads) for _ in range(depth))
        self.norm = nn.LayerNorm(width)
        nn.init.normal_(self.embed.weight, std=0.3)
        nn.init.normal_(self.positions.weight, std=0.3)

    def forward(self, ids: Tensor, extra: Tensor, mask: Tensor) -> Tensor:
        states = self.embed(ids) + self.positions(torch.ones_like(ids).cumsum(1) - 1) + extra
        bias = _attention_bias(mask, states)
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
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        qkv = self.qkv(self.norm(states)).reshape(states.shape[0], -1, *self.heads)
        query, key, value = qkv.permute(2, 0, 3, 1, 4).unbind(0)
        mixed = functional.scaled_dot_product_attention(query, key, value, bias.to(query.dtype))
        states = states + self.out(mixed.transpose(1, 2).flatten(2))
        return states + self.feed_forward(states)


class HuggingFaceEncoder(Encoder):
    """A pretrained `transformers` model, whose word embeddings stay frozen."""

    def __init__(self, *, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer
        embeddings = transformer.get_input_embeddings().requires_grad_(False)
        self.input_width = embeddings.embedding_dim
        self.width = transformer.config.hidden_size
        if getattr(transformer, "pooler", None) is not None:
            transformer.pooler = None

    def forward(self, ids: Tensor, extra: Tensor, mask: Tensor) -> Tensor:
        # Pretrained embeddings are about a tenth the size of ours.
        embedded = self.transformer.get_input_embeddings()(ids) + 0.1 * extra
        return self.transformer(inputs_embeds=embedded, attention_mask=mask.long())[0]


def _attention_bias(mask: Tensor, like: Tensor) -> Tensor:
    return (1 - mask[:, None, None, :].to(like.dtype)) * -1e4
