"""The `python` and `sh` examples of the README and the docs run as they are written."""

import importlib.util
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from .helpers import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(language, code, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, (language, code) in enumerate(
        re.findall(r"```(python|sh)\n(.*?)```", page.read_text(), re.S)
    )
]


@pytest.mark.slow
@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_example(language, code, tmp_path, monkeypatch):
    if "en_core_web_sm" in code and not importlib.util.find_spec("en_core_web_sm"):
        pytest.skip("needs en_core_web_sm")
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    if language == "python":
        exec(code, {})
        return
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "page",
    [*PAGES, *ROOT.glob("spacy_punct/models/*/README.md")],
    ids=lambda page: f"{page.parent.name}-{page.stem}",
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
        assert not anchor or anchor in [
            re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings
        ]


def test_the_reference_is_that_of_the_code():
    script = runpy.run_path(str(ROOT / "docs/make_reference.py"))
    written = script["PAGE"].read_text(encoding="utf-8")
    assert written == script["make_reference"](), "run python docs/make_reference.py"


def test_the_plot_takes_its_figures_from_the_pages():
    read_points = runpy.run_path(str(ROOT / "docs/make_plot.py"))["read_points"]
    speed = "| Work | `tiny` | punctuators |\n|---|--:|--:|\n| 9 texts | 3,000 words/s | 1,500 |\n"
    accuracy = """| `tiny` | marks | upper |
|---|--:|--:|
| `news-shuffled.txt` | 75.5 | 90.0 |
| `podcasts.txt` | 60.0 |  |
| `podcasts.txt`, each sentence alone | 70.0 | 80.0 |

The model of `punctuators`
reports 85.0 for marks."""
    assert read_points(accuracy, speed) == {
        "punctuators": (1, {"published": 85}),
        "tiny": (2, {"news-shuffled.txt": 75.5, "podcasts.txt": 60}),
    }
    pages = [(ROOT / "docs" / name).read_text() for name in ("accuracy.md", "speed.md")]
    assert {"fast", "balanced", "accurate"} < set(read_points(*pages))
