"""Overrides of a saved pipeline's model config take effect or are refused."""

from pathlib import Path

from spacy.util import load_config

from ..errors import ConfigError
from ..model.settings import Settings

# Training fills these in, so a config differs from its trained model in them.
_FILLED_IN = ("calibration", "n_pieces", "config", "base", "name", "dropout", "encoder")


def names_another_model(component: Path, name: str | None) -> bool:
    """Whether `name` is not the one that the component in this folder was saved with."""
    if name is None or not (file := component.parent / "config.cfg").is_file():
        return False
    saved = load_config(file, interpolate=True)["components"].get(component.name, {})
    return str(saved.get("model", {}).get("name", name)) != name


def check_settings(asked: Settings, saved: Settings) -> None:
    wanted, found = (each.to_dict() | each.encoder.to_dict() for each in (asked, saved))
    # Training puts the pipeline's language in the place of the default.
    if asked.languages == Settings.languages:
        del wanted["languages"]
    for key, value in wanted.items():
        if key not in _FILLED_IN and found.get(key) != value:
            raise ConfigError(
                f"the saved model has {key} = {found.get(key)}, which loading cannot change to "
                f"{value}. 'spacy-punct export' changes window and overlap; the rest needs training"
            )
