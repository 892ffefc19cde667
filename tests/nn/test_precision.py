"""The GPU path, as far as it can be followed without a GPU."""

import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode

from spacy_punct import ConfigError
from spacy_punct.nn import optimizer as optimizers
from spacy_punct.nn.encoders.configs import BiLSTMConfig, TransformerConfig
from spacy_punct.nn.layout import CASE_SLOTS
from spacy_punct.nn.network import PunctNetwork, Targets
from spacy_punct.nn.optimizer import MixedPrecisionOptimizer, StepSettings
from spacy_punct.nn.precision import fast_dtype
from spacy_punct.util import devices

ENCODERS = [BiLSTMConfig(8, 6, 1, n_pieces=20), TransformerConfig(8, 1, 2, n_pieces=20)]


def make_network(config):
    torch.manual_seed(0)
    return PunctNetwork(encoder=config.build(16), n_features=6, n_labels=4, head_width=8)


def loss_of(network, optimizer):
    ids = torch.ones(2, 5, dtype=torch.long, device=optimizer.device)
    with optimizer.autocast():
        logits = network(ids, ids.new_ones(2, 5, 6 + CASE_SLOTS).float(), ids > 0)
    return network.loss(logits, Targets(ids, ids, ids, ids, ids.new_ones(2, 5, CASE_SLOTS)))


@pytest.mark.parametrize(("has_bf16", "expected"), [(True, torch.bfloat16), (False, torch.float16)])
def test_each_device_gets_a_type_that_it_has(monkeypatch, has_bf16, expected):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: has_bf16)
    assert fast_dtype(torch.device("cuda")) == expected
    assert fast_dtype(torch.device("mps")) == torch.float32


def on_fake_device(device):
    """A network whose tensors have a device and no values, and a maker of more such tensors."""
    mode, network = FakeTensorMode(allow_non_fake_inputs=True), make_network(ENCODERS[0])

    def fake(tensor):
        empty = torch.empty(tensor.shape, dtype=tensor.dtype, device="meta")
        return FakeTensor(mode, empty, torch.device(device))

    for module in network.modules():
        for name, weight in list(module.named_parameters(recurse=False)):
            setattr(module, name, torch.nn.Parameter(fake(weight)))
    network.to = lambda device: network
    return mode, network, fake


@pytest.mark.slow
@pytest.mark.parametrize("device", ["mps:0", "cuda:0"])
def test_a_step_uses_only_what_the_device_supports(monkeypatch, device):
    monkeypatch.setattr(optimizers, "_are_finite", lambda tensors: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: True)
    mode, network, fake = on_fake_device(device)
    for weight in network.parameters():
        weight.grad = fake(weight)
    with mode:
        optimizer = MixedPrecisionOptimizer(network, torch.device(device))
        optimizer.step(StepSettings(0.1, muon=True))
    states = [s for each in optimizer.state_dict()["optimizers"] for s in each["state"].values()]
    assert len(states) == len(list(network.parameters()))
    assert {str(tensor.device) for state in states for tensor in state.values()} == {device}


def test_an_lstm_on_a_gpu_computes_in_float32():
    class Reached(Exception):
        pass

    def report(_, inputs):
        raise Reached(inputs[0].dtype, torch.is_autocast_enabled("mps"))

    mode, network, fake = on_fake_device("mps:0")
    (layer,) = network.encoder.layers
    layer.norm = torch.nn.Identity()
    layer.ahead.register_forward_pre_hook(report)
    states = fake(torch.ones(5, 2, 8, dtype=torch.float16))
    with mode, torch.autocast("mps", torch.float16), pytest.raises(Reached) as caught:
        layer(states, None)
    assert caught.value.args == (torch.float32, False)


@pytest.mark.parametrize("spoiled", ["mark_out.weight", "encoder.layers.0.out.weight"])
@pytest.mark.parametrize("dtype", [torch.float16, torch.float32])
def test_an_overflow_changes_no_weight(monkeypatch, dtype, spoiled):
    monkeypatch.setattr(optimizers, "fast_dtype", lambda device: dtype)
    network = make_network(ENCODERS[1])
    optimizer = MixedPrecisionOptimizer(network, torch.device("cpu"))
    before = {name: weight.clone() for name, weight in network.state_dict().items()}
    optimizer.backward(loss_of(network, optimizer) * 1e-3)
    network.get_parameter(spoiled).grad[0, 0] = torch.inf
    optimizer.step(StepSettings(0.1, muon=True))
    torch.testing.assert_close(network.state_dict(), before, rtol=0, atol=0)
    optimizer.backward(loss_of(network, optimizer) * 1e-3)
    optimizer.step(StepSettings(0.1, muon=True))
    assert all(weight.isfinite().all() for weight in network.parameters())
    assert not network.get_parameter(spoiled).equal(before[spoiled])


def test_a_gpu_without_kernels_is_passed_over_or_named(monkeypatch):
    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nmore lines")

    monkeypatch.setattr(devices, "_has_cuda_driver", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "ones", no_kernel)
    assert devices.resolve_device("auto", try_mps=False) == "cpu"
    with pytest.raises(ConfigError, match="no kernel image"):
        devices.resolve_device("cuda")
