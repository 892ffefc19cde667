"""A BERT or RoBERTa encoder in which each block has its own number of heads or units."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..layout import EXTRA_SCALE
from .base import Encoder, attention_bias
from .configs import PrunedConfig, first_position


class Block(nn.Module):
    """Half of a layer. Its parts, which are heads or feed-forward units, can be removed singly."""

    # How many inputs of `out` one part gives, and how many outputs of `into` each of those takes.
    part_width: int
    n_projections: int

    def __init__(self, config: PrunedConfig, n_parts: int) -> None:
        super().__init__()
        self.n_parts, inner = n_parts, n_parts * self.part_width
        if n_parts:
            self.into = nn.Linear(config.width, self.n_projections * inner)
            self.out = nn.Linear(inner, config.width)
        self.dropout = nn.Dropout(0.0)
        self.norm = nn.LayerNorm(config.width, config.norm_eps)

    @property
    def part_weights(self) -> int:
        return (self.n_projections + 1) * self.part_width * self.norm.normalized_shape[0]

    def activations(self, states: Tensor, bias: Tensor) -> Tensor:
        raise NotImplementedError

    def summed(self, states: Tensor, bias: Tensor) -> Tensor:
        """What goes into the norm."""
        if not self.n_parts:
            return states
        return states + self.dropout(self.out(self.activations(states, bias)))

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        return self.norm(self.summed(states, bias))

    @torch.no_grad()
    def keep(self, parts: Tensor) -> None:
        """Remove all but the parts with these numbers."""
        if len(parts):
            inner = parts[:, None] * self.part_width + torch.arange(self.part_width).to(parts)
            inner = inner.flatten()
            rows = torch.cat([inner + n * self.out.in_features for n in range(self.n_projections)])
            self.into = _linear(self.into.weight[rows], self.into.bias[rows])
            self.out = _linear(self.out.weight[:, inner], self.out.bias)
        elif self.n_parts:
            del self.into, self.out
        self.n_parts = len(parts)


class Attention(Block):
    n_projections = 3

    def __init__(self, config: PrunedConfig, n_parts: int) -> None:
        self.part_width = config.head_width
        super().__init__(config, n_parts)

    def activations(self, states: Tensor, bias: Tensor) -> Tensor:
        qkv = self.into(states).reshape(states.shape[0], -1, 3, self.n_parts, self.part_width)
        query, key, value = qkv.permute(2, 0, 3, 1, 4).unbind(0)
        if states.is_cuda:
            mixed = functional.scaled_dot_product_attention(query, key, value, bias.to(query.dtype))
            return mixed.transpose(1, 2).flatten(2)
        # Fused attention's backward pass is several times slower than plain products on a CPU.
        weights = (query @ key.transpose(2, 3) * self.part_width**-0.5 + bias).softmax(-1)
        return (weights @ value).transpose(1, 2).flatten(2)


class FeedForward(Block):
    part_width = n_projections = 1

    def activations(self, states: Tensor, bias: Tensor) -> Tensor:
        return functional.gelu(self.into(states))


class PrunedEncoder(Encoder):
    def __init__(self, config: PrunedConfig, max_pieces: int) -> None:
        super().__init__()
        self.input_width = self.width = config.width
        self.embed = nn.Embedding(config.n_pieces, config.width).requires_grad_(False)
        self.positions = nn.Embedding(max_pieces, config.width)
        self.norm = nn.LayerNorm(config.width, config.norm_eps)
        self.blocks: Any = nn.ModuleList(
            block
            for n_heads, n_units in zip(config.heads, config.units, strict=True)
            for block in (Attention(config, n_heads), FeedForward(config, n_units))
        )

    def embedded(self, ids: Tensor, extra: Tensor) -> Tensor:
        places = torch.ones_like(ids).cumsum(1) - 1
        return self.norm(self.embed(ids) + EXTRA_SCALE * extra + self.positions(places))

    def forward(self, ids: Tensor, extra: Tensor, mask: Tensor) -> Tensor:
        states = self.embedded(ids, extra)
        bias = attention_bias(mask, states)
        for block in self.blocks:
            states = block(states, bias)
        return states


def can_be_pruned(transformer: Any) -> bool:
    own = transformer.config
    return own.model_type in ("bert", "roberta", "xlm-roberta") and own.hidden_act == "gelu"


@torch.no_grad()
def from_transformer(transformer: Any, max_pieces: int) -> tuple[PrunedConfig, PrunedEncoder]:
    """The same function as a Hugging Face model's, with nothing removed yet."""
    own = transformer.config
    embeddings, layers = transformer.embeddings, transformer.encoder.layer
    config = PrunedConfig(
        n_pieces=own.vocab_size,
        width=own.hidden_size,
        head_width=own.hidden_size // own.num_attention_heads,
        norm_eps=own.layer_norm_eps,
        heads=[own.num_attention_heads] * len(layers),
        units=[own.intermediate_size] * len(layers),
    )
    encoder = PrunedEncoder(config, max_pieces)
    encoder.embed.weight.copy_(embeddings.word_embeddings.weight)
    first = first_position(own.to_dict())
    positions = embeddings.position_embeddings.weight[first : first + max_pieces]
    encoder.positions.weight.copy_(positions + embeddings.token_type_embeddings.weight[0])
    encoder.norm.load_state_dict(embeddings.LayerNorm.state_dict())
    for number, layer in enumerate(layers):
        heads = layer.attention.self
        halves = (
            ((heads.query, heads.key, heads.value), layer.attention.output),
            ((layer.intermediate.dense,), layer.output),
        )
        for block, (inputs, output) in zip(encoder.blocks[2 * number :], halves, strict=False):
            block.into.weight.copy_(torch.cat([each.weight for each in inputs]))
            block.into.bias.copy_(torch.cat([each.bias for each in inputs]))
            block.out.load_state_dict(output.dense.state_dict())
            block.norm.load_state_dict(output.LayerNorm.state_dict())
    return config, encoder


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    layer.weight, layer.bias = nn.Parameter(weight.clone()), nn.Parameter(bias.clone())
    return layer
