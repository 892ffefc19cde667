"""Follow spaCy's choice of device."""

import warnings

from thinc.api import get_current_ops

from ..util.devices import device_problem


def spacy_device(device: str, *, try_mps: bool = False) -> str:
    """`auto` is the CPU until `spacy.require_gpu()`, `prefer_gpu()` or `--gpu-id` chooses a GPU."""
    if device != "auto":
        return device
    if get_current_ops().name not in ("cupy", "mps" if try_mps else None):
        return "cpu"
    from thinc.api import get_torch_default_device

    return str(get_torch_default_device())


def loaded_device(device: str) -> str:
    """The device for a saved component, whose config may name the GPU of another machine."""
    if device in ("auto", "cpu") or not (problem := device_problem(device)):
        return device
    warnings.warn(f"the saved pipeline's device '{device}' {problem}: using the CPU", stacklevel=2)
    return "cpu"
