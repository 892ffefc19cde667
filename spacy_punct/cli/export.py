"""`spacy-punct export`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import ConfigError


def export(
    model: Annotated[str, Argument(help="A trained pipeline, a model folder or a model's name.")],
    output: Annotated[Path, Argument(help="The folder to write.")],
    format: Annotated[str, Option(help="spacy-punct or punctuators.")] = "spacy-punct",
    calibrate: Annotated[
        Path | None, Option(help="Punctuated dev text to fit the scores and biases on.")
    ] = None,
    calibration_words: Annotated[int, Option(min=1, help="How much of it to use.")] = 60_000,
    window: Annotated[int | None, Option(help="Change the pieces in a window.")] = None,
    overlap: Annotated[int | None, Option(help="Change the pieces that windows share.")] = None,
    int8: Annotated[bool, Option("--int8/--fp32", help="How to store the weights.")] = True,
) -> None:
    """Write a trained model as a compact folder that runs with ONNX Runtime."""
    from ..inference.loading import load_predictor
    from ..model.store import open_model, trainable
    from ..training import calibrate as calibration
    from ..training.export import export_model
    from ..training.references import read_references, sample_references

    if format not in ("spacy-punct", "punctuators"):
        raise ConfigError(f"unknown format '{format}': give spacy-punct or punctuators")
    folder = trainable(open_model(model))
    settings = folder.settings
    if window not in (None, settings.window) and settings.encoder["kind"] == "transformer":
        raise ConfigError("this encoder has learned its positions, so its window cannot change")
    overlap = settings.overlap if overlap is None else overlap
    settings = replace(settings, window=window or settings.window, overlap=overlap)
    folder = replace(folder, settings=settings)
    if format == "punctuators":
        from ..training.export_punctuators import export_punctuators

        export_punctuators(folder, output)
        print(f"Wrote {output}")
        return
    texts = sample_references(read_references(calibrate), calibration_words) if calibrate else []
    folder = export_model(folder, int8=int8)
    if texts:
        fitted = calibration.calibrate(load_predictor(folder, "auto"), folder.settings, texts)
        folder = replace(folder, settings=replace(folder.settings, calibration=fitted))
        print(fitted)
    folder.write(output)
    print(f"Wrote {output} ({sum(map(len, folder.files.values())) / 1e6:.1f} MB)")
