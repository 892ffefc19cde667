"""`spacy-punct export`"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import ConfigError

if TYPE_CHECKING:
    from ..model.folder import ModelFolder
    from ..nn.encoders.configs import EncoderConfig
    from ..training.timed import Recording


def export(
    model: Annotated[str, Argument(help="A trained pipeline, a model folder or a model's name.")],
    output: Annotated[Path, Argument(help="The folder to write.")],
    format: Annotated[str, Option(help="spacy-punct or punctuators.")] = "spacy-punct",
    calibrate: Annotated[
        Path | None, Option(help="Punctuated dev text to fit the scores and biases on.")
    ] = None,
    calibration_words: Annotated[
        int | None, Option(min=1, help="How much of it to use. Default: 60,000.")
    ] = None,
    timed: Annotated[
        list[Path] | None,
        Option(help="A TSV of punctuated words with times, to learn pauses from. Can be repeated."),
    ] = None,
    timed_words: Annotated[
        int | None, Option(min=1, help="How many words of each to use. Default: 30,000.")
    ] = None,
    window: Annotated[int | None, Option(help="Change the pieces in a window.")] = None,
    overlap: Annotated[int | None, Option(help="Change the pieces that windows share.")] = None,
    int8: Annotated[
        bool | None,
        Option(
            "--int8/--fp32",
            help="How to store the weights. Default: int8, or fewer bits if rounded for that.",
        ),
    ] = None,
    lang: Annotated[
        str | None,
        Option(help="The dev text's language, outside subfolders like de/. Default: the model's."),
    ] = None,
    sentence_lines: Annotated[
        bool, Option("--sentence-lines", help="Each line of dev text is one sentence.")
    ] = False,
) -> None:
    """Write a trained model as a compact folder that runs with ONNX Runtime."""
    from ..inference.languages import choose_language
    from ..model.store import open_model, trainable
    from ..training.export import export_model
    from ..training.export_punctuators import export_punctuators
    from ..training.references import read_references, sample_references, shared_language
    from ..training.timed import read_recordings

    if format not in ("spacy-punct", "punctuators"):
        raise ConfigError(f"unknown format '{format}': give spacy-punct or punctuators")
    if format == "punctuators" and (int8 or timed or overlap is not None):
        raise ConfigError("a punctuators folder has no place for --int8, --timed or --overlap")
    if timed_words and not timed:
        raise ConfigError("--timed-words needs --timed")
    of_text = {
        "calibration-words": calibration_words,
        "lang": lang,
        "sentence-lines": sentence_lines,
    }
    if not calibrate and (name := next(filter(of_text.get, of_text), None)):
        raise ConfigError(f"--{name} needs --calibrate")
    folder = trainable(open_model(model))
    settings = folder.settings
    if window is not None and window != settings.window:
        _check_window(settings.encoder, window)
    overlap = settings.overlap if overlap is None else overlap
    window = settings.window if window is None else window
    folder = replace(folder, settings=replace(settings, window=window, overlap=overlap))
    texts = []
    if calibrate:
        code = choose_language(lang, settings.languages).code
        texts = read_references(calibrate, sentence_lines=sentence_lines, lang=code)
        lang = shared_language(calibrate, code)
    recordings = [read_recordings(file, timed_words or 30_000) for file in timed or ()]
    if format == "spacy-punct":
        folder = export_model(folder, int8=int8 is not False)
    if texts:
        folder = _calibrated(folder, sample_references(texts, calibration_words or 60_000), lang)
    if recordings:
        folder = _with_pauses(folder, recordings)
    if format == "punctuators":
        export_punctuators(folder, output)
        print(f"Wrote {output}")
    else:
        folder.write(output)
        print(f"Wrote {output} ({sum(map(len, folder.files.values())) / 1e6:.1f} MB)")


def _check_window(encoder: "EncoderConfig", window: int) -> None:
    from ..model.bert import longest_window
    from ..nn.encoders.configs import HuggingFaceConfig

    if encoder.has_fixed_window:
        raise ConfigError("this encoder has learned its positions, so its window cannot change")
    longest = longest_window(encoder) if isinstance(encoder, HuggingFaceConfig) else None
    if longest and window > longest:
        raise ConfigError(f"this encoder's window can be at most {longest} pieces")


def _calibrated(folder: "ModelFolder", texts: list[str], lang: str | None) -> "ModelFolder":
    from ..inference.loading import load_network_predictor
    from ..training.calibrate import TooLittleText, calibrate

    try:
        fit = calibrate(load_network_predictor(folder, "auto"), texts, lang)
    except TooLittleText as error:
        print(f"spacy-punct: not calibrated: {error}. The model keeps its biases", file=sys.stderr)
        return folder
    print(f"{'F1 on the dev text':20}{'marks':>9}{'boundary':>9}{'upper':>9}")
    for title, f1 in (("before calibration", fit.before), ("after calibration", fit.after)):
        print(f"{title:20}{100 * f1.marks:9.1f}{100 * f1.boundary:9.1f}{100 * f1.upper:9.1f}")
    return replace(folder, settings=replace(folder.settings, calibration=fit.calibration))


def _with_pauses(folder: "ModelFolder", sources: list[list["Recording"]]) -> "ModelFolder":
    from ..inference.loading import load_network_predictor
    from ..training.pauses import fit_pause_weights, observe

    predictor = load_network_predictor(folder, "auto")
    weights = fit_pause_weights([observe(predictor, each) for each in sources], predictor.marks)
    calibration = replace(folder.settings.calibration, pause_weights=weights)
    return replace(folder, settings=replace(folder.settings, calibration=calibration))
