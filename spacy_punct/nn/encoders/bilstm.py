"""The encoder of `fast`."""

import torch
from torch import Tensor, nn

from .base import Encoder
from .configs import BiLSTMConfig


class BiLSTMEncoder(Encoder):
    """Bidirectional LSTM layers on a residual stream."""

    def __init__(self, config: BiLSTMConfig) -> None:
        super().__init__()
        width = config.width
        self.input_width = self.width = width
        self.embed = nn.Embedding(config.n_pieces, width)
        self.layers = nn.ModuleList(
            _BiLSTMLayer(width, config.hidden_width) for _ in range(config.depth)
        )
        self.dropout = nn.Dropout(0.0)
        self.norm = nn.LayerNorm(width)
        nn.init.normal_(self.embed.weight, std=0.3)

    def forward(self, ids: Tensor, extra: Tensor, mask: Tensor) -> Tensor:
        states = self.dropout(self.embed(ids) + extra).transpose(0, 1).contiguous()
        # Reverse each window's real pieces and leave its padding last. Packed sequences do the
        # same, but run several times slower on a CPU.
        real = mask.transpose(0, 1).long()
        places = torch.ones_like(real).cumsum(0) - 1
        reverse = places + real * (real.sum(0, keepdim=True) - 1 - 2 * places)
        columns = torch.ones_like(real).cumsum(1) - 1
        rows = (reverse * real.shape[1] + columns).flatten()
        for layer in self.layers:
            states = states + self.dropout(layer(states, rows))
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
        # Half-precision LSTM kernels are missing or unsound on some GPUs, so those use float32.
        device = inputs.device.type
        is_mixed = device == "cpu" and torch.is_autocast_enabled(device)
        inputs = inputs.to(torch.get_autocast_dtype(device) if is_mixed else torch.float32)
        with torch.autocast(device, enabled=is_mixed):
            ahead, back = self.ahead(inputs)[0], flip(self.back(flip(inputs))[0])
        return self.out(torch.cat([ahead, back], dim=-1))
