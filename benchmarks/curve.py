"""Plot the learning curves of docs/accuracy.md. It needs matplotlib.

    python benchmarks/curve.py benchmarks/curve.tsv docs/curve.svg

Each row gives a model, its core-hours of training so far, and PUNCT_MARKS_F as `spacy train`
logged it then.
"""

import argparse
import csv
from pathlib import Path

import matplotlib.pyplot as plt


def read_curves(table: Path) -> dict[str, list[tuple[float, float]]]:
    curves: dict[str, list[tuple[float, float]]] = {}
    with table.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            curves.setdefault(row["model"], []).append((float(row["hours"]), float(row["marks"])))
    return curves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table", type=Path)
    parser.add_argument("picture", type=Path)
    args = parser.parse_args()

    # With a fixed salt and no date, the same table gives the same file.
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "curve"})
    curves = read_curves(args.table)
    figure, panels = plt.subplots(1, len(curves), figsize=(8, 3), layout="tight", squeeze=False)
    for panel, (model, points) in zip(panels[0], curves.items(), strict=True):
        panel.plot(*zip(*points, strict=True), marker="o")
        panel.set(title=model, xlabel="Core-hours of training", ylabel="Marks F1 on dev")
        panel.grid(alpha=0.3)
    figure.savefig(args.picture, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
