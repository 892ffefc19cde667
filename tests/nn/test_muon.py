from copy import deepcopy

import pytest
import torch

from spacy_punct.nn.muon import Muon
from spacy_punct.nn.optimizer import MixedPrecisionOptimizer, StepSettings

SETTINGS = {"lr": 0.1, "weight_decay": 0.3}


def weight_and_gradients(shape):
    weight, *gradients = torch.randn(4, *shape, generator=torch.Generator().manual_seed(0))
    return weight, gradients


def take_steps(optimizer, gradients):
    [weight] = optimizer.param_groups[0]["params"]
    for gradient in gradients:
        weight.grad = gradient.clone()
        optimizer.step()
    return weight


def torchs_muon(weight):
    return torch.optim.Muon([weight.clone()], adjust_lr_fn="match_rms_adamw", **SETTINGS)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
@pytest.mark.parametrize("shape", [(24, 8), (8, 24)])
def test_steps_agree_with_torchs_muon(shape, dtype):
    weight, gradients = weight_and_gradients(shape)
    ours = take_steps(Muon([{"params": [weight.clone()], **SETTINGS}], dtype), gradients)
    torch.testing.assert_close(ours, take_steps(torchs_muon(weight), gradients), atol=5e-3, rtol=0)


def test_goes_on_from_the_state_of_torchs_muon():
    weight, gradients = weight_and_gradients((24, 8))
    theirs = torchs_muon(weight)
    ours = Muon([{"params": [take_steps(theirs, gradients[:2]).clone()]}], torch.float32)
    ours.load_state_dict(deepcopy(theirs.state_dict()))
    expected = take_steps(theirs, gradients[2:])
    torch.testing.assert_close(take_steps(ours, gradients[2:]), expected, atol=5e-3, rtol=0)


def test_a_cpu_without_bfloat16_never_computes_in_it(monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    module = torch.nn.ModuleDict({"encoder": torch.nn.Linear(4, 8)})
    stepper = MixedPrecisionOptimizer(module, torch.device("cpu"))
    stepper.backward(module["encoder"](torch.ones(4)).sum())
    dtypes, addmm = set(), torch.Tensor.addmm

    def spy(tensor, *args, **options):
        dtypes.add(tensor.dtype)
        return addmm(tensor, *args, **options)

    monkeypatch.setattr(torch.Tensor, "addmm", spy)
    stepper.step(StepSettings(0.1, muon=True))
    assert dtypes == {torch.float32}
