"""A classifier's report: figures for each class, and a picture of its confusions."""

import io
import json
import re
import warnings
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..util.atomic import write_bytes
from ..util.owned import claim, record
from .labelling import find_classifier
from .scorer import decisions, score_cats

_FILES = ("report.md", "report.json", "confusion.png")
_HEADLINES = {
    "Weighted F1": "cats_weighted_f",
    "Macro F1": "cats_macro_f",
    "Accuracy": "cats_accuracy",
}


def write_report(nlp: Language, references: Sequence[Doc], folder: Path) -> str:
    """Write report.md, report.json and confusion.png, and return the first."""
    claim(folder, _FILES)
    labels, threshold = find_classifier(nlp)
    is_multi = threshold is not None
    present = {label for doc in references for label, value in doc.cats.items() if value}
    if unknown := sorted(present - set(labels)) or not present:
        problem = f"the classifier has no label {unknown}" if present else "the data has no labels"
        raise InputError(problem)
    predictions = nlp.pipe(doc.text for doc in references)
    examples = list(map(Example, predictions, references))
    scores = score_cats(examples, labels=labels, multi_label=is_multi, threshold=threshold)
    truth, guess = decisions(examples, labels, threshold)
    confusion = truth.T.astype(int) @ guess.astype(int)
    classes = {
        label: scores["cats_f_per_type"][label] | {"support": support}
        for label, support in zip(labels, truth.sum(axis=0).tolist(), strict=True)
    }
    lines = [
        "# Classifier report\n",
        *(f"- {title}: {100 * scores[key]:.1f}" for title, key in _HEADLINES.items()),
        f"- Texts: {len(examples)}\n",
        "| Class | Precision | Recall | F1 | Support |",
        "|---|--:|--:|--:|--:|",
    ]
    for label, row in classes.items():
        figures = " | ".join(f"{100 * row[letter]:.1f}" for letter in "prf")
        lines.append(f"| {_as_markdown_text(label)} | {figures} | {row['support']} |")
    text = "\n".join([*lines, "\n![Confusion matrix](confusion.png)\n"])
    summary = {key: scores[key] for key in _HEADLINES.values()}
    summary |= {"classes": classes, "confusion": confusion.tolist()}
    picture = _draw(confusion, truth.sum(axis=0), labels)
    contents = (text.encode(), json.dumps(summary, indent=2).encode(), picture)
    for name, data in zip(_FILES, contents, strict=True):
        write_bytes(folder / name, data)
        record(folder, [name])
    return text


def _as_markdown_text(label: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", " ".join(label.split()))


def _draw(confusion: NDArray, support: NDArray, labels: Sequence[str]) -> bytes:
    size = min(3 + 0.45 * len(labels), 30)
    figure = Figure(figsize=(size, size), layout="constrained")
    axes = figure.subplots()
    # Each row is shaded by its own total, so that small classes show as clearly as large ones.
    shares = confusion / support.clip(min=1)[:, None]
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    names = [label[:30] for label in labels]
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right", parse_math=False)
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set(xlabel="Predicted", ylabel="True")
    for row, column in zip(*confusion.nonzero(), strict=True):
        colour = "white" if shares[row, column] > 0.5 else "black"
        axes.text(column, row, str(confusion[row, column]), ha="center", va="center", color=colour)
    picture = io.BytesIO()
    # A label in a script that the font lacks is drawn as boxes, and is whole in the table.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        figure.savefig(picture, format="png", dpi=120)
    return picture.getvalue()
