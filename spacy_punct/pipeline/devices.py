"""Follow spaCy's choice of device."""

from thinc.api import get_current_ops


def spacy_device(device: str) -> str:
    """`spacy.require_gpu()` and `--gpu-id` choose Thinc's ops, which `auto` follows."""
    if device != "auto" or get_current_ops().device_type != "gpu":
        return device
    from thinc.api import get_torch_default_device

    return str(get_torch_default_device())
