"""Mixed precision on a CPU for spacy-transformers, which has it only on a GPU."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model, PyTorchShim


@registry.callbacks("spacy_punct.cpu_bfloat16.v1")
def make_cpu_bfloat16() -> Callable[[Language, dict[str, Any]], None]:
    """For `training.before_update`. It does nothing on a CPU without bfloat16."""

    def before_update(nlp: Language, info: dict[str, Any]) -> None:
        if info["step"] == 0:
            from ..nn.precision import speed_up_linear_layers

            models = [getattr(component, "model", None) for _, component in nlp.pipeline]
            nodes = [node for model in models if isinstance(model, Model) for node in model.walk()]
            for shim in (shim for node in nodes for shim in node.shims):
                if isinstance(shim, PyTorchShim):
                    speed_up_linear_layers(shim._model)

    return before_update
