"""What every encoder is."""

from torch import Tensor, nn


class Encoder(nn.Module):
    """`forward(ids, extra, mask)` adds `extra` to the embeddings and returns the states.

    Padding follows the real pieces, where `mask` is false, and must not change their states.
    """

    input_width: int
    width: int


def attention_bias(mask: Tensor, like: Tensor) -> Tensor:
    return (1 - mask[:, None, None, :].to(like.dtype)) * -1e4
