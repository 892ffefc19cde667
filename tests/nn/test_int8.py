import torch

from spacy_punct.nn.int8 import Int8Linear


def through(layer, rows, gradient):
    rows = rows.clone().requires_grad_()
    outputs = layer(rows)
    outputs.backward(gradient)
    return outputs.detach(), rows.grad


def test_products_and_gradients_are_near_the_exact_ones_despite_huge_channels():
    torch.manual_seed(0)
    exact = torch.nn.Linear(64, 48).requires_grad_(False)
    exact.weight[:, :2] /= 50
    layer = Int8Linear(exact.weight, exact.bias)
    for n_rows in (40, 25):
        rows, gradient = torch.randn(n_rows, 64), torch.randn(n_rows, 48) * 1e-6
        rows[:, 0] += 200
        rows[:, 1] *= 50
        gradient[-5:] = 0
        found, expected = through(layer, rows, gradient), through(exact, rows, gradient)
        for ours, theirs in zip(found, expected, strict=True):
            assert 0 < (ours - theirs).norm() < 0.03 * theirs.norm()
    assert torch.equal(layer.eval()(rows), exact(rows))
