"""Draw F1 against speed from the figures in the docs: `python docs/make_plot.py`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

DOCS = Path(__file__).parent
PLOT = DOCS / "f1-speed.svg"
PEER = "punctuators"
# The references to plot, with each one's label and colour.
TEXTS = {"news-shuffled.txt": ("News", "#0072b2"), "podcasts.txt": ("Podcasts", "#d55e00")}

Table = list[list[str]]


class Point(NamedTuple):
    # Words a second over the peer's in the same run.
    speed: float
    # F1 for marks, by reference.
    f1: dict[str, float]


def read_tables(page: str) -> Iterator[Table]:
    """Each table's rows, the header first, without backticks."""
    for block in re.findall(r"(?:^\|.*\n)+", page.replace("`", ""), re.M):
        header, _, *rows = (re.split(r"\s*\|\s*", line)[1:-1] for line in block.splitlines())
        yield [header, *rows]


def read_points(accuracy: str, speed: str) -> dict[str, Point]:
    """The peer, and each model that has a table of its own on both pages, from slow to fast.

    A model's speed is that in the first row of its first table.
    """
    speeds = {
        header[1]: _number(first[1]) / _number(first[2])
        for header, first, *_ in reversed(list(read_tables(speed)))
        if header[2:3] == [PEER]
    }
    points = {}
    for header, *rows in read_tables(accuracy):
        if header[0] in speeds and header[1] == "marks":
            f1 = {row[0]: _number(row[1]) for row in rows if row[0] in TEXTS}
            if len(f1) == len(TEXTS):
                points[header[0]] = Point(speeds[header[0]], f1)
    published = re.search(rf"`{PEER}`\s+reports\s+([\d.]+)\s+for\s+marks", accuracy)
    if not points or not published:
        raise SystemExit(f"the docs lack the models' tables, or the F1 that `{PEER}` reports")
    points[PEER] = Point(1, {"published": float(published[1])})
    return dict(sorted(points.items(), key=lambda item: item[1].speed))


def draw(points: dict[str, Point]) -> Figure:
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes, ours = figure.subplots(), [point for name, point in points.items() if name != PEER]
    for text, (label, colour) in TEXTS.items():
        axes.plot([p.speed for p in ours], [p.f1[text] for p in ours], "o-", c=colour, label=label)
    label = "Other news, as its authors report"
    axes.plot(1, points[PEER].f1["published"], "D", c="#555555", mfc="white", label=label)
    for name, (speed, f1) in points.items():
        place = (speed, max(f1.values()))
        offset, align = ((8, -3), "left") if name == PEER else ((0, 8), "center")
        axes.annotate(name, place, xytext=offset, textcoords="offset points", ha=align)
    axes.set(xscale="log", xlabel=f"Words a second, relative to {PEER}", ylabel="F1 for marks")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.minorticks_off()
    axes.margins(0.1, 0.15)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    return figure


def _number(cell: str) -> float:
    return float(cell.split()[0].replace(",", ""))


if __name__ == "__main__":
    pages = ((DOCS / name).read_text(encoding="utf-8") for name in ("accuracy.md", "speed.md"))
    # The same figures give the same file.
    with matplotlib.rc_context({"svg.hashsalt": PEER, "svg.fonttype": "none"}):
        draw(read_points(*pages)).savefig(PLOT, metadata={"Date": None, "Creator": None})
